import json

import pytest

from data_contracts.errors import NewerFormatError
from data_contracts.storage.manifests import MANIFEST_FILE, CacheManifest


def test_a_manifest_comes_back_unless_its_format_is_newer(tmp_path):
    manifest = CacheManifest(recipe={"hops": 2}, files={"a.parquet": "00ff"})
    manifest.write(tmp_path)
    assert CacheManifest.read(tmp_path) == manifest

    path = tmp_path / MANIFEST_FILE
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format_version": "2"}))
    with pytest.raises(NewerFormatError):
        CacheManifest.read(tmp_path)
