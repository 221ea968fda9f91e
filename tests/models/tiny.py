"""Real BERT checkpoints made tiny, with random weights, for tests that need no meaning."""

import json
import string

import numpy as np
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

WIDTH = 32
WINDOW = 24
_SYMBOLS = string.ascii_lowercase + string.digits
_VOCABULARY = [
    "[PAD]",
    "[UNK]",
    "[CLS]",
    "[SEP]",
    "[MASK]",
    *_SYMBOLS,
    *(f"##{symbol}" for symbol in _SYMBOLS),
]


def write_tiny_model(folder, *, reranker=False, pooling="mean_tokens", prompts=None, seed=0, **config):
    """Every letter is one token. Returns the folder as a spec."""
    folder.mkdir(parents=True, exist_ok=True)
    files = {
        "config.json": {
            "architectures": ["BertForSequenceClassification" if reranker else "BertModel"],
            "model_type": "bert",
            "hidden_size": WIDTH,
            "intermediate_size": 2 * WIDTH,
            "num_hidden_layers": 2,
            "num_attention_heads": 2,
            "max_position_embeddings": 64,
            "vocab_size": len(_VOCABULARY),
            "id2label": {"0": "LABEL_0"},
            **config,
        }
    }
    if not reranker:
        files |= {
            "modules.json": [
                {"idx": 0, "name": "0", "path": "", "type": "sentence_transformers.models.Transformer"},
                {"idx": 1, "name": "1", "path": "1_Pooling", "type": "sentence_transformers.models.Pooling"},
            ],
            "1_Pooling/config.json": {
                "word_embedding_dimension": WIDTH,
                "pooling_mode_mean_tokens": False,
                f"pooling_mode_{pooling}": True,
            },
            "sentence_bert_config.json": {"max_seq_length": WINDOW},
            "config_sentence_transformers.json": {"prompts": prompts or {}},
        }
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(json.dumps(content))
    _tokenizer().save(str(folder / "tokenizer.json"))
    save_file(_weights(reranker, seed), folder / "model.safetensors", metadata={"format": "pt"})
    return str(folder)


def _tokenizer():
    ids = {token: index for index, token in enumerate(_VOCABULARY)}
    tokenizer = Tokenizer(models.WordPiece(ids, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", ids["[SEP]"]), ("[CLS]", ids["[CLS]"]))
    return tokenizer


def _weights(reranker, seed):
    generator = np.random.default_rng(seed)
    tensors = {}

    def add(name, *shape, mean=0.0):
        tensors[name] = generator.normal(mean, 0.2, shape).astype(np.float32)

    def dense(name, outputs=WIDTH, inputs=WIDTH):
        add(f"{name}.weight", outputs, inputs)
        add(f"{name}.bias", outputs)

    def norm(name):
        add(f"{name}.LayerNorm.weight", WIDTH, mean=1.0)
        add(f"{name}.LayerNorm.bias", WIDTH)

    for table, rows in (("word", len(_VOCABULARY)), ("position", 64), ("token_type", 2)):
        add(f"embeddings.{table}_embeddings.weight", rows, WIDTH)
    norm("embeddings")
    for layer in ("encoder.layer.0", "encoder.layer.1"):
        for part in ("self.query", "self.key", "self.value", "output.dense"):
            dense(f"{layer}.attention.{part}")
        norm(f"{layer}.attention.output")
        dense(f"{layer}.intermediate.dense", outputs=2 * WIDTH)
        dense(f"{layer}.output.dense", inputs=2 * WIDTH)
        norm(f"{layer}.output")
    dense("pooler.dense")
    if reranker:
        tensors = {f"bert.{name}": tensor for name, tensor in tensors.items()}
        dense("classifier", outputs=1)
    return tensors
