import bz2
import gzip
import lzma

import pytest
from hypothesis import given
from hypothesis import strategies as st

from castlink import InputError
from castlink.bitext import Corpus, read_corpus

TEXT = "The café closed ||| le café a fermé\n\nonly here |||\n||| seulement là\n5\u00a0km more ||| encore 5\u00a0km\n"
EXPECTED = [
    (["the", "café", "closed"], ["le", "café", "a", "fermé"]),
    *[([], [])] * 3,
    (["5\u00a0km", "more"], ["encore", "5\u00a0km"]),
]


def sentences(corpus):
    pairs = (corpus.part(n, n + 1) for n in range(len(corpus)))
    return [tuple([side.words[token] for token in side.tokens] for side in pair.sides) for pair in pairs]


FORMS = {
    "plain": TEXT.encode(),
    "no spaces": TEXT.replace(" ||| ", "|||").encode(),
    "tabs and runs of spaces": TEXT.replace(" ", " \t ").encode(),
    "tab-separated": TEXT.replace("|||", "\t").encode(),
    "CRLF": TEXT.replace("\n", "\r\n").encode(),
    "CR": TEXT.replace("\n", "\r").encode(),
    "a stray CR": TEXT.replace("The ", "The\r").encode(),
    "no last line end": TEXT[:-1].encode(),
    "byte-order mark": TEXT.encode("utf-8-sig"),
    "UTF-16": TEXT.encode("utf-16"),
    "decomposed accents": TEXT.replace("é", "e\u0301").encode(),
    "gzip": gzip.compress(TEXT.encode()),
    "xz": lzma.compress(TEXT.encode()),
    "bzip2": bz2.compress(TEXT.encode()),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_alike(tmp_path, form):
    (tmp_path / "text").write_bytes(FORMS[form])
    assert sentences(read_corpus(tmp_path / "text")) == EXPECTED


def test_two_files_may_hold_the_separator_and_unicode_line_breaks(tmp_path):
    (tmp_path / "a").write_text("x ||| y\u2028z\n\n", "utf-8")
    (tmp_path / "b").write_text("p\u0085q\nr\n", "utf-8")
    assert sentences(read_corpus(tmp_path / "a", tmp_path / "b")) == [
        (["x", "|||", "y\u2028z"], ["p\u0085q"]),
        ([], []),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"a ||| b\n\na\tb\n", r'line 3: there is no "\|\|\|"'),
        (b"a ||| b ||| c\n", "line 1: there is more than one"),
        (b"a ||| b\n" + b"a " * 4001 + b"||| b\n", "line 2: a side has over 4,000 tokens"),
        (gzip.compress(TEXT.encode())[:-9], "damaged or cut short"),
        (lzma.compress(TEXT.encode())[:40], "damaged or cut short"),
        (b"", "empty"),
        (b"a\tb\n1\ta\tb\n", "line 2: there is more than one tab"),
    ],
    ids=range(7),
)
def test_bad_text_is_refused(tmp_path, content, message):
    (tmp_path / "text").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_corpus(tmp_path / "text")


@pytest.mark.parametrize("order", [("long", "short"), ("short", "long")])
def test_files_of_unequal_length_are_refused(tmp_path, order):
    (tmp_path / "long").write_text("a\nb\nc\n")
    (tmp_path / "short").write_text("a\nb\n")
    with pytest.raises(InputError, match=r"long, line 3: .*short ends after line 2"):
        read_corpus(*(tmp_path / name for name in order))


SENTENCE = st.lists(st.text("abc\u00a0", min_size=1, max_size=2), max_size=5)


@given(st.lists(st.tuples(SENTENCE, SENTENCE), max_size=12), st.integers(1, 30))
def test_batches_hold_every_pair_once(pairs, n_cells):
    batches = Corpus.from_pairs(pairs).batches(n_cells)
    assert [pair for batch in batches for pair in sentences(batch)] == [p if all(p) else ([], []) for p in pairs]
