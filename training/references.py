"""Fit the classifier of spoken names, and score it on the development set: `python -m training.references`.

The mentions are labelled by Emory NLP (Chen and Choi 2016; Zhou and Choi 2018) with whom they mean, and a name's
person is derived from that. It is the first if it means its speaker. It is the second if it means the speaker just
before or after, whom nobody calls "he" or "she" within two turns. It is the third if it means somebody who neither
speaks in the scene nor is called "you" in it. Other names could be either, and are left out.
"""

import gzip
import json
from collections import Counter
from itertools import groupby

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks import DATA
from castlink.files import write_file
from castlink.text.cast.vocabulary import FULL_TITLES, TITLES
from castlink.text.parsing import is_common
from castlink.text.references.person import NAME, PERSONS, WEIGHTS_FILE, features, person_probabilities, tokens
from castlink.text.scripts import read_script

LEAST_USES = 10
PENALTY = 2.0
ROUNDS = 8
# How often a name of each true person (rows) gets each derived label: those who are there are talked about too.
LABELLING = np.array([[0.9, 0.05, 0.05], [0.01, 0.91, 0.08], [0.06, 0.2, 0.74]])
SECOND_PRONOUNS = {"you", "your", "yourself", "ya"}
THIRD_PRONOUNS = {"he", "him", "his", "she", "her"}


def is_called(person, pronouns, utterances):
    return any(
        people == [person] and utterance["text"].split(" ")[begin].lower() in pronouns
        for utterance in utterances
        for begin, _, people in utterance["mentions"]
    )


def examples(part):
    """The words of an utterance with one name masked, its place, and its person as an index into PERSONS."""
    with gzip.open(DATA / "dialogue" / "friends-references" / f"{part}.jsonl.gz", "rt", encoding="utf-8") as file:
        utterances = [json.loads(line) for line in file]
    for _, scene in groupby(utterances, lambda utterance: utterance["scene"]):
        scene = list(scene)
        speakers = [set(utterance["speaker"].split(" & ")) for utterance in scene]
        for turn, utterance in enumerate(scene):
            words = utterance["text"].split(" ")
            for begin, end, (person, *others) in utterance["mentions"]:
                spoken = words[end - 1]
                if (
                    others
                    or not spoken.istitle()
                    or len(spoken) < 3
                    or spoken[:3] not in [w[:3] for w in person.split()]
                ):
                    continue
                if person in speakers[turn]:
                    label = 0
                elif any(person in group for group in speakers[max(turn - 1, 0) : turn + 2]):
                    if is_called(person, THIRD_PRONOUNS, scene[max(turn - 2, 0) : turn + 3]):
                        continue
                    label = 1
                elif not any(person in group for group in speakers) and not is_called(person, SECOND_PRONOUNS, scene):
                    label = 2
                else:
                    continue
                before, after = (tokens(" ".join(side).replace(" n't", "n't")) for side in (words[:begin], words[end:]))
                if before and FULL_TITLES.get(title := before[-1].lower(), title) in TITLES:
                    before.pop()  # as the finder does
                yield [*before, NAME, *after], len(before), label


def screenplay_examples(path):
    """The same from a screenplay, whose speaker labels tell who is there."""
    script = read_script(path)
    people = {person.name for person in script.cast if person.name.isalpha() and not is_common(person.name)}
    speeches = (element for element in script.elements if element.type == "speech")
    for _, scene in groupby(speeches, lambda speech: speech.scene):
        turns = [
            (speaker, " ".join(part.text for part in parts)) for speaker, parts in groupby(scene, lambda s: s.speaker)
        ]
        speakers = [speaker for speaker, _ in turns]
        for turn, (speaker, text) in enumerate(turns):
            words = tokens(text)
            for place, word in enumerate(words):
                beside = speakers[max(turn - 1, 0) : turn + 2]
                in_longer_name = any(
                    other.istitle() and other != "I"
                    for other in words[max(place - 1, 1) : place] + words[place + 1 : place + 2]
                )
                if (
                    word in people
                    and len(set(speakers)) > 1
                    and not in_longer_name
                    and (word in beside or word not in speakers)
                ):
                    label = 0 if word == speaker else 1 if word in beside else 2
                    yield [*words[:place], NAME, *words[place + 1 :]], place, label


def fit(matrix, labels):
    """Expectation-maximisation over the true person, of which a derived label is only evidence."""
    model = LogisticRegression(C=1 / PENALTY, fit_intercept=False, max_iter=1000)
    beliefs = np.eye(len(PERSONS))[labels]
    for _ in range(ROUNDS):
        model.fit(
            sparse.vstack([matrix] * len(PERSONS)), np.repeat(range(len(PERSONS)), len(labels)), beliefs.T.ravel()
        )
        beliefs = model.predict_proba(matrix) * LABELLING.T[labels]
        beliefs /= beliefs.sum(axis=1, keepdims=True)
    return model


def main():
    training = list(examples("train"))
    for path in sorted((DATA / "screenplays" / "line-types").glob("*.txt")):
        training += screenplay_examples(path)
    print(f"{len(training)} names to learn from")
    rows = [features(words, place, place + 1) for words, place, _ in training]
    uses = Counter(feature for row in rows for feature in row)
    vectoriser = DictVectorizer()
    matrix = vectoriser.fit_transform([{feature: 1 for feature in row if uses[feature] >= LEAST_USES} for row in rows])
    model = fit(matrix, [label for _, _, label in training])
    weights = zip(vectoriser.feature_names_, model.coef_.T.round(2).tolist(), strict=True)
    write_file(WEIGHTS_FILE, "{\n" + ",\n".join(f"{json.dumps(name)}: {row}" for name, row in weights) + "\n}\n")

    held_out = list(examples("dev"))
    labels = np.array([label for _, _, label in held_out])
    guesses = np.array([person_probabilities(words, place, place + 1) for words, place, _ in held_out])
    for label, person in enumerate(PERSONS):
        recalled = guesses[labels == label].argmax(axis=1) == label
        print(f"{person}: {len(recalled)} names, recall {recalled.mean():.1%}")
    others = labels > 0
    print(f"second against third: {(guesses[others, 1:].argmax(axis=1) + 1 == labels[others]).mean():.1%}")


if __name__ == "__main__":
    main()
