"""Aligners and a parser as an earlier castlink saved them, from `toy_text(60)`. A sample is never written again."""

from pathlib import Path

import numpy as np
import pytest
from toy_language import gold_of, toy_text, toy_trees

from castlink import InputError
from castlink.bitext import Aligner, Parser
from castlink.evaluate.alignment import score

SAMPLES = Path(__file__).parent / "bitext-1"
ALIGNERS = ["agreement", "symmetric", "ibm4", "supervised"]
PAIRS, LINKS = toy_text(20, seed=1)


@pytest.mark.parametrize("name", [*ALIGNERS, "parser"])
def test_a_sample_opens_whole(name, tmp_path):
    (Parser if name == "parser" else Aligner).load(SAMPLES / name).save(tmp_path)
    [sample] = (SAMPLES / name).iterdir()
    with np.load(sample) as old, np.load(tmp_path / sample.name) as new:
        assert set(old) == set(new)
        assert all(np.array_equal(old[key], new[key]) for key in old)


@pytest.mark.parametrize("name", ALIGNERS)
def test_an_aligner_still_aligns(name):
    assert score(Aligner.load(SAMPLES / name).align_all(PAIRS), gold_of(LINKS)).aer < 0.05


def test_the_parser_still_parses():
    trees = Parser.load(SAMPLES / "parser").parse([target.split() for _, target in PAIRS])
    assert sum(tree == true for tree, true in zip(trees, toy_trees(LINKS)[1], strict=True)) >= 16


def test_a_newer_format_is_refused(tmp_path):
    np.savez(tmp_path / "parser.npz", header=np.frombuffer(b'{"format": 2}', np.uint8))
    with pytest.raises(InputError, match="has format 2"):
        Parser.load(tmp_path)
