"""Start everything, in order, and keep watch until a signal or a failure."""

import os
import shlex
import signal
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from filelock import FileLock, Timeout

from data_contracts.errors import UserError
from flows.addresses import is_web_address, without_credentials
from flows.home import home, lock_file, room_at_home
from flows.mlflow_address import PAGES_VARIABLE, artifact_root, tracking_uri
from flows.retraining.request import default_folder
from gadmore_app.proxies import check_proxy, uses_proxy
from gadmore_app.service import children
from gadmore_app.service.deployments import POOL, deploy, settle_runs
from gadmore_app.service.prefect_server import prefect_environment, starting_prefect
from gadmore_app.service.processes import HOST, Process, answers, listening_on, log_folder

DEPLOYMENTS = Path(__file__).with_name("prefect.yaml")


@dataclass(frozen=True)
class Service:
    prefect_port: int
    mlflow_port: int
    deployments: Path
    limit: int  # flow runs at once

    @property
    def prefect_url(self) -> str:
        return f"http://{HOST}:{self.prefect_port}"

    @property
    def mlflow_url(self) -> str:
        return f"http://{HOST}:{self.mlflow_port}"


def serve(service: Service) -> None:
    """Returns after Ctrl-C or SIGTERM, once every child has stopped."""
    check_proxy()
    _settle_tracking_uri(service)
    with room_at_home(), _alone_at_home(service), ExitStack() as stack:
        children.stop_orphans()
        _check_ports(service)
        try:
            print("Starting Prefect and MLflow", flush=True)
            processes = _start(service, stack)
            print(_greeting(service), flush=True)
            while True:
                for process in processes:
                    process.check_running()
                time.sleep(1)
        except KeyboardInterrupt:
            print("Stopping", flush=True)
        finally:
            for number in (signal.SIGINT, signal.SIGTERM):  # a second one would strand the rest
                signal.signal(number, signal.SIG_IGN)


def _start(service: Service, stack: ExitStack) -> list[Process]:
    """They stop in the reverse order, so the runs that are cut short can still be recorded."""
    env, api = _prefect_environment(service), f"{service.prefect_url}/api"
    with starting_prefect("prefect", service.prefect_port, env, stack) as prefect:
        servers = [prefect]
        from flows.tracking import end_abandoned_runs  # slow to import, so while Prefect starts

        end_abandoned_runs()  # this also creates MLflow's database, before its server would
        if _serves_mlflow():
            stack.callback(end_abandoned_runs)
            server = ["mlflow", "server", "--app-name", "gadmore", "--workers", 1]
            store = {
                "MLFLOW_ARTIFACTS_DESTINATION": artifact_root(),
                "MLFLOW_BACKEND_STORE_URI": tracking_uri(),  # it may hold a password
                "MLFLOW_DEFAULT_ARTIFACT_ROOT": artifact_root(),
                "MLFLOW_ENABLE_AI_GATEWAY": "false",
                "MLFLOW_SERVE_ARTIFACTS": "true",
                "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
            }
            arguments = [*server, "--host", HOST, "--port", service.mlflow_port]
            servers.append(stack.enter_context(Process("mlflow", arguments, store)))

    deploy(service.deployments, env)
    settle_runs(api)
    stack.callback(settle_runs, api)
    start = ["prefect", "worker", "start", "--pool", POOL, "--limit", service.limit]
    worker = stack.enter_context(Process("worker", start, env))
    if _serves_mlflow():
        servers[-1].wait_until(lambda: answers(f"{service.mlflow_url}/health"))
    return [*servers, worker]


def _prefect_environment(service: Service) -> dict[str, str]:
    defaults = {
        "PREFECT_WORKER_QUERY_SECONDS": "2",
        "PREFECT_UI_STATIC_DIRECTORY": str(home() / "prefect" / "ui"),
        "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
    }
    env = {name: os.environ.get(name, value) for name, value in defaults.items()}
    if password := os.environ.get("PREFECT_SERVER_API_AUTH_STRING"):
        env["PREFECT_API_AUTH_STRING"] = password
    if mirror := os.environ.get("GADMORE_DATA_MIRROR"):  # runs start in other folders
        is_path = not (is_web_address(mirror) or mirror.startswith("file:"))
        env["GADMORE_DATA_MIRROR"] = str(Path(mirror).expanduser().resolve()) if is_path else mirror
    ours = {
        "GADMORE_HOME": str(home()),
        "PREFECT_UI_API_URL": "/api",
        PAGES_VARIABLE: service.mlflow_url,
    }
    return env | ours | prefect_environment(service.prefect_port)


def _settle_tracking_uri(service: Service) -> None:
    """A shell may hold the address that an earlier start printed, which is ours to serve again."""
    named = urlsplit(tracking_uri())
    if named.netloc in (f"{HOST}:{service.mlflow_port}", f"localhost:{service.mlflow_port}"):
        del os.environ["MLFLOW_TRACKING_URI"]
    elif named.scheme == "sqlite" and not named.path.startswith("//"):  # runs start elsewhere
        os.environ["MLFLOW_TRACKING_URI"] = f"sqlite:///{Path(named.path[1:]).resolve()}"


def _serves_mlflow() -> bool:
    return not is_web_address(tracking_uri())


@contextmanager
def _alone_at_home(service: Service) -> Iterator[None]:
    note = log_folder() / "addresses.txt"
    try:
        lock = FileLock(lock_file("up"), timeout=0).acquire()
    except Timeout:
        addresses = note.read_text(encoding="utf-8")
        raise UserError(f"gadmore up is already running for {home()}, {addresses}") from None
    with lock:
        ports = f"on ports {service.prefect_port} and {service.mlflow_port}"
        note.write_text(f"{ports}, as process {os.getpid()}", encoding="utf-8")
        yield


def _check_ports(service: Service) -> None:
    ports = {"--prefect-port": service.prefect_port}
    if _serves_mlflow():
        ports["--mlflow-port"] = service.mlflow_port
    with ExitStack() as held:
        for flag, port in ports.items():
            held.enter_context(listening_on(port, flag))


def _greeting(service: Service) -> str:
    mlflow = service.mlflow_url if _serves_mlflow() else without_credentials(tracking_uri())
    has_password = "PREFECT_SERVER_API_AUTH_STRING" in os.environ
    password = "\n  export PREFECT_API_AUTH_STRING=USER:PASSWORD" if has_password else ""
    # The commands prefect and mlflow would otherwise send their requests to the proxy.
    exempt = f"\n  export no_proxy={shlex.quote(os.environ['no_proxy'])}" if uses_proxy() else ""
    return f"""
Prefect     {service.prefect_url}
MLflow      {mlflow.rstrip("/")}/#/experiments?workflowType=machine_learning
Training    {default_folder("training")}
Validation  {default_folder("validation")}
Logs        {log_folder()}

In another terminal:
  export PREFECT_API_URL={service.prefect_url}/api{password}
  export MLFLOW_TRACKING_URI={mlflow}{exempt}
  prefect deployment run gadmore/retrain --watch

Ready. Ctrl-C stops everything."""
