"""The folder that holds one compiled model, and how to tell that it is intact."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from reverie_models.interface import Role, Side
from reverie_models.source import SENTENCEPIECE, TOKENIZER_JSON, sha256_of

RECIPE = 1
"""Raise it when a change to the graph, the windows or the sample changes the vectors."""

GRAPH = "graph.onnx"
WORDS = "words.bin"
CENTRES = "centres.npz"
MANIFEST = "manifest.json"
CHECKSUMS = "checksums.json"
COMPILED_FILES = frozenset({GRAPH, WORDS, CENTRES, MANIFEST, CHECKSUMS, SENTENCEPIECE, TOKENIZER_JSON})


@dataclass(frozen=True)
class Manifest:
    spec: str
    name: str
    role: Role
    recipe: int
    source_version: str
    source_hash: str
    dimensions: int
    window: int
    tokenizer: str
    tokenizer_sha256: str
    lower_case: bool
    prompts: dict[Side, str]
    chance_logit: float = 0.0

    def write(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(json.dumps(asdict(self), indent=1), encoding="utf-8")


def read_manifest(folder: Path) -> Manifest | None:
    """None when the folder holds no readable manifest."""
    try:
        return Manifest(**json.loads((folder / MANIFEST).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


def seal(folder: Path) -> None:
    """Record the size and hash of every file, once all are written."""
    checksums = {file.name: [file.stat().st_size, sha256_of(file)] for file in _contents(folder)}
    (folder / CHECKSUMS).write_text(json.dumps(checksums, indent=1), encoding="utf-8")


def is_intact(folder: Path, *, sizes_only: bool = False) -> bool:
    """Whether the folder holds exactly the files that were sealed."""
    try:
        checksums = dict(json.loads((folder / CHECKSUMS).read_bytes()))
        return set(checksums) == {file.name for file in _contents(folder)} and all(
            (folder / name).stat().st_size == size and (sizes_only or sha256_of(folder / name) == sha256)
            for name, (size, sha256) in checksums.items()
        )
    except (OSError, ValueError, TypeError):
        return False


def files_of(folder: Path) -> list[Path]:
    """The model's files, without any that a file manager has left beside them."""
    return [folder / name for name in sorted(COMPILED_FILES) if (folder / name).is_file()]


def _contents(folder: Path) -> list[Path]:
    return [file for file in files_of(folder) if file.name != CHECKSUMS]
