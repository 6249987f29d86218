"""The check that a Dask cluster's workers can do this flow's work, made before any is sent."""

import socket
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from data_contracts.errors import UnavailableError
from flows.addresses import LOOPBACK, without_credentials
from flows.code_version import code_version
from flows.home import home
from flows.mlflow_address import tracking_uri
from flows.progress import log

SCHEDULER_VARIABLE = "GADMORE_DASK_SCHEDULER"

_WAIT_SECONDS = 120


def check_workers(client: Any, prefect_api: str) -> None:
    """Refuse a Dask cluster that has no worker, or one whose workers differ from this flow."""
    try:
        client.wait_for_workers(1, timeout=_WAIT_SECONDS)
        theirs = client.run(surroundings)
        # An equal path proves nothing, since a worker creates its home if none is mounted there.
        with tempfile.NamedTemporaryFile(dir=home(), prefix=".shared-") as probe:
            shares_home = client.run(Path.exists, Path(probe.name))
    except TimeoutError:
        raise UnavailableError(f"no Dask worker joined within {_WAIT_SECONDS} s") from None
    except ImportError as error:
        raise UnavailableError(f"every Dask worker needs gadmore installed ({error})") from None
    for worker, found in theirs.items():
        if problem := mismatch(surroundings(), found, prefect_api):
            raise UnavailableError(f"the Dask worker {worker} {problem}")
        if not shares_home.get(worker, True):  # One that has left since gets no work.
            raise UnavailableError(
                f"the Dask worker {worker} does not see the flow's files in {home()}; mount the "
                "same folder there on every machine"
            )
    log.info("Sending the work to %d Dask workers", len(theirs))


def surroundings() -> dict[str, str]:
    """The facts about this process that a flow and its workers must agree on."""
    return {
        "machine": socket.gethostname(),
        "GADMORE_HOME": str(home()),
        "MLFLOW_TRACKING_URI": without_credentials(tracking_uri()),
        "gadmore's source": code_version()["source_digest"],
    }


def mismatch(ours: dict[str, str], theirs: dict[str, str], prefect_api: str) -> str | None:
    """Why a worker with the surroundings `theirs` cannot help this flow, or None if it can."""
    for name in sorted(ours.keys() - {"machine"}):
        if theirs[name] != ours[name]:
            return f"has {theirs[name]} as {name}, and the flow has {ours[name]}; make them equal"
    if theirs["machine"] == ours["machine"]:
        return None
    servers = {"MLFLOW_TRACKING_URI": ours["MLFLOW_TRACKING_URI"], "PREFECT_API_URL": prefect_api}
    for name, address in servers.items():
        if (urlsplit(address).hostname or "localhost") in LOOPBACK:
            return f"is on another machine, so {name} must name a server that both can reach"
    return None
