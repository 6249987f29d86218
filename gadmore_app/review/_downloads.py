"""The verdicts as a file of labels, and the model that has learned from them."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

from starlette.datastructures import QueryParams
from starlette.exceptions import HTTPException
from starlette.responses import Response

from data_contracts.storage.ranking import VERDICTS, write_ranking
from gadmore_app.review._site import Site


def labels(site: Site, _: QueryParams) -> Response:
    """All the store's verdicts, with those on nodes that this export lacks."""
    standing = site.desk.state().ledger.standing.drop(columns="node")
    table = standing.astype(dict.fromkeys(("node_id", "date", "note"), "string"))
    name = f"{site.desk.source.name}-verdicts.csv"
    return _download(name, "text/csv", lambda path: write_ranking(path, table, VERDICTS))


def model(site: Site, _: QueryParams) -> Response:
    """It waits for the learner, so that the file has every verdict."""
    own = site.desk.learned_state().round
    if own.problem or own.labels.empty:
        raise HTTPException(
            409, f"Nothing has been learned: {own.problem or 'give a verdict first'}."
        )
    name = f"{site.desk.source.name}.safetensors"
    return _download(name, "application/octet-stream", own.detector.save)


def _download(name: str, media_type: str, write: Callable[[Path], None]) -> Response:
    with tempfile.TemporaryDirectory() as scratch:
        write(path := Path(scratch, name))
        headers = {"Content-Disposition": f"attachment; filename*=utf-8''{quote(name)}"}
        return Response(path.read_bytes(), media_type=media_type, headers=headers)
