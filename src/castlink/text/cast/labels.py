"""A speaker label, such as "ANA & BEN (V.O.)", taken apart and matched with a cast."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from castlink.cast import Cast, Person
from castlink.text.cast import vocabulary
from castlink.text.cast.names import split_title, words_of

_DEVICE = r"(?:\w+ )?(?:(?:tele|cell|speaker ?)?phone|radio|intercom|speakers?|p\.?a|comms?|com|tape|machine|voicemail)"
_UNSEEN = r"v[./]? ?[o0]|[o0][./]? ?[sc]|voice[- ]?over|off[- ]?(?:screen|stage|camera|panel)"
_OFF_SCREEN = re.compile(
    rf"\b(?:{_UNSEEN}|filtered|pre-?lap|unseen|narrat(?:ing|ion)|internally|hors[- ]champ|(?:voix|voz|en|em|im) off"
    r"|fuori campo|f\.c|за кадром|з[./]?к|[вг]зк)\b|画外|旁白|ナレーション|소리[)）]|[(（][ENFM声][)）]"
    rf"|\b(?:on|over|through|via|from) (?:the )?{_DEVICE}\b"
    r"|\b(?:from (?:outside|inside|the other room|behind the door)|in (?:his|her) (?:head|mind))\b"
    r"|(?:^|[(\[,;/]|voice|from) ?(?:off|over|within|voice) ?(?:$|[)\],;/.])",  # but not "(off her look)"
    re.IGNORECASE,
)
_ASIDE = re.compile(r"[(\[{][^)\]}]*[)\]}]?")
# What may follow a name without brackets, when the speaker is heard and not seen, and otherwise.
_HEARD = re.compile(
    rf"(?:['’]s?)?[ ,-]+(?:(?:com(?:puter)? )?voice(?:[- ]?over)?|{_UNSEEN}|(?:on|over|from|through) {_DEVICE})\.?$"
    r"|の声$|的声音$|(?<=[^\x00-\u052f])[MN]$",
    re.IGNORECASE,
)
_ANY_VOICE = re.compile(r"(?:an?|the|another) (?:\w+ )?voice", re.IGNORECASE)
_VOICE_OF = re.compile(r"^(?:the )?voice of ", re.IGNORECASE)
_REMARK = re.compile(
    r"[ ,-]+(?:con(?:t['’.]?d?|['’]t|tinued|tinuing)\.?|together|in unison|(?:as|to|into) .+|on (?:the )?tv)$"
    r"|, (?:[\w-]+ ){0,4}(?:anchor|correspondent|host|reporter|analyst|presenter)$",
    re.IGNORECASE,
)
_AND = re.compile(r"(?:[&/+、]|,(?! ?[JS][Rr]\b)|\b(?:and|et|und)\b|(?<=\w{3}) [yи] (?=\w{3}))", re.IGNORECASE)
_SPECK = re.compile(r"[\"“”*:;?!)\]|\\=~_·•<>]|(?<!\w)-|-(?!\w)")
_MISREAD = re.compile(r"(?<=[A-Z])[01l](?=[A-Z])|\b[0l](?=[A-Z]{2})|(?<=[A-Z]{2})[0l]\b")  # by a scanner: "M1RA"
_PREPOSITION = re.compile(r" (?:with|in|at|of) ", re.IGNORECASE)
MAX_LABEL_LENGTH = 200


@dataclass(frozen=True, slots=True)
class Label:
    names: tuple[str, ...]  # as written; none for "ALL"
    off_screen: bool


def is_off_screen(direction: str) -> bool:
    """Whether a direction, such as "(over the radio)", says that the speaker is not seen to speak."""
    return bool(_OFF_SCREEN.search(direction))


@lru_cache(maxsize=4096)
def parse_label(label: str) -> Label:
    """The people in a label, without its extensions."""
    label = " ".join(unicodedata.normalize("NFKC", label[:MAX_LABEL_LENGTH]).split())
    label = _MISREAD.sub(lambda letter: "O" if letter[0] == "0" else "I", label)
    bare = _REMARK.sub("", " ".join(_ASIDE.sub(" ", label).split()).strip(" :*^-–—"))
    bare, heard = (bare, 1) if _ANY_VOICE.fullmatch(bare) else _HEARD.subn("", bare)
    bare, voice_of = _VOICE_OF.subn("", bare)
    unseen = heard or voice_of or words_of(bare)[:1] == ["voice"] or any(map(is_off_screen, _ASIDE.findall(label)))
    return Label(tuple(name for name in _split_pair(bare) if not _is_group(name)), bool(unseen))


def find_person(name: str, cast: Cast) -> Person | None:
    """The one person of the cast whom a name or a speaker label means: "DR. OKAFOR (V.O.)" finds "Ruth Okafor"."""
    if person := cast.find(name):
        return person
    names = parse_label(name).names
    if len(names) != 1:
        return None
    wanted = split_title(names[0])
    known = [(person, split_title(spelling)) for person in cast for spelling in (person.name, *person.aliases)]
    found = {person for person, other in known if other == wanted} or {
        person
        for person, other in known
        if (wanted.shortens(other) or other.shortens(wanted))
        and (wanted.title_gender is None or person.gender in (None, wanted.title_gender))
        and not any(
            _contradicts(wanted.words, split_title(spelling).words) for spelling in (person.name, *person.aliases)
        )
    }
    return found.pop() if len(found) == 1 else None


def _contradicts(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """Two full names of one family: "Tom Okafor" is not Ruth Okafor, though she also goes by "Okafor"."""
    return len(one) > 1 and len(other) > 1 and one[-1] == other[-1] and one[0] not in other and other[0] not in one


def _split_pair(label: str) -> list[str]:
    if "".join(words_of(label)[:1]) in ("all", "everyone", "everybody", "various", "crowd"):
        return []  # "ALL BUT ANA AND BEN"
    label = re.sub(r"(?i)^both ", "", label)
    parts = [label] if _PREPOSITION.search(label) else _AND.split(label)
    names = [name for part in parts if words_of(name := _trim(part))]
    if len(names) == 2 and names[0].lower() in ("mr", "mrs", "dr", "lord", "lady") and split_title(names[1]).titles:
        names[0] += " " + names[1].split()[-1]  # "MR. AND MRS. OKAFOR"
    stem = re.sub(r"(?i)s? ?#?\d+$", "", names[0]) if names else ""
    if len(names) > 1 and all(re.fullmatch(r"#?\d+", name) for name in names[1:]):  # "COPS 1 & 2"
        return [f"{stem} {words_of(name)[-1]}" for name in names]
    return names


def _trim(name: str) -> str:
    """Without stray marks, and without a closing full stop unless it belongs to an initial."""
    name = " ".join(word for word in _SPECK.sub(" ", name).split() if word == "#" or words_of(word)).lstrip(".'’-")
    return name if re.search(r"\b\w\.$", name) else name.rstrip(". ")


def _is_group(name: str) -> bool:
    words = words_of(name)
    plural_role = words[-1] not in vocabulary.ROLES and re.sub(r"(?:(?<=ch|ss)e)?s$", "", words[-1]) in vocabulary.ROLES
    is_surname = bool(split_title(name).titles) or words[-1] in ("masters", "kings", "childs")
    return not is_surname and (words[-1] in vocabulary.GROUPS or plural_role or words == ["full", "cast"])
