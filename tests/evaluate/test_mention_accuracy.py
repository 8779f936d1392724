import pytest

from castlink.errors import InputError
from castlink.evaluate.mentions import mention_accuracy
from castlink.result import NamedMention

GOLD = """begin,end,line_type,kind,name
0,3,N,other,ADA BYRON
10,13,N,pronoun,ADA BYRON
20,23,D,other,BEN
30,33,N,pronoun,BEN
40,49,N,nominal,BEN
"""


def accuracy(tmp_path, guesses, gold=GOLD):
    (path := tmp_path / "gold.csv").write_text(gold)
    return mention_accuracy([NamedMention((at, at + 2), "", "name", name, 1) for at, name in guesses.items()], path)


def test_characters_match_by_their_mentions_and_not_by_spelling(tmp_path):
    assert accuracy(tmp_path, {0: "X", 10: "X", 30: "Y", 47: "Y"}) == {"other": 1, "pronoun": 1, "nominal": 1}


def test_one_guessed_character_serves_one_true_one(tmp_path):
    assert accuracy(tmp_path, {0: "X", 10: "X", 30: "X"}) == {"other": 1, "pronoun": 0.5, "nominal": 0}


def test_missed_unknown_and_merely_adjacent_mentions_are_wrong(tmp_path):
    assert accuracy(tmp_path, {10: None, 28: "Y"}) == {"other": 0, "pronoun": 0, "nominal": 0}


@pytest.mark.parametrize(("name", "expected"), [(None, 1), ("Guard", 1), ("Ada", 0)])
def test_somebody_outside_the_cast_may_be_unknown_or_an_extra(tmp_path, name, expected):
    gold = "begin,end,kind,name\n0,3,name,ada\n10,13,pronoun,\n"
    assert accuracy(tmp_path, {0: "Ada", 10: name}, gold)["pronoun"] == expected


def test_a_backward_span_is_refused_with_its_line(tmp_path):
    with pytest.raises(InputError, match="line 2"):
        accuracy(tmp_path, {}, "begin,end,kind,name\n5,2,name,ada\n")
