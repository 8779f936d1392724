import pytest

from castlink.footage import Shot
from castlink.video import scenes_from_shots

SECONDS = 5


@pytest.mark.parametrize(
    "scenes",
    [
        [],
        ["a"],
        ["ababab", "cdcdcd"],
        ["abcabcba", "xdedede"],  # an establishing shot opens the second
        ["ababab", "uvwxyz", "cdcdcd"],  # a montage
        ["abababx"],  # a last shot is too short to be a scene
        ["abacdcdc"],  # from medium shots to close-ups
        ["ababab", "cdcdcdcdcdcd", "ababab"],  # back to the first place
        ["abcdabcdabcd"],  # two places intercut
    ],
)
def test_scenes_end_where_no_thread_carries_over(scenes):
    threads = "".join(scenes)
    shots = [Shot(100 + n * SECONDS, 100 + (n + 1) * SECONDS, ord(letter)) for n, letter in enumerate(threads)]
    found = scenes_from_shots(shots)
    assert [threads[(span.start - 100) // SECONDS : (span.end - 100) // SECONDS] for span in found] == scenes
