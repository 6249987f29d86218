"""Reports on standard output."""

from rich.console import Console
from rich.markdown import Markdown


def print_markdown(text: str) -> None:
    console = Console()
    console.line()
    console.print(Markdown(text))
