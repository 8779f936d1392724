import pytest
from hypothesis import given
from hypothesis import strategies as st
from toy_language import links_of

from castlink import InputError
from castlink.bitext import read_gold, read_links, symmetrise

LINE = st.sets(st.tuples(st.integers(0, 4), st.integers(0, 4)), max_size=8)


def merged(forward, reverse, heuristic):
    """Koehn's pseudocode, on sets."""
    if heuristic in ("intersect", "union"):
        return forward & reverse if heuristic == "intersect" else forward | reverse
    kept = forward & reverse

    def free(i, j):
        return [all(i != a for a, _ in kept), all(j != b for _, b in kept)]

    size = None
    while size != len(kept):
        size = len(kept)
        for i, j in sorted(forward | reverse):
            if any(free(i, j)) and any(abs(i - a) <= 1 and abs(j - b) <= 1 for a, b in kept):
                kept.add((i, j))
    if heuristic != "grow-diag":
        for link in [*sorted(forward), *sorted(reverse)]:
            if (all if heuristic.endswith("and") else any)(free(*link)):
                kept.add(link)
    return kept


@pytest.mark.parametrize("heuristic", ["intersect", "union", "grow-diag", "grow-diag-final", "grow-diag-final-and"])
@given(pairs=st.lists(st.tuples(LINE, LINE), min_size=1, max_size=3))
def test_heuristics_follow_their_definition(heuristic, pairs):
    forward, reverse = (links_of(lines) for lines in zip(*pairs, strict=True))
    assert list(symmetrise(forward, reverse, heuristic)) == [sorted(merged(*pair, heuristic)) for pair in pairs]


@given(lines=st.lists(LINE, min_size=1, max_size=4))
def test_links_survive_a_file(tmp_path_factory, lines):
    path = tmp_path_factory.getbasetemp() / "links"
    path.write_text(links_of(lines).text())
    assert list(read_links(path)) == [sorted(line) for line in lines]


def test_gold_has_sure_and_possible_links_in_any_order(tmp_path):
    (tmp_path / "gold").write_bytes(b"2?1 0-0 1p1 0?0\r\n\r\n10-3 10-3\r\n")
    gold = read_gold(tmp_path / "gold")
    assert list(gold.sure) == [[(0, 0)], [], [(10, 3)]]
    assert list(gold.possible) == [[(0, 0), (1, 1), (2, 1)], [], [(10, 3)]]


def test_probabilities_are_read_back(tmp_path):
    (tmp_path / "links").write_text("1-0:0.25 0-1:1\n")
    assert read_links(tmp_path / "links").text() == "0-1:1.000 1-0:0.250\n"


@pytest.mark.parametrize("link", ["0:1", "-1-2", "a-b", "1-", "99999-1", "1-2:x"])
def test_a_bad_link_is_refused_with_its_line(tmp_path, link):
    (tmp_path / "links").write_text(f"0-0\n0-0 {link}\n")
    with pytest.raises(InputError, match=f'line 2: "{link}" is not a link'):
        read_links(tmp_path / "links")
