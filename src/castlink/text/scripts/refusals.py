"""Files that are not scripts, and what to tell the user about each."""

import re
from collections import Counter

from castlink.errors import InputError
from castlink.files import StrPath
from castlink.script import Script
from castlink.text.scripts.conventions import is_scene_heading

SHORT_SCRIPT = 12  # elements; in so few, no speaker need speak twice
MIN_SPOKEN_SHARE = 0.1  # of the text, where there are no scene headings to go by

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
    r"|internal server error|just a moment\.\.\.|attention required|captcha|enable (?:javascript|cookies)|404)",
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
    """Text whose look had to tell its parts must have scene headings, or people who take turns to speak."""
    elements = [element for element in script.elements if element.type != "other"]
    headings = sum(e.type == "heading" and (script.form == "transcript" or is_scene_heading(e.text)) for e in elements)
    turns = Counter(element.speakers for element in elements if element.type == "speaker")
    regular = sum(count for count in turns.values() if count > 1)
    spoken = sum(len(element.text) for element in elements if element.type == "speech")
    is_short = len(elements) <= SHORT_SCRIPT
    has_scenes = headings >= (1 if is_short or turns else 2) and headings + regular >= len(elements) / 100
    has_dialogue = spoken > MIN_SPOKEN_SHARE * sum(len(element.text) for element in elements)
    is_error_page = _ERROR_PAGE.search(script.text[:_SNIFFED]) and len(script.text) < 5 * _SNIFFED
    if has_dialogue and (3 * regular >= turns.total() or (is_short and not is_error_page)):
        return
    if has_scenes and (script.form != "transcript" or regular):
        return
    if is_error_page:
        raise InputError(path, "this is a saved error page, not a script; open the link in a browser and save it again")
    raise InputError(
        path,
        "this is not a script: it has no scene headings and no speakers. "
        'Give a screenplay, or a transcript with lines such as "ANA: Hello."',
    )
