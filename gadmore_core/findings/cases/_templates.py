"""The templates that pages about cases are built from. Every value in them is escaped."""

import base64
import hashlib
from importlib import metadata
from pathlib import Path

import jinja2

from data_contracts.wording import counted
from gadmore_core.findings.cases import _timeline
from gadmore_core.findings.cases._casebook import Casebook
from gadmore_core.findings.cases._glossary import glossary_for

TEMPLATES = Path(__file__).with_name("templates")


def templates(book: Casebook, *folders: Path) -> jinja2.Environment:
    """Those in `folders`, which may use `case.html`, `shapes.html` and `case.css` from here."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([*folders, TEMPLATES]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "commas": "{:,}".format,
        "short": lambda value: f"{round(value, 1) + 0:.1f}",  # Adding zero turns -0.0 into 0.0.
        "counted": counted,
        "upper_first": lambda text: text[:1].upper() + text[1:],
        "shortened": _shortened,
    }
    environment.globals |= {
        "book": book,
        "node_noun": book.records.node_noun,
        "event_noun": book.records.event_noun,
        "glossary": glossary_for(book.records),
        "plot": {"width": _timeline.WIDTH, "height": _timeline.HEIGHT},
        "version": metadata.version("gadmore"),
    }
    return environment


def digest_of(source: str) -> str:
    """What a content security policy needs to allow this script or style, and no other."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _shortened(text: str, most: int) -> str:
    """Without its middle, since ids differ at the end as often as at the start."""
    tail = most // 3
    return text if len(text) <= most else f"{text[: most - tail - 1]}…{text[-tail:]}"
