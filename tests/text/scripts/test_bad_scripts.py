import gzip
import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sample_script import SPEECHES, final_draft, pdf, rtf, speeches, typed, word, word_paragraph

from castlink.errors import InputError

PICTURE = "q 600 0 0 700 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"
STORY = (
    'The keeper climbed the stairs at dusk, as she had for years. "No boats tonight," she said.\n'
    "Nobody answered, for she was alone: the gulls had gone inland and the sea lay flat.\n\n"
)


def zipped(name, content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


BAD = {
    "empty": ("", "empty"),
    "blank": (" \n\n ", "not a script"),
    "one paragraph": (STORY, "not a script"),
    "novel": ("".join(f"CHAPTER {n}\n\nTHE STORM\n{STORY * 30}" for n in range(1, 6)), "not a script"),
    "report": ("INTRODUCTION\n\n" + STORY * 5 + "METHODS\n\n" + STORY * 5 + "RESULTS\n\n" + STORY * 5, "not a script"),
    "letter": ("From: Mira\nTo: Oscar\nSubject: Tea\n\n" + STORY * 2, "not a script"),
    "form": ("Name: point\n" + "Classifier: Topic :: Text\nRequires: lamp >= 2\n" * 9, "not a script"),
    "licence": ('The "Lamp" is the light named below.\n\n' * 4 + STORY * 4, "not a script"),
    "table": ("name,gender\nMira,female\nOscar,male\n", "not a script"),
    "json": ('{\n "name": "Mira",\n "lines": [1, 2]\n}\n', "not a script"),
    "error page": (
        "<html><title>404 Not Found</title><body><h1>Not Found</h1><p>No such URL.</p></html>",
        "error page",
    ),
    "wall": ("<html><body><h1>ACCESS DENIED</h1><p>You may not see this page.</p><p>Ray ID: 8f</p>", "error page"),
    "subrip": ("1\n00:00:01,000 --> 00:00:02,000\nMIRA: Hello.\n", "--subtitles"),
    "video": (b"\0\0\0\x18ftypmp42" + bytes(100), "video"),
    "transport stream": ((b"G\x40\x11" + bytes(185)) * 5, "video"),
    "picture": (b"\x89PNG\r\n\x1a\n" + bytes(100), "OCR"),
    "old word": (b"\xd0\xcf\x11\xe0" + bytes(100), ".docx"),
    "gzip": (gzip.compress(b"MIRA: Hello."), "unpack"),
    "scanned pdf": (pdf(["1.", "2."], extra=PICTURE), "scanned"),
    "broken pdf": (b"%PDF-1.4\n1 0 obj\n<<", "damaged"),
    "other zip": (zipped("a.txt", "MIRA: Hello."), "not a Word file"),
    "cut word": (word(word_paragraph("MIRA: Hello."))[:-30], "damaged"),
    "zip bomb": (zipped("word/document.xml", bytes(40_000_000)), "unpacks to 40 MB"),
    "deep word": (word("<w:p>" * 300 + "</w:p>" * 300), "nested"),
    "cut final draft": (final_draft()[:-40], "cut short"),
    "deep rtf": (r"{\rtf1" + "{" * 300, "nested"),
    "cut rtf": (rtf()[:-40], "cut short"),
    "too many lines": ("a\n" * 300_000, "over the limit"),
}


@pytest.mark.parametrize("kind", BAD)
def test_a_file_that_is_no_script_is_named_for_what_it_is(read, kind):
    content, cause = BAD[kind]
    with pytest.raises(InputError, match=cause) as raised:
        read(content, "given.txt")
    assert "given.txt" in str(raised.value)


def test_entities_are_not_read(read, tmp_path):
    (tmp_path / "other.txt").write_text("PRIVATE")
    declaration = f'<!DOCTYPE FinalDraft [<!ENTITY e SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>\n'
    with pytest.raises(InputError, match="entities"):
        read(final_draft().replace("<FinalDraft", declaration + "<FinalDraft").replace("In the tin.", "&e;"))


def test_a_script_may_speak_of_errors(read):
    assert len(speeches(read("MIRA: Error 404.\nIVO: Access denied?\nMIRA: Yes.\nIVO: Oh.\n"))) == 4


def test_some_scanned_pages_are_reported(read, caplog):
    assert speeches(read(pdf([typed(), "", typed(), "", typed()], extra=PICTURE))) == SPEECHES * 3
    assert "2 of its 5 pages are scanned" in caplog.text


FRAGMENTS = [
    *[
        "\n",
        "\n\n",
        "\r\n",
        " ",
        "      ",
        "\t",
        "MIRA",
        "IVO",
        "Mr. ",
        ":",
        ": ",
        ".",
        "(",
        ")",
        "[",
        "]",
        "*",
        "_",
        "/",
    ],
    *[
        "INT. SHED",
        "CUT TO:",
        "Scene:",
        "Hello there.",
        "12",
        "(V.O.)",
        " & ",
        "ALL",
        "THE END",
        "^",
        "@",
        "!",
        ">",
        "#",
    ],
    *[
        "[[",
        "]]",
        "/*",
        "*/",
        "<p>",
        "<br>",
        "<pre>",
        "</p>",
        "\\par ",
        "{",
        "}",
        "\\u233?",
        "é",
        "\x0c",
        "-",
        "'S VOICE",
    ],
    *["（", "「", "」", "○", "林", "\u200f", "00:01", "'''", "<hr>", "<b>", "</b>", "А н я.", "speaker,line\n", ","],
    *["\nMIRA: Yes.\n", "\n\nMIRA\nNo.\n", "Written by"],
]
WRAPPERS = [("{}", "a.txt"), ("{}", "a.md"), ("{}", "a.fountain"), ("<html>{}", "a.html"), ("{{\\rtf1 {}}}", "a.rtf")]
SOUP = st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join)


@pytest.mark.parametrize(("wrapper", "name"), WRAPPERS)
@given(soup=SOUP, after=st.sampled_from(["", typed(), "\nMIRA: Yes.\nIVO: No.\n" * 9]))
def test_any_text_is_refused_or_read_consistently(read, wrapper, name, soup, after):
    try:
        script = read(wrapper.format(soup + after), name)
    except InputError:
        return
    spans = sorted(element.span for element in script.elements)
    assert all(begin < end for begin, end in spans)
    assert all(one[1] <= other[0] for one, other in zip(spans, [*spans[1:], (len(script.text),)], strict=True))
    assert len({name.casefold() for name in script.cast.names}) == len(script.cast)
    scenes = [element.scene for element in script.elements]
    assert scenes == sorted(scenes)
    for element in script.elements:
        assert set(element.speakers) <= set(script.cast.names)
        written = iter(script.text[slice(*element.span)])
        assert all(letter in written for letter in element.text.replace(" ", ""))


@pytest.mark.parametrize(
    "whole", [pdf([typed()]), word(word_paragraph("MIRA: Hello.") * 3), final_draft().encode()], ids=len
)
@given(place=st.floats(0, 0.999), byte=st.integers(0, 255))
def test_a_damaged_byte_never_crashes_a_reader(read, whole, place, byte):
    at = int(place * len(whole))
    try:
        assert read(whole[:at] + bytes([byte]) + whole[at + 1 :]).elements
    except InputError as error:
        assert error.cause
