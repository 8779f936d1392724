from itertools import product

import numpy as np
import pytest
from sample_script import PARTS, SPEECHES, pdf, speeches, typed

from benchmarks.scripts import HELD_OUT_SCRIPTS, score_lines
from castlink.text.scripts.screenplay.classifier import best_path


def texts(script, kind):
    return [element.text for element in script.elements if element.type == kind]


@pytest.mark.parametrize(
    "heading",
    [
        "I/E. VAN - MOVING",
        "INT./EXT. VAN - DAY",
        "int. van - day",
        "INT VAN",
        "FLASHBACK - EXT. QUAY",
        "THE QUAY - LATER",
        "WNĘTRZE. KUCHNIA - NOC",
        "INNEN. KÜCHE - NACHT",
        "EXTÉRIEUR QUAI - JOUR",
        "ИНТ. КУХНЯ - НОЧЬ",
        "Scene 4 - the quay",
    ],
)
def test_headings_open_scenes(read, heading):
    script = read(typed().replace("EXT. HARBOUR WALL - DAWN", heading))
    assert texts(script, "heading")[1] == heading
    assert script.elements[-1].scene == 1


@pytest.mark.parametrize(
    "line", ["INTERCUT WITH:", "THE HALLWAY", "VISITING ROOM", "CONTINUUED", "WITH MIRA", "12 P A G E"]
)
def test_a_direction_that_looks_like_a_cue_is_nobody(read, line):
    script = read(f"{typed()}\n\n{' ' * 20}{line}\n{' ' * 10}And what do you want now?\n")
    assert script.cast.names == read(typed()).cast.names


@pytest.mark.parametrize("shot", ["CLOSE ON THE BUOY", "14   REVERSE ANGLE   14", "MIRA'S POV - NIGHT"])
def test_a_shot_stays_in_its_scene(read, shot):
    script = read(typed().replace("EXT. HARBOUR WALL - DAWN", shot))
    assert script.elements[-1].scene == 0
    assert speeches(script) == SPEECHES


@pytest.mark.parametrize(
    ("cue", "off_screen"),
    [
        ("OSCAR (cont'd)", False),
        ("OSCAR (CONT’D)", False),
        ("OSCAR CONT'D", False),
        ("OSCAR (v.o.) (Cont'd)", True),
        ("OSCAR (O.S.)", True),
        ("OSCAR'S VOICE", True),
        ("OSCAR (ON PHONE)", True),
        ("OSCAR (INTO PHONE)", False),
        ("OSCAR\n                (V.O.)", True),
        ("OSCAR\n                (off her look)", False),
        ("Oscar", False),
    ],
)
def test_cue_extensions(read, cue, off_screen):
    script = read(typed().replace("OSCAR (V.O.)", cue))
    assert speeches(script) == SPEECHES
    assert [e.off_screen for e in script.elements if e.type == "speech"][3] == off_screen


@pytest.mark.parametrize("header", ["THE POINT - Blue Rev. 3/4/21          {}.", "{}.", "- {} -", "The Point, page {}"])
def test_page_furniture_drops_out(read, header):
    page = (
        typed().replace("INT. LIGHTHOUSE - NIGHT", "7A   INT. LIGHTHOUSE - NIGHT     7A").replace("tin.", "tin.     *")
    )
    text = "".join(
        f"{' ' * 20}{header.format(n)}\n\n7    CONTINUED: (2)\n{page}\n{' ' * 45}(CONTINUED)\n\f\n" for n in range(2, 6)
    )
    assert [(e.type, e.text) for e in read(text).elements if e.type != "other"] == PARTS * 4


def test_a_speech_goes_on_over_a_page_break(read):
    broken = (
        "an hour ago, and I have not\n" + " " * 22 + "(MORE)\n\n" + " " * 58 + "2.\n\n" + " " * 22 + "MIRA (CONT'D)\n"
    )
    text = typed().replace("an hour ago, and I have not\n", broken)
    assert " ".join(words for _, words in speeches(read(text))[:2]) == SPEECHES[0][1]


def test_a_number_can_be_a_speech(read):
    assert ("Mira", "42.") in speeches(read(typed().replace("In the tin.", "42.")))


@pytest.mark.parametrize("save", [str, lambda text: pdf([text])])
def test_dual_dialogue(read, save):
    dual = (
        "\n          MIRA                          OSCAR\n"
        "  Leave it where it is, you          (at once)\n"
        "  will only break it.            I have it now.\n"
        "                                 Let go.\n"
    )
    script = read(save(typed(PARTS[:9]) + dual + typed(PARTS[11:])))
    assert speeches(script)[2:4] == [
        ("Mira", "Leave it where it is, you will only break it."),
        ("Oscar", "I have it now. Let go."),
    ]
    assert sorted(script.cast.names) == ["Mira", "Oscar"]


def test_directions_within_a_speech_are_not_spoken(read):
    assert ("Mira", "In the tin.") in speeches(read(typed().replace("In the tin.", "In the (points) tin.")))


def test_title_page_and_what_follows_the_end(read):
    title = "THE POINT\n\n          Written by\n          A. Writer\n\n          SECOND DRAFT\n          May 2020\n\n"
    script = read(title + typed() + "\nTHE END\n\n          NOTES\n     Thanks to the harbour master.\n")
    assert [(e.type, e.text) for e in script.elements if e.type != "other"] == PARTS


def test_a_script_without_dialogue_is_valid(read):
    script = read(typed([part for part in PARTS if part[0] in ("heading", "description")]))
    assert len(texts(script, "heading")) == 2
    assert not script.cast


def test_a_script_of_one_speech(read):
    assert speeches(read("INT. SHED - DAY\n\nMIRA\nHello.\n")) == [("Mira", "Hello.")]


def test_places_are_headings_where_there_are_no_others(read):
    script = read(
        typed().replace("INT. LIGHTHOUSE - NIGHT", "LAMP ROOM").replace("EXT. HARBOUR WALL - DAWN", "THE BEACH")
    )
    assert texts(script, "heading") == ["LAMP ROOM", "THE BEACH"]


def test_a_speech_resumes_after_a_description_where_the_margins_are_lost(read):
    resumed = "In the tin.\n\nOscar looks in every cupboard of the room but the right one.\nHe sighs.\n"
    resumed += "I said the tin, not the jar."
    script = read(typed(indented=False).replace("In the tin.", resumed))
    assert ("Mira", "In the tin. I said the tin, not the jar.") in speeches(script)


def test_a_sign_is_no_speech(read):
    sign = "\n                      KEEP OUT\n               HARBOUR STAFF ONLY\n"
    assert speeches(read(typed(PARTS[:14]) + sign + typed(PARTS[14:]))) == SPEECHES


def test_a_heading_on_two_lines(read):
    heading = "EXT. HARBOUR WALL, BELOW THE OLD CUSTOMS HOUSE -\nDAWN (FLASHBACK)"
    assert texts(read(typed().replace("EXT. HARBOUR WALL - DAWN", heading)), "heading")[1] == " ".join(heading.split())


def test_best_path_agrees_with_brute_force():
    for scores in np.random.default_rng(0).normal(size=(20, 5, 3, 3)):
        totals = {
            path: sum(
                scores[step, above, state] for step, (above, state) in enumerate(zip((0, *path), path, strict=False))
            )
            for path in product(range(3), repeat=5)
        }
        assert tuple(best_path(scores)) == max(totals, key=totals.get)


def test_held_out_line_types(data, tmp_path):
    assert np.mean(score_lines(HELD_OUT_SCRIPTS, tmp_path)) > 97
