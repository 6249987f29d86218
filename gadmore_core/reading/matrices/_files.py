"""Choose a reader by extension, and name the file in whatever goes wrong."""

from collections.abc import Callable
from pathlib import Path

from data_contracts.errors import InvalidDataError, reading
from data_contracts.limits import MAX_FILE_BYTES, check_limit, unpacked_size
from data_contracts.memory import gibibytes
from gadmore_core.reading.matrices._contents import FileContents
from gadmore_core.reading.matrices._matlab import read_matlab
from gadmore_core.reading.matrices._matrix_market import read_matrix_market
from gadmore_core.reading.matrices._numpy_archive import read_numpy_archive
from gadmore_core.reading.matrices._pyg import read_pyg, read_zipped_pyg

_READERS: dict[str, Callable[[Path], FileContents]] = {
    ".mat": read_matlab,
    ".mtx": read_matrix_market,
    ".mtx.gz": read_matrix_market,
    ".npz": read_numpy_archive,
    ".pt": read_pyg,
    ".pt.zip": read_zipped_pyg,
}
MATRIX_EXTENSIONS = tuple(_READERS)


def read_matrix_file(path: Path) -> FileContents:
    """Read the graph at `path`, and the labels that it may hold."""
    with reading(path, "a graph"):
        size = unpacked_size(path)
        advice = f"it would need over {gibibytes(size)} of memory, so score a part of it at a time"
        check_limit(size, MAX_FILE_BYTES, "bytes when unpacked", advice)
        for extension, reader in _READERS.items():
            if path.name.lower().endswith(extension):
                return reader(path)
        raise InvalidDataError(f"a matrix file's name must end in one of {', '.join(_READERS)}")
