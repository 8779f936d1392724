"""Files that are not scripts, and what to tell the user about each."""

import re
from collections import Counter

from castlink.errors import InputError
from castlink.files import StrPath
from castlink.script import Element, Script
from castlink.text.scripts.conventions import is_scene_heading

SHORT_SCRIPT = 12  # elements; in so few, no speaker need speak twice
MIN_SPOKEN_SHARE = 0.1  # of the text, where there are no scene headings to go by
MAX_MEAN_TURN = 700  # characters; a film has about 60, and an interview a few hundred
MAX_ELEMENTS_A_SCENE = 100

_SENTENCE = re.compile(r"[.?!…؟।](?: |$)|[。？！，」]|\w \w+ \w|^\w+$")
_SIGNATURES = {
    rb"....(?:ftyp|moov|mdat)|\x1aE\xdf\xa3|RIFF....(?:AVI |WAVE)|OggS|FLV\x01|ID3[\x02-\x04]|fLaC|\x00\x00\x01\xba"
    rb"|(?:....)?G[\x00-\x1f@-_].{186,190}G[\x00-\x1f@-_].{186,190}G[\x00-\x1f@-_](?=.*\x00)": (
        "this is a video or a sound file, not a script"
    ),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP": (
        "this is a picture; run it through text recognition (OCR) and give the text"
    ),
    rb"\xd0\xcf\x11\xe0": "this is an old or password-protected Office file; save it as .docx, PDF or text",
    rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|BZh\d1AY|\xfd7zXZ": "this is a compressed archive; unpack it and give the script",
    rb"bplist00": "this is a Safari web archive; save the page as its source (HTML) instead",
}
_TIME = r"\d{1,2}:\d\d(?::\d\d)?[.,:;]\d{1,3}"
_SUBTITLES = re.compile(
    rf"^\s{{0,20}}(?:WEBVTT|\[Script Info\]|Scenarist_SCC|<SAMI|<tt[\s:](?=[^>]*xmlns)|{_TIME} ?(?:-->|,) ?{_TIME}"
    r"|\{\d+\}\{\d+\}|\[\d+\]\[\d+\])",
    re.IGNORECASE | re.MULTILINE,
)
_ERROR_PAGE = re.compile(
    r"\b(?:(?:error|http|status)\W{0,3}[45]\d\d|[45]\d\d\W{0,3}(?:error|forbidden|unauthorized|not found)"
    r"|(?:page|file) not found|access denied|bad gateway|service (?:temporarily )?unavailable|too many requests"
    r"|internal server error|just a moment\.\.\.|attention required|captcha"
    r"|^\W*(?:not found|forbidden)|enable (?:javascript|cookies)|404)",
    re.IGNORECASE,
)
_SNIFFED = 4000  # characters


def refuse_binary(head: bytes, path: StrPath) -> None:
    for signature, cause in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            raise InputError(path, cause)


def refuse_subtitles(text: str, path: StrPath) -> None:
    if _SUBTITLES.search(text[:_SNIFFED]):
        raise InputError(path, "these are subtitles, not a script; give them with --subtitles")


def refuse_prose(script: Script, path: StrPath) -> None:
    """A script has scene headings, or people who take turns to speak."""
    elements = [element for element in script.elements if element.type != "other"]
    turns = Counter(element.speakers for element in elements if element.type == "speaker")
    regular = sum(count for count in turns.values() if count > 1)
    is_error_page = len(script.text) < 5 * _SNIFFED and _ERROR_PAGE.search(script.text[:_SNIFFED])
    if len(elements) > SHORT_SCRIPT or is_error_page:
        takes_turns = 3 * regular >= turns.total() and (len(turns) > 1 or script.form == "transcript")
    else:
        takes_turns = turns.total() > 1 or script.form == "transcript"
    headings = sum(element.type == "heading" and is_scene_heading(element.text) for element in elements)
    if (takes_turns and _has_dialogue(elements)) or headings >= max(1, len(elements) / MAX_ELEMENTS_A_SCENE):
        return
    if is_error_page:
        raise InputError(path, "this is a saved error page, not a script; open the link in a browser and save it again")
    raise InputError(
        path,
        "this is not a script: it has no scene headings and no speakers. "
        'Give a screenplay, or a transcript with lines such as "ANA: Hello."',
    )


def _has_dialogue(elements: list[Element]) -> bool:
    """Whether the speeches are a fair part of the text, and are neither a book's sections nor a form's fields."""
    speeches = [element.text for element in elements if element.type == "speech"]
    spoken = sum(map(len, speeches))
    sentences = sum(bool(_SENTENCE.search(speech)) for speech in speeches)
    turns = sum(element.type == "speaker" for element in elements)
    is_fair_part = spoken > MIN_SPOKEN_SHARE * sum(len(element.text) for element in elements)
    return is_fair_part and spoken <= MAX_MEAN_TURN * turns and 2 * sentences >= len(speeches)
