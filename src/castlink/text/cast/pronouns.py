"""Gender from the pronouns that follow a person's name in descriptions."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from castlink.cast import Gender

# A first name counts for this many pronouns: it is right about 97 times in 100, and a pronoun about 80.
FIRST_NAME_WEIGHT = 2.5
POSSESSIVE_WEIGHT = 0.5  # "enters his room" may be another's; "shuts his eyes" is not
PARENTHETICAL_WEIGHT = 0.4  # "(takes his hand)" is as often about the listener
MIN_MAJORITY = 2 / 3

_SENTENCE_END = re.compile(r"(?<!\b[DM][Rr])(?<!\bM[Rr][Ss])(?<!\bM[Ss])(?<![.!?])[.!?]+\s+")
_TOKEN = re.compile(r"[^\W\d_]+")
# Pronouns that mostly point back to the subject. "Her" is as often an object, so it needs a noun.
_OF_THE_SUBJECT = re.compile(
    r"\b(?:(?P<male>he|his|himself)|she|herself"
    r"|her(?= (?!(?:a|an|the|and|as|to|in|on|at|up|off|out|with|for|from|by|back|down)\b)\w))\b",
    re.IGNORECASE,
)
_OTHER_PERSON = re.compile(
    r"\b(?:(?:wo)?man|girl|boy|guy|lady)\b|\b(?:kisses|hugs|touches|takes|grabs|meets|follows) h(?:is|er)\b"
    r"|\b(?:shakes h(?:is|er) hand|in h(?:is|er) face)\b|\b[Ss]he\b.{0,80}\bhi[ms]\b|\b[Hh]e\b.{0,80}\bher\b"
)
_OWN = re.compile(r" (?:own|eyes|head|breath|throat|way)\b")
_OPENS_WITH_PRONOUN = re.compile(r"\W*s?he\b", re.IGNORECASE)


def count_pronouns(
    passages: Iterable[tuple[str, str | None]], owners: Mapping[str, str]
) -> dict[tuple[str, Gender], float]:
    """Votes for each person's gender, from sentences that name nobody else.

    A passage is a description, or a parenthetical with its speaker. `owners` maps a word in lower case to a person.
    """
    votes: dict[tuple[str, Gender], float] = defaultdict(float)
    for passage, subject in passages:
        weight = PARENTHETICAL_WEIGHT if subject else 1
        for index, sentence in enumerate(_SENTENCE_END.split(passage)):
            words = [word.lower() if word[0].isupper() else "" for word in _TOKEN.findall(sentence)]
            named = {owners[word] for word in words if word in owners}
            if named:
                opens = any(word in owners for word in words[:3]) and not _OPENS_WITH_PRONOUN.match(sentence)
                subject = named.pop() if len(named) == 1 and opens else None
            elif index and not _OPENS_WITH_PRONOUN.match(sentence):
                subject = None
            if subject and not _OTHER_PERSON.search(sentence) and (pronoun := _OF_THE_SUBJECT.search(sentence)):
                is_loose = pronoun[0].lower() in ("his", "her") and not _OWN.match(sentence, pronoun.end())
                share = POSSESSIVE_WEIGHT if is_loose else 1
                votes[subject, "male" if pronoun["male"] else "female"] += weight * share
    return votes


def decide_gender(by_first_name: Gender | None, female_votes: float, male_votes: float) -> Gender | None:
    female = female_votes + FIRST_NAME_WEIGHT * (by_first_name == "female")
    male = male_votes + FIRST_NAME_WEIGHT * (by_first_name == "male")
    if max(female, male) >= max(1, MIN_MAJORITY * (female + male)):
        return "female" if female > male else "male"
    return by_first_name if by_first_name == ("female" if female > male else "male") else None
