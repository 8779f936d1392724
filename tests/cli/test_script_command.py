import json

import pytest
from sample_script import PARTS, typed


@pytest.fixture
def script(tmp_path):
    path = tmp_path / "point.txt"
    path.write_text(typed())
    return path


def test_summary(castlink, script):
    printed = castlink("script", script).stdout
    assert printed.startswith("point.txt: a screenplay with 2 scenes, 5 speeches, 2 people")
    assert "Mira 3 2 female Mira Holt" in " ".join(printed.split())


def test_json_with_a_cast_list(castlink, script, tmp_path):
    (tmp_path / "cast.csv").write_text("name;aliases;gender\nThe Pilot;Oscar;m\n")
    printed = json.loads(castlink("script", script, "--json", "--cast", tmp_path / "cast.csv").stdout)
    assert printed["format"] == 1
    assert {"name": "The Pilot", "aliases": ["Oscar"], "gender": "male"} in printed["cast"]
    assert [(element["type"], element["text"]) for element in printed["elements"]] == PARTS
    assert (printed["elements"][4]["lines"], printed["elements"][4]["speaker"]) == ([10, 12], "Mira")
    he = next(mention for mention in printed["mentions"] if mention["text"] == "He")
    assert (he["name"], typed()[slice(*he["span"])]) == ("The Pilot", "He")


def test_prose_ends_with_status_2(castlink, script):
    script.write_text("It was a quiet evening, and nobody said anything at all.\n")
    done = castlink("script", script)
    assert (done.returncode, done.stdout) == (2, "")
    assert "point.txt: this is not a script" in done.stderr
