"""English parsing: sentences of words with tags and grammatical relations, from spaCy or from a lexicon and rules."""

import logging
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from castlink.models import ModelFolder, Models
from castlink.text.parsing.shallow import relate
from castlink.text.parsing.tagging import tag, usual_tag
from castlink.text.parsing.words import Sentence, Word, is_common, restore_case, split_sentences

__all__ = ["Parser", "Sentence", "Word", "children", "is_common", "subject_of", "usual_tag"]

log = logging.getLogger(__name__)


class Parser:
    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self.name = "en_core_web_sm" if folder else "textblob lexicon"

    def parse(
        self, text: str, spans: Sequence[tuple[int, int]], names: Collection[tuple[str, ...]] = ()
    ) -> list[list[Sentence]]:
        """The sentences of each span of `text`. `names` are the words of people's names, which a tagger cannot guess."""
        passages = [split_sentences(text, span) for span in spans]
        sentences = [sentence for passage in passages for sentence in passage]
        restore_case(sentences, names)
        if self._folder:
            _parse_with_spacy(sentences, self._folder)
        else:
            for sentence in sentences:
                tag(sentence)
                relate(sentence)
        return passages


def _parse_with_spacy(sentences: list[Sentence], folder: Path) -> None:
    import spacy
    from spacy.tokens import Doc

    model = spacy.load(folder, exclude=["ner", "senter", "lemmatizer", "attribute_ruler"])
    documents = (
        Doc(model.vocab, [word.form for word in sentence], sent_starts=[True] + [False] * (len(sentence) - 1))
        for sentence in sentences
    )
    for sentence, document in zip(sentences, model.pipe(documents), strict=True):
        for word, token in zip(sentence, document, strict=True):
            word.tag, word.relation, word.head = token.tag_, token.dep_, token.head.i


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
