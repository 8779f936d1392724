"""Whom pronouns and nominals mean, from raw text.

python -m benchmarks.mentions            accuracy of each method, and the default's calibration
python -m benchmarks.mentions parsers    the rules against spaCy, each with weights fitted to it, one script left out
python -m benchmarks.mentions speed      time at one and at ten times an episode's length

`parsers` needs spaCy, and its model as .models/en_core_web_sm.
"""

import sys
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from benchmarks import DATA, MODELS, ROOT
from castlink.evaluate.mentions import GoldMention, mark_mentions, read_gold_mentions
from castlink.mentions import Mentions
from castlink.naming.coreference import METHODS, resolver
from castlink.result import NamedMention
from castlink.script import Script
from castlink.text.mentions import find_mentions
from castlink.text.parsing import Sentence, by_rule
from castlink.text.scripts import read_script

SCREENPLAYS = DATA / "screenplays" / "coreference"
LABELS = ROOT / "benchmarks" / "labels"
DEVELOPMENT_SCREENPLAYS, HELD_OUT_SCREENPLAYS = (
    ("avengers_endgame", "john_wick", "prestige"),
    ("quiet_place", "zootopia"),
)
DEVELOPMENT = (*DEVELOPMENT_SCREENPLAYS, "buffy-s05e01")
PARTS = {
    "development screenplays": DEVELOPMENT_SCREENPLAYS,
    "held-out screenplays": HELD_OUT_SCREENPLAYS,
    "development transcript": ("buffy-s05e01",),
    "held-out transcript": ("buffy-s05e03",),
}
SURE = 0.9

Marks = list[tuple[GoldMention, bool]]


def labelled_script(title: str) -> tuple[Script, list[GoldMention]]:
    if (LABELS / f"{title}.csv").is_file():
        gold = [label for part in ("", "-other") for label in read_gold_mentions(LABELS / f"{title}{part}.csv")]
        return read_script(DATA / "episodes" / title / "script.txt"), gold
    return read_script(SCREENPLAYS / f"{title}.txt"), read_gold_mentions(SCREENPLAYS / f"{title}.csv")


def named(mentions: Mentions, names: np.ndarray) -> list[NamedMention]:
    columns = [*mentions.cast.names, None]
    return [
        NamedMention(item.span, item.text, item.kind, columns[row.argmax()], row.max())
        for item, row in zip(mentions.items, names, strict=True)
    ]


def summary(parts: Iterable[Marks]) -> str:
    marks = [mark for part in parts for mark in part]
    by_kind = {kind: [right for gold, right in marks if gold.kind == kind] for kind in ("pronoun", "nominal")}
    return "   ".join(f"{kind}s {np.mean(rights):6.1%} of {len(rights):4}" for kind, rights in by_kind.items())


def accuracy() -> None:
    for part, titles in PARTS.items():
        print(part)
        scripts = [(find_mentions(script), gold) for script, gold in map(labelled_script, titles)]
        for method in METHODS:
            results = [(named(found, resolver(method, found).solve().names), gold) for found, gold in scripts]
            print(f"  {method:9}", summary(mark_mentions(*result) for result in results))
            if method == "default":
                rights = [right for result in results for right in _sure_pronouns(*result)]
                print(f"  {'':9} pronouns named at {SURE} or more: {len(rights)}, right {np.mean(rights):.1%}")


def _sure_pronouns(mentions: Sequence[NamedMention], gold: Sequence[GoldMention]) -> list[bool]:
    sure = {
        mention.span
        for mention in mentions
        if mention.kind == "pronoun" and mention.name and mention.confidence >= SURE
    }
    return [right for label, right in mark_mentions(mentions, gold) if label.span in sure]


def by_spacy(sentences: Sequence[Sentence]) -> None:
    import spacy
    from spacy.tokens import Doc

    model = spacy.load(MODELS / "en_core_web_sm", exclude=["ner", "senter", "lemmatizer", "attribute_ruler"])
    documents = (
        Doc(model.vocab, [word.form for word in sentence], sent_starts=[True] + [False] * (len(sentence) - 1))
        for sentence in sentences
    )
    for sentence, document in zip(sentences, model.pipe(documents), strict=True):
        for word, token in zip(sentence, document, strict=True):
            word.tag, word.relation, word.head = token.tag_, token.dep_, token.head.i


def parsers() -> None:
    from castlink.naming.coreference.ranker import Ranker
    from training.mentions import fit, right_names

    scripts = {title: labelled_script(title) for title in DEVELOPMENT}
    for annotate in (by_rule, by_spacy):
        found = {title: find_mentions(script, annotate=annotate) for title, (script, _) in scripts.items()}
        lessons = {
            title: (found[title], right_names(script, found[title], gold)) for title, (script, gold) in scripts.items()
        }
        marks = []
        for title in DEVELOPMENT_SCREENPLAYS:
            weights, _ = fit([lesson for other, lesson in lessons.items() if other != title])
            names = Ranker(found[title], weights).solve().names
            marks.append(mark_mentions(named(found[title], names), scripts[title][1]))
        print(f"{annotate.__name__:9}", summary(marks))


def speed() -> None:
    """CPU seconds. The first line of each kind includes its imports and loading."""
    episode, _ = labelled_script("buffy-s05e01")
    scenes = episode.elements[-1].scene + 1
    for copies in (1, 10):
        elements = (replace(e, scene=e.scene + copy * scenes) for copy in range(copies) for e in episode.elements)
        script = replace(episode, elements=tuple(elements))
        start = time.process_time()
        mentions = find_mentions(script)
        print(f"{len(mentions.items):5} mentions  {'finding':15} {time.process_time() - start:5.2f} s")
        for method in METHODS:
            start = time.process_time()
            resolver(method, mentions).solve()
            print(f"{len(mentions.items):5} mentions  {method:15} {time.process_time() - start:5.2f} s")


if __name__ == "__main__":
    {"accuracy": accuracy, "parsers": parsers, "speed": speed}[sys.argv[1] if sys.argv[1:] else "accuracy"]()
