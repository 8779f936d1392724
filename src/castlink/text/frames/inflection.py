"""The forms of English verbs and nouns, by rule, checked against the tagger's lexicon."""

import re
from functools import lru_cache
from typing import Literal

from castlink.text.frames import vocabulary as v
from castlink.text.parsing.words import lexicon

Inflection = Literal["base", "s", "ing", "ed"]

_PASTS = """arise arose arisen, awake awoke awoken, beat beaten, become became, begin began begun, bend bent,
    bind bound, bite bit bitten, bleed bled, blow blew blown, break broke broken, bring brought, build built,
    buy bought, catch caught, choose chose chosen, cling clung, come came, creep crept, deal dealt, dig dug, dive dove,
    do did done, draw drew drawn, drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, feed fed,
    feel felt, fight fought, find found, flee fled, fling flung, fly flew flown, forget forgot forgotten,
    freeze froze frozen, get got gotten, give gave given, go went gone, grow grew grown, hang hung, hear heard,
    hide hid hidden, hold held, keep kept, kneel knelt, know knew known, lay laid, lead led, leap leapt, leave left,
    lie lain, light lit, lose lost, make made, mean meant, meet met, pay paid, ride rode ridden, ring rang rung,
    rise rose risen, run ran, say said, see saw seen, seek sought, sell sold, send sent, shake shook shaken,
    shine shone, shoot shot, show shown, shrink shrank shrunk, sing sang sung, sink sank sunk, sit sat, sleep slept,
    slide slid, sling slung, sneak snuck, speak spoke spoken, speed sped, spend spent, spin spun, spit spat,
    spring sprang sprung, stand stood, steal stole stolen, stick stuck, sting stung, stride strode, strike struck,
    swear swore sworn, sweep swept, swim swam swum, swing swung, take took taken, teach taught, tear tore torn,
    tell told, think thought, throw threw thrown, understand understood, wake woke woken, wear wore worn, weep wept,
    win won, withdraw withdrew withdrawn, write wrote written, burst, cast, cut, hit, hurt, let, put, quit, read, set,
    shut, slit, split, spread, thrust"""
IRREGULAR = {lemma: tuple(forms) for lemma, *forms in map(str.split, _PASTS.split(","))}
_LEMMA_OF_PAST = {form: lemma for lemma, forms in IRREGULAR.items() for form in forms}
_LISTED = frozenset(IRREGULAR) | v.SCRIPT_VERBS | v.GOING
_SHORT_VOWEL = re.compile(r"(?:^|[^aeiou]|qu)[aeiou][^aeiouwxy]$")
_ONE_SYLLABLE = re.compile(r"(?:[^aeiou]*|s?qu)[aeiou][^aeiou]")
_NEEDS_E = re.compile(r"(?:[^aeiourl]l|[cvuz]|[^s]s|[dr]g|[^aeo]at)$")
_PLURALS = {"man": "men", "woman": "women", "child": "children", "foot": "feet", "tooth": "teeth", "knife": "knives"}
_SINGULARS = {plural: noun for noun, plural in _PLURALS.items()}


def with_s(lemma: str) -> str:
    if re.search(r"[^aeiou]y$", lemma):
        return lemma[:-1] + "ies"
    return lemma + ("es" if re.search(r"(?:[sxz]|[cs]h|^go|do|cho)$", lemma) else "s")


def verb_forms(lemma: str) -> list[str]:
    return list(dict.fromkeys([lemma, with_s(lemma), _with_ing(lemma), *IRREGULAR.get(lemma, [_with_ed(lemma)])]))


def noun_forms(noun: str) -> list[str]:
    """The word, then its other number."""
    if other := _PLURALS.get(noun) or _SINGULARS.get(noun):
        return [noun, other]
    if not is_plural(noun):
        return [noun, with_s(noun)]
    return [noun, next((stem for stem in _without_s(noun) if stem in lexicon()), noun[:-1])]


def is_plural(noun: str) -> bool:
    return (
        noun in _SINGULARS
        or noun.endswith(("smen", "emen", "omen", "nmen"))
        or (noun.endswith("s") and not noun.endswith(("ss", "us", "is")) and len(noun) > 3)
    )


@lru_cache(maxsize=1 << 14)
def as_verb(word: str) -> tuple[str, Inflection, bool] | None:
    """The lemma and inflection that a word would have as a verb, and whether the lexicon knows such a verb."""
    if word in _LEMMA_OF_PAST:
        return _LEMMA_OF_PAST[word], "ed", True
    if word in IRREGULAR:
        return word, "base", True
    inflection: Inflection = "base"
    stems = [word]
    if re.search(r"[aeiouy].*ing$", word):
        inflection, stems = "ing", _without_ending(word[:-3])
    elif re.search(r"[aeiouy].*ed$", word) and not word.endswith("eed"):
        inflection, stems = "ed", _without_ending(word[:-2])
    elif re.search(r"[^su]s$", word):
        inflection, stems = "s", _without_s(word)
    known = [stem for stem in stems if _is_verb(stem.rpartition("-")[2])]
    if inflection == "base" and not known:
        return None
    known.sort(key=lambda stem: stem not in _LISTED)  # "lunging" is no form of "lung"
    return (known or stems)[0], inflection, bool(known)


def _is_verb(lemma: str) -> bool:
    tags = lexicon()
    if lemma in _LISTED or (tags.get(lemma, "").startswith(("VB", "VBP")) and tags[lemma] in ("VB", "VBP")):
        return True
    forms = (_with_ing(lemma), _with_ed(lemma), with_s(lemma))
    return len(lemma) > 2 and lemma in tags and any(tags.get(form, "").startswith("VB") for form in forms)


def _without_s(word: str) -> list[str]:
    stems = [word[:-3] + "y", word[:-2], word[:-1]]
    fitting = [stem for stem in stems if with_s(stem) == word]
    # "unties" and "gazes" keep their e, while "carries" and "kisses" have none.
    keeps_e = (word.endswith(("dies", "ties", "lies")) and len(word) < 5) or re.search(r"[^s]ses$|[^z]zes$", word)
    return (fitting[::-1] if keeps_e else fitting) or [word[:-1]]


def _without_ending(stem: str) -> list[str]:
    """The lemmas that could have this stem before -ing or -ed, the likeliest first."""
    if stem in ("ly", "dy", "ty", "unty"):
        return [stem[:-1] + "ie"]
    if stem.endswith("ick") and stem[:-1] in _LISTED:
        return [stem[:-1]]
    if stem.endswith("i"):
        return [stem[:-1] + "y", stem + "e"] if len(stem) > 2 else [stem + "e"]
    if len(stem) > 3 and stem[-1] == stem[-2] and stem[-1] not in "aeiou":
        return [stem, stem[:-1]] if stem[-1] in "lsfz" else [stem[:-1], stem]
    if _ONE_SYLLABLE.fullmatch(stem) and _SHORT_VOWEL.search(stem):
        return [stem + "e"]
    return [stem + "e", stem] if _NEEDS_E.search(stem) or stem.endswith("th") else [stem, stem + "e"]


def _doubled(lemma: str) -> str:
    if lemma.endswith("ic"):
        return lemma + "k"
    doubled = lemma + lemma[-1]
    is_attested = f"{doubled}ing" in lexicon() and f"{lemma}ing" not in lexicon()
    return doubled if _SHORT_VOWEL.search(lemma) and (_ONE_SYLLABLE.fullmatch(lemma) or is_attested) else lemma


def _with_ing(lemma: str) -> str:
    if lemma.endswith("ie"):
        return lemma[:-2] + "ying"
    return (lemma[:-1] if re.search(r"[^eo]e$", lemma) else _doubled(lemma)) + "ing"


def _with_ed(lemma: str) -> str:
    if re.search(r"[^aeiou]y$", lemma):
        return lemma[:-1] + "ied"
    return lemma + "d" if lemma.endswith("e") else _doubled(lemma) + "ed"
