"""The manual's examples run, its commands exist and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer.main

import castlink
from castlink.cli import app
from castlink.demo import make_scene

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


def blocks(page, language):
    return re.findall(rf"^```(?:{language})\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


@pytest.fixture(scope="module")
def demo(tmp_path_factory, models):
    folder = tmp_path_factory.mktemp("demo")
    video, script, subtitles = make_scene(folder)
    castlink.name(video.rename(folder / "film.mp4"), script, subtitles, out=folder / "out", models=models.folder)
    return folder


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.stem)
def test_the_examples_run(page, demo, models, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(demo, tmp_path / "demo"))
    monkeypatch.setenv("CASTLINK_MODELS", str(models.folder))
    names = {}
    for block in blocks(page, "python"):
        exec(block, names)


@each_page
def test_the_commands_have_those_options(page):
    text = "\n".join(blocks(page, "console|sh|bash")).replace("\\\n", " ")
    for line in re.findall(r"^(?:\$ )?castlink (?=[a-z]+\b(?!:))([^|#\n]*)", text, re.MULTILINE):
        words, command = shlex.split(line), typer.main.get_command(app)
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        known = {option for parameter in command.params for option in (*parameter.opts, *parameter.secondary_opts)}
        assert {word.partition("=")[0] for word in words if re.match("--?[a-z]", word)} <= known | {"--help"}, line


@each_page
def test_the_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}, path
