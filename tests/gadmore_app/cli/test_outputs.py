"""An output is never written into or over an input."""

import subprocess
import sys
from pathlib import Path

import pytest

from data_contracts.errors import UserError
from gadmore_app.cli._outputs import check_output
from tests.support import ROOT


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("parts/2025/a.csv", "elsewhere/b.csv", "single.csv", "export.zip"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).touch()
    Path("parts/linked").symlink_to(tmp_path / "elsewhere")
    Path("parts/c.csv").symlink_to(tmp_path / "single.csv")
    Path("shortcut").symlink_to(tmp_path / "parts")


@pytest.mark.parametrize(
    ("given", "output"),
    [
        ("parts", "parts/scores.csv"),
        ("parts", "parts/new/scores.csv"),
        ("parts", "shortcut/scores.csv"),
        ("parts", "elsewhere/scores.csv"),
        ("parts", "single.csv"),
        ("*.csv", "scores.csv"),
        ("parts/20*", "parts/2026/scores.csv"),
        ("**/*.csv", "new/deep/scores.csv"),
        ("export.zip/paid.csv", "export.zip"),
    ],
)
def test_an_output_that_is_or_would_become_an_input_is_refused(tmp_path, given, output):
    before = set(tmp_path.rglob("*"))
    with pytest.raises(UserError, match=r"is an input|a part of the input"):
        check_output(Path(output), "-o", (), [Path(given)])
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.parametrize(
    ("given", "output"),
    [("parts", "parts.csv"), ("*.csv", "new/scores.csv"), ("parts/*/a*", "parts/2025/scores.csv")],
)
def test_an_output_beside_the_parts_is_allowed(given, output):
    check_output(Path(output), "-o", (), [Path(given)])
    assert Path(output).parent.is_dir()


def test_the_file_behind_standard_input_is_not_overwritten(tmp_path):
    code = "import sys; from gadmore_app.cli import main; sys.exit(main(sys.argv[1:]))"
    command = [sys.executable, "-c", code, "score", "-", "-o", tmp_path / "single.csv"]
    with Path("single.csv").open() as file:
        result = subprocess.run(command, stdin=file, capture_output=True, text=True, cwd=ROOT)
    assert result.returncode == 2
    assert "is an input" in result.stderr


def test_a_pattern_that_the_shell_expanded_gets_advice(gadmore, write, capsys):
    with pytest.raises(SystemExit, match="2"):
        gadmore("score", write("a.csv", ""), write("b.csv", ""))
    assert "a pattern in quotes" in capsys.readouterr().err
