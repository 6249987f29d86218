import pytest

from gadmore_app.cli import main


@pytest.fixture
def gadmore(capsys, tmp_path, monkeypatch):
    """Runs the command in this process, and gives its exit status and its output."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    return lambda *arguments: (main(list(map(str, arguments))), capsys.readouterr())
