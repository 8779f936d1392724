"""The people that captions name. Places, bodies and the photographer have capitals too."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from castlink.cast import Cast, Person
from castlink.text.cast import find_person, gender_of_name, natural_case, split_title, vocabulary
from castlink.text.cast.first_names import first_names
from castlink.text.mentions.nouns import is_person
from castlink.text.parsing import is_common, usual_tag

_WORD = re.compile(r"(?:[^\W\d_]\.){2,}|[^\W\d_]+(?:(?:-|['’](?!s\b))[^\W\d_]+)*")
_CREDIT = re.compile(
    r"\([^()]*/[^()]*\)|\b(?:REUTERS|AFP|AP|EPA|Reuters)\b[\w ]*/.*|©.*"
    r"|(?i:\b(?:photo(?:graph(?:ed|er)?)?|image|picture|credit|source)s?(?: by|:| courtesy)[^()]*)"
)
_BEFORE_PLACE = re.compile(r"\b(?:(?i:in|outside|inside|the|an?|into|via)|[A-Z]\w+ of) $")
_MAYBE_BEFORE_PLACE = re.compile(r"\b(?:at|near|across|from|of|to|on|for|against|over) $", re.I)
_SENTENCE_START = re.compile(r"(?:^|[.!?])[\s\"“']*$")
_PARTICLES = frozenset("de del della di da van von der den du le la bin ibn al el ben".split())
_NO_NAME = frozenset(
    """january february march july september october november december jan feb mar apr jun jul aug sep sept oct nov
    dec monday tuesday wednesday thursday friday saturday sunday christmas easter l r c l-r r-l left right centre center
    i tv""".split()
)
_NO_PERSON = frozenset(
    """university college school institute academy hospital museum theatre theater hotel airport station stadium arena
    street road avenue square palace cathedral island river city county province republic kingdom states nations union
    party council committee congress parliament assembly department ministry agency bank company group inc corp ltd
    club team united cup award awards prize festival games open championship championships foundation news""".split()
)
_OFFICES = frozenset("minister secretary chancellor premier chairman chairwoman ceo state pope spokesman star".split())


@dataclass(frozen=True, slots=True)
class Naming:
    """Words of a caption that name one person."""

    span: tuple[int, int]
    name: str


@dataclass(frozen=True, slots=True)
class _Run:
    """Capitalised words, less the titles that open them."""

    span: tuple[int, int]
    text: str
    introduces: bool  # whether it is somebody's name even if no other caption says so


def find_names(captions: Sequence[str], listed: Cast | None = None) -> tuple[Cast, list[list[Naming]]]:
    """The cast, and whom each caption names. With a list of people, nobody else is looked for."""
    captions = [_CREDIT.sub(lambda credit: " " * len(credit[0]), caption) for caption in captions]
    spellings = _Spellings()
    if listed:
        for person in listed:
            spellings.add(person)
        return listed, [list(_listed_names(caption, spellings)) for caption in captions]
    runs = [list(_runs_in_capitals(caption) if caption.isupper() else _runs(caption)) for caption in captions]
    counts = Counter(run.text for own in runs for run in own if run.introduces)
    for text in sorted(counts, key=lambda text: (-min(len(split_title(text).words), 2), -counts[text])):
        if not spellings.fits(text):
            spellings.add(Person(text, gender=gender_of_name(text)))
    found = [list(_named(own, spellings)) for own in runs]
    used = {naming.name for own in found for naming in own}
    return Cast(tuple(person for person in spellings.people if person.name in used)), found


class _Spellings:
    """People by the words of their names, so that each look-up meets only a few."""

    def __init__(self) -> None:
        self.people: list[Person] = []
        self._by_word: dict[str, list[Person]] = defaultdict(list)

    def add(self, person: Person) -> None:
        self.people.append(person)
        for word in {word for name in (person.name, *person.aliases) for word in split_title(name).words}:
            self._by_word[word].append(person)

    def fits(self, text: str) -> list[Person]:
        """All whom these words may mean: "Okafor" fits the whole family."""
        near = dict.fromkeys(person for word in split_title(text).words for person in self._by_word.get(word, ()))
        exact = Cast(tuple(near)).find(text)
        return [exact] if exact else [person for person in near if find_person(text, Cast((person,)))]


def _named(runs: Sequence[_Run], spellings: _Spellings) -> Iterator[Naming]:
    """A name that fits several people means the one whom the caption also names in full."""
    fits = [spellings.fits(run.text) for run in runs]
    plain = {people[0] for people in fits if len(people) == 1}
    for run, people in zip(runs, fits, strict=True):
        if len(people := [person for person in people if person in plain]) == 1:
            yield Naming(run.span, people[0].name)


def _listed_names(caption: str, spellings: _Spellings) -> Iterator[Naming]:
    """The longest words from each place on that fit somebody. A whole name may be in any letter case."""
    words, runs, start = list(_WORD.finditer(caption)), [], 0
    while start < len(words):
        for end in range(min(start + 5, len(words)), start, -1):
            span = words[start].start(), words[end - 1].end()
            text = caption[span[0] : span[1]]
            people = Cast(tuple(spellings.fits(text))) if not re.search(r"[,;:()]", text) else Cast()
            capitals = not any(word[0][0].islower() and word[0] not in _PARTICLES for word in words[start:end])
            if people and (capitals or (people.find(text) and not is_common(text))):
                runs.append(_Run(span, text, True))
                start = end - 1
                break
        start += 1
    return _named(runs, spellings)


def _runs_in_capitals(caption: str) -> Iterator[_Run]:
    """First names, a noun after one, and rare words keep their capital. One such word alone is too little to go on."""
    letters, before = list(caption), ""
    for found in _WORD.finditer(caption):
        word = found[0].lower()
        is_family = before in first_names() and usual_tag(word) in ("NN", "JJ")
        is_name = is_family or not is_common(word) or (word in first_names() and usual_tag(word) in ("NN", "JJ"))
        is_initial = len(word) == 1 and word != "a"
        written, before = natural_case(found[0]) if is_name or is_initial else word, word
        if len(written) == len(found[0]):  # Spans count in the caption as it stands.
            letters[slice(*found.span())] = written
    return (replace(run, introduces=run.introduces and " " in run.text) for run in _runs("".join(letters)))


def _runs(caption: str) -> Iterator[_Run]:
    words = list(_WORD.finditer(caption))
    start = 0
    while start < len(words):
        end = start + 1
        if _is_capitalised(words[start][0]):
            while end < len(words) and _continues(caption, words, end):
                end += 1
            if run := _trimmed(caption, words[start:end]):
                yield run
        start = end


def _is_capitalised(word: str) -> bool:
    return word.removeprefix("al-")[0].isupper() and word.lower() not in ("and", "with", "in", "at", "the", "of")


def _continues(caption: str, words: Sequence[re.Match[str]], index: int) -> bool:
    before, word = words[index - 1][0], words[index][0]
    gap = caption[words[index - 1].end() : words[index].start()]
    is_short = len(before) == 1 or before.lower() in vocabulary.DOTTED_TITLES | {"sen", "rep", "gov"}
    if not (gap == " " or (gap == ". " and is_short)) or (len(word) > 1 and word.lower() in _NO_NAME):
        return False
    is_particle = word in _PARTICLES and index + 1 < len(words) and _continues(caption, words, index + 1)
    return is_particle or _is_capitalised(word)


def _trimmed(caption: str, words: Sequence[re.Match[str]]) -> _Run | None:
    keys = [word[0].lower() for word in words]
    before, after = caption[max(words[0].start() - 40, 0) : words[0].start()], caption[words[-1].end() :]
    if keys[-1] in _NO_PERSON or keys[-1] in _NO_NAME or re.match(r"\.? \d", after):
        return None
    opens_sentence = bool(_SENTENCE_START.search(before))
    first, is_titled = _first_of_name(keys, opens_sentence)
    span = words[first].start(), words[-1].end()
    text, own = caption[span[0] : span[1]], keys[first:]
    if len(text) < 2 or (len(own) == 1 and (_is_title(own[0]) or "." in text)):
        return None
    if _BEFORE_PLACE.search(before) and not (is_titled or (first and len(own) > 1)):
        return None
    is_given = own[0] in first_names()
    if is_titled:
        introduces = True
    elif len(own) > 1:
        is_odd = not all(map(is_common, own)) and not _MAYBE_BEFORE_PLACE.search(before)
        introduces = len([word for word in own if len(word) > 1 and word not in _PARTICLES]) < 4 and (
            is_given or is_odd
        )
    elif re.match(r"['’]s [A-Z]", after) or (text.isupper() and not is_given):  # "Norway's King", "NASA"
        introduces = False
    else:
        is_everyday = opens_sentence and is_common(own[0])
        introduces = (is_given and not first) or not (is_everyday or _MAYBE_BEFORE_PLACE.search(before))
    return _Run(span, natural_case(text) if text.isupper() else text, introduces)


def _first_of_name(keys: Sequence[str], opens_sentence: bool) -> tuple[int, bool]:
    """Where the name starts in "British Prime Minister Ada Byron", and whether a title comes before it."""
    last = len(keys) - 1
    given = next((at for at, key in enumerate(keys) if key in first_names() and not _is_title(key)), len(keys))
    titles = [
        at + 1
        for at, key in enumerate(keys[: min(given, last)])
        if _is_title(key) or (is_person(key) and at < last - 1)
    ]
    first = max(titles, default=0)
    if given < last or (given == last and all(map(is_common, keys[first:given]))):
        first = given
    elif opens_sentence and not titles and last and usual_tag(keys[0]) not in ("NN", "NNS"):
        first = 1  # "Watching Okafor, ..."
    return first, bool(titles)


def _is_title(key: str) -> bool:
    return vocabulary.FULL_TITLES.get(key, key) in vocabulary.TITLES or key in vocabulary.ROLES or key in _OFFICES
