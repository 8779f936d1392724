"""Fit the classifier of screenplay lines: `python -m training.line_types`.

The labelled lines (Baruah and Narayanan) are few, and most are neatly indented. So a first model, fitted on them,
types the whole of each development script; those scripts are laid out again in the ways that files reach users; and
the second model, which ships, is fitted on all of that.
"""

import random
import re
import warnings
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from benchmarks.scripts import DEVELOPMENT_SCRIPTS, read_gold
from castlink.files import MEGABYTE, read_text
from castlink.text.scripts.furniture import REVISION_MARK
from castlink.text.scripts.lines import Line, mask, single_spaced, split_lines
from castlink.text.scripts.screenplay.body import find_body
from castlink.text.scripts.screenplay.classifier import TYPES, WEIGHTS, LineClassifier
from castlink.text.scripts.screenplay.features import describe, word_keys

HIDDEN_UNITS = 48
EXCERPTS_A_SCRIPT = 160
EXCERPT_LENGTHS = (
    3,
    4,
    5,
    6,
    8,
    12,
    20,
    20,
    40,
    60,
    200,
    500,
)  # in lines; a short script has few cues to measure its margins by
GOLD_REPEATS = 2
MIN_SHARE_OF_SCRIPTS = 0.6  # in which a word must occur to get a weight, which keeps the films' names out


@dataclass(frozen=True)
class Row:
    line: Line
    is_break: bool
    type: str | None


def read_rows(path):
    body = find_body(split_lines(mask(REVISION_MARK, read_text(path, 10 * MEGABYTE))))
    gold = read_gold(path.with_suffix(".csv"))
    types = [gold.get(line.number) for line in body.lines]
    types = [kind if kind in TYPES or kind is None else "description" for kind in types]
    return [Row(*fields) for fields in zip(body.lines, body.is_break, types, strict=True)]


def fit_spokenness(scripts):
    """Each common word's log odds of standing in a speech rather than a description."""
    counts = {"speech": Counter(), "description": Counter()}
    spread = Counter()
    for rows in scripts:
        keyed = [(row.type, word_keys(row.line.text)) for row in rows if row.type in counts and not row.is_break]
        for kind, keys in keyed:
            counts[kind].update(keys)
        spread.update({key for _, keys in keyed for key in keys})
    spoken, described = counts["speech"], counts["description"]
    prior = np.log(spoken.total() / described.total())
    common = sorted(key for key, count in spread.items() if count >= MIN_SHARE_OF_SCRIPTS * len(scripts))
    return {key: float(np.log((spoken[key] + 2) / (described[key] + 2)) - prior) for key in common}


def examples(rows, spokenness):
    """Features with the type of the line above, and the type, for each labelled line."""
    features = describe([row.line for row in rows], [row.is_break for row in rows], spokenness)
    above = ["description", *("description" if row.is_break else row.type for row in rows[:-1])]
    usable = [index for index, row in enumerate(rows) if row.type and above[index] and not row.is_break]
    one_hot = np.eye(len(TYPES), dtype=np.float32)[[TYPES.index(above[index]) for index in usable]]
    return np.hstack([features[usable], one_hot]), [TYPES.index(rows[index].type) for index in usable]


def fit(batches, spokenness, epochs):
    features, labels = np.vstack([x for x, _ in batches]), np.concatenate([y for _, y in batches]).astype(int)
    network = MLPClassifier((HIDDEN_UNITS,), alpha=0.02, batch_size=256, max_iter=epochs, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit(features, labels)
    first, output = network.coefs_
    above = first[-len(TYPES) :] + network.intercepts_[0]
    return LineClassifier(first[: -len(TYPES)], above, output, network.intercepts_[1], spokenness)


def typed_by(model, rows):
    types = model.predict([row.line for row in rows], [row.is_break for row in rows])
    return [replace(row, type=row.type or kind) for row, kind in zip(rows, types, strict=True)]


def unwrap(rows, rng):
    """A line a paragraph, as word processors have it. Now and then a speech has several."""
    joined, parted = [], rng.choice([0, 0.3, 0.9])
    for row in rows:
        last = joined[-1] if joined else None
        continues = last and last.type == row.type != "speaker" and not (row.line.gap or row.is_break or last.is_break)
        if continues and not (re.search(r"[.?!]$", last.line.text) and rng.random() < parted):
            joined[-1] = replace(last, line=last.line._replace(text=f"{last.line.text} {row.line.text}"))
        else:
            joined.append(row)
    return joined


def lay_out_again(rows, rng):
    """The same typed lines with other margins, spacing and letter case."""
    if rng.random() < 0.5:
        rows = unwrap(rows, rng)
    margins = rng.choice([
        None,
        dict.fromkeys(TYPES, 0),
        dict.fromkeys(TYPES, 0),
        dict.fromkeys(TYPES, 0),
        {"description": 0, "speaker": 22, "speech": 10, "parenthetical": 16},
        {"description": 0, "speaker": rng.choice([0, 20, 30]), "speech": rng.choice([0, 4]), "parenthetical": 4},
    ])  # fmt: skip
    spacing = rng.choice(["kept", "kept", "none", "none", "blocks", "under cues"])
    title_case, wordless = rng.random() < 0.12, rng.random() < 0.1
    result = []
    for row, above in zip(rows, [rows[0], *rows], strict=False):
        opens_block = row.is_break or row.type == "speaker" or (row.type == "description" != above.type)
        gap = {
            "kept": row.line.gap,
            "none": 0,
            "blocks": row.line.gap or opens_block,
            "under cues": row.line.gap or above.type == "speaker",
        }[spacing]
        text = row.line.text.title() if title_case and row.type == "speaker" else row.line.text
        if wordless and not row.is_break and row.type != "speaker":
            text = text.translate(str.maketrans("aeiou", "éöäüå"))  # as if in a language whose words have no weights
        indent = margins[row.type] if margins else row.line.indent
        result.append(replace(row, line=row.line._replace(text=text, indent=indent, gap=int(gap))))
    return [replace(row, line=line) for row, line in zip(result, single_spaced([r.line for r in result]), strict=True)]


def excerpt(rows, rng):
    start = rng.choice([index for index, row in enumerate(rows[:-50]) if row.is_break or row.type == "speaker"])
    taken = rows[start : start + rng.choice(EXCERPT_LENGTHS)]
    return taken[:-1] if taken[-1].type == "speaker" else taken


def main():
    rng = random.Random(0)
    labelled = [read_rows(path) for path in DEVELOPMENT_SCRIPTS]
    spokenness = fit_spokenness(labelled)
    first = fit([examples(rows, spokenness) for rows in labelled], spokenness, epochs=60)
    typed = [typed_by(first, rows) for rows in labelled]
    spokenness = fit_spokenness(typed)
    batches = [examples(rows, spokenness) for rows in labelled] * GOLD_REPEATS
    for rows in typed:
        batches += [examples(lay_out_again(excerpt(rows, rng), rng), spokenness) for _ in range(EXCERPTS_A_SCRIPT)]
    fit(batches, spokenness, epochs=12).save(WEIGHTS)


if __name__ == "__main__":
    main()
