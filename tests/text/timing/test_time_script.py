import random
import sys
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from castlink import read_script, read_subtitles
from castlink.cast import Cast, Person
from castlink.dialogue import Cue
from castlink.models import Models
from castlink.script import Element, Script
from castlink.span import Span
from castlink.text.timing import time_script


def make_script(text):
    """Rows are "# heading", "Name: speech", "Name~: speech off screen" or a description."""
    elements, scene = [], -1
    for row in text.strip().split("\n"):
        name, colon, said = row.partition(": ")
        scene += row.startswith("#") or scene < 0
        kind = "heading" if row.startswith("#") else "speech" if colon else "description"
        speakers = (name.rstrip("~"),) if colon else ()
        elements.append(Element(kind, (1, 1), (0, 0), said or row.lstrip("# "), scene, speakers, "~" in name))
    names = dict.fromkeys(name for element in elements for name in element.speakers)
    return Script(text, tuple(elements), Cast(tuple(map(Person, names))), "transcript")


def cues_of(*texts, start=10.0):
    return [Cue(start + 3 * at, start + 3 * at + 2.5, text) for at, text in enumerate(texts)]


def said(dialogue):
    return [(line.speaker, line.text) for line in dialogue.lines]


def speakers(dialogue):
    return [line.speaker for line in dialogue.lines]


SCRIPT = make_script("""
# LAMP ROOM
Ada climbs the last stair.
Ada: The lamp has been dark since Tuesday. Who took the spare wick?
Ben: No.
Ada: No?
Ben: I traded it to the ferryman for a crate of oranges.
Ada stares.
Ben peels an orange very slowly and offers half.
Ada: Then we signal the fleet with a mirror and hope for moonlight.
# CELLAR
Cy: Nobody ever comes down here to ask about my mushrooms.
Ben: They glow brighter than anything upstairs does.
# JETTY
Waves.
Dee~: Three ships rounded the point that winter, and only two came home.
Cy: Throw me the long rope before the tide turns against us.
Ada: Tie it twice, the post is rotten underneath.
""")
LAMP_ROOM = [
    "The lamp's been dark since Tuesday.\nWho took the spare wick?",
    "- No.\n- No?",
    "I traded it to the ferryman",
    "for some oranges.",
    "Then we'll signal the fleet with a mirror.",
]
CELLAR = ["Nobody comes down here to ask about my mushrooms.", "They glow brighter than anything upstairs."]
JETTY = [
    "Three ships rounded the point that winter. Only two came home.",
    "Throw me the rope before the tide turns!",
    "Tie it twice. The post is rotten.",
]
LAMP_SPEAKERS, CELLAR_SPEAKERS, JETTY_SPEAKERS = (
    ["Ada", "Ben", "Ada", "Ben", "Ben", "Ada"],
    ["Cy", "Ben"],
    ["Dee", "Cy", "Ada"],
)
STRANGERS = [f"Our {thing} forecast follows after these messages from {thing} sponsors." for thing in "abcdefghijkl"]


def test_lines_take_the_speakers_of_their_speeches():
    dialogue = time_script(SCRIPT, cues_of(*LAMP_ROOM, *CELLAR, *JETTY))
    assert speakers(dialogue) == LAMP_SPEAKERS + CELLAR_SPEAKERS + JETTY_SPEAKERS
    assert min(line.confidence for line in dialogue.lines) > 0.9
    assert [line.speaker for line in dialogue.lines if line.off_screen] == ["Dee"]
    assert all(SCRIPT.elements[line.element].speaker == line.speaker for line in dialogue.lines)
    assert dialogue.matched > 0.9


@pytest.mark.parametrize("join", ["\n- ", " - ", "\n", " ", " >> "])
def test_two_speakers_in_a_cue_share_its_time(join):
    first, second = time_script(SCRIPT, [Cue(0, 10, join.join(JETTY[1:]))]).lines
    assert [(line.speaker, line.text) for line in (first, second)] == [("Cy", JETTY[1]), ("Ada", JETTY[2])]
    assert (first.start, second.end) == (0, 10)
    assert first.end == second.start == pytest.approx(5.5, abs=0.1)


def test_recognised_speech_is_cut_where_the_speaker_changes():
    cues = cues_of(
        "nobody ever comes down hear to ask", "about my mushrooms they glow writer", "than anything upstairs"
    )
    assert said(time_script(SCRIPT, cues))[1:3] == [("Cy", "about my mushrooms"), ("Ben", "they glow writer")]


def test_misheard_words_take_the_scripts_spelling_and_changed_ones_stay():
    script = make_script("Ada: We sail for Port Ysolde at dawn, Captain Okafor. Bring the charts and forty barrels.")
    cues = cues_of("We sale for port is old at dawn, captain oak of four.", "Bring the maps and 40 barrels!")
    assert [line.text for line in time_script(script, cues, reword=True).lines] == [
        "We sail for Port Ysolde at dawn, Captain Okafor.",
        "Bring the maps and 40 barrels!",
    ]


def test_a_title_heard_in_short_keeps_its_form():
    script = make_script("Ada: We sail for the harbour at dawn, Mister Okafor. Bring the charts and forty barrels.")
    cues = cues_of("We sail for the harbour at dawn, Mr. Okafor.", "Bring the charts and forty barrels.")
    assert time_script(script, cues, reword=True).lines[0].text == cues[0].text


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Маяк погас ещё во вторник вечером.", "Я отдал фитиль паромщику за ящик апельсинов."),
        ("灯塔从星期二起就不亮了。", "我把灯芯换成了一箱橙子。"),
        ("बत्ती मंगलवार से बुझी हुई है।", "मैंने उसे संतरों के बदले दे दिया।"),
    ],
)
def test_other_alphabets(one, other):
    script = make_script(f"Ada: {one}\nBen: {other}")
    assert said(time_script(script, cues_of(f"{one} {other}"))) == [("Ada", one), ("Ben", other)]


def test_subtitles_that_mark_only_questions_do_not_run_their_sentences_together():
    turns = [
        ("민지", "차 남았어?"),
        ("준호", "통에 있어"),
        ("민지", "비었어"),
        ("준호", "그럼 물 마셔"),
        ("민지", "정말?"),
    ]
    script = make_script("\n".join(f"{name}: {words}" for name, words in turns))
    assert said(time_script(script, cues_of(*(words for _, words in turns)))) == turns


@pytest.mark.parametrize(("added", "speaker"), [("Well, guess.", "Ben"), ("And the matches, Tom?", "Ada")])
def test_the_first_word_of_an_added_line_tells_whether_the_speaker_changes(added, speaker):
    script = make_script(f"Ada: {LAMP_ROOM[0].replace(chr(10), ' ')}\nBen: {' '.join(LAMP_ROOM[2:4])}")
    assert speakers(time_script(script, cues_of(LAMP_ROOM[0], added, *LAMP_ROOM[2:4])))[1] == speaker


def test_scenes_are_contiguous_and_descriptions_share_their_gap_by_length():
    dialogue = time_script(SCRIPT, cues_of(*LAMP_ROOM[:4]) + cues_of(LAMP_ROOM[4], *CELLAR, *JETTY, start=43.5))
    lamp, cellar, jetty = dialogue.scenes
    assert [scene.heading for scene in dialogue.scenes] == ["LAMP ROOM", "CELLAR", "JETTY"]
    assert lamp.start < 10 and 46 < lamp.end == cellar.start < 46.5 and 52 < cellar.end == jetty.start < 52.5
    windows = {element.text: window for element, window in zip(SCRIPT.elements, dialogue.windows, strict=True)}
    assert windows["Ada climbs the last stair."] == Span(lamp.start, 10)
    assert windows["Ada stares."] == Span(21.5, pytest.approx(25.5))
    assert windows["Ben peels an orange very slowly and offers half."] == Span(pytest.approx(25.5), 43.5)
    assert windows["Waves."].start >= jetty.start and windows["Waves."].duration >= 1
    assert windows["CELLAR"] == Span(cellar.start, cellar.end)


def test_an_excerpt_holds_only_its_own_scene():
    dialogue = time_script(SCRIPT, cues_of(*CELLAR, start=0))
    assert [scene.heading for scene in dialogue.scenes] == ["CELLAR"]
    assert [window is not None for window in dialogue.windows] == [element.scene == 1 for element in SCRIPT.elements]


def test_a_cut_scene_has_no_time():
    dialogue = time_script(SCRIPT, cues_of(*LAMP_ROOM, *JETTY))
    assert [scene.number for scene in dialogue.scenes] == [0, 2]
    assert not any(
        window for window, element in zip(dialogue.windows, SCRIPT.elements, strict=True) if element.scene == 1
    )


def test_a_moved_scene_is_found():
    dialogue = time_script(SCRIPT, cues_of(*JETTY, *LAMP_ROOM, *CELLAR))
    assert speakers(dialogue) == JETTY_SPEAKERS + LAMP_SPEAKERS + CELLAR_SPEAKERS
    assert [scene.number for scene in dialogue.scenes] == [2, 0, 1]


def test_an_added_scene_has_no_scene_and_no_sure_names():
    dialogue = time_script(SCRIPT, cues_of(*LAMP_ROOM, *STRANGERS, *CELLAR, *JETTY))
    added = [line for line in dialogue.lines if line.text in STRANGERS]
    assert len(added) == len(STRANGERS) and max(line.confidence for line in added) < 0.6
    assert not any(scene.start < line.end and line.start < scene.end for scene in dialogue.scenes for line in added)


def test_a_preview_names_its_speaker_but_places_no_scene():
    dialogue = time_script(SCRIPT, cues_of(JETTY[0], *STRANGERS) + cues_of(*LAMP_ROOM, *CELLAR, *JETTY, start=100))
    assert dialogue.lines[0].speaker == "Dee"
    assert [scene.number for scene in dialogue.scenes] == [0, 1, 2] and dialogue.scenes[0].start > 90


def test_a_reworded_line_gets_its_speaker_from_context_with_less_confidence():
    line = time_script(
        SCRIPT, cues_of(*CELLAR, JETTY[0], "Quick, pass that cable over, water's rising fast now.", JETTY[2])
    ).lines[3]
    assert line.speaker == "Cy" and 0.5 <= line.confidence <= 0.9


def test_an_added_line_of_a_voice_over_is_off_screen_too():
    lines = time_script(
        SCRIPT, cues_of(*CELLAR, JETTY[0][:-1] + ",", "battered, leaking, stripped bare.", *JETTY[1:])
    ).lines
    assert (lines[3].speaker, lines[3].off_screen) == ("Dee", True)


def test_a_wrong_script_is_reported_and_names_nobody(caplog):
    dialogue = time_script(
        SCRIPT, cues_of("Who took it?", "No.", *["Then we ask about the post, and hope it comes."] * 6)
    )
    assert set(speakers(dialogue)) == {None} and not dialogue.scenes and not any(dialogue.windows)
    assert f"does not match the subtitles: {dialogue.matched:.0%}" in caplog.text


def test_a_long_shuffled_script_is_followed():
    rng = random.Random(0)
    scenes = [
        [(rng.choice("ABC"), " ".join(f"w{rng.randrange(3000)}" for _ in range(6)) + ".") for _ in range(8)]
        for _ in range(60)
    ]
    script = make_script("\n".join("# SCENE\n" + "\n".join(map(": ".join, scene)) for scene in scenes))
    order = rng.sample(range(60), 40)
    spoken = [line for number in order for line in scenes[number]]
    dialogue = time_script(script, cues_of(*(text.capitalize() for _, text in spoken)))
    assert speakers(dialogue) == [name for name, _ in spoken]
    assert [scene.number for scene in dialogue.scenes] == order


def test_a_given_cast_renames_the_speakers():
    cast = Cast((Person("Cyrus Vale", ("Cy",)),))
    dialogue = time_script(SCRIPT, cues_of(*CELLAR), cast=cast)
    assert dialogue.cast == cast and speakers(dialogue) == ["Cyrus Vale", None]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["ADA: Tea?\nBEN:No."], [("Ada", "Tea?"), ("Ben", "No.")]),
        (["- [Ada] Tea?\n- [sighs] No."], [("Ada", "Tea?"), (None, "No.")]),
        (["(DOOR CREAKS)", "(SIGHS) Tea?", "♪ ♪", "[music]"], [(None, "Tea?")]),
        (["Fine. DR. LIN: No."], [(None, "Fine."), ("Dr. Lin", "No.")]),
        (["[door opens] [Ada whispers] Tea?\n[man 2] No.", "[rain]"], [("Ada", "Tea?"), ("Man 2", "No.")]),
        (["DOOR SLAMS", "HE SIGHS\nTea?", "THUNDER", "NO!", *["♪"] * 20], [(None, "Tea?"), (None, "NO!")]),
        (["（美咲）お茶は？", "（雨の音）"] * 3, [("美咲", "お茶は？")] * 3),
        (["मीरा: चाय है?"] * 2, [("मीरा", "चाय है?")] * 2),
        (["-有茶吗 -没有"], [(None, "有茶吗"), (None, "没有")]),
        (["Remember: tea at 4:00."], [(None, "Remember: tea at 4:00.")]),
        (["Ada: Tea?", "Ada: Cake?"], [("Ada", "Tea?"), ("Ada", "Cake?")]),
        (
            ["ADA LIN: Tea?", "It's hot.", "ADA: Well?"],
            [("Ada Lin", "Tea?"), ("Ada Lin", "It's hot."), ("Ada Lin", "Well?")],
        ),
        (
            ["ADA: Tea?", "It's hot.", "- No.\n- Sure?"],
            [("Ada", "Tea?"), (None, "It's hot."), (None, "No."), (None, "Sure?")],
        ),
        (["Subtitles by Somebody\nEnjoy", "Tea?", "Downloaded from www.example.org"], [(None, "Tea?")]),
        (
            ["It is encoded by one gene.", "See www.example.org."],
            [(None, "It is encoded by one gene."), (None, "See www.example.org.")],
        ),
    ],
)
def test_without_a_script_labels_name_and_sounds_and_adverts_go(texts, expected):
    dialogue = time_script(None, cues_of(*texts))
    assert said(dialogue) == expected
    assert set(dialogue.cast.names) == {name for name, _ in expected} - {None}


def test_a_label_overrules_the_script_unless_it_is_vague():
    assert speakers(time_script(SCRIPT, cues_of(f"ADA: {CELLAR[0]}", f"MAN: {CELLAR[1]}"))) == ["Ada", "Ben"]


def test_a_recognisers_label_takes_the_name_that_the_script_gives_it():
    texts = [*LAMP_ROOM[2:], *CELLAR, "Purple elephants dance."]
    labels = ["S1", "S1", "S2", "S3", "S1", "S1"]
    cues = [Cue(cue.start, cue.end, cue.text, label) for cue, label in zip(cues_of(*texts), labels, strict=True)]
    dialogue = time_script(SCRIPT, cues)
    assert speakers(dialogue) == ["Ben", "Ben", "Ada", "Cy", "Ben", "Ben"]
    assert dialogue.cast == SCRIPT.cast


RUSSIAN = cues_of("Никто не спускается сюда спросить о моих грибах.", "Они светятся ярче всего, что есть наверху.")


def test_another_language_without_the_extra_is_reported_and_names_nobody(monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    assert set(speakers(time_script(SCRIPT, RUSSIAN))) == {None}
    assert 'needs the "multilingual" extra' in caplog.text


def test_another_language_aligns_by_meaning(caplog):
    pytest.importorskip("tokenizers")
    dialogue = time_script(SCRIPT, RUSSIAN, models=Models(download=False))
    if "could not be downloaded" in caplog.text:
        pytest.skip("the multilingual model is absent")
    assert speakers(dialogue) == CELLAR_SPEAKERS


fragments = st.sampled_from([*LAMP_ROOM, *CELLAR, *JETTY, "ADA:", "[hums]", "- ", "\n", "...", "♪", "Hm", "(", "’s"])


@given(
    st.lists(
        st.tuples(st.integers(0, 300), st.integers(0, 9), st.lists(fragments, max_size=4).map(" ".join)), max_size=12
    )
)
def test_any_cues_give_a_consistent_dialogue(parts):
    cues = [Cue(start, start + duration, text) for start, duration, text in parts]
    cues.append(Cue(400, 402, CELLAR[0]))  # so that the language is the script's
    dialogue = time_script(SCRIPT, cues, models=Models(download=False), reword=True)
    for line in dialogue.lines:
        assert any(cue.start <= line.start <= line.end <= cue.end for cue in cues)
        assert line.speaker in (None, *dialogue.cast.names) and (line.speaker is None) == (line.confidence == 0)
    assert all(one.start < one.end <= other.start for one, other in pairwise(dialogue.scenes))
    assert len(dialogue.windows) == len(SCRIPT.elements)
    assert all(0 <= window.start <= window.end < 500 for window in dialogue.windows if window)


@pytest.mark.parametrize(("film", "matches"), [("birthday-girl", True), ("mystery-men", False)])
def test_a_rewritten_draft_matches_and_an_unrelated_one_does_not(data, caplog, film, matches):
    folder = data / "films" / film
    dialogue = time_script(read_script(folder / "script.txt"), read_subtitles(folder / "subtitles.srt"))
    assert any(speakers(dialogue)) == bool(dialogue.scenes) == ("does not match" not in caplog.text) == matches
