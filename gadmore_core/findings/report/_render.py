"""Fill the page's template. Every value is escaped, and only the page's own script may run."""

import base64
import hashlib
from importlib import metadata
from pathlib import Path

import jinja2
import pandas as pd

from data_contracts.graph import Graph
from data_contracts.storage.atomic import write_text
from gadmore_core.findings.report import _histogram
from gadmore_core.findings.report._cases import cases_of

_ASSETS = Path(__file__).parent
_MIN_ROWS, _MAX_ROWS = 200, 2000


def write_report(path: Path, graph: Graph, scores: pd.DataFrame, title: str) -> None:
    """Write the report as one HTML file that loads nothing else.

    Args:
        path: Where to write it.
        graph: The graph that was scored.
        scores: Its table of scores, as `Detector.score` returns it.
        title: The name by which the page calls the graph.
    """
    kinds = list(scores.columns[scores.columns.get_loc("reason") + 1 :])
    num_flagged = int(scores["flagged"].sum())
    # Looking up every id would take longer than the rest of a large graph's report.
    needed = scores[(scores.index < max(num_flagged, _MIN_ROWS)) | scores["group_id"].notna()]
    needed = needed.assign(node=graph.node_ids.get_indexer(needed["node_id"]))
    cases = cases_of(graph, needed)
    script = (_ASSETS / "report.js").read_text(encoding="utf-8")
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_ASSETS),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["commas"] = "{:,}".format
    environment.filters["short"] = "{:.1f}".format
    page = environment.get_template("report.html").render(
        title=title,
        version=metadata.version("gadmore"),
        script=script,
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        graph=graph,
        num_flagged=num_flagged,
        num_rings=scores["group_id"].nunique(),
        histogram=_histogram.histogram_of(scores["score"].to_numpy(), scores["flagged"].to_numpy()),
        plot={"width": _histogram.WIDTH, "height": _histogram.HEIGHT},
        kinds=[kind for kind in kinds if (needed[kind] > 0).any()],
        largest=max(needed[kinds].clip(lower=0).sum(axis=1).max(), 1e-9),
        rows=needed.head(_MAX_ROWS).fillna({"group_id": 0}),
        anchors={row: case.anchor for case in cases for row in case.members.index},
        cases=cases,
    )
    write_text(path, page)
