"""Which spellings in a script mean the same person."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from rapidfuzz import process
from rapidfuzz.distance import OSA

from castlink.text.cast import vocabulary
from castlink.text.cast.first_names import first_names
from castlink.text.cast.names import GLUED_QUALIFIER, Name, natural_case, split_title, words_of

# Two labels that follow each other this often are in conversation, however alike they look.
CONVERSATION = 6
# A writer keeps to one label for a part of this many speeches, so one exchange is enough to tell two such parts apart.
MAIN_PART = 20
# A slip of the keyboard is at most this share of the right spelling's speeches.
TYPO_SHARE = 0.1
MIN_TYPO_LENGTH = 5
MAX_BEARERS = 30  # a word that more names share tells nobody apart
MAX_MISSPELLED_PARTS = 100  # the largest parts, whose misspellings are looked for
MIN_MENTIONS_OF_LONG_FORM = 3

_TITLE = "|".join(sorted(vocabulary.DOTTED_TITLES - {"jr", "sr"}))
_CAPITALISED = rf"(?:(?i:{_TITLE})\.|[^\W\d_a-z][^\W\d_]*(?:[-'’](?![sS]\b)[^\W\d_]+)?)"
_CAPITALISED_RUN = re.compile(
    rf"\b{_CAPITALISED}(?: {_CAPITALISED}){{1,8}}\b(?!['’])( ?\(|, (?:\d|an? |in h|mid|late|early))?"
)
_INFLECTED = re.compile(r"(?:s|ing|ed|ly)$")


@dataclass(slots=True)
class Figure:
    """The spellings of one person."""

    labels: Counter[str] = field(default_factory=Counter)  # as a speaker, with the number of speeches
    described: list[str] = field(default_factory=list)  # longer forms, which only descriptions use
    slips: set[str] = field(default_factory=set)  # the labels that are mistyped
    name: str = ""  # where the commonest label is not the person's name

    @property
    def names(self) -> list[Name]:
        return [split_title(spelling) for spelling in (*self.labels, *self.described)]

    def absorb(self, other: "Figure") -> None:
        self.labels += other.labels
        self.described += other.described
        self.slips |= other.slips


class Spellings:
    """Sorts a script's speaker labels into people."""

    def __init__(self, turns: list[tuple[str, ...]], descriptions: list[str], text: str) -> None:
        self._descriptions = descriptions
        self._common_words = frozenset(filter(str.islower, re.findall(r"[^\W\d_]+", " ".join(set(text.split())))))
        self._misters = {surname.casefold() for surname in re.findall(r"M(?<!\w.)[Rr]\.?\s(\w+)", text)}
        self._speeches = Counter(split_title(name) for names in turns for name in names)
        self._exchanges = Counter(
            frozenset(map(split_title, first + second))
            for first, second in pairwise(turns)
            if len(first) == len(second) == 1
        )
        self._figures: dict[Name, Figure] = defaultdict(Figure)
        for label, speeches in Counter(name for names in turns for name in names).most_common():
            self._figures[split_title(label)].labels[label] = speeches

    def figures(self) -> list[Figure]:
        """One figure a person, most speeches first."""
        self._join_variants()
        self._spell_out_abbreviations()
        self._add_full_names()
        self._join_short_forms()
        speakers = (figure for figure in self._figures.values() if figure.labels)
        return sorted(speakers, key=lambda figure: -figure.labels.total())

    def converse(self, one: Iterable[str], other: Iterable[str]) -> bool:
        """Whether two sets of labels speak to each other."""
        ones, others = set(map(split_title, one)), set(map(split_title, other))
        are_main_parts = all(sum(self._speeches[name] for name in side) >= MAIN_PART for side in (ones, others))
        return self._exchanges_between(ones, others) >= (1 if are_main_parts else CONVERSATION)

    def _exchanges_between(self, ones: set[Name], others: set[Name]) -> int:
        return sum(self._exchanges[frozenset((a, b))] for a in ones for b in others if a != b)

    def _join_variants(self) -> None:
        """Slips ("RUHT"), and a transcriber's names for two sides of one character ("EvilRUTH", "RUTHS")."""
        ranked = sorted(self._speeches, key=self._speeches.__getitem__)[-MAX_MISSPELLED_PARTS:]
        frequent = {"".join(n.titles + n.words): n for n in sorted(ranked, key=lambda name: -len(name.words))}
        for name, figure in list(self._figures.items()):
            text = "".join(name.titles + name.words)
            glued = GLUED_QUALIFIER.fullmatch(next(iter(figure.labels)))
            if glued and (meant := split_title(glued[1])) in self._figures:
                self._figures[meant].absorb(self._figures.pop(name))
                self._figures[meant].name = natural_case(glued[1])
            elif len(name.words) > 1 or (text not in first_names() and text not in self._common_words):
                for near, _, _ in process.extract(text, list(frequent), scorer=OSA.distance, score_cutoff=1):
                    meant = frequent[near]
                    if meant in self._figures and meant != name and self._is_slip(name, meant, exact=near == text):
                        figure.slips.update(figure.labels)
                        self._figures[meant].absorb(self._figures.pop(name))
                        break

    def _is_slip(self, name: Name, meant: Name, exact: bool) -> bool:
        """`exact`: the letters are the same, and only a scanner's spaces differ."""
        slip, right = self._figures[name].labels, self._figures[meant].labels
        if exact:
            return len(name.words) > len(meant.words)
        is_misread = len("".join(name.words)) == len("".join(meant.words)) and not meant.words[-1].isdigit()  # "OSCA8"
        is_numbered = len(meant.words[-1]) <= 2 or (name.words[-1].isdigit() and not is_misread)  # "TWIN B"
        is_long = len("".join(meant.words)) >= MIN_TYPO_LENGTH
        is_rare = slip.total() <= TYPO_SHARE * right.total()
        # A speaker follows themselves now and then, so a slip does too. A partner does at nearly every turn.
        is_partner = self._exchanges_between({name}, {meant}) >= max(CONVERSATION, slip.total())
        return (
            meant.is_proper and is_rare and is_long and name.titles == meant.titles and not (is_numbered or is_partner)
        )

    def _spell_out_abbreviations(self) -> None:
        """Old plays and some transcripts shorten their labels ("Hor.", "MRGT") but not their descriptions."""
        written = Counter(re.findall(r"\b[A-Z][A-Za-z]{2,}\b", " ".join(self._descriptions)))
        counts: Counter[str] = Counter()
        for word, count in written.items():
            counts[word.lower()] += count
        for name, figure in list(self._figures.items()):
            short = name.words[0]
            if name.titles or len(name.words) > 1 or len(short) not in (3, 4) or counts[short] or not name.is_proper:
                continue
            forms = [
                word
                for word, count in counts.items()
                if count >= MIN_MENTIONS_OF_LONG_FORM and word not in self._common_words and _abbreviates(short, word)
            ]
            if len(forms) == 1:
                full = self._figures.get(Name((), (forms[0],)), Figure())
                if not self.converse(figure.labels, full.labels):
                    full.absorb(self._figures.pop(name))
                    full.name = natural_case(forms[0])
                    full.described.append(full.name)
                    self._figures[split_title(full.name)] = full

    def _add_full_names(self) -> None:
        """A description's "DR. RUTH OKAFOR (40s)" shows that RUTH and OKAFOR are one."""
        speakers = {word for name in self._figures if name.is_proper for word in name.words}
        seen: Counter[Name] = Counter()
        for spelling, is_introduction in self._full_names(speakers):
            name = split_title(spelling)
            seen[name] += 1
            if name not in self._figures and (is_introduction or seen[name] > 1):
                self._figures[name].described.append(spelling)

    def _full_names(self, speakers: set[str]) -> Iterator[tuple[str, bool]]:
        for run in _CAPITALISED_RUN.finditer("\n".join(self._descriptions)):
            written = run[0].removesuffix(run[1] or "").split()
            if written[-1].isupper():
                written = list(takewhile(str.isupper, reversed(written)))[::-1]
            elif any(word.isupper() for word in written):
                continue
            while written and not self._may_open_name(written[0], speakers):
                del written[0]
            name = split_title(" ".join(written))
            if len(written) < 2 or len(name.words) > 3 or not name.is_proper or speakers.isdisjoint(name.words):
                continue
            set_off = bool(run[1])
            others = [word for word in name.words if word not in speakers and word not in first_names()]
            if not any(word in self._common_words or (_INFLECTED.search(word) and not set_off) for word in others):
                yield " ".join(written), set_off or bool(name.titles) or written[-1].isupper()

    def _may_open_name(self, word: str, speakers: set[str]) -> bool:
        key = words_of(word)[0]
        is_first_name = key in first_names() and key not in self._common_words
        return key in speakers or is_first_name or bool(split_title(f"{word} x").titles)

    def _join_short_forms(self) -> None:
        """From the fullest name down, each joins the one fuller name that it can stand for."""
        fuller: dict[str, list[Name]] = defaultdict(list)  # by word
        for name in sorted(self._figures, key=lambda name: (-len(name.words), -len(name.titles))):
            figure = self._figures[name]
            bearers = fuller[name.words[0]]
            options = [full for full in bearers if self._may_join(name, full)] if len(bearers) <= MAX_BEARERS else []
            if len(options) > 1:
                options = self._narrow(name, options)
            if len(options) == 1:
                self._figures[options[0]].absorb(self._figures.pop(name))
            elif name.is_proper and (figure.labels or not options) and not self._is_two_people(name):
                for word in set(name.words):
                    fuller[word].append(name)

    def _is_two_people(self, name: Name) -> bool:
        """Two labels that ran together, as in dual dialogue that has lost its columns."""
        parts = [Name((), (word,)) for word in name.words]
        return len(parts) == 2 and all(self._speeches[part] >= max(MAIN_PART, self._speeches[name]) for part in parts)

    def _may_join(self, short: Name, full: Name) -> bool:
        figure, target = self._figures[short], self._figures[full]
        if not short.shortens(full) or self.converse(figure.labels, target.labels):
            return False
        titles = {title for name in target.names for title in name.titles}
        if short.titles and titles.isdisjoint(short.titles) and (titles or short.title_gender):
            return False  # beside RUTH OKAFOR, MRS. OKAFOR is more often her mother than herself
        if full.gender == "female" and not short.titles and short.words == full.words[-1:]:
            is_wife = full.title_gender and len(full.words) == 1 and target.labels and short.gender != "female"
            if is_wife or (short.words[0] in self._misters and titles <= vocabulary.FEMALE_TITLES):
                return False  # a bare surname is more often the husband
        if target.labels and any(word in self._common_words for word in (*short.words, full.words[0])):
            return bool(full.titles) or full.words[0] in first_names()  # "BAKER" is "MR. BAKER", not "HEAD BAKER"
        return True

    def _narrow(self, short: Name, options: list[Name]) -> list[Name]:
        """Of several people with one name, those whom the bare name can still mean."""
        options = [full for full in options if len(full.words) > len(short.words)] or options
        return [full for full in options if full.words[0] == short.words[0]] or options


def _abbreviates(short: str, word: str) -> bool:
    """By its first letters, or by its first and last with some of those between."""
    letters = iter(word)
    contracted = short[0] == word[0] and short[-1] == word[-1] and all(letter in letters for letter in short)
    return len(word) > len(short) + 1 and (word.startswith(short) or (contracted and short not in first_names()))
