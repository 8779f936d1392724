import gzip
import json
import subprocess
import sys

import pytest
from toy_language import links_of, toy_text
from typer.testing import CliRunner

from castlink.cli.bitext import app
from castlink.errors import CastlinkError

PAIRS, LINKS = toy_text(200)
TEXT = "".join(f"{source} ||| {target}\n" for source, target in PAIRS)


def run(command, stdin=None):
    result = CliRunner().invoke(app, command.split(), input=stdin, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text").write_text(TEXT)
    (tmp_path / "gold").write_text(links_of(LINKS).text())
    (tmp_path / "short").write_text(links_of(LINKS[10:15]).text())


def test_every_input_form_gives_the_same_links(tmp_path):
    for name, side in zip("ab", zip(*PAIRS, strict=True), strict=True):
        (tmp_path / name).write_text("\n".join(side))
    links = run("align text --save model")
    assert json.loads(run("evaluate - gold --json", links))[0]["aer"] < 0.02
    assert run("align a b") == run("align", gzip.compress(TEXT.encode())) == run("align text --load model") == links
    assert run("align -", "\n|||\n" + TEXT + "word |||\n") == "\n\n" + links + "\n"
    assert run("align -", "\n\n") == "\n\n"
    assert run("lexicon model").splitlines()[0] == "source\ttarget\ttarget_given_source\tsource_given_target\tlinks"


def test_merging_the_directions_afterwards_equals_merging_at_once(tmp_path):
    (tmp_path / "text").write_text("".join(TEXT.splitlines(keepends=True)[:20]))  # too little to agree on
    at_once = run("align text --model ibm1 --iterations 1 --decode viterbi --heuristic grow-diag --save model")
    for direction in ("forward", "reverse"):
        (tmp_path / direction).write_text(run(f"align text --load model --decode viterbi --direction {direction}"))
    assert run("symmetrise forward reverse --heuristic grow-diag") == at_once
    assert (tmp_path / "forward").read_text() != (tmp_path / "reverse").read_text()


def test_curves_rare_words_and_pictures(tmp_path):
    (tmp_path / "links").write_text(run("align text --probabilities --threshold 0.01"))
    table = run("evaluate links short --first-line 11 --text text --plot curves.svg").splitlines()
    assert [line.split()[0] for line in table[:3]] == ["words", "all", "rare"]
    assert ["all", "0.5", "0.00%"] in [line.split()[:3] for line in table]
    assert "Rare words" in (tmp_path / "curves.svg").read_text()
    run("plot text links --line 12 --gold short --first-line 11 -o pair.svg")
    assert PAIRS[11][1].split()[0] in (tmp_path / "pair.svg").read_text()


@pytest.mark.parametrize(
    ("command", "stdin", "message"),
    [
        ("align missing", None, "missing: no such file"),
        ("align text --load .", None, "no saved aligner"),
        ("align text --load . --model hmm", None, "trains nothing"),
        ("align text --online", None, "own schedule"),
        ("align - --save model", "\n", "no model to save"),
        ("symmetrise gold short", None, "gold, line 6: this line has no partner"),
        ("evaluate gold short", None, "--first-line"),
        ("evaluate short gold", None, "gold, line 6"),
        ("evaluate gold - --text text --first-line 1", "0-0\n0-77\n", "line 2: the link 0-77 lies outside"),
        ("plot text gold --line 999 -o a.png", None, "no pair to draw"),
    ],
)
def test_bad_input_is_explained(command, stdin, message):
    with pytest.raises(CastlinkError, match=message):
        run(command, stdin)


def test_bad_text_ends_with_status_2_and_no_links(castlink):
    result = castlink("bitext", "align", "-", stdin="a ||| b\nc d\n")
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.startswith("castlink: standard input, line 2: ")


def test_aligning_imports_nothing_of_the_video_side():
    program = (
        "import sys; from castlink.cli import app; app(['bitext', 'align', 'text'], standalone_mode=False); "
        "print(*sys.modules, file=sys.stderr)"
    )
    modules = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stderr.split()
    assert "castlink.bitext.aligner" in modules
    assert not {"av", "cv2", "onnxruntime", "spacy", "sklearn", "matplotlib", "castlink.video"} & set(modules)
