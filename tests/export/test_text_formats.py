import csv
import html

import pandas as pd
import pympi
import pysubs2
import pytest
import webvtt
from pyannote.database.util import load_rttm
from sample_result import BOLD, FORMULA, PARENT, SCRIPT, VIDEO, sample_result

from castlink.dialogue import Line
from castlink.export import table
from castlink.result import Result

LINES = sample_result().lines
AWKWARD = Result(lines=(Line(0.0, 1.0, "C:\\New {x}\n\n00:00:05,000 --> 00:00:06,000", "Doe, {J.}\nJr."),))


def visible(text):
    return text.replace("\u2060", "")


@pytest.mark.parametrize("format", ["srt", "ass"])
def test_subtitles_show_names_as_text(exported, format):
    events = pysubs2.load(exported(format, f"lines.{format}"))
    assert [(event.start / 1000, event.end / 1000) for event in events] == [(line.start, line.end) for line in LINES]
    assert [visible(event.plaintext) for event in events] == [
        f"{line.speaker}: {line.text}" if line.speaker else line.text for line in LINES
    ]


@pytest.mark.parametrize("format", ["srt", "ass"])
def test_text_that_looks_like_the_format_stays_one_cue(exported, format):
    [event] = pysubs2.load(
        exported(format, f"lines.{format}", Result(lines=(Line(0.0, 1.0, "C:\\New {x}\n\ntwo", "A, B"),)))
    )
    assert visible(event.plaintext) == "A, B: C:\\New ｛x｝\ntwo"


def test_ass_fills_the_actor_field(exported):
    assert [event.name for event in pysubs2.load(exported("ass", "lines.ass"))] == ["Ada", BOLD, FORMULA, PARENT, ""]


def test_vtt_has_voice_tags(exported):
    cues = webvtt.read(exported("vtt", "lines.vtt"))
    assert [cue.voice and html.unescape(cue.voice) for cue in cues] == [line.speaker for line in LINES]
    assert [html.unescape(cue.text) for cue in cues] == [line.text for line in LINES]
    assert (cues[0].start, cues[0].end) == ("00:00:00.500", "00:00:02.000")


def test_an_arrow_in_a_line_starts_no_cue(exported):
    assert len(webvtt.read(exported("vtt", "lines.vtt", AWKWARD))) == 1
    assert exported("srt", "lines.srt", AWKWARD).read_text("utf-8").count("-->") == 1


def test_csv_lists_appearances_and_defuses_formulas(exported):
    with exported("csv", "seen.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["name"] for row in rows] == ["Ada", BOLD, "'" + FORMULA, PARENT, "Ada", ""]
    assert [rows[4][column] for column in ("start", "end", "duration")] == ["6.0", "7.5", "1.5"]
    assert rows[5]["stranger"] == "Unknown 1"


def test_csv_of_lines_is_marked_as_utf8_for_excel(exported):
    path = exported("csv", "lines.csv", table="lines")
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    assert list(pd.read_csv(path).text)[1:4] == [LINES[1].text, "'-1 + 2", "Ça va."]


def test_an_empty_table_keeps_its_header(exported):
    assert "name" in pd.read_csv(exported("csv", "seen.csv", Result())).columns


def test_tables_go_into_pandas_with_names_untouched():
    people = pd.DataFrame(table(sample_result(), "people")).set_index("name")
    assert list(people.loc["Ada", ["screen_time", "speaking_time", "tracks", "lines", "mentions"]]) == [
        3.5,
        1.5,
        2,
        1,
        3,
    ]
    assert people.loc[FORMULA, "screen_time"] == 1.0
    for row in table(sample_result(), "mentions"):
        assert SCRIPT[row["begin"] : row["end"]] == row["text"]


def test_rttm(exported):
    [(recording, annotation)] = load_rttm(exported("rttm", "who.rttm")).items()
    assert recording == "The_<Mill>"
    assert [(turn.start, turn.end, name) for turn, _, name in annotation.itertracks(yield_label=True)] == [
        (line.start, line.end, line.speaker or "Unknown") for line in LINES
    ]


def test_rttm_keeps_apart_names_that_differ_in_a_space(exported):
    result = Result(lines=(Line(0, 1, "a", "Al B"), Line(1, 2, "b", "Al_B"), Line(2, 3, "c", '"Al')))
    assert len(load_rttm(exported("rttm", "who.rttm", result))["recording"].labels()) == 3


def test_eaf(exported, out):
    document = pympi.Eaf(str(exported("eaf", "film.eaf")))
    assert document.get_annotation_data_for_tier(BOLD) == [(2000, 3000, "Salt & <i>pepper</i>, please.")]
    assert document.get_annotation_data_for_tier("Ada (on screen)") == [(0, 2000, "Ada"), (6000, 7500, "Ada")]
    assert document.get_annotation_data_for_tier("Scenes") == [(0, 8000, "INT. MILL - NIGHT")]
    assert document.get_linked_files()[0]["MEDIA_URL"] == (out.parent / VIDEO).resolve().as_uri()


def test_eaf_has_no_overlaps_empty_spans_or_control_characters(exported):
    result = Result(lines=(Line(0, 2, "one\x01", "Al"), Line(1, 3, "two", "Al"), Line(5, 5, "three", "Al")))
    document = pympi.Eaf(str(exported("eaf", "film.eaf", result)))
    assert document.get_annotation_data_for_tier("Al") == [(0, 3000, "one two"), (5000, 5001, "three")]


def test_script_gains_names_and_loses_nothing(exported):
    expected = SCRIPT.replace("She greets her brother", f"She [Ada] greets her [Ada] brother [{BOLD}]")
    assert exported("script", "script.txt").read_bytes().decode() == expected.replace("his", f"his [{PARENT}]")
