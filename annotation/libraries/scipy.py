"""How to compare and write SciPy's sparse matrices. See docs/libraries.md."""

import scipy.sparse


def reduce(value):
    if scipy.sparse.issparse(value):
        return {"type": "sparse", "items": value.toarray().tolist()}
    return NotImplemented


def source(value, write):
    if scipy.sparse.issparse(value):
        return f"csr_matrix({write(value.toarray().tolist())})"
    return NotImplemented
