"""One model's vectors for a tenant's chunks, in FAISS."""

import faiss
import numpy as np

from reverie_server.index.arrays import Array

STORED = np.dtype("<f2")


class Vectors:
    """A chunk's number is its FAISS id. Chunks that are not embedded yet hold zeros, and are masked out."""

    def __init__(self, space: str, dimensions: int) -> None:
        self.space = space
        self.dimensions = dimensions
        self._index = faiss.IndexScalarQuantizer(
            dimensions, faiss.ScalarQuantizer.QT_fp16, faiss.METRIC_INNER_PRODUCT
        )
        self._codes: Array = np.zeros((0, dimensions), STORED)

    def grow(self, chunks: int) -> None:
        if chunks > len(self._codes):
            size = chunks * self.dimensions * STORED.itemsize
            self._index.codes.resize(size)
            self._index.ntotal = chunks
            # Vectors arrive newest first, so they are written in place rather than appended.
            self._codes = faiss.rev_swig_ptr(self._index.codes.data(), size).view(STORED).reshape(chunks, -1)

    def put(self, first_chunk: int, data: bytes) -> None:
        vectors = np.frombuffer(data, STORED).reshape(-1, self.dimensions)
        self._codes[first_chunk : first_chunk + len(vectors)] = vectors

    def search(self, query: Array, count: int, bitmap: Array) -> tuple[Array, Array]:
        """The nearest chunks among those whose bit is set, and their cosines, best first."""
        selector = faiss.IDSelectorBitmap(len(bitmap), faiss.swig_ptr(bitmap))
        cosines, chunks = self._index.search(query[None], count, params=faiss.SearchParameters(sel=selector))
        found = chunks[0] >= 0
        return chunks[0][found], cosines[0][found]

    def of(self, chunks: Array) -> Array:
        vectors = np.empty((len(chunks), self.dimensions), np.float32)
        # NumPy widens half floats several times more slowly.
        self._index.sa_decode(self._codes.take(chunks, axis=0).view(np.uint8), vectors)
        return vectors
