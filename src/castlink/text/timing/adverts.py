"""Adverts and subtitlers' credits, which nobody in the film says."""

import re
from collections.abc import Sequence

EDGE = 8  # cues at each end of a file, where most credits stand

_SURELY = re.compile(
    r"\b(?:open ?subtitles|addic7ed|subscene|amara\.org|advertise your product|become (?:a )?vip member"
    r"|please rate this subtitle|(?:subtit\w*|subs|caption(?:s|ing|ed)|(?:re)?sync)"
    r"(?: (?:and|&) \w+| \w+ed| made possible)? (?:by|from)\b|sous-titr\w+ ?(?:par\b|:)|subt[ií]tulos por\b"
    r"|untertitel(?:ung)?(?: von\b|:)|(?:subtitles|субтитры) ?:)|^[^\w\n]{0,20}(?:https?://|www\.)\S+\w$",
    re.IGNORECASE | re.MULTILINE,
)
# People say these too: "the protein is encoded by one gene", "go to www.example.org".
_PERHAPS = re.compile(
    r"www\.|https?://|\w@\w+\.\w|\b(?:downloaded from|(?:sync\w*|transcri\w+|translated|corrected|ripped|encoded) by\b"
    r"|(?:translat|tradu|adapta|перевод|subt[ií]tul|legend|sottotitol|napisy|çeviri|ondertitel"
    r"|字幕|翻译|翻譯|자막|번역)\w* ?[:：]|sous-titrage)",
    re.IGNORECASE,
)
_SENTENCE_END = (".", "!", "?", ",", "…")


def without_adverts(texts: Sequence[str]) -> list[str]:
    """The cues' texts, with an empty one for each advert."""
    return [_spoken(text, at_edge=min(index, len(texts) - 1 - index) < EDGE) for index, text in enumerate(texts)]


def _spoken(text: str, *, at_edge: bool) -> str:
    if found := [match.end() for match in _SURELY.finditer(text)]:
        rest = text[found[-1] :].partition("\n")[2]  # Some sites put their line above the first words of the film.
        return rest if rest.endswith(_SENTENCE_END) and not _PERHAPS.search(rest) else ""
    return "" if at_edge and not text.endswith(_SENTENCE_END) and _PERHAPS.search(text) else text
