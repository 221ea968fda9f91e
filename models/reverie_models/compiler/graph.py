"""Writes a transformer encoder as a graph of onnxruntime's fused int8 operators.

The graph takes one unpadded text, so it needs no attention mask. Its input is the text's word
vectors rather than token ids, which keeps the word table out of the session's memory.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

from reverie_models.compiler.architecture import Architecture
from reverie_models.compiler.weights import Weights

_FUSED = "com.microsoft"
_INT8_PRODUCT = "DynamicQuantizeMatMul"
# Without VNNI, x86 adds pairs of 8-bit products in 16 bits; 7-bit weights cannot overflow that.
_WEIGHT_LIMIT = 63


def build_graph(architecture: Architecture, weights: Weights) -> ModelProto:
    return _Builder(architecture, weights).build()


class _Builder:
    def __init__(self, architecture: Architecture, weights: Weights) -> None:
        self._architecture = architecture
        self._weights = weights
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def build(self) -> ModelProto:
        architecture = self._architecture
        inputs = [
            helper.make_tensor_value_info("words", TensorProto.FLOAT, [1, "n", architecture.dimensions])
        ]
        hidden = self._embeddings()
        for index in range(architecture.layers):
            first_token_only = architecture.pooling == "cls" and index == architecture.layers - 1
            hidden = self._layer(hidden, f"encoder.layer.{index}", first_token_only)
        if architecture.role == "reranker":
            inputs.append(helper.make_tensor_value_info("segments", TensorProto.INT64, ["n"]))
            result = self._logit(hidden)
        else:
            result = self._node(
                "ReduceMax" if architecture.pooling == "max" else "ReduceMean", hidden, axes=[1]
            )
        output = helper.make_tensor_value_info(result, TensorProto.FLOAT, [1, 1, "width"])
        return helper.make_model(
            helper.make_graph(self._nodes, "encoder", inputs, [output], self._constants),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
            ir_version=8,
        )

    def _embeddings(self) -> str:
        first = self._architecture.first_position
        positions = self._weights["embeddings.position_embeddings.weight"][first:][
            : self._architecture.window
        ]
        types = self._weights["embeddings.token_type_embeddings.weight"]
        length = self._node("Shape", "words", start=1, end=2)
        offsets = self._leading_tokens(self._constant(positions[None] + types[0]), length)
        if self._architecture.role == "reranker":
            # XLM-RoBERTa has a single type, which serves both texts.
            shifts = self._constant(types[[0, min(1, len(types) - 1)]] - types[0])
            offsets = self._node("Add", offsets, self._node("Gather", shifts, "segments"))
        return self._add_and_normalize("words", offsets, "embeddings.LayerNorm")

    def _layer(self, hidden: str, name: str, first_token_only: bool) -> str:
        query, key, value = (f"{name}.attention.self.{part}" for part in ("query", "key", "value"))
        if first_token_only:
            keys_and_values = self._projections(hidden, key, value)
            hidden = self._leading_tokens(hidden, self._integers(1))
            projected = [self._int8_dense(hidden, query), *keys_and_values]
        else:
            projected = self._projections(hidden, query, key, value)
        mixed = self._node(
            "MultiHeadAttention", *projected, domain=_FUSED, num_heads=self._architecture.heads
        )
        attended = self._int8_dense(mixed, f"{name}.attention.output.dense")
        hidden = self._add_and_normalize(attended, hidden, f"{name}.attention.output.LayerNorm")
        expanded = self._node("Gelu", self._int8_dense(hidden, f"{name}.intermediate.dense"), domain=_FUSED)
        contracted = self._int8_dense(expanded, f"{name}.output.dense")
        return self._add_and_normalize(contracted, hidden, f"{name}.output.LayerNorm")

    def _logit(self, hidden: str) -> str:
        if "classifier.out_proj.weight" in self._weights:
            pooler, classifier = "classifier.dense", "classifier.out_proj"
        else:
            pooler, classifier = "pooler.dense", "classifier"
        return self._float_dense(self._node("Tanh", self._float_dense(hidden, pooler)), classifier)

    def _projections(self, hidden: str, *names: str) -> list[str]:
        """Several dense layers over one input, as one product."""
        joined = self._int8_dense(hidden, *names)
        parts = [f"{joined}_{index}" for index in range(len(names))]
        self._nodes.append(helper.make_node("Split", [joined], parts, axis=2))
        return parts

    def _int8_dense(self, hidden: str, *names: str) -> str:
        matrix = np.concatenate([self._weights[f"{name}.weight"] for name in names]).T
        bias = np.concatenate([self._weights[f"{name}.bias"] for name in names])
        scales = np.maximum(np.abs(matrix).max(axis=0), 1e-12) / _WEIGHT_LIMIT
        quantized = self._constant(np.rint(matrix / scales).astype(np.int8))
        operands = (quantized, self._constant(scales))
        if not self._architecture.scale_each_token:
            no_zero_point = ""
            return self._node(
                _INT8_PRODUCT, hidden, *operands, no_zero_point, self._constant(bias), domain=_FUSED
            )
        # The operator picks one scale for its whole input, and a few tokens with huge activations
        # would leave the others almost no levels. So each token goes in divided by its own peak.
        peaks = self._node("ReduceMax", self._node("Abs", hidden), axes=[2])
        peaks = self._node("Add", peaks, self._constant(np.array([1e-12], np.float32)))
        product = self._node(_INT8_PRODUCT, self._node("Div", hidden, peaks), *operands, domain=_FUSED)
        return self._node("Add", self._node("Mul", product, peaks), self._constant(bias))

    def _float_dense(self, hidden: str, name: str) -> str:
        product = self._node("MatMul", hidden, self._constant(self._weights[f"{name}.weight"].T))
        return self._node("Add", product, self._constant(self._weights[f"{name}.bias"]))

    def _add_and_normalize(self, hidden: str, residual: str, name: str) -> str:
        scale, shift = (self._constant(self._weights[f"{name}.{part}"]) for part in ("weight", "bias"))
        epsilon = float(self._architecture.epsilon)
        return self._node(
            "SkipLayerNormalization", hidden, residual, scale, shift, domain=_FUSED, epsilon=epsilon
        )

    def _leading_tokens(self, hidden: str, count: str) -> str:
        return self._node("Slice", hidden, self._integers(0), count, self._integers(1))

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"{operator}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def _integers(self, *values: int) -> str:
        return self._constant(np.array(values, np.int64))

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.ascontiguousarray(array), name))
        return name
