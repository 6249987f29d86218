"""Imports run one way: gadmore_app -> flows -> gadmore_core -> data_contracts."""

import ast
import subprocess
import sys

import pytest

from tests.support import ROOT

MAY_IMPORT_PREFECT = {"flow.py", "tasks.py", "local_flow.py"}
ABOVE_THE_CORE = {"flows", "gadmore_app", "benchmarks", "prefect", "mlflow"}


def imported_by(path):
    names = set()
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            names.add(node.module)
    return {name.partition(".")[0] for name in names}


def modules(package):
    found = sorted((ROOT / package).rglob("*.py"))
    assert found
    return found


def loaded_after_importing(names):
    code = f"import sys, {', '.join(names)}; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split())


def dotted(paths):
    return [".".join(path.relative_to(ROOT).with_suffix("").parts) for path in paths]


@pytest.mark.parametrize(
    ("package", "forbidden"),
    [
        ("data_contracts", {"gadmore_core", *ABOVE_THE_CORE}),
        ("gadmore_core", ABOVE_THE_CORE),
        ("flows", {"gadmore_app", "benchmarks"}),
        ("gadmore_app", {"benchmarks", "mlflow"}),
        ("benchmarks", {"prefect", "mlflow"}),
    ],
)
def test_a_package_never_imports_what_lies_above_it(package, forbidden):
    assert [path for path in modules(package) if imported_by(path) & forbidden] == []


def test_only_flow_and_task_modules_import_prefect():
    paths = modules("flows") + modules("gadmore_app")
    importers = {path.name for path in paths if "prefect" in imported_by(path)}
    assert importers == MAY_IMPORT_PREFECT


def test_only_the_tracking_package_imports_mlflow():
    importers = {path.parent.name for path in modules("flows") if "mlflow" in imported_by(path)}
    assert importers == {"tracking"}


def test_the_contracts_and_the_readers_load_without_torch():
    paths = modules("data_contracts") + modules("gadmore_core/reading")
    assert "torch" not in loaded_after_importing(dotted(paths))


def test_catalogue_cache_reports_and_benchmarks_load_without_prefect_or_mlflow():
    packages = ("flows/datasets", "flows/cache", "flows/reports", "flows/scoring", "benchmarks")
    names = dotted(path for package in packages for path in modules(package))
    names.append("gadmore_app.service.up")
    assert not loaded_after_importing(names) & {"prefect", "mlflow"}


def test_the_command_line_loads_no_heavy_library():
    heavy = {"numpy", "pandas", "torch", "prefect", "mlflow"}
    assert not loaded_after_importing(["gadmore_app.cli._main"]) & heavy


def test_every_loop_is_compiled_by_the_decorator_that_survives_a_read_only_install():
    paths = modules("gadmore_core") + modules("data_contracts")
    users = {path.name for path in paths if "njit" in path.read_text(encoding="utf-8")}
    assert users == {"compiled.py"}
