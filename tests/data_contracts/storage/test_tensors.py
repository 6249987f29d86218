import numpy as np
from scipy import sparse

from data_contracts.storage.tensors import read_matrices, write_matrices


def test_dense_strided_sparse_and_empty_matrices_come_back(tmp_path):
    dense = np.arange(12, dtype=np.float32).reshape(3, 4)
    stored = {
        "strided": dense.T[1:],
        "sparse": sparse.csr_array(dense),
        "empty": sparse.csr_array((2, 5)),
    }
    write_matrices(tmp_path / "m.safetensors", stored)
    read = read_matrices(tmp_path / "m.safetensors")
    assert read.keys() == stored.keys()
    assert read["strided"].tolist() == dense.T[1:].tolist()
    assert read["sparse"].toarray().tolist() == dense.tolist()
    assert (read["empty"].shape, read["empty"].nnz) == ((2, 5), 0)
