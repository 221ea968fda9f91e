"""Reading a model's configuration files, and refusing what the graph would get wrong."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reverie_models import source as names
from reverie_models.catalogue import ENGLISH, prompts_for
from reverie_models.interface import ModelError, Role, Side, describe
from reverie_models.source import Source
from reverie_models.windows import MAX_TOKENS

_POOLING_FLAGS = {
    "pooling_mode_cls_token": "cls",
    "pooling_mode_mean_tokens": "mean",
    "pooling_mode_max_tokens": "max",
}


@dataclass(frozen=True)
class Architecture:
    role: Role
    dimensions: int
    layers: int
    heads: int
    epsilon: float
    first_position: int
    window: int
    pooling: str
    tokenizer: str
    lower_case: bool
    prompts: dict[Side, str]
    scale_each_token: bool


def unsupported(source: Source, reason: str) -> ModelError:
    return ModelError(
        f"The built-in back end cannot run {source.name}: {reason}. "
        f"Use the sentence-transformers back end, as {names.TORCH_PREFIX}{source.spec}"
    )


def read_architecture(source: Source, folder: Path) -> Architecture:
    if not (folder / names.CONFIG).is_file():
        raise ModelError(
            f"{source.spec} has no {names.CONFIG}; name the folder that holds the model's files."
        )
    try:
        return _read(source, folder)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise ModelError(
            f"The configuration of {source.spec} is malformed ({describe(error)}); get a fresh copy of it."
        ) from error


def _read(source: Source, folder: Path) -> Architecture:
    def read(name: str) -> Any:
        return json.loads((folder / name).read_bytes()) if (folder / name).is_file() else {}

    config, sentence, pooling = read(names.CONFIG), read(names.SENTENCE_CONFIG), read(names.POOLING)
    classifies = any(name.endswith("ForSequenceClassification") for name in config.get("architectures") or ())
    tokenizers = [name for name in (names.SENTENCEPIECE, names.TOKENIZER_JSON) if (folder / name).is_file()]
    if reason := _obstacle(config, read(names.MODULES), pooling, classifies):
        raise unsupported(source, reason)
    if not tokenizers:
        raise unsupported(source, f"it has neither {names.TOKENIZER_JSON} nor {names.SENTENCEPIECE}")

    # RoBERTa numbers positions from just after its padding id.
    first_position = config.get("pad_token_id", 1) + 1 if config["model_type"] == "xlm-roberta" else 0
    own_window = sentence.get("max_seq_length") or read(names.TOKENIZER_CONFIG).get("model_max_length")
    return Architecture(
        role="reranker" if classifies else "embedder",
        dimensions=config["hidden_size"],
        layers=config["num_hidden_layers"],
        heads=config["num_attention_heads"],
        epsilon=config.get("layer_norm_eps", 1e-12),
        first_position=first_position,
        window=min(MAX_TOKENS, own_window or MAX_TOKENS, config["max_position_embeddings"] - first_position),
        pooling="cls" if classifies else _pooling_mode(pooling),
        tokenizer=tokenizers[0],
        lower_case=bool(sentence.get("do_lower_case")),
        prompts=prompts_for(source.name, read(names.PROMPTS).get("prompts") or {}),
        # It costs about a sixth in speed, and the English pair agrees with float32 without it.
        scale_each_token=source.spec not in (ENGLISH.embedder, ENGLISH.reranker),
    )


def _obstacle(config: Any, modules: Any, pooling: Any, classifies: bool) -> str | None:
    if config.get("model_type") not in ("bert", "xlm-roberta"):
        return f"its architecture is {config.get('model_type')}, not BERT or XLM-RoBERTa"
    if config.get("auto_map") or config.get("is_decoder"):
        return "it changes the standard encoder"
    if config.get("hidden_act", "gelu") != "gelu":
        return f"its activation is {config['hidden_act']}"
    if (config.get("position_embedding_type") or "absolute") != "absolute":
        return f"its positions are {config['position_embedding_type']}"
    if classifies and len(config.get("id2label") or "01") != 1:
        return "it is a classifier with several labels"
    for module in modules:
        kind = module["type"].rpartition(".")[2]
        if kind != "Normalize" and (kind, module["path"]) not in (
            ("Transformer", ""),
            ("Pooling", "1_Pooling"),
        ):
            return f"it has a {kind} module"
    if _pooling_mode(pooling) not in _POOLING_FLAGS.values() or not pooling.get("include_prompt", True):
        return "its pooling is not a plain mean, maximum or first token"
    return None


def _pooling_mode(pooling: Any) -> str:
    """Newer files name the mode, older ones have a flag for each, and no file means the mean."""
    flagged = [_POOLING_FLAGS.get(key, key) for key, on in pooling.items() if on and "pooling_mode_" in key]
    modes = pooling.get("pooling_mode") or flagged or "mean"
    return modes if isinstance(modes, str) else "+".join(modes)
