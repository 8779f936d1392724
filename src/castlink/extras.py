"""The optional parts of castlink, and whether their packages are installed."""

from dataclasses import dataclass
from importlib.util import find_spec


@dataclass(frozen=True, slots=True)
class Extra:
    name: str
    feature: str
    modules: tuple[str, ...]

    @property
    def installed(self) -> bool:
        return all(map(find_spec, self.modules))


EXTRAS = (
    Extra("whisper", "words from speech, where there are no subtitles", ("ctranslate2", "safetensors", "tokenizers")),
    Extra("multilingual", "subtitles in another language than the script's", ("safetensors", "tokenizers")),
    Extra("objects", "objects in the pictures, for actions", ("safetensors",)),
    Extra("otio", "export to OpenTimelineIO", ("opentimelineio",)),
    Extra("dask", "a series on many machines", ("distributed",)),
)
