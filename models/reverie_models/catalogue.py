"""The default models, pinned to the exact files that were tested."""

import re
from dataclasses import dataclass

from reverie_models.interface import Side


@dataclass(frozen=True)
class ModelPair:
    embedder: str
    reranker: str


@dataclass(frozen=True)
class Pin:
    revision: str
    sha256: dict[str, str]


ENGLISH = ModelPair("intfloat/e5-small-v2", "cross-encoder/ms-marco-MiniLM-L6-v2")
MULTILINGUAL = ModelPair(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
)

_BERT_TOKENIZER = "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66"
_XLMR_TOKENIZER = "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865"

PINS = {
    ENGLISH.embedder: Pin(
        "ffb93f3bd4047442299a41ebb6fa998a38507c52",
        {
            "config.json": "5dfb0363cd0243be179c03bcaafd1542d0fbb95e8cbcf575fff3e229342adc2f",
            "modules.json": "c6e29747481e8b5dd2b58401966aeac910de39092f90cda9a704b1545f902b04",
            "1_Pooling/config.json": "987f7a67a38fa564c849bb5d277c52ab9088a84368fc0be31a354125aebb12a0",
            "sentence_bert_config.json": "948201d8329907aae938fa62f9ceeed53f5694dacc2b87b9f3b78b37ee986529",
            "tokenizer.json": _BERT_TOKENIZER,
            "model.safetensors": "45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1",
        },
    ),
    ENGLISH.reranker: Pin(
        "233902d25c440f23af6f7d6e94d2946bac0bee0a",
        {
            "config.json": "380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc",
            "tokenizer.json": _BERT_TOKENIZER,
            "model.safetensors": "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
        },
    ),
    MULTILINGUAL.embedder: Pin(
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        {
            "config.json": "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
            "modules.json": "8f4b264b80206c830bebbdcae377e137925650a433b689343a63bdc9b3145460",
            "1_Pooling/config.json": "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23",
            "sentence_bert_config.json": "70f4448f31320443fe3557cacea5abf2dcc4915dda8c80646bec9f3bb0aa5a1f",
            "sentencepiece.bpe.model": _XLMR_TOKENIZER,
            "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
        },
    ),
    MULTILINGUAL.reranker: Pin(
        "1427fd652930e4ba29e8149678df786c240d8825",
        {
            "config.json": "cc2cfe51aa3fd759d21d21acf5dfd6994aa67a3c9210636d22e143699d336c77",
            "sentencepiece.bpe.model": _XLMR_TOKENIZER,
            "model.safetensors": "5daeca2481a76b5976a2bdc32f0a78532b6716da4f8cd3ff59460ef8d2f359b4",
        },
    ),
}

_E5_FAMILY = re.compile(r"\be5-(small|base|large)\b(?!-instruct)", re.IGNORECASE)


def prompts_for(name: str, declared: dict[str, str]) -> dict[Side, str]:
    """The prefixes a model was trained with. The E5 family needs some but declares none."""
    query = declared.get("query") or ""
    passage = declared.get("document") or declared.get("passage") or declared.get("corpus") or ""
    if not (query or passage) and _E5_FAMILY.search(name):
        return {"query": "query: ", "passage": "passage: "}
    return {"query": query, "passage": passage}
