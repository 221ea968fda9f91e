"""Any sentence-transformers model, on a GPU if there is one. Needs the optional extra."""

import copy
import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from reverie_models.catalogue import prompts_for
from reverie_models.centring import measure_chance_logit
from reverie_models.compiled import RECIPE
from reverie_models.interface import ModelError, Side, Vectors, describe
from reverie_models.source import WEIGHTS, existing_folder
from reverie_models.windows import (
    MAX_CHARACTERS,
    MAX_TOKENS,
    embed_and_pool,
    pair_lengths,
    readable_part,
    split_text,
    split_tokens,
)

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # read when the hub's client is imported, below

_Span = tuple[int, int]


def is_downloaded(name: str) -> bool:
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    if existing_folder(name):
        return True
    try:
        return any(
            isinstance(try_to_load_from_cache(name, file), str) for file in (WEIGHTS, "pytorch_model.bin")
        )
    except HFValidationError:
        return False


class TorchEncoder:
    def __init__(self, name: str, threads: int) -> None:
        self._name = name
        self._model = _load("SentenceTransformer", name, threads)
        self._ruler = _Ruler(name, self._model)
        self._prompts = prompts_for(name, self._model.prompts)
        self.batch_size = 8 if self._model.device.type == "cpu" else 64
        self.dimensions = self._embed(["How wide is a vector?"], "query").shape[1]
        shown = Path(name).name if existing_folder(name) else name
        self.space = f"{shown}@{_fingerprint(self._model, self._prompts)}/sentence-transformers/r{RECIPE}"

    def encode(self, texts: Sequence[str], side: Side) -> Vectors:
        windows = [self._windows(readable_part(text, side), side) for text in texts]
        return embed_and_pool(windows, lambda parts: self._embed(parts, side))

    def _windows(self, text: str, side: Side) -> list[str]:
        reserved = self._ruler.special_tokens(pair=False) + len(self._ruler.spans(self._prompts[side]))
        runs = split_tokens(self._ruler.spans(text), side, self._ruler.window, reserved)
        return [_covered(text, run) for run in runs]

    def _embed(self, windows: list[str], side: Side) -> Vectors:
        with _running(self._name):
            vectors = self._model.encode(
                windows, prompt=self._prompts[side], batch_size=self.batch_size, show_progress_bar=False
            )
        return np.asarray(vectors, np.float32)


class TorchReranker:
    def __init__(self, name: str, threads: int) -> None:
        self.name = name
        self._model = _load("CrossEncoder", name, threads)
        self._ruler = _Ruler(name, self._model)
        if self._model.num_labels != 1:
            raise ModelError(f"{name} gives several scores for a pair; name a reranker that gives one.")
        self.chance_logit = measure_chance_logit(self.score)

    def score(self, query: str, passage: str) -> float:
        query, passage = readable_part(query, "query"), readable_part(passage, "query")
        asked, answer = self._ruler.spans(query), self._ruler.spans(passage)
        room = self._ruler.window - self._ruler.special_tokens(pair=True)
        asked_length, answer_length = pair_lengths(len(asked), len(answer), room)
        pair = (_covered(query, asked[:asked_length]), _covered(passage, answer[:answer_length]))
        with _running(self.name):
            scores = self._model.predict([pair], activation_fn=lambda logit: logit, show_progress_bar=False)
        return float(scores[0])


class _Ruler:
    """Measures text in tokens, with its own tokenizer: the model changes the settings of its one."""

    def __init__(self, name: str, model: Any) -> None:
        tokenizer = getattr(model.tokenizer, "backend_tokenizer", model.tokenizer)
        if not hasattr(tokenizer, "no_truncation"):
            raise ModelError(f"{name} has no fast tokenizer to split long texts with; choose another model.")
        self._tokenizer = copy.deepcopy(tokenizer)
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self.window = int(min(MAX_TOKENS, model.max_seq_length or MAX_TOKENS))

    def special_tokens(self, *, pair: bool) -> int:
        return int(self._tokenizer.num_special_tokens_to_add(pair))

    def spans(self, text: str) -> list[_Span]:
        spans, offset = [], 0
        for piece in split_text(text, MAX_CHARACTERS):
            offsets = self._tokenizer.encode(piece, add_special_tokens=False).offsets
            spans += [(offset + start, offset + end) for start, end in offsets]
            offset += len(piece)
        return spans


def _covered(text: str, spans: Sequence[_Span]) -> str:
    return text[spans[0][0] : spans[-1][1]] if spans else ""


def _load(class_name: str, name: str, threads: int) -> Any:
    try:
        import sentence_transformers
        import torch
    except ImportError as error:
        raise ModelError(
            "That back end is an optional extra; run pip install 'reverie-memory[sentence-transformers]'"
        ) from error
    if not name:
        raise ModelError("Put a model's name or folder after sentence-transformers:")
    torch.set_num_threads(threads)
    folder = existing_folder(name)
    try:
        return getattr(sentence_transformers, class_name)(str(folder or name), token=False)
    except Exception as error:  # from the hub, transformers or torch
        raise ModelError(
            f"sentence-transformers cannot load {name} ({describe(error)}); "
            "check the name, set HF_ENDPOINT to a mirror, or name a folder."
        ) from error


@contextmanager
def _running(name: str) -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:  # torch's class for a device that is full or lost
        raise ModelError(f"{name} failed to run ({describe(error)}); check the device's memory.") from error


def _fingerprint(model: Any, prompts: dict[Side, str]) -> str:
    """A hash of the weights themselves, since a name can come to mean a new revision."""
    digest = hashlib.sha256(repr(prompts).encode())
    for parameter in model.parameters():
        digest.update(parameter.detach().float().cpu().contiguous().numpy())
    return digest.hexdigest()[:12]
