"""DETR (Carion et al. 2020) from its published weights: the ResNet in ONNX Runtime, the transformer in NumPy."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, softmax

from castlink.actions.action import ObjectBox
from castlink.errors import CastlinkError, MissingExtraError
from castlink.hardware import cores, onnx_session
from castlink.models import ModelFolder, Models
from castlink.video.graph import Graph
from castlink.video.picture import Frame, shrink

Array = NDArray[np.float32]

MODEL = ModelFolder(
    "facebook/detr-resnet-50",
    {
        "config.json": "e7bcf3992363f27717a863f14b193140ad2e41d4338ee012730e58a92cae17e6",
        "model.safetensors": "830f5e2eeaada8c8c8281779dcc8ab12833972eb8514ed0a35be6c1d4420ad81",
    },
)
BLOCKS, LAYERS, HEADS, WIDTH = (3, 4, 6, 3), 6, 8, 256  # of the pinned weights
PIXELS = 854 * 480  # it was trained on short sides from 480 up
MEAN, DEVIATION = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32)
LEAST_CONFIDENCE = 0.7
_RESNET = "model.backbone.conv_encoder.model."


class Detector:
    """Finds things of COCO's kinds in a frame."""

    def __init__(self, models: Models) -> None:
        try:
            from safetensors.numpy import load_file
        except ImportError as error:
            raise MissingExtraError("Finding objects", "objects") from error
        folder = _folder(models)
        self._kinds = json.loads((folder / "config.json").read_text(encoding="utf-8"))["id2label"]
        weights = load_file(folder / "model.safetensors")
        self._backbone = onnx_session(_ResNet(weights).model(), cores())
        self._weights = {name.removeprefix("model."): one for name, one in weights.items() if _RESNET not in name}

    def __call__(self, frame: Frame) -> list[ObjectBox]:
        height, width, _ = frame.rgb.shape
        scale = (PIXELS / (width * height)) ** 0.5
        picture = shrink(frame.rgb, (round(width * scale), round(height * scale)))
        planes = ((picture / np.float32(255) - MEAN) / DEVIATION).transpose(2, 0, 1)[None]
        states = self._transform(self._backbone.run(None, {"picture": planes})[0][0])
        odds = softmax(self._dense(states, "class_labels_classifier"), axis=1)[:, :-1]
        for layer in range(2):
            states = np.maximum(self._dense(states, f"bbox_predictor.layers.{layer}"), 0)
        middles, sizes = np.hsplit(expit(self._dense(states, "bbox_predictor.layers.2")).astype(float), 2)
        first, last = np.clip([middles - sizes / 2, middles + sizes / 2], 0, 1)
        boxes = np.hstack([first, last - first]).round(4).tolist()
        return [
            ObjectBox(self._kinds[str(row.argmax())], round(frame.time, 3), tuple(box), round(float(row.max()), 4))
            for row, box in zip(odds, boxes, strict=True)
            if row.max() >= LEAST_CONFIDENCE
        ]

    def _transform(self, features: Array) -> Array:
        """From the backbone's (WIDTH, rows, columns) to a state for each of the object queries."""
        memory, places = features.reshape(WIDTH, -1).T, _places(*features.shape[1:])
        for layer in (f"encoder.layers.{number}" for number in range(LAYERS)):
            memory = self._attend(memory, places, memory, places, f"{layer}.self_attn")
            memory = self._feed_forward(memory, layer)
        queries = self._weights["query_position_embeddings.weight"]
        states = np.zeros_like(queries)
        for layer in (f"decoder.layers.{number}" for number in range(LAYERS)):
            states = self._attend(states, queries, states, queries, f"{layer}.self_attn")
            states = self._attend(states, queries, memory, places, f"{layer}.encoder_attn")
            states = self._feed_forward(states, layer)
        return self._normalise(states, "decoder.layernorm")

    def _attend(self, states: Array, places: Array, others: Array, other_places: Array, name: str) -> Array:
        query, key, value = (
            self._dense(given, f"{name}.{part}_proj").reshape(len(given), HEADS, -1).swapaxes(0, 1)
            for part, given in (("q", states + places), ("k", others + other_places), ("v", others))
        )
        shares = softmax(query @ key.swapaxes(1, 2) / (WIDTH // HEADS) ** 0.5, axis=2)
        attended = self._dense((shares @ value).swapaxes(0, 1).reshape(-1, WIDTH), f"{name}.out_proj")
        return self._normalise(states + attended, f"{name}_layer_norm")

    def _feed_forward(self, states: Array, layer: str) -> Array:
        hidden = np.maximum(self._dense(states, f"{layer}.fc1"), 0)
        return self._normalise(states + self._dense(hidden, f"{layer}.fc2"), f"{layer}.final_layer_norm")

    def _dense(self, states: Array, name: str) -> Array:
        return states @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _normalise(self, states: Array, name: str) -> Array:
        standard = (states - states.mean(axis=1, keepdims=True)) / np.sqrt(states.var(axis=1, keepdims=True) + 1e-5)
        return standard * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]


def _folder(models: Models) -> Path:
    if (folder := models.directory(MODEL)) is None:
        raise CastlinkError(
            f"Finding objects needs the model {MODEL.repository}, which could not be downloaded. "
            f'Put its files in the models folder, under "{MODEL.name}".'
        )
    return folder


def _places(rows: int, columns: int) -> Array:
    """The sine encoding of each cell's row and then of its column (appendix A.4): (rows * columns, WIDTH)."""
    periods = 10_000 ** (np.arange(0, WIDTH // 2, 2) / (WIDTH // 2))
    axes = np.meshgrid(np.arange(1, rows + 1) / rows, np.arange(1, columns + 1) / columns, indexing="ij")
    angles = 2 * np.pi * np.stack(axes, axis=2)[..., None] / periods
    return np.stack([np.sin(angles), np.cos(angles)], axis=4).reshape(-1, WIDTH).astype(np.float32)


class _ResNet:
    """ResNet-50 (He et al. 2016) and DETR's projection as an ONNX graph, with the batch norms folded in."""

    def __init__(self, weights: dict[str, Array]) -> None:
        self._weights, self._graph = weights, Graph()

    def model(self) -> bytes:
        x = self._graph.add("Relu", self._layer("picture", "conv1", "bn1", 2))
        x = self._graph.add("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
        for stage, count in enumerate(BLOCKS, start=1):
            for number in range(count):
                block, stride = f"layer{stage}.{number}.", 2 if stage > 1 and number == 0 else 1
                y = self._graph.add("Relu", self._layer(x, f"{block}conv1", f"{block}bn1"))
                y = self._graph.add("Relu", self._layer(y, f"{block}conv2", f"{block}bn2", stride))
                y = self._layer(y, f"{block}conv3", f"{block}bn3")
                if number == 0:
                    x = self._layer(x, f"{block}downsample.0", f"{block}downsample.1", stride)
                x = self._graph.add("Relu", self._graph.add("Add", y, x))
        kernel, bias = (self._weights[f"model.input_projection.{part}"] for part in ("weight", "bias"))
        return self._graph.model("picture", [1, 3, "height", "width"], [self._convolve(x, kernel, bias)])

    def _layer(self, x: str, kernel: str, norm: str, stride: int = 1) -> str:
        gain, bias, mean, variance = (
            self._weights[f"{_RESNET}{norm}.{part}"] for part in ("weight", "bias", "running_mean", "running_var")
        )
        gain = gain / np.sqrt(variance + 1e-5)
        scaled = self._weights[f"{_RESNET}{kernel}.weight"] * gain[:, None, None, None]
        return self._convolve(x, scaled, bias - mean * gain, stride)

    def _convolve(self, x: str, kernel: Array, bias: Array, stride: int = 1) -> str:
        return self._graph.add("Conv", x, kernel, bias, strides=[stride] * 2, pads=[kernel.shape[2] // 2] * 4)
