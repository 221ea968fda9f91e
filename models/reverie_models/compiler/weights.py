"""A checkpoint's tensors, under one naming for BERT and XLM-RoBERTa."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import onnx  # noqa: F401  (registers bfloat16 with NumPy)
from safetensors import safe_open

from reverie_models.interface import ModelError, Vectors


class Weights:
    def __init__(self, file: Path) -> None:
        self._tensors: Any = safe_open(file, framework="numpy")
        stored = self._tensors.keys()  # type: ignore[no-untyped-call]
        self._stored_as = {_plain_name(name): name for name in stored}

    def __contains__(self, name: str) -> bool:
        return name in self._stored_as

    def __getitem__(self, name: str) -> Vectors:
        if name not in self:
            raise ModelError(f"The model's weights lack {name}; get a fresh copy of it.")
        tensor = np.asarray(self._tensors.get_tensor(self._stored_as[name]), np.float32)
        if not np.isfinite(tensor).all():
            raise ModelError(f"The model's tensor {name} is not finite; get a fresh copy of it.")
        return tensor


def _plain_name(name: str) -> str:
    name = name.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias")
    return re.sub(r"^(bert|roberta)\.", "", name)
