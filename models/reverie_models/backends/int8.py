"""Runs compiled models on onnxruntime.

Texts go through one at a time: activations are quantized over the whole input, so in a batch a
vector would depend on its neighbours. Sessions take concurrent calls, so nothing here locks.
"""

import ctypes
import os
import platform
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from reverie_models.backends.tokenizer import shared_tokenizer
from reverie_models.backends.words import WordTable
from reverie_models.compiled import GRAPH, WORDS, Manifest
from reverie_models.interface import ModelError, Side, Vectors, describe
from reverie_models.windows import embed_and_pool, pair_lengths, readable_part, split_tokens


class _Int8Model:
    def __init__(self, folder: Path, manifest: Manifest, threads: int) -> None:
        self._manifest = manifest
        try:
            self._tokenizer = shared_tokenizer(folder / manifest.tokenizer, manifest.tokenizer_sha256)
            self._words = WordTable(folder / WORDS, manifest.dimensions)
            self._session = _open_session(folder / GRAPH, threads)
        except Exception as error:  # tokenizers and onnxruntime have no narrower base class
            raise ModelError(
                f"Cannot load {manifest.name} ({describe(error)}); delete {folder} to compile it again."
            ) from error
        _return_freed_memory()

    def _tokenize(self, text: str) -> list[int]:
        return self._tokenizer.encode(text.lower() if self._manifest.lower_case else text)

    def _run(self, tokens: Sequence[int], **inputs: Any) -> Vectors:
        output: Vectors = self._session.run(None, {"words": self._words.look_up(tokens)[None], **inputs})[0]
        return output.ravel()


class Int8Encoder(_Int8Model):
    batch_size = 1

    def __init__(self, folder: Path, manifest: Manifest, threads: int) -> None:
        super().__init__(folder, manifest, threads)
        self.space = f"{manifest.name}@{manifest.source_hash}/onnx-int8/r{manifest.recipe}"
        self.dimensions = manifest.dimensions
        self._openings = {
            side: self._tokenizer.opening + self._tokenize(prompt)
            for side, prompt in manifest.prompts.items()
        }

    def encode(self, texts: Sequence[str], side: Side) -> Vectors:
        opening, closing = self._openings[side], self._tokenizer.closing
        reserved = len(opening) + len(closing)
        windows = [
            split_tokens(self._tokenize(readable_part(text, side)), side, self._manifest.window, reserved)
            for text in texts
        ]
        return embed_and_pool(
            windows, lambda runs: np.array([self._run([*opening, *run, *closing]) for run in runs])
        )


class Int8Reranker(_Int8Model):
    def __init__(self, folder: Path, manifest: Manifest, threads: int) -> None:
        super().__init__(folder, manifest, threads)
        self.name = manifest.name
        self.chance_logit = manifest.chance_logit

    def score(self, query: str, passage: str) -> float:
        tokenizer = self._tokenizer
        asked, answer = (self._tokenize(readable_part(text, "query")) for text in (query, passage))
        room = self._manifest.window - len(tokenizer.opening + tokenizer.separator + tokenizer.closing)
        asked_length, answer_length = pair_lengths(len(asked), len(answer), room)
        first = tokenizer.opening + asked[:asked_length] + tokenizer.separator
        second = answer[:answer_length] + tokenizer.closing
        segments = np.array([0] * len(first) + [1] * len(second), np.int64)
        return float(self._run(first + second, segments=segments)[0])


def _open_session(graph: Path, threads: int) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read at import; the API's switch comes too late
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = False  # an arena never gives back its peak
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def _return_freed_memory() -> None:
    """Loading repacks the weights, and glibc would keep the freed originals resident."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
