"""The `gadmore` command. Heavy libraries are imported only once the arguments are known good."""

from collections.abc import Sequence

from gadmore_app.own_process import configure_process, prefer_our_flows, run_and_exit

__all__ = ["main", "script"]


def main(argv: Sequence[str] | None = None) -> int:
    """Take charge of the process, run the command that `argv` names, and return its exit status."""
    configure_process()
    prefer_our_flows()
    from gadmore_app.cli._main import run_command  # It imports `flows`, so it has to come last.

    return run_command(argv)


def script() -> None:
    """The entry point of the installed command, which ends the process."""
    run_and_exit(main)
