"""What a spec points at: a back end, a model on the hub or a folder."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from reverie_models.catalogue import PINS
from reverie_models.interface import ModelError

TORCH_PREFIX = "sentence-transformers:"
REMOTE_PREFIX = "litellm:"

CONFIG = "config.json"
MODULES = "modules.json"
POOLING = "1_Pooling/config.json"
SENTENCE_CONFIG = "sentence_bert_config.json"
PROMPTS = "config_sentence_transformers.json"
TOKENIZER_CONFIG = "tokenizer_config.json"
SENTENCEPIECE = "sentencepiece.bpe.model"
TOKENIZER_JSON = "tokenizer.json"
WEIGHTS = "model.safetensors"
SOURCE_FILES = (
    CONFIG,
    MODULES,
    POOLING,
    SENTENCE_CONFIG,
    PROMPTS,
    TOKENIZER_CONFIG,
    SENTENCEPIECE,
    TOKENIZER_JSON,
    WEIGHTS,
)

HUB_NAME = re.compile(r"(\w[\w.-]{0,95}/)?\w[\w.-]{0,95}", re.ASCII)


@dataclass(frozen=True)
class Source:
    """A model for the ONNX path."""

    spec: str
    """The hub name, or the folder's absolute path."""
    folder: Path | None = None

    @property
    def name(self) -> str:
        return self.folder.name if self.folder else self.spec

    @property
    def slug(self) -> str:
        """A file name for this model alone, also where the file system ignores case."""
        readable = re.sub(r"[^A-Za-z0-9_-]", "-", self.name)[-60:]
        return f"{readable}-{short_hash([self.spec])}"

    def version(self) -> str:
        """Changes when the model must be compiled again. Reads no file and asks no server."""
        if not self.folder:
            return PINS[self.spec].revision if self.spec in PINS else "main"
        stats = [(self.folder / name).stat() for name in present_files(self.folder)]
        return short_hash(f"{stat.st_size} {stat.st_mtime_ns}" for stat in stats)


def parse_source(spec: str) -> Source:
    if spec.startswith((TORCH_PREFIX, REMOTE_PREFIX)):
        raise ModelError(f"{spec} is run by another library and has no compiled copy; name a hub model.")
    if spec in PINS:
        return Source(spec)
    if folder := existing_folder(spec):
        return Source(str(folder), folder)
    if HUB_NAME.fullmatch(spec):
        return Source(spec)
    raise ModelError(
        f"{spec!r} is neither an existing folder nor a model name; "
        f"use OWNER/NAME, a folder, {TORCH_PREFIX}NAME or {REMOTE_PREFIX}MODEL."
    )


def existing_folder(spec: str) -> Path | None:
    try:
        folder = Path(spec).expanduser().resolve()
        return folder if spec and folder.is_dir() else None
    except (OSError, RuntimeError, ValueError):  # too long, an unknown ~user, a NUL
        return None


def present_files(folder: Path) -> list[str]:
    return [name for name in SOURCE_FILES if (folder / name).is_file()]


def sha256_of(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def short_hash(parts: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(parts).encode(errors="replace")).hexdigest()[:12]
