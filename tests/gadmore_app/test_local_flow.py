import subprocess
import sys

from tests.support import free_port, run_command, user_environment

PROBE = """
import httpx
from gadmore_app.local_flow import run_flow

def probe():
    from prefect.client.orchestration import get_client

    api = str(get_client(sync_client=True).api_url)
    page = {"Origin": "http://127.0.0.1:9", "Access-Control-Request-Method": "POST"}
    print(httpx.URL(api).host)
    print(httpx.post(f"{api}flow_runs/filter").status_code)
    print(httpx.options(f"{api}flow_runs/filter", headers=page).status_code)

run_flow("__main__:probe")
"""


def test_the_private_server_is_on_loopback_and_refuses_other_callers_and_origins(
    home, add_prefect_database
):
    add_prefect_database(home / "prefect")
    output = subprocess.check_output([sys.executable, "-c", PROBE], env=user_environment(home))
    assert output.split() == [b"127.0.0.1", b"401", b"403"]


def test_a_named_server_that_is_down_is_one_message(home):
    env = user_environment(home, PREFECT_API_URL=f"http://127.0.0.1:{free_port()}/api")
    done = run_command("gadmore", "retrain", env=env)
    assert done.returncode == 2
    assert done.stderr.startswith("gadmore: cannot use Prefect at") and done.stderr.count("\n") == 1
