import csv
from html import escape

import pytest
from sample_script import MARGINS, PARTS, SPEECHES, STYLES, final_draft, pdf, rtf, speeches, typed, word, word_paragraph

from benchmarks.scripts import count_script
from castlink.text.scripts import read_script

MENU = '<div><a href="/">Home</a> | <a href="/all">ALL SCRIPTS</a></div><script>var ANA = "x: y";</script>'
WATERMARK = "BT /F 60 Tf 0.7 0.7 -0.7 0.7 150 450 Tm (DO NOT COPY) Tj ET"
MARKDOWN = {"heading": "## {}", "speaker": "**{}**", "parenthetical": "*{}*", "speech": "> {}"}

FILES = {
    "indented.txt": typed(),
    "tabs.txt": typed().replace(" " * 8, "\t"),
    "windows.txt": typed().replace("\n", "\r\n").encode("utf-16"),
    "old-mac.txt": typed().replace("\n", "\r"),
    "marked.txt": "\ufeff" + typed().lstrip(),
    "flush-left.txt": typed(indented=False),
    "no-blank-lines.txt": typed(spaced=False),
    "no-layout.txt": typed(indented=False, spaced=False),
    "line-a-paragraph.txt": typed(indented=False, spaced=False, wrapped=False),
    "double-spaced.txt": typed().replace("\n", "\n\n"),
    "a.fountain": "Title: The Point\n\n" + typed(indented=False, wrapped=False),
    "a.md": "\n\n".join(MARKDOWN.get(kind, "{}").format(text) for kind, text in PARTS),
    "a.fdx": final_draft(),
    "final-draft.txt": final_draft(),
    "styles.docx": word("".join(word_paragraph(text, f'<w:pStyle w:val="s{kind}"/>') for kind, text in PARTS)),
    "margins.docx": word(
        "".join(word_paragraph(text, f'<w:ind w:left="{144 * MARGINS[kind]}"/>') for kind, text in PARTS)
    ),
    "centred.docx": word(
        "".join(word_paragraph(text, '<w:jc w:val="center"/>' * (0 < MARGINS[kind] < 30)) for kind, text in PARTS)
    ),
    "a.rtf": rtf(),
    "a.pdf": pdf([typed()]),
    "two-pages.pdf": pdf([typed(PARTS[:9]), " " * 58 + "2.\n" + typed(PARTS[9:])]),
    "proportional.pdf": pdf([typed()], font="Times-Roman"),
    "sideways.pdf": pdf([typed()], sideways=True),
    "watermark.pdf": pdf([typed()], extra=WATERMARK),
    "pre.html": f"<html><body>{MENU}<pre>{escape(typed())}</pre>{MENU}</body></html>",
    "breaks.html": MENU + typed().replace("  ", "&nbsp;&nbsp;").replace("\n", "<br>\n"),
    "classes.html": "".join(f'<p class="{STYLES[kind].lower().replace(" ", "-")}">{text}</p>' for kind, text in PARTS),
    "unclosed.html": "<html><body>" + "<font><b>" * 3000 + "".join(f"<p>{text}" for _, text in PARTS),
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_script(read, name):
    script = read(FILES[name], name)
    assert [(e.type, e.text) for e in script.elements if e.type != "other"] == PARTS
    assert speeches(script) == SPEECHES
    assert [e.scene for e in script.elements if e.type == "speaker"] == [0, 0, 0, 1, 1]
    assert [e.off_screen for e in script.elements if e.type == "speech"] == [False, False, False, True, False]


def test_spans_and_lines_count_the_file_as_it_stands(read):
    text = typed().replace("\n", "\r\n")
    script = read(text)
    assert script.text == text
    for element in script.elements:
        assert " ".join(text[slice(*element.span)].split()) == element.text
        assert " ".join(" ".join(text.split("\n")[element.lines[0] - 1 : element.lines[1]]).split()) == element.text


def test_fountain_marks(read):
    script = read(
        "# Act one\n\n= They meet.\n\n.THE ROOF #12#\n\n!BANG\nA door /* shuts\n\nMIRA\nCut. */slams.[[louder?]]\n\n"
        "@McCoy\nIt is *very* high.\n  \nAnd \\*cold\\*.\n\nMIRA ^\n(to herself)\nJump.\n\n"
        "> Burn to white.\n\n> END <\n",
        "a.fountain",
    )
    assert speeches(script) == [("McCoy", "It is very high. And *cold*."), ("Mira", "Jump.")]
    assert [e.text for e in script.elements if e.type in ("heading", "transition")] == ["THE ROOF", "Burn to white."]
    assert " ".join(e.text for e in script.elements if e.type == "description") == "BANG A door slams. END"


def test_final_draft_notes_dual_dialogue_and_wrong_styles(read):
    note = '<ScriptNote><Paragraph Type="Character"><Text>NOBODY</Text></Paragraph></ScriptNote>'
    dual = final_draft([("speaker", "Mira"), ("speech", "Now!"), ("speaker", "oscar"), ("speech", "No!")])
    dual = dual.partition("<Content>")[2].partition("</Content>")[0]
    slips = [("description", "OSCAR"), ("speech", "Wait."), ("speaker", "MIRA"), ("description", "She is silent.")]
    text = final_draft(slips).replace(
        "<Content>", f"<Content><Paragraph>{note}<DualDialogue>{dual}</DualDialogue></Paragraph>"
    )
    assert speeches(read(text)) == [("Mira", "Now!"), ("Oscar", "No!"), ("Oscar", "Wait.")]


def test_word_tracked_changes_and_capitals(read):
    cue = "<w:p><w:r><w:rPr><w:caps/></w:rPr><w:t>mira</w:t></w:r></w:p>"
    changed = "<w:p><w:del><w:r><w:t>Never. </w:t></w:r></w:del><w:ins><w:r><w:t>Yes.</w:t></w:r></w:ins></w:p>"
    body = word_paragraph("INT. SHED - DAY") + cue + changed
    assert speeches(read(word(body))) == [("Mira", "Yes.")]


def test_rtf_escapes(read):
    text = (
        r"{\rtf1\ansicpg1251{\*\generator x;}\'c0\'cd\'cd\'c0: Caf\u233? \{\u-10179?\u-8704?\par "
        + r"IVO: It\rquote s\~me.}"
    )
    assert speeches(read(text.replace(r"\{", ""))) == [("Анна", "Café 😀"), ("Ivo", "It’s me.")]


@pytest.mark.parametrize("suffix", ["fdx", "fountain", "pdf", "rtf"])
def test_real_scripts_match_their_markup(data, suffix):
    forms = data / "screenplays" / "forms"
    with (forms / "expected.csv").open() as file:
        expected = {row["file"].partition(".")[0]: row for row in csv.DictReader(file)}
    name = "big-fish" if suffix in ("pdf", "fountain") else "farmland"
    scenes, turns, top = count_script(read_script(forms / f"{name}.{suffix}"))
    assert (scenes, turns) == pytest.approx((int(expected[name]["scenes"]), int(expected[name]["speeches"])), rel=0.02)
    assert top == expected[name]["top_speakers"]
