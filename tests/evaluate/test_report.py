import json

import pytest

from castlink.dialogue import Line
from castlink.errors import InputError
from castlink.evaluate.report import evaluate
from castlink.result import NamedTrack, Result

BOX = (0.1, 0.1, 0.2, 0.2)
RESULT = Result(
    tracks=(
        NamedTrack(0, "Dr. Ruth Okafor", 0.9, [0.0, 1.0], [BOX] * 2),
        NamedTrack(1, "Ben", 0.8, [2.0, 3.0], [BOX] * 2),
        NamedTrack(2, "Waiter", 0.7, [4.0, 5.0], [BOX] * 2),
        NamedTrack(3, "Benny", 0.6, [6.0, 7.0], [BOX] * 2),
    ),
    lines=(Line(0, 2, "Is it on?", "Ben", 0.9), Line(0, 2, "Not yet.", "Dr. Ruth Okafor", 0.9)),
)
TRACKS = "id,name\n0,ruth\n1,ruth\n2,\n3,ben\n"


def scored(tmp_path, text, **options):
    (tmp_path / "gold.csv").write_text(text)
    return evaluate(RESULT, [tmp_path], **options)


def test_tracks_are_right_by_any_word_of_the_name_and_extras_count_as_unknown(tmp_path):
    figures = scored(tmp_path, TRACKS)["tracks"]
    assert figures == pytest.approx({"accuracy": 2 / 4, "average precision": (1 + 1 / 2 + 2 / 3 + 2 / 4) / 4})


def test_aliases_make_more_names_agree(tmp_path):
    (tmp_path / "aliases.csv").write_text("name,in_script\nben,Benny\n")
    assert scored(tmp_path, TRACKS, aliases=tmp_path / "aliases.csv")["tracks"]["accuracy"] == 3 / 4


def test_a_face_point_must_be_in_the_box_and_near_in_time(tmp_path):
    points = "time,x,y,name\n1.2,0.2,0.2,Ruth\n1.5,0.2,0.2,Ruth\n1.0,0.5,0.2,Ruth\n2.0,0.2,0.2,Ruth\n"
    assert scored(tmp_path, points)["faces"]["accuracy"] == 1 / 4


def test_two_speakers_of_one_cue_are_told_apart_by_their_words(tmp_path):
    rows = "start,end,name,text\n0,2,Ben,Is it on?\n0,2,Ruth,Not yet.\n30,32,Ben,Is it on?\n"
    assert scored(tmp_path, rows)["speakers"]["accuracy"] == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("who,what\n1,2\n", "has the columns"), ("id,name\n", "no labels"), ("id,name\n9,Ben\n", "none of its ids")],
)
def test_a_bad_gold_file_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"gold.csv.*{cause}"):
        scored(tmp_path, text)


def test_the_command_prints_figures_and_draws_plots(castlink, tmp_path):
    RESULT.save(tmp_path)
    (tmp_path / "gold.csv").write_text(TRACKS)
    run = castlink("evaluate", tmp_path, tmp_path / "gold.csv", "--json", "--plots", tmp_path / "plots")
    assert json.loads(run.stdout)["tracks"]["accuracy"] == 0.5
    assert (tmp_path / "plots" / "tracks.png").read_bytes().startswith(b"\x89PNG")
