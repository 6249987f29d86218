"""Keeping the server's deployments and their runs true to what the service is doing."""

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from data_contracts.storage.atomic import write_text
from gadmore_app.service.processes import Process, answers, local_client

POOL = "gadmore"

# What a run becomes when its worker has gone. One that had not begun is run after all.
_CUT_SHORT = {"PENDING": "SCHEDULED", "RUNNING": "CRASHED", "CANCELLING": "CANCELLED"}


def deploy(file: Path, env: dict[str, str]) -> None:
    """Those of the file, in place of those of the last start. Any others are the user's own."""
    api, start = env["PREFECT_API_URL"], datetime.now(UTC)
    if not answers(f"{api}/work_pools/{POOL}"):
        # Prefect's own command would ask GitHub for the job template, which the worker supplies.
        _post(f"{api}/work_pools/", {"name": POOL, "type": "process"})
    command = ["prefect", "--no-prompt", "deploy", "--all", "--prefect-file", file]
    with Process("deploy", command, env) as process:
        process.wait_for_success()

    record = Path(env["PREFECT_HOME"]) / "gadmore-deployments.json"
    found = _post(f"{api}/deployments/filter", {})
    current = {one["id"] for one in found if datetime.fromisoformat(one["updated"]) >= start}
    with local_client() as client:
        for one in found:
            if one["id"] in current and one["entrypoint"].startswith("flows."):
                # Prefect's own schema lets a misspelt parameter through, and the run then crashes.
                schema = one["parameter_openapi_schema"] | {"additionalProperties": False}
                url = f"{api}/deployments/{one['id']}"
                client.patch(url, json={"parameter_openapi_schema": schema}).raise_for_status()
        for dropped in set(json.loads(record.read_bytes()) if record.exists() else ()) - current:
            client.delete(f"{api}/deployments/{dropped}")
    write_text(record, json.dumps(sorted(current)))


def settle_runs(api: str) -> None:
    """While no worker runs. Prefect would show these as in progress for ever."""
    if not answers(f"{api}/health"):
        return
    unsettled = {
        "flow_runs": {"state": {"type": {"any_": list(_CUT_SHORT)}}},
        "work_pools": {"name": {"any_": [POOL]}},
    }
    for run in _post(f"{api}/flow_runs/filter", unsettled):
        state = {
            "type": _CUT_SHORT[run["state_type"]],
            "message": "The service was stopped.",
            "state_details": {"scheduled_time": run["expected_start_time"]},
        }
        _post(f"{api}/flow_runs/{run['id']}/set_state", {"state": state, "force": True})


def _post(url: str, body: dict[str, Any]) -> Any:
    with local_client() as client:
        return client.post(url, json=body).raise_for_status().json()
