"""What the index knows about each memory and each chunk."""

import numpy as np

from reverie_server.index.arrays import Array, Growing

GONE = 255
"""The state of a row whose memory was erased, or has a newer row."""


class Rows(Growing):
    """One row for each memory. Row 0 is no memory: it stands for a missing neighbour, and has chunk 0."""

    key: Array
    content_key: Array
    project: Array
    session: Array
    group: Array
    """The session of a turn; otherwise its project and day."""
    position: Array
    kind: Array
    state: Array
    sensitivity: Array
    author: Array
    time: Array
    speaker: Array
    traits: Array
    substance: Array
    quantities: Array
    slot: Array
    value: Array
    gist: Array
    words: Array
    first_chunk: Array
    chunks: Array
    embedded: Array

    def __init__(self) -> None:
        types = {
            **dict.fromkeys(("key", "content_key", "time", "slot", "value", "gist"), np.int64),
            **dict.fromkeys(("project", "session", "group", "position", "author"), np.int32),
            **dict.fromkeys(("speaker", "first_chunk", "chunks"), np.int32),
            **dict.fromkeys(("kind", "state", "sensitivity", "substance", "quantities"), np.uint8),
            "traits": np.uint16,
            "words": np.float32,
            "embedded": np.bool_,
        }
        super().__init__(**types)
        self.append(1, **dict.fromkeys(types, 0) | {"state": GONE, "chunks": 1})


class Named(Growing):
    """The periods that memories speak of."""

    row: Array
    start: Array
    end: Array

    def __init__(self) -> None:
        super().__init__(row=np.int32, start=np.int64, end=np.int64)


class Chunks(Growing):
    row: Array
    start: Array
    end: Array
    words: Array

    def __init__(self) -> None:
        super().__init__(row=np.int32, start=np.int32, end=np.int32, words=np.float32)
        self.append(1, row=0, start=0, end=0, words=0)
