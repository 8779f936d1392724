import numpy as np
import pytest

from castlink.cast import Cast, Person
from castlink.dialogue import Dialogue, Line
from castlink.text.references import with_references

CAST = Cast((Person("Jack"), Person("Marianne Holt")))
TALK = [
    "Good morning, Marianne. Is that your coat?",
    "It is not, Theo. I think Napoleon had one of that kind.",
    "Marianne, what have you done with the key?",
    "Oh, God. I gave it to you, Theo.",
    "Thanks, Mari. You are a great help.",
]


def references(texts, cast=CAST, discover=False):
    lines = tuple(Line(3.0 * number, 3.0 * number + 2, text) for number, text in enumerate(texts))
    return with_references(Dialogue(cast, lines), discover=discover)


@pytest.mark.parametrize("case", [str, str.upper, str.lower])
@pytest.mark.parametrize(
    ("text", "person"),
    [
        ("Hi, I'm Marianne.", 0),
        ("I am Marianne.", 0),
        ("Hey, Marianne, is that you?", 1),
        ("Maria, what is that?", 1),
        ("I have to talk to Marianne.", 2),
        ("It is late. Marianne likes to sleep.", 2),
    ],
)
def test_a_name_has_its_person_in_any_letter_case(text, person, case):
    (found,) = references([case(text)]).references
    assert found.name == "Marianne Holt"
    assert np.argmax([found.first, found.second, found.third]) == person


def test_an_ordinary_word_is_no_name():
    found = references(["It is a jack-in-the-box, Jack.", "You have to jack the car up."]).references
    assert [(one.line, one.second > 0.5) for one in found] == [(0, True)]


def test_a_name_on_the_telephone_stays_in_doubt():
    (found,) = references(["It's Jack."]).references
    assert max(found.first, found.second, found.third) < 0.9


@pytest.mark.parametrize("case", [str, str.upper])
def test_the_cast_is_those_who_are_addressed(case):
    cast = references(map(case, TALK), Cast(), discover=True).cast
    assert sorted(cast.names) == ["Marianne", "Theo"]


def test_greetings_titles_and_epithets_are_nobody():
    talk = ["So, Hey, is that you?", "Hey, it is not.", "Thank you, Dr. Okafor.", "Is that you, Dr. Okafor?"]
    talk += ["Hello, Oracle.", "Oracle, is that you?", "Ask the Oracle.", "I have to see the Oracle."] * 2
    assert references(talk, Cast(), discover=True).cast.names == ["Dr. Okafor"]


def test_a_fond_form_does_not_replace_the_name():
    (person,) = references(["Hey, Mike, is that you?", "Oh, it is not, Mikey."], Cast(), discover=True).cast
    assert (person.name, person.aliases) == ("Mike", ("Mikey",))


def test_another_language_gives_no_guesses_and_says_why(caplog):
    assert not references(["Wo ist der Koffer, Jack?", "Er steht draußen bei Marianne."]).references
    assert "not in English" in caplog.text
