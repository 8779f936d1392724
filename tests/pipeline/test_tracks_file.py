import gzip
import json
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from castlink.errors import InputError
from castlink.pipeline.tracks_file import read_tracks

TRACK = {"id": 0, "times": [2.0, 1.0], "boxes": [[0.5, 0.1, 0.2, 0.2], [0.1, 0.1, 0.2, 0.2]], "embedding": [1, 0]}


def lines(*changes):
    return "".join(json.dumps(TRACK | {"id": number} | change) + "\n" for number, change in enumerate(changes))


def read(folder, content):
    (folder / "tracks").write_bytes(content.encode() if isinstance(content, str) else content)
    return read_tracks(folder / "tracks").tracks


@pytest.mark.parametrize(
    "save",
    [str.encode, lambda text: gzip.compress(text.encode()), lambda text: text.replace("\n", "\r\n\n").encode("utf-16")],
)
def test_tracks_come_in_order_of_time(tmp_path, save):
    late, early = (
        {"mouth": [None, 3], "group": "a", "id": "x\u2028y"},
        {"times": [0.5, 0.75], "note": "ignored", "id": 1.0},
    )
    first, second = read(tmp_path, save(lines(late, early).replace("\\u2028", "\u2028")))
    assert (first.id, first.group, second.id, second.group) == (1, None, "x\u2028y", 0)
    assert second.times.tolist() == [1, 2] and second.boxes[:, 0].tolist() == [0.1, 0.5]
    np.testing.assert_equal(second.mouth, [3, np.nan])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"embedding": [float("nan"), 1]}, "NaN or an infinite number in the embedding"),
        ({"embedding": [1e300, 1]}, "infinite"),
        ({"embedding": [1, 2, 3]}, "has 3 numbers, but the first has 2"),
        ({"times": [1.0, float("inf")]}, "in the times"),
        ({"times": [1.0]}, "1 times but 2 boxes"),
        ({"times": [], "boxes": []}, "no times"),
        ({"mouth": [1.0]}, "2 times but 1 mouth values"),
        ({"boxes": [[10, 10, 50, 50]] * 2}, "not pixels"),
        ({"boxes": [[0.1, 0.1]] * 2}, "boxes"),
        ({"id": 0}, "used twice"),
    ],
)
def test_a_bad_track_is_refused_with_its_line(tmp_path, change, cause):
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        read(tmp_path, lines({}, change))


def test_a_gzip_file_that_is_cut_short_is_refused(tmp_path):
    with pytest.raises(InputError, match="cut short"):
        read(tmp_path, gzip.compress(lines({}, {}).encode())[:-9])


@given(st.integers(0, 200), st.integers(0, 5), st.sampled_from(["", "null", "[", "-", "1e999", '"', "9" * 400, "\0"]))
def test_any_edit_is_read_or_refused(tmp_path_factory, place, cut, insert):
    text = lines({"mouth": [1, 2]}, {})
    with suppress(InputError):
        for track in read(tmp_path_factory.getbasetemp(), text[:place] + insert + text[place + cut :]):
            assert np.isfinite(track.embedding).all() and len(track.times) == len(track.boxes)
