"""Makes and stores the vectors of some memories."""

from collections.abc import Callable, Collection, Sequence

import numpy as np

from reverie_models import Embedder, ModelError
from reverie_server.domain.memory import Memory
from reverie_server.index.vectors import STORED
from reverie_server.store.store import Store
from reverie_server.text import chunks
from reverie_server.text.analysis import passages


def space_of(embedder: Embedder) -> tuple[str, int]:
    """The stamp and width of the vectors that this embedder gives our chunks."""
    return f"{embedder.space} chunks={chunks.VERSION}", embedder.dimensions


def embed_memories(
    store: Store, tenant: int, embedder: Embedder, keys: Collection[int], between_runs: Callable[[], None]
) -> dict[int, Exception]:
    """Embeds and commits what it can, and returns the failures by memory key."""
    with store.read(tenant) as reader:
        memories = list(reader.memories(keys).values())
    made: dict[int, tuple[int, bytes]] = {}
    failures: dict[int, Exception] = {}
    for first in range(0, len(memories), embedder.batch_size):
        batch = memories[first : first + embedder.batch_size]
        try:
            made |= _embed(embedder, batch, between_runs)
        except Exception as error:
            failures |= dict.fromkeys((memory.key for memory in batch), error)
    if made:
        with store.write(tenant, "index") as transaction:
            # A memory that was edited or erased meanwhile must not get the old text's vectors.
            live = transaction.live_content_keys(made)
            current = {key: value for key, value in made.items() if live.get(key) == value[0]}
            transaction.put_vectors(space_of(embedder)[0], current)
    return failures


def _embed(
    embedder: Embedder, memories: Sequence[Memory], between_runs: Callable[[], None]
) -> dict[int, tuple[int, bytes]]:
    texts = [passages(memory.content) for memory in memories]
    flat = [text for group in texts for text in group]
    runs = []
    for first in range(0, len(flat), embedder.batch_size):
        between_runs()
        runs.append(embedder.embed_passages(flat[first : first + embedder.batch_size]).astype(STORED))
    vectors = np.concatenate(runs)
    if vectors.shape != (len(flat), embedder.dimensions) or not np.isfinite(vectors).all():
        raise ModelError("the model returned vectors of the wrong shape, or with values that are not numbers")
    pieces = np.split(vectors, np.cumsum([len(group) for group in texts])[:-1])
    return {
        memory.key: (memory.content_key, piece.tobytes())
        for memory, piece in zip(memories, pieces, strict=True)
    }
