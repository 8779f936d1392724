import pytest
from hypothesis import given
from hypothesis import strategies as st

from castlink.text.parsing import parse, subject_of


def sentences_of(text, names=(("ada",), ("ben",))):
    return parse(text, [(0, len(text))], names)[0]


def word(sentence, text):
    return next(word for word in sentence if word.text == text)


@pytest.mark.parametrize(
    ("text", "verb", "subject"),
    [
        ("The guard steps onto the pier.", "steps", "guard"),
        ("ADA SHRUGS AND HANDS BEN THE KEY.", "HANDS", "ADA"),
        ("Ada waits as Ben rummages in a drawer.", "rummages", "Ben"),
        ("Ada, soaked to the skin, knocks twice.", "knocks", "Ada"),
        ("The boy at the counter waves.", "waves", "boy"),
        ("Ada pays Ben, who counts the coins.", "counts", "Ben"),
        ("Shot of Ben juggling.", "juggling", "Ben"),
        ("One of the sailors whistles.", "whistles", "One"),
    ],
)
def test_finds_who_acts(text, verb, subject):
    (sentence,) = sentences_of(text)
    assert sentence[subject_of(sentence, sentence.index(word(sentence, verb)))].text == subject


@pytest.mark.parametrize(
    ("text", "tag"),
    [("Ben takes her coat.", "PRP$"), ("Ben gives her a coat.", "PRP"), ("Ben waves at her.", "PRP")],
)
def test_tells_the_two_hers_apart(text, tag):
    assert word(sentences_of(text)[0], "her").tag == tag


def test_only_names_keep_a_capital():
    (sentence,) = sentences_of("INT. A DOOR SLAMS BEHIND ADA")
    assert [word.form for word in sentence if word.form[0].isupper()] == ["Ada"]


def test_titles_and_ages_do_not_end_a_sentence():
    assert len(sentences_of("Dr. Okafor, in her 50's, nods. Mrs. Reyes does not.")) == 2


WORDS = "Ada BEN he her his the a guard steps runs running and as who , . - ... 's ' ( ) of to is one that not é 7"


@given(st.lists(st.sampled_from(WORDS.split()), max_size=30).map(" ".join) | st.text(max_size=60))
def test_any_text_gives_words_in_place_and_one_root_a_sentence(text):
    end = 0
    for sentence in sentences_of(text):
        assert sum(word.relation == "ROOT" for word in sentence) == 1
        for index, word in enumerate(sentence):
            assert end <= word.span[0] < word.span[1] <= len(text)
            assert 0 <= word.head < len(sentence)
            assert subject_of(sentence, index) in (None, *range(len(sentence)))
            end = word.span[1]
