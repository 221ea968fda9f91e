"""Text to token ids, for the ONNX path."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from weakref import WeakValueDictionary

from reverie_models.source import SENTENCEPIECE
from reverie_models.windows import MAX_CHARACTERS, split_text


@dataclass(frozen=True)
class Tokenizer:
    encode_piece: Callable[[str], list[int]]
    opening: list[int]
    separator: list[int]
    """The special tokens between the two texts of a pair."""
    closing: list[int]

    def encode(self, text: str) -> list[int]:
        """Ids without special tokens. Working in pieces bounds the memory that a huge text takes."""
        return [token for piece in split_text(text, MAX_CHARACTERS) for token in self.encode_piece(piece)]


_loaded: WeakValueDictionary[str, Tokenizer] = WeakValueDictionary()
_loading = threading.Lock()


def shared_tokenizer(file: Path, sha256: str) -> Tokenizer:
    """One instance for all models with the same vocabulary: the multilingual one takes 50 MB."""
    with _loading:
        tokenizer = _loaded.get(sha256)
        if tokenizer is None:
            load = _from_sentencepiece if file.name == SENTENCEPIECE else _from_json
            tokenizer = _loaded[sha256] = load(file)
        return tokenizer


def _from_sentencepiece(file: Path) -> Tokenizer:
    import sentencepiece

    processor = sentencepiece.SentencePieceProcessor(model_proto=file.read_bytes())
    # XLM-RoBERTa numbers <s>, <pad>, </s> and <unk> 0 to 3, and moves every other piece up by one.
    start, end, unknown = 0, 2, 3
    return Tokenizer(
        lambda text: [piece + 1 if piece else unknown for piece in processor.encode(text)],
        [start],
        [end, end],
        [end],
    )


def _from_json(file: Path) -> Tokenizer:
    import tokenizers

    tokenizer = tokenizers.Tokenizer.from_str(file.read_text(encoding="utf-8"))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    example = tokenizer.encode("a", "a")
    first = [place for place, text in enumerate(example.sequence_ids) if text == 0]
    second = [place for place, text in enumerate(example.sequence_ids) if text == 1]
    return Tokenizer(
        lambda text: tokenizer.encode(text, add_special_tokens=False).ids,
        example.ids[: first[0]],
        example.ids[first[-1] + 1 : second[0]],
        example.ids[second[-1] + 1 :],
    )
