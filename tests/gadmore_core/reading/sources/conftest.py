import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest


@pytest.fixture
def folder(tmp_path):
    """Makes the folder `parts` from each file's text or bytes, or a Parquet file's columns."""

    def make(files):
        for name, content in files.items():
            path = tmp_path / "parts" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, dict):
                pq.write_table(pa.table(content), path)
            else:
                path.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "parts"

    return make


@pytest.fixture
def archive(tmp_path):
    """Makes a zip file from each member's text or bytes."""

    def make(files, name="export.zip", method=zipfile.ZIP_DEFLATED):
        with zipfile.ZipFile(tmp_path / name, "w", method) as packed:
            for member, content in files.items():
                packed.writestr(member, content)
        return tmp_path / name

    return make
