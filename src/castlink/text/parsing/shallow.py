"""Relations between tagged words by rule: noun phrases first, then each verb's subject, then the objects."""

from dataclasses import dataclass

from castlink.text.parsing.tagging import ADJECTIVES, FINITE, NOUNS, PARTICIPLES, SUBORDINATORS
from castlink.text.parsing.words import Sentence

_PREPOSITIONS = frozenset({"IN", "TO"})
_BREAKS = frozenset({",", ":", ".", "CC", "WRB", "''"})
_AUXILIARIES = frozenset({"is", "are", "was", "were", "'s", "'re", "be", "been", "being", "has", "have", "had", "does"})
_COPULAS = frozenset({"is", "was", "'s"})
_RELATIVES = frozenset({"who", "which"})
_NEVER_SUBJECTS = frozenset({"him", "her", "them", "us", "me", "himself", "herself"})


@dataclass(frozen=True, slots=True)
class _Phrase:
    first: int
    head: int  # also its last word


def relate(sentence: Sentence) -> None:
    """Fill in each word's `relation` and `head`."""
    _Parse(sentence).run()


class _Parse:
    def __init__(self, sentence: Sentence) -> None:
        self.words = sentence
        self.phrases: list[_Phrase] = []
        self.attached: set[int] = set()

    def run(self) -> None:
        self._find_phrases()
        verbs = [i for i, word in enumerate(self.words) if word.tag.startswith(("VB", "MD")) and i not in self.attached]
        finite = [verb for verb in verbs if self._tag(verb) in FINITE]
        root = self._attach_clauses(finite) if finite else self._root_of_fragment(verbs)
        self._attach(root, "ROOT", root)
        self._attach_other_verbs(verbs, root)
        self._attach_objects(verbs, root)
        for index in range(len(self.words)):
            self._attach(index, "dep", root)

    def _tag(self, index: int) -> str:
        return self.words[index].tag if 0 <= index < len(self.words) else "."

    def _form(self, index: int) -> str:
        return self.words[index].form if 0 <= index < len(self.words) else ""

    def _before(self, index: int) -> int:
        """The word before this one, adverbs aside."""
        index -= 1
        while self._tag(index) in ("RB", "RP"):
            index -= 1
        return index

    def _attach(self, index: int, relation: str, head: int) -> None:
        """The first attachment of a word stands."""
        if index not in self.attached:
            self.attached.add(index)
            self.words[index].relation, self.words[index].head = relation, head

    def _find_phrases(self) -> None:
        index = 0
        while index < len(self.words):
            head = self._head_from(index)
            if head is None:
                index += 1
                continue
            for modifier in range(index, head):
                relations = {"DT": "det", "PRP$": "poss", "NN": "compound", "NNP": "compound", ",": "punct"}
                self._attach(modifier, relations.get(self._tag(modifier), "amod"), head)
            if self._tag(index - 1) == "POS" and self.phrases and self.phrases[-1].head == index - 2:
                owner = self.phrases.pop()
                self._attach(index - 1, "case", owner.head)
                self._attach(owner.head, "poss", head)
                index = owner.first
            self.phrases.append(_Phrase(index, head))
            index = head + 1

    def _head_from(self, first: int) -> int | None:
        """The last word of the noun phrase that starts here, if one does."""
        is_one_of = (self._form(first), self._form(first + 1)) == ("one", "of")
        if self._tag(first) == "PRP" or is_one_of or (self._form(first) == "this" and self._tag(first + 1) in FINITE):
            return first
        determined = self._tag(first) in ("DT", "PRP$")
        modifiers = ADJECTIVES | PARTICIPLES | {"RB"} if determined or self._tag(first - 1) == "POS" else ADJECTIVES
        index = start = first + determined
        while self._tag(index) in modifiers or (determined and index > start and self._tag(index) in (",", "CC")):
            index += 1
        if self._tag(index) not in NOUNS:
            return None
        while self._tag(index + 1) in NOUNS and self._tag(index) != "NNS":
            if self._tag(index + 1) == "NNP" and self._tag(index) != "NNP" and determined:
                break  # "her brother Ben" is two phrases
            index += 1
        return index

    def _attach_clauses(self, finite: list[int]) -> int:
        """Give each finite verb its subject and its place under the main verb, which is returned."""
        kinds = {}
        for previous, verb in zip([-1, *finite], finite, strict=False):
            before = self._before(verb)
            if self._form(before) in _RELATIVES or self._tag(before) == "WDT":
                if earlier := [phrase for phrase in self.phrases if phrase.head < verb]:
                    kinds[verb] = ("relcl", earlier[-1].head)
            elif subject := self._subject(verb, previous, after_relative=kinds.get(previous, ("",))[0] == "relcl"):
                self._attach(subject.head, "nsubj", verb)
                opener = self._before(subject.first)
                if self._form(opener) in SUBORDINATORS or self._tag(opener).startswith(("VB", "W")):
                    kinds[verb] = ("advcl", -1)
            elif previous >= 0:
                kinds[verb] = ("conj", previous)
        root = next((verb for verb in finite if verb not in kinds), finite[0])
        for verb in finite:
            relation, head = kinds.get(verb, ("conj", root))
            if verb != root:
                self._attach(verb, relation, root if head < 0 else head)
        return root

    def _subject(self, verb: int, previous: int, *, after_relative: bool) -> _Phrase | None:
        before = self._before(verb)
        if self._tag(before) == "CC":
            return None
        free = [
            phrase
            for phrase in self.phrases
            if (after_relative or previous < phrase.head) and phrase.head < verb and self._may_be_subject(phrase)
        ]
        if free and free[-1].head == before:
            nearest = free[-1]
            if self._tag(verb) == "VBP" and self._tag(nearest.first - 1) == "CC":
                partner = next((phrase for phrase in free if 0 < nearest.first - phrase.head <= 3), None)
                if partner:
                    self._attach(nearest.head, "conj", partner.head)
                    return partner
            return nearest
        opening = [phrase for phrase in free if self._opens_clause(phrase)]
        return opening[0] if opening else None

    def _may_be_subject(self, phrase: _Phrase) -> bool:
        if phrase.head in self.attached or self._form(phrase.head) in _NEVER_SUBJECTS:
            return False
        governed = self._tag(phrase.first - 1) in _PREPOSITIONS and self._form(phrase.first - 1) not in SUBORDINATORS
        return not governed or (self._tag(phrase.head) in ("PRP", "NNP") and self._tag(phrase.head + 1) == "VBZ")

    def _opens_clause(self, phrase: _Phrase) -> bool:
        opener = self._before(phrase.first)
        return self._tag(opener) in _BREAKS or self._form(opener) in SUBORDINATORS

    def _root_of_fragment(self, verbs: list[int]) -> int:
        nouns = [phrase.head for phrase in self.phrases if self._opens_clause(phrase)]
        return (nouns or verbs or [phrase.head for phrase in self.phrases] or [0])[0]

    def _attach_other_verbs(self, verbs: list[int], root: int) -> None:
        heads = {phrase.head for phrase in self.phrases}
        for previous, verb in zip([-1, *verbs], verbs, strict=False):
            before = self._before(verb)
            if before in heads and self._tag(verb) in PARTICIPLES and self.words[root].head != verb:
                self._attach(verb, "acl", before)
            elif previous >= 0:
                self._attach(verb, "xcomp" if self._form(before) in _AUXILIARIES | {"to"} else "advcl", previous)
            else:
                self._attach(verb, "advcl", root)

    def _attach_objects(self, verbs: list[int], root: int) -> None:
        previous = None
        for phrase in self.phrases:
            before = self._before(phrase.first)
            verb = max((verb for verb in verbs if verb < phrase.first and not self._within(verb, phrase)), default=root)
            gap = phrase.first - previous.head - 1 if previous else -1
            if phrase.head in self.attached:
                pass
            elif self._tag(phrase.first - 1) in _PREPOSITIONS:
                self._attach(phrase.first - 1, "prep", verb)
                self._attach(phrase.head, "pobj", phrase.first - 1)
            elif before == verb:
                self._attach(phrase.head, "attr" if self._form(verb) in _COPULAS else "dobj", verb)
            elif previous and self._tag(before) == "CC" and gap <= 2:
                self._attach(phrase.head, "conj", previous.head)
            elif previous and self._is_apposition(previous, phrase, gap):
                self._attach(phrase.head, "appos", previous.head)
            else:
                self._attach(phrase.head, "dobj" if gap == 0 else "dep", verb)
            previous = phrase

    def _within(self, verb: int, phrase: _Phrase) -> bool:
        """Whether the verb hangs from the phrase, which then cannot hang from the verb."""
        while self.words[verb].head != verb and verb in self.attached:
            verb = self.words[verb].head
            if verb == phrase.head:
                return True
        return False

    def _is_apposition(self, first: _Phrase, second: _Phrase, gap: int) -> bool:
        is_name = [self._tag(phrase.head) == "NNP" for phrase in (first, second)]
        if "PRP" in (self._tag(first.head), self._tag(second.head)) or is_name[0] == is_name[1]:
            return False
        return is_name[1] if gap == 0 else gap == 1 and self._tag(second.first - 1) in (",", ":")
