"""The files that users keep, as an earlier castlink wrote them. A sample is never written again."""

import json
from pathlib import Path

import pytest

import castlink
from castlink.corrections import Rename, read_corrections, write_corrections
from castlink.gallery import load_gallery

SAMPLES = Path(__file__).parent / "format-1"
FORMATS = {
    "names.json": (castlink.load, lambda result, path: result.save(path.parent)),
    "corrections.json": (
        lambda path: read_corrections(path.parent),
        lambda kept, path: write_corrections(path.parent, kept),
    ),
    "gallery.json": (load_gallery, lambda gallery, path: gallery.save(path)),
    "series.json": (lambda path: castlink.load_series(path.parent), lambda series, path: series.save(path.parent)),
}


def holds(new, old):
    """Whether `new` has all that `old` has. It may have more fields."""
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("name", FORMATS)
def test_a_sample_opens_whole(name, tmp_path):
    read, write = FORMATS[name]
    write(read(SAMPLES / name), tmp_path / name)
    assert holds(*(json.loads((folder / name).read_bytes()) for folder in (tmp_path, SAMPLES)))


def test_the_samples_mean_what_they_did():
    assert castlink.load(SAMPLES / "names.json").tracks[4].boxes == [(0.1, 0.2, 0.2, 0.4), (0.2, 0.2, 0.2, 0.4)]
    assert read_corrections(SAMPLES)[-1] == Rename("Ada", "Ada Byron")
    assert load_gallery(SAMPLES).sightings[0].faces.tolist() == [[1, 0], [0.5, -0.75]]
    assert castlink.load_series(SAMPLES).failures == {"S01E02": "the file is empty"}


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize(
    ("spoil", "cause"),
    [(lambda data: b'{"format": 2, "other": []}', "a newer castlink"), (lambda data: data[:-9], "not a whole")],
)
def test_a_newer_or_a_cut_file_is_refused(name, spoil, cause, tmp_path):
    (tmp_path / name).write_bytes(spoil((SAMPLES / name).read_bytes()))
    with pytest.raises(castlink.InputError, match=f"{name}: .*{cause}"):
        FORMATS[name][0](tmp_path / name)
