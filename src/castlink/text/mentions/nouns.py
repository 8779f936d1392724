"""Which words stand for people: pronouns, and nouns from WordNet with a few lists of our own."""

from functools import cache
from pathlib import Path

from castlink.cast import Gender
from castlink.mentions import Age, Form, Kin
from castlink.text.cast import gender_of_word, vocabulary

NOUNS_FILE = Path(__file__).with_name("nouns.txt")

PRONOUNS: dict[str, tuple[Gender, Form]] = {
    "he": ("male", "subjective"),
    "him": ("male", "objective"),
    "his": ("male", "possessive"),
    "himself": ("male", "reflexive"),
    "she": ("female", "subjective"),
    "her": ("female", "objective"),
    "hers": ("female", "possessive"),
    "herself": ("female", "reflexive"),
}


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These say that somebody is there, and nothing of who.
VAGUE = _words("one figure someone somebody person stranger silhouette corpse creature")
GENERIC = VAGUE | _words("man woman boy girl guy lady kid child gentleman fellow teenager teen youth")
# These name somebody by way of somebody else.
KIN = _words(
    "wife husband son daughter mother father mom mum dad mommy daddy brother sister sibling parent uncle aunt nephew "
    "niece cousin grandfather grandmother grandson granddaughter girlfriend boyfriend friend partner lover companion "
    "opponent attacker victim enemy"
)
RELATIONS: dict[str, Kin] = {
    **dict.fromkeys(_words("mother father mom mum dad mommy daddy parent"), "parent"),
    **dict.fromkeys(_words("son daughter child kid baby boy girl"), "child"),
    **dict.fromkeys(_words("brother sister sibling"), "sibling"),
    **dict.fromkeys(_words("wife husband girlfriend boyfriend lover"), "spouse"),
}
AGES: dict[str, Age] = {
    **{noun: "child" if kin == "child" else "adult" for noun, kin in RELATIONS.items() if kin != "sibling"},
    **dict.fromkeys(_words("toddler infant"), "child"),
    **dict.fromkeys(_words("man woman lady gentleman uncle aunt grandfather grandmother"), "adult"),
}
PETS = _words("dog puppy cat kitten horse")
# WordNet puts a person first, but in a script these are seldom one.
_SELDOM = _words(
    "monitor speaker viewer reader audience self life have nobody giant black white blond brunette large natural "
    "regular cold primitive flash shot tail hood wreck mount machine chair head dummy toy star hero support face "
    "equal double match plant general major minor private peer ward recorder scanner printer trailer tumbler washer "
    "cleaner sweeper scraper mover shaker lighter cutter roller slicer blocker breaker browser cruiser "
    "controller server planter opener holder hanger sticker marker pointer buzzer timer tool pin pop "
    "blaster carrier feeder stoic coach rifle swagger sir american"
)
_ALSO = _words("vamp demon monster alien ghost zombie robot android sniper gunman bodyguard bouncer trooper")

_NOT_PLAINLY = _SELDOM | _words("computer radio voice fan count special canon extra")
_PLAIN = (GENERIC | KIN | AGES.keys() | _ALSO | vocabulary.ROLES) - _NOT_PLAINLY


@cache
def _wordnet() -> dict[str, frozenset[str]]:
    blocks = NOUNS_FILE.read_text(encoding="utf-8").split("\n[")[1:]
    return {name: _words(words) for name, _, words in (block.partition("]") for block in blocks)}


def is_plainly_person(noun: str) -> bool:
    return noun in _PLAIN


def is_person(noun: str) -> bool:
    return noun in _PLAIN or (noun in _wordnet()["person"] and noun not in _SELDOM)


def is_animal(noun: str) -> bool:
    return noun in _wordnet()["animal"]


def gender_of_noun(noun: str) -> Gender | None:
    if noun.endswith(("woman", "girl", "tress")):
        return "female"
    if noun.endswith(("man", "boy")) and not noun.endswith("human"):
        return "male"
    return gender_of_word(noun)
