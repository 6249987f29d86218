from pathlib import Path

import psutil

from flows.tracking._store import open_experiment


def test_the_new_database_is_closed_before_it_is_renamed(monkeypatch):
    """Windows refuses to rename an open file."""
    replace, was_open = Path.replace, {}

    def watched_replace(path, target):
        was_open[target.name] = str(path) in {file.path for file in psutil.Process().open_files()}
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", watched_replace)
    open_experiment("first")
    assert was_open == {"mlflow.db": False}
