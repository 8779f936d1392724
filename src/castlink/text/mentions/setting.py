"""The words around a mention, which tell whose head is shaken and whose arm is grabbed."""

from collections.abc import Iterator, Sequence

from castlink.script import Element
from castlink.text.frames.inflection import as_verb
from castlink.text.mentions.phrases import Phrase
from castlink.text.parsing import Sentence, children

_OPEN_CLASSES = ("NN", "VB", "JJ", "CD")
_LONGEST_TURN = 12  # elements


def setting_of(phrase: Phrase, element: Element) -> tuple[str, ...]:
    return (f"in {element.type}", *_cues(phrase))


def setting_of_turn(elements: Sequence[Element], index: int) -> tuple[str, ...]:
    """How the speech after this speaker's label ends, and what follows it: after a question, the listener reacts."""
    mark = ""
    for element in elements[index + 1 : index + _LONGEST_TURN]:
        if element.type == "speech":
            mark = "word" if element.text[-1:].isalnum() else element.text[-1:]
        elif element.type not in ("parenthetical", "other"):
            return f"says {mark}", f"then {element.type}"
    return ()


def _cues(phrase: Phrase) -> Iterator[str]:
    sentence, index = phrase.sentence, phrase.head
    yield f"after {_kind(sentence, phrase.first - 1)}"
    yield f"before {_kind(sentence, index + 1)}"
    yield f"opens {_kind(sentence, 0)}"
    yield f"ends {_kind(sentence, len(sentence) - 1)}"
    if sum(word.text == '"' for word in sentence[:index]) % 2:
        yield "quoted"
    if phrase.kind != "pronoun":
        yield f"noun {phrase.noun}" if phrase.kind == "nominal" else f"capitals {phrase.capitals}"
    noun: str = phrase.form if phrase.kind == "pronoun" else ""
    if sentence[index].relation == "poss":
        index = sentence[index].head
        noun = sentence[index].form.lower()
        yield f"owns {noun}"
    relation, preposition = sentence[index].relation, ""
    yield f"is {relation}"
    if relation == "pobj":
        preposition = sentence[sentence[index].head].form
        yield from (f"via {preposition}", f"via {preposition} {noun}")
    verb = _verb_above(sentence, index)
    if verb is None:
        yield "no verb"
        return
    lemma = (as_verb(sentence[verb].form) or (sentence[verb].form,))[0]
    yield f"clause {sentence[verb].tag} {sentence[verb].relation}"
    if relation == "nsubj":
        yield f"does {lemma}"
    else:
        yield from (f"verb {lemma}", f"verb {lemma} {preposition or relation}")
    if (other := next(children(sentence, verb, "dobj"), index)) != index:
        yield from (f"object {sentence[other].tag}", f"object {sentence[other].tag} {preposition}")


def _verb_above(sentence: Sentence, index: int) -> int | None:
    for _ in sentence:
        index = sentence[index].head
        if sentence[index].tag.startswith(("VB", "MD")):
            return index
        if sentence[index].head == index:
            break
    return None


def _kind(sentence: Sentence, index: int) -> str:
    if not 0 <= index < len(sentence):
        return "edge"
    word = sentence[index]
    return word.tag if word.tag.startswith(_OPEN_CLASSES) else word.form
