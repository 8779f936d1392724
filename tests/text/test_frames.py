import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from castlink.text.frames import find_frames
from castlink.text.frames.inflection import as_verb, noun_forms, verb_forms


def frames(text):
    """As "subject verb particle object", with "-" for no subject and "I" for the speaker of a parenthetical."""
    names = [match.span() for match in re.finditer(r"\b(?:Ada|Ben|ADA|BEN)\b", text)]
    told = []
    for frame in find_frames(text, [((0, len(text)), text.startswith("("))], names):
        subject = frame.subject.word if frame.subject else "I" if frame.by_speaker else "-"
        parts = subject, frame.lemma, frame.particle, frame.preposition, frame.object and frame.object.word
        told.append(" ".join(filter(None, parts)))
    return "; ".join(told)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(Ben holds the empty bottle in his hand and questions her.)", "ben hold bottle; ben question her"),
        ("Ada sits down.", "ada sit down"),
        ("Ada picks the lamp up.", "ada pick up lamp"),
        ("Ada walks down the street.", "ada walk down street"),
        ("Ada looks at Ben.", "ada look at ben"),
        ("Ada and Ben leave.", "ada leave; ben leave"),
        ("Ada turns, smiles and waves.", "ada turn; ada smile; ada wave"),
        ("Ben is pushed by the guard.", "guard push ben"),
        ("Ben is thrown against the wall.", "- throw ben"),
        ("The door opens.", "door open"),
        ("The door flies open.", "door fly open"),
        ("Ben kicks open Ada's door.", "ben kick open door"),
        ("(nods)", "I nod"),
        ("(checks watch)", "I check watch"),
        ("(pulling the hood down, so it hangs loose)", "I pull down hood; it hang"),
        ("Ada enters. Looks around.", "ada enter; ada look around"),
        ("We see Ben running.", "ben run"),
        ("Smiling, Ada leaves.", "ada smile; ada leave"),
        ("Ben begins to cry.", "ben cry"),
        ("ADA GRABS THE ROPE.", "ada grab rope"),
        ("Ben slams and locks the gate.", "ben slam gate; ben lock gate"),
        ("Ben takes the cup she is holding.", "ben take cup; she hold cup"),
        ("A tall pilot, Ada, waits.", "ada wait"),
        ("Ada lets go of the rope.", "ada let go of rope"),
        ("Ada and Ben exchange puzzled looks.", "ada exchange looks; ben exchange looks"),
        ("Ben climbs the stairs leading to the loft.", "ben climb stairs"),
        ("Ada finds the key that he hid there.", "ada find key"),
        ("Ben emerges from the shadows holding a lamp.", "ben emerge from shadows; ben hold lamp"),
    ],
)
def test_frames(text, expected):
    assert frames(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Ada does not smile.",
        "Ada doesn't move.",
        "Ben never looks up.",
        "Nobody moves.",
        "Ben says nothing.",
        "Ben almost falls.",
        "Ada wants to leave.",
        "Ada tries to open the door.",
        "Ben is about to jump.",
        "Ben is going to jump.",
        "Ada could scream.",
        "Ben has left the room.",
        "Does Ada see him?",
        "The camera pans across the yard.",
        "The shelves are stocked with jars.",
        "Ben is exhausted.",
        "The stone steps of the old school building.",
        "Marie entre dans la pièce et pose les clés sur la table.",
    ],
)
def test_what_does_not_happen_is_no_action(text):
    assert frames(text) == ""


def test_only_the_deed_is_kept_of_a_sentence_with_an_intention():
    assert frames("Ada leaves without looking back.") == "ada leave"
    assert frames("Ben kneels to tie his shoe.") == "ben kneel"


@pytest.mark.parametrize(
    "lemma",
    ["walk", "sit", "grab", "smile", "carry", "lie", "kiss", "gaze", "hop", "hope", "open", "lunge", "panic", "exhale"],
)
def test_each_form_leads_back_to_its_verb(lemma):
    assert {as_verb(form)[0] for form in verb_forms(lemma)} == {lemma}


def test_nouns_have_both_numbers():
    assert [noun_forms(noun)[1] for noun in ("box", "bottles", "men")] == ["boxes", "bottle", "man"]


WORDS = """Ada Ben she her it they the a and or , . ( ) ... -- " 's is being has not to of by as who that like then
walks walk walking pushed lets go open up down door doors looks two all with whose"""


@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=3), max_size=25), st.booleans())
def test_any_words_give_frames_that_lie_in_the_text(words, aside):
    text = " ".join(words)
    for frame in find_frames(text, [((0, len(text)), aside)]):
        assert 0 <= frame.sentence[0] <= frame.verb[0] < frame.verb[1] <= frame.sentence[1] <= len(text)
