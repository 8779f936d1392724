import gzip
import json
import subprocess
import sys

import pytest
from toy_language import conllu_of, links_of, toy_text, toy_trees
from typer.testing import CliRunner

from castlink.cli.bitext import app
from castlink.errors import CastlinkError

PAIRS, LINKS = toy_text(200)
TEXT = "".join(f"{source} ||| {target}\n" for source, target in PAIRS)
SOURCE, TARGET = map(conllu_of, zip(*PAIRS, strict=True), toy_trees(LINKS))


def run(command, stdin=None):
    result = CliRunner().invoke(app, command.split(), input=stdin, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text").write_text(TEXT)
    (tmp_path / "gold").write_text(links_of(LINKS).text())
    (tmp_path / "source").write_text(SOURCE)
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


def test_text_with_no_spaces_is_pointed_out_and_cut(caplog):
    raw = "We like tea.\t我们喜欢茶。\n\n"
    run("align -", raw)
    assert "castlink bitext tokenise" in caplog.text
    caplog.clear()
    assert run("tokenise", raw) == "We like tea . ||| 我们 喜欢 茶 。\n ||| \n"
    run("align -", run("tokenise", raw))
    assert not caplog.text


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


def test_gold_links_train_a_model_that_is_saved(tmp_path):
    (tmp_path / "some").write_text(links_of(LINKS[:25]).text())
    assert run("align text --gold some --save model") == run("align text --load model") == links_of(LINKS).text()


def test_phrases_from_given_links_or_its_own():
    lines = run("phrases text gold --max-length 1").splitlines()
    true = {(s.split()[i], t.split()[j]) for (s, t), links in zip(PAIRS, LINKS, strict=True) for i, j in links}
    assert {tuple(line.split(" ||| ")[:2]) for line in lines} == true
    assert set(lines) == set(run("phrases - --max-length 1", TEXT).splitlines())


def test_trees_are_projected_and_new_sentences_parsed():
    words = "\n".join("\t".join(line.split("\t")[:2]) for line in TARGET.split("\n"))
    assert run("project --source source --target - --links gold --direct", words) == TARGET
    assert run("project --source source --target - --train text --save parser", words) == TARGET
    plain = "\n".join(target for _, target in PAIRS)
    assert run("parse - --load parser", words) == run("parse - --load parser --plain", plain) == TARGET


def test_subtitles_give_parallel_text_and_a_lexicon(tmp_path):
    for name, side in zip(("a.srt", "b.srt"), zip(*PAIRS[:59], strict=True), strict=True):
        cues = (
            f"00:{n:02}:{n * n % 41:02},000 --> 00:{n:02}:{n * n % 41 + 3:02},000\n{text.title()}.\n"
            for n, text in enumerate(side)
        )
        (tmp_path / name).write_text("\n".join(cues))
    lines = run("subtitles a.srt b.srt --lexicon words.tsv").lower().splitlines()
    assert lines == [f"{source} . ||| {target} ." for source, target in PAIRS[:59]]
    (source, target), (i, j) = PAIRS[0], LINKS[0][0]
    assert f"{source.split()[i]}\t{target.split()[j]}\t" in (tmp_path / "words.tsv").read_text()
    assert json.loads(run("subtitles a.srt b.srt --json"))[1]["start"] == 61


@pytest.mark.parametrize(
    ("command", "stdin", "message"),
    [
        ("align missing", None, "missing: no such file"),
        ("align text --load .", None, "no saved aligner"),
        ("align text --load . --model hmm", None, "trains nothing"),
        ("align text --online", None, "own schedule"),
        ("align - --save model", "\n", "no model to save"),
        ("align text --gold -", "0-0\n0-77\n", "standard input, line 2: the link 0-77 lies outside"),
        ("phrases text short", None, "text, line 6: this line has no partner"),
        ("project --source source --target -", "1\tword", r"source, line \d+: this sentence has no partner"),
        ("project --source source --target source --links short", None, "5 lines for 200 sentences"),
        ("project --source source --target source --direct --save .", None, "learns no parser"),
        ("parse source --load .", None, "no saved parser"),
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
