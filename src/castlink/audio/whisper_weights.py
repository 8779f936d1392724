"""Whisper's weights: OpenAI's own, converted once to 8-bit CTranslate2 with no need of PyTorch."""

import importlib.util
import json
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from castlink.errors import CastlinkError, MissingExtraError
from castlink.models import ModelFolder, Models

Tensors = Mapping[str, NDArray[np.float32]]

CONVERSION = 1  # the version of what `_convert` writes


def _whisper(size: str, weights: str, generation: str) -> ModelFolder:
    tokenizer = "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566"
    files = {"generation_config.json": generation, "tokenizer.json": tokenizer, "model.safetensors": weights}
    return ModelFolder(f"openai/whisper-{size}", files)


SIZES = (  # best first
    _whisper(
        "small",
        "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b",
        "71565b8ef50d0bf7a1193ed4bbed195b94e70c18894d81bba2f1233dcec3ab53",
    ),
    _whisper(
        "base",
        "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
        "444b3f636d2fff89dd9ecf549e2a085b61f7ff0fa0246d4628bac6a3b8cc9ba4",
    ),
    _whisper(
        "tiny",
        "7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395",
        "a5d5325911f16e74001a72fa13d6e208eee51548f994646de1f4b4cc8b35b512",
    ),
)
DEFAULT_SIZE = SIZES[1]  # It times a script as well as the larger one, at three times the speed.
HEAD_WIDTH = 64  # in every size


def check_transcription() -> None:
    """Raise MissingExtraError unless the packages for transcription are installed. Nothing is imported."""
    if not all(map(importlib.util.find_spec, ("ctranslate2", "safetensors", "tokenizers"))):
        raise MissingExtraError("Finding the words without subtitles", "whisper")


def chosen_size(models: Models) -> ModelFolder:
    """The best Whisper in the models folder, or else the default."""
    return next((size for size in SIZES if models.folder and (models.folder / size.name).is_dir()), DEFAULT_SIZE)


def find_whisper(models: Models) -> tuple[str, Path]:
    """The name of the chosen Whisper, and the folder that holds it converted."""
    check_transcription()
    from huggingface_hub import constants

    size = chosen_size(models)
    converted = Path(constants.HF_ASSETS_CACHE, "castlink", f"{size.name}-int8-{CONVERSION}")
    if not converted.is_dir():
        if not (source := models.directory(size)):
            raise CastlinkError(
                f"Whisper did not download: put Hugging Face's {size.repository} in the models folder as "
                f"{size.name}, or give subtitles"
            )
        _convert(source, converted)
    return size.repository, converted


def _convert(source: Path, target: Path) -> None:
    from safetensors.numpy import load_file
    from tokenizers import Tokenizer

    spec = _describe(load_file(source / "model.safetensors"))
    vocabulary = Tokenizer.from_file(str(source / "tokenizer.json")).compile().get_vocab()
    spec.register_vocabulary(sorted(vocabulary, key=vocabulary.__getitem__))
    settings = json.loads((source / "generation_config.json").read_bytes())
    spec.config.suppress_ids = settings["suppress_tokens"]
    spec.config.suppress_ids_begin = settings["begin_suppress_tokens"]
    spec.config.alignment_heads = settings["alignment_heads"]
    spec.config.lang_ids = sorted(settings["lang_to_id"].values())
    spec.validate()
    spec.optimize(quantization="int8")

    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        folder = Path(scratch, "model")
        folder.mkdir()
        spec.save(str(folder))
        (folder / "tokenizer.json").write_bytes((source / "tokenizer.json").read_bytes())
        try:
            folder.rename(target)
        except OSError:
            if not target.is_dir():  # Otherwise another run was quicker.
                raise


def _describe(tensors: Tensors) -> Any:
    """CTranslate2's description of the network, filled from tensors under their Transformers names."""
    from ctranslate2.specs import WhisperSpec

    def linear(part: Any, *names: str) -> None:
        """Several projections of one input become one. Keys have no bias."""
        weights = [tensors[f"model.{name}.weight"] for name in names]
        zeros = np.zeros(len(weights[0]), np.float32)
        part.weight = np.concatenate(weights)
        part.bias = np.concatenate([tensors.get(f"model.{name}.bias", zeros) for name in names])

    def norm(part: Any, name: str) -> None:
        part.gamma, part.beta = tensors[f"model.{name}.weight"], tensors[f"model.{name}.bias"]

    def attention(part: Any, name: str, *groups: str) -> None:
        norm(part.layer_norm, f"{name}_layer_norm")
        for projection, group in zip(part.linear, (*groups, "out"), strict=True):
            linear(projection, *(f"{name}.{role}_proj" for role in group.split()))

    embeddings = tensors["model.decoder.embed_tokens.weight"]
    depth = sum(name.startswith("model.encoder") and name.endswith("fc1.bias") for name in tensors)
    heads = embeddings.shape[1] // HEAD_WIDTH
    spec = WhisperSpec(depth, heads, depth, heads)
    linear(spec.encoder.conv1, "encoder.conv1")
    linear(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = embeddings
    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.position_encodings.encodings = tensors[f"model.{side}.embed_positions.weight"]
        norm(stack.layer_norm, f"{side}.layer_norm")
        for number, layer in enumerate(stack.layer):
            name = f"{side}.layers.{number}"
            attention(layer.self_attention, f"{name}.self_attn", "q k v")
            if side == "decoder":
                attention(layer.attention, f"{name}.encoder_attn", "q", "k v")
            norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
            linear(layer.ffn.linear_0, f"{name}.fc1")
            linear(layer.ffn.linear_1, f"{name}.fc2")
    return spec
