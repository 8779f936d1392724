"""The place that a heading, or the opening of a scene with no heading, names."""

import re
import string

_SLUG = re.compile(r"\W*(?:\w{0,2}\d+\w{0,2}\W+)?(?:(?:INT|EXT|I/E|EST)(?:ERIOR)?\b[\s./:-]*)+", re.IGNORECASE)
_LABEL = re.compile(r"\W*(?:scene|setting|location|cut(?: back)? to|fade in(?: on)?)\b\s*\d*\s*[:.-]?\s*", re.I)
_NO_PLACE = re.compile(r"(?:(?:act|part|chapter|scene|episode)\b.{0,8}|teaser|prologue|epilogue|tag|cold open)$", re.I)
_TIME = re.compile(
    r"(?:(?:early|late|next|that|the|same|moments?|minutes|a|few)\s+)*"
    r"(?:day|night|morning|evening|afternoon|dawn|dusk|noon|sunset|sunrise|later|continuous|same|time|\d+\w?)",
    re.IGNORECASE,
)
_LEAD = re.compile(r"(?:(?:back|exterior|interior|establishing|shot|of|in|inside|at|on|an?|the)\s+)+", re.IGNORECASE)
_DASH = re.compile(r"\s*-+\s+|\s+-+\s*|--+|[–—,]|\s{2,}")
_STOP = re.compile(r"(?<!\b[A-Z][rst])(?<!\bMrs)[.;](?:\s|$)")
_DOING = re.compile(r"\b(?:is|are)\b|\w+ing\s+(?:the|an?|his|her|at|to|on|in|with)\b(?<!\bbuilding at)")

_PLACES = """airport alley apartment attic balcony bank bar barn basement bathroom beach bedroom bridge building bus
    cabin cafe cafeteria camp campus car casino castle cave cellar cemetery church classroom clinic club corridor
    courtroom courtyard crypt deck desert diner dock dorm elevator factory farm field flat forest gallery garage garden
    graveyard gym hall hallway harbor harbour home hospital hotel house island jail jungle kitchen lab laboratory lair
    lake library lobby lot lounge mall mansion market mill morgue motel museum office palace park pier plane playground
    porch prison pub restaurant river road roof rooftop room school sewer ship shop sidewalk site stairwell station
    store street studio subway temple theater theatre tower trailer train tunnel university village ward warehouse
    woods workshop yard"""
_WHERE = r"in|inside|at|outside|on|into|through|down|along|across|of|exterior|interior|enter\w*"
_FILLER = rf"(?:{_WHERE}|the|an?|his|her|their|another|one|to|up|out|from|with|and|is|are|shot)\b"
# Up to four words and a noun of place, after a word that says where.
_PLACE = re.compile(
    rf"(?:^|\b(?:{_WHERE})\s+)"
    rf"(?:(?:the|an?|his|her|their)\s+)?((?:(?!{_FILLER})[\w'’-]+\s+){{0,4}}(?:{'|'.join(_PLACES.split())})s?)"
    r"\b(?!['’]| door| window| table| wall)",
    re.IGNORECASE,
)
_OPENING_SENTENCES = 2


def is_slug(heading: str) -> bool:
    """Whether a heading only names a place, where a transcript's goes on to tell who does what."""
    return heading.isupper() or (bool(_SLUG.match(heading)) and len(heading.split()) < 12 and "," not in heading)


def location_of(heading: str) -> str | None:
    """ "INT. MILL - LOFT - NIGHT" is "Mill - Loft", and "[Scene: The mill, Ada waits.]" is "Mill"."""
    text = re.sub(r"\([^)]*\)", "", heading).strip(" []*") or heading.strip("() ")
    if _NO_PLACE.match(text.rstrip(".: ")):
        return None
    rest = _without(_SLUG, _without(_LABEL, text))
    if is_slug(text):
        parts = (part.strip(" .,:*") for part in _DASH.split(rest))
        return _titled(" - ".join(part for part in parts if part and not _TIME.fullmatch(part)))
    sentence = _STOP.split(rest)[0]
    opening = sentence.partition(",")[0]
    is_place = not _DOING.search(opening) and ("'" in opening or " and " not in opening or "," not in sentence)
    return _titled(_without(_LEAD, opening)) if is_place else place_in(rest)


def place_in(description: str) -> str | None:
    """The "Mill" of "Cut to Ada waiting in the mill"."""
    for sentence in _STOP.split(" ".join(description.split()))[:_OPENING_SENTENCES]:
        if found := _PLACE.search(_without(_LABEL, sentence).lstrip("([ ")):
            return _titled(found[1])
    return None


def _titled(place: str) -> str | None:
    place = place.strip(" .,:")
    return (string.capwords(place) if place.isupper() else place[:1].upper() + place[1:]) or None


def _without(opening: re.Pattern[str], text: str) -> str:
    return text[found.end() :] if (found := opening.match(text)) else text
