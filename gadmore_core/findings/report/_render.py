"""Fill the page's template. Every value is escaped, and only the page's own script may run."""

import base64
import zlib
from pathlib import Path

import numpy as np
import pandas as pd

from data_contracts.storage.atomic import write_text
from gadmore_core.findings import Examination, Reasons, Standings
from gadmore_core.findings.cases import Casebook, digest_of, templates
from gadmore_core.findings.report import _histogram
from gadmore_core.findings.report._cases import entries_of

_ASSETS = Path(__file__).parent
_MIN_ROWS, _MAX_ROWS = 200, 2000
_MAX_FINDABLE = 100_000  # nodes, whose checksums take about half a megabyte


def write_report(
    path: Path, examination: Examination, scores: pd.DataFrame, title: str, model: str
) -> None:
    """Write the report as one HTML file that loads nothing else.

    Args:
        path: Where to write it.
        examination: The graph that was scored, with its evidence.
        scores: Its table of scores.
        title: The name by which the page calls the graph.
        model: The name by which it calls the model.
    """
    book, standings = (
        Casebook(examination.analysed),
        Standings(examination.analysed, examination.assessment),
    )
    kinds, num_flagged = list(standings.assessment.parts), int(scores["flagged"].sum())
    needed = scores.assign(node=standings.order)
    needed = needed[(scores.index < max(num_flagged, _MIN_ROWS)) | scores["group_id"].notna()]
    entries = list(entries_of(book, Reasons(standings.assessment, standings.rings), needed))
    script = (_ASSETS / "report.js").read_text(encoding="utf-8")
    template = templates(book, _ASSETS).get_template("report.html")
    page = template.render(
        title=title,
        model=model,
        script=script,
        script_digest=digest_of(script),
        num_flagged=num_flagged,
        num_rings=scores["group_id"].nunique(),
        histogram=_histogram.histogram_of(scores["score"].to_numpy(), scores["flagged"].to_numpy()),
        frame={"width": _histogram.WIDTH, "height": _histogram.HEIGHT},
        kinds=[kind for kind in kinds if (needed[kind] > 0).any()],
        largest=max(needed[kinds].clip(lower=0).sum(axis=1).max(), 1e-9),
        rows=needed.head(_MAX_ROWS).fillna({"group_id": 0}),
        anchors={row: entry.anchor for entry in entries for row in entry.members.index},
        entries=entries,
        checksums=_checksums(scores["node_id"]) if len(scores) <= _MAX_FINDABLE else "",
    )
    write_text(path, page)


def _checksums(node_ids: pd.Series) -> str:
    """With these, the page can tell the place of a node that it does not list."""
    sums = [zlib.crc32(str(node).encode()) for node in node_ids.tolist()]
    return base64.b64encode(np.array(sums, "<u4").tobytes()).decode()
