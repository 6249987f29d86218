"""The `gadmore` command. Heavy libraries are imported only once the arguments are known good."""

from gadmore_app.cli._main import main

__all__ = ["main"]
