"""Embeddings from a provider or a local server, through LiteLLM."""

import os
from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reverie_models.catalogue import prompts_for
from reverie_models.compiled import RECIPE
from reverie_models.interface import ModelError, Side, Vectors
from reverie_models.source import short_hash
from reverie_models.windows import embed_and_pool, readable_part, split_text

# The provider's tokenizer is unknown. This much UTF-8 is under 512 tokens of English or Chinese prose.
_WINDOW_BYTES = 1200
_TIMEOUT_SECONDS: dict[Side, float] = {"query": 5, "passage": 30}
_ADVICE = "check models.embedder, models.api_base and models.api_key"


class RemoteEncoder:
    batch_size = 32

    def __init__(self, model: str, api_base: str | None, api_key: str | None) -> None:
        self._litellm = _import_litellm()
        self._model = model
        self._api_base = api_base or None
        self._api_key = api_key or None
        self._prompts = prompts_for(model, {})
        self.dimensions = self._request(["How wide is a vector?"], "passage").shape[1]
        # Two servers may offer different models under one name.
        server = short_hash([(api_base or "").rstrip("/")])
        self.space = f"{model}@{server}/litellm-{self.dimensions}/r{RECIPE}"

    def encode(self, texts: Sequence[str], side: Side) -> Vectors:
        return embed_and_pool(
            [_windows(text, side) for text in texts], lambda parts: self._embed(parts, side)
        )

    def _embed(self, windows: list[str], side: Side) -> Vectors:
        batches = []
        for start in range(0, len(windows), self.batch_size):
            inputs = [self._prompts[side] + window for window in windows[start : start + self.batch_size]]
            batches.append(self._request(inputs, side))
            if batches[-1].shape[1] != self.dimensions:
                raise ModelError(f"{self._model} has changed the width of its vectors; {_ADVICE}.")
        return np.concatenate(batches)

    def _request(self, inputs: list[str], side: Side) -> Vectors:
        try:
            response = self._litellm.embedding(
                model=self._model,
                input=inputs,
                api_base=self._api_base,
                api_key=self._api_key,
                timeout=_TIMEOUT_SECONDS[side],
                max_retries=0,
            )
        except Exception as error:  # LiteLLM's errors share no base class of its own
            # Providers quote keys in their messages, whole or in part, so none of the text is passed on.
            raise ModelError(f"{self._model} failed to embed ({_cause(error)}); {_ADVICE}.") from None
        vectors = _read_vectors(response.data, len(inputs))
        if vectors is None:
            raise ModelError(f"{self._model} did not return one finite, non-zero vector a text; {_ADVICE}.")
        return vectors


def _windows(text: str, side: Side) -> list[str]:
    text = readable_part(text, side).strip() or "."  # providers refuse empty input
    limit = _WINDOW_BYTES * len(text) // len(text.encode())
    return list(islice(split_text(text, limit), 1 if side == "query" else None))


def _read_vectors(items: Any, count: int) -> NDArray[np.float32] | None:
    try:
        # Some providers number every item 0; the sort is stable, so their order is kept.
        ordered = sorted(items, key=lambda item: item["index"])
        vectors = np.array([item["embedding"] for item in ordered], np.float32)
    except (KeyError, TypeError, ValueError):
        return None
    well_formed = vectors.ndim == 2 and len(vectors) == count
    return vectors if well_formed and np.isfinite(vectors).all() and vectors.any(axis=1).all() else None


def _cause(error: Exception) -> str:
    # LiteLLM reports a failed connection as status 500, which would send the user the wrong way.
    origin: BaseException | None = error
    while origin is not None:
        if isinstance(origin, OSError):
            return f"no answer: {type(origin).__name__}"
        origin = origin.__cause__ or origin.__context__
    status = getattr(error, "status_code", None)
    return f"{type(error).__name__}, status {status}" if status else type(error).__name__


def _import_litellm() -> Any:
    # Otherwise it fetches price tables and tokenizers, and reads the current folder's .env file.
    os.environ.update(
        LITELLM_LOCAL_MODEL_COST_MAP="true", LITELLM_OFFLINE_MODE="true", LITELLM_MODE="PRODUCTION"
    )
    import litellm

    litellm.suppress_debug_info = True
    litellm.DEFAULT_MAX_RETRIES = 0  # its OpenAI embeddings route reads max_retries=0 as "use the default"
    return litellm
