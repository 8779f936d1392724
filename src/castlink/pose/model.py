"""A trained model, and its file: JSON that holds compressed arrays of half-precision numbers, and no code."""

import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from castlink.errors import InputError
from castlink.files import MEGABYTE, StrPath, check_file
from castlink.pose import exemplars, finder, limbs, structure
from castlink.pose.body import N_JOINTS, Floats
from castlink.pose.perceptron import Perceptron
from castlink.stored import read_stored, write_stored

FORMAT = 1
LIMIT = 100 * MEGABYTE  # of the file, and of each array in it


@dataclass(frozen=True, slots=True)
class _Array:
    shape: tuple[int, ...]
    data: bytes

    @classmethod
    def of(cls, values: Floats) -> "_Array":
        return cls(values.shape, zlib.compress(values.astype("<f2").tobytes()))

    def values(self, *shape: int | None) -> Floats:
        """The array, which must be of this shape. None is any size."""
        unpacker = zlib.decompressobj()
        values = np.frombuffer(unpacker.decompress(self.data, LIMIT), "<f2").reshape(self.shape)
        fits = all(wanted in (None, size) for wanted, size in zip(shape, values.shape, strict=True))
        if not (unpacker.eof and fits and values.size and np.isfinite(values).all()):
            raise ValueError("an array is not as it should be")
        return values.astype(np.float32)


_Layers = list[tuple[_Array, _Array]]


@dataclass(frozen=True, slots=True, kw_only=True)
class _Stored:
    format: int = FORMAT
    people: int
    template: _Array
    judge: _Layers
    layout: _Array
    limbs: _Layers
    poses: _Array
    codes: _Array
    encoder: _Array
    weights: _Array


@dataclass(frozen=True, slots=True, eq=False)
class PoseModel:
    finder: finder.Finder
    structure: structure.Structure
    weights: Floats  # (2, 2, N_KINDS, N_FEATURES): without and with a hint, and without and with local parameters
    n_people: int  # that it learnt from

    @property
    def checksum(self) -> int:
        return zlib.crc32(self.weights.astype("<f2").tobytes())

    def save(self, path: StrPath) -> None:
        known = self.structure.exemplars
        stored = _Stored(
            people=self.n_people,
            template=_Array.of(self.finder.template),
            judge=_layers(self.finder.judge),
            layout=_Array.of(self.finder.layout),
            limbs=_layers(self.structure.limbs),
            poses=_Array.of(known.poses),
            codes=_Array.of(known.codes),
            encoder=_Array.of(known.encoder),
            weights=_Array.of(self.weights),
        )
        write_stored(Path(path), stored)


def load_model(path: StrPath) -> PoseModel:
    stored = read_stored(check_file(path, LIMIT), _Stored, FORMAT, "pose model")
    try:
        poses = stored.poses.values(None, N_JOINTS, 2)
        codes = stored.codes.values(len(poses), N_JOINTS, exemplars.N_CODES)
        encoder = stored.encoder.values(exemplars.N_COARSE, N_JOINTS * exemplars.N_CODES)
        judge = _perceptron(stored.judge, finder.N_FEATURES, finder.N_OUTPUTS)
        detector = _perceptron(stored.limbs, limbs.N_INPUTS, limbs.N_OUTPUTS)
        return PoseModel(
            finder.Finder(stored.template.values(finder.N_FEATURES), judge, stored.layout.values(2, 2)),
            structure.Structure(detector, exemplars.Exemplars(poses, codes, encoder)),
            stored.weights.values(2, 2, structure.N_KINDS, structure.N_FEATURES),
            stored.people,
        )
    except (ValueError, zlib.error) as error:
        raise InputError(path, "this pose model is damaged; train it again") from error


def _layers(perceptron: Perceptron) -> _Layers:
    return [(_Array.of(w), _Array.of(b)) for w, b in zip(perceptron.weights, perceptron.biases, strict=True)]


def _perceptron(layers: _Layers, n_inputs: int, n_outputs: int) -> Perceptron:
    weights, biases, size = [], [], n_inputs
    for matrix, bias in layers:
        weights.append(matrix.values(size, None))
        biases.append(bias.values(size := weights[-1].shape[1]))
    if size != n_outputs:
        raise ValueError("a perceptron has the wrong number of outputs")
    return Perceptron(weights, biases)
