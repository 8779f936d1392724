"""What stands before and after the script itself: title page, cast list, a site's menus, a licence."""

import re
from collections import Counter

from castlink.text.cast import parse_label
from castlink.text.scripts.lines import Piece, plain

MIN_SENTENCE_WORDS = 5
MAX_CREDIT_LENGTH = 200

_CREDIT = re.compile(
    r"""\b(?:written|screenplay|teleplay|story|directed|created|transcribed|transcript|script|play)\ by\b
    |^by\b(?!.*[a-z]{4}.*\ [a-z]{4})|©|\w@\w+\.\w
    |\b(?:copyright|all\ rights\ reserved|transcriber|air\ ?date|e-?book
    |(?:shooting|final|revised|first|second|third)\ (?:draft|script)|dramatis\ person|persons\ (?:in|of)\ the\ play
    |imsdb|privacy\ policy|user\ comments|leave\ a\ (?:comment|reply)|sign\ in|log\ in)
    |^(?:cast|cast\ list|characters|cast\ of\ characters|sets|set\ list|interiors|exteriors)\W*$""",
    re.IGNORECASE | re.VERBOSE,
)
_FIRST_ACT = re.compile(r"\W*(?:act (?:i|1|one)|first act|teaser|cold open|prologue)\b", re.IGNORECASE)
_SPOKEN_END = re.compile(r"[.?!…,؟।](?: |$)|[。？！，」]|--?$|—$")
_END = re.compile(r"\W*(?:(?:the )?end|fin|fine|ende|koniec|curtain|конец)\W*$|\W*end of (?:the|this) project", re.I)


def drop_matter(masked: str, pieces: list[Piece]) -> list[Piece]:
    """The same pieces, with those outside the script typed "other"."""
    texts = [plain(masked[piece.begin : piece.end]) for piece in pieces]
    cues = {
        index: parse_label(texts[index].upper()).names
        for index, piece in enumerate(pieces)
        if piece.type == "speaker" and _is_said(pieces, texts, index)
    }
    speeches = Counter(cues.values())
    regular = [index for index, names in cues.items() if names and speeches[names] > 1] or list(cues)
    if not regular:
        return pieces
    speakers = {cues[index] for index in regular}
    turns = [i for i, p in enumerate(pieces) if p.type == "speaker" and parse_label(texts[i].upper()).names in speakers]
    outside = _front(pieces[: turns[0]], texts) | _back(pieces, texts, turns[-1])
    return [Piece("other", p.begin, p.end) if index in outside else p for index, p in enumerate(pieces)]


def _front(pieces: list[Piece], texts: list[str]) -> set[int]:
    """Of the pieces above the first regular speech: all down to the last credit, and the scraps after it."""
    acts = [index for index, piece in enumerate(pieces) if piece.opens_scene and _FIRST_ACT.match(texts[index])]
    scenes = [
        index
        for index, piece in enumerate(pieces[:-1])
        if (piece.type == "transition" or (piece.type == "heading" and pieces[index + 1].type == "description"))
        and not texts[index].lower().startswith("act")
        and not _is_credit(pieces[index + 1], texts[index + 1])
    ]
    opening = min([*acts[-1:], *scenes[:1], len(pieces)])
    credits = [index for index in range(opening) if _is_credit(pieces[index], texts[index])]
    outside = set(range(max(credits, default=-1) + 1))
    if not credits and opening == len(pieces):
        return outside
    for index in range(len(outside), opening):
        if pieces[index].type == "speaker":
            is_script = _is_said(pieces, texts, index) and not texts[index].startswith(('"', "“"))
        elif pieces[index].type in ("speech", "parenthetical"):
            is_script = index - 1 not in outside
        else:
            is_sentence = len(texts[index].split()) >= MIN_SENTENCE_WORDS and texts[index][-1] in ".)]"
            is_script = not outside or ((is_sentence or pieces[index].type == "heading") and opening not in acts)
        if not is_script:
            outside.add(index)
    return outside


def _back(pieces: list[Piece], texts: list[str], last_cue: int) -> set[int]:
    for index in range(last_cue + 2, len(pieces)):
        is_credit = pieces[index].type == "description" and _is_credit(pieces[index], texts[index])
        if is_credit or (pieces[index].type != "speech" and _END.match(texts[index][:MAX_CREDIT_LENGTH])):
            return set(range(index, len(pieces)))
    return set()


def _is_said(pieces: list[Piece], texts: list[str], cue: int) -> bool:
    """Whether the words under a cue are punctuated as speech is, and not as a title page or a list."""
    speech = next((at for at in range(cue + 1, min(cue + 4, len(pieces))) if pieces[at].type == "speech"), cue)
    return speech > cue and bool(_SPOKEN_END.search(texts[speech]))


def _is_credit(piece: Piece, text: str) -> bool:
    return (len(text) <= MAX_CREDIT_LENGTH or piece.type == "other") and bool(_CREDIT.search(text[:MAX_CREDIT_LENGTH]))
