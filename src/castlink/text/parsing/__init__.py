"""English parsing: sentences of words with tags and grammatical relations, from a lexicon and rules."""

from collections.abc import Collection, Iterator, Sequence

from castlink.text.parsing.shallow import relate
from castlink.text.parsing.tagging import tag, usual_tag
from castlink.text.parsing.words import Sentence, Word, is_common, split_passages

__all__ = ["Sentence", "Word", "children", "is_common", "parse", "split_passages", "subject_of", "usual_tag"]


def parse(text: str, spans: Sequence[tuple[int, int]], names: Collection[tuple[str, ...]] = ()) -> list[list[Sentence]]:
    """As `split_passages`, with each word's tag, relation and head."""
    passages = split_passages(text, spans, names)
    for passage in passages:
        for sentence in passage:
            tag(sentence)
            relate(sentence)
    return passages


def children(sentence: Sentence, head: int, *relations: str) -> Iterator[int]:
    """The words that hang from `head` by one of `relations`."""
    return (i for i, word in enumerate(sentence) if word.head == head and i != head and word.relation in relations)


def subject_of(sentence: Sentence, index: int) -> int | None:
    """Who does the action that this word is part of; a verb with no subject of its own takes the one above it."""
    for _ in sentence:
        word = sentence[index]
        if word.relation in ("relcl", "acl"):
            own = next(children(sentence, index, "nsubj"), None)
            return word.head if own is None or sentence[own].tag.startswith("W") else own
        if (subject := next(children(sentence, index, "nsubj", "nsubjpass"), None)) is not None:
            return subject
        if word.head == index:
            return index if word.tag.startswith(("NN", "PRP")) else None
        index = word.head
    return None
