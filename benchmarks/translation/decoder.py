"""Stack decoding with a distortion limit and future costs (Koehn, Och and Marcu 2003)."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

import numba
import numpy as np

from benchmarks.translation import language_model
from benchmarks.translation.language_model import END, NOTHING, START, UNKNOWN, log_probability

MAX_PHRASE = 5
MAX_WORDS = 62  # in a sentence, whose coverage is one integer
N_OPTIONS = 12  # for each source phrase
DISTORTION_LIMIT = 5
SLACK = 1.0  # by which context may raise a phrase's estimate

# The table's four scores, words, phrases, the language model, and distortion, with Moses' first weights.
FIRST_WEIGHTS = np.array([0.2, 0.2, 0.2, 0.2, 1, 0.2, 0.5, -0.3])
LANGUAGE, DISTORTION = 6, 7
INTEGERS = ("covered", "end", "first", "second", "option", "length", "back", "jump")
HYPOTHESIS = np.dtype([(name, float) for name in ("total", "score", "language")] + [(n, np.int64) for n in INTEGERS])


class Language:
    def __init__(self, sentences: Iterable[str]) -> None:
        self.numbers = defaultdict(count(UNKNOWN + 1).__next__)
        self.model = language_model.fit([[self.numbers[word] for word in own.split()] for own in sentences])


class Options(NamedTuple):
    """For one sentence, in order of the source phrase's start and then its length."""

    starts: np.ndarray
    words: np.ndarray  # (n_options, MAX_PHRASE), filled with NOTHING
    features: np.ndarray  # (n_options, DISTORTION), with the language model's score out of context


class Translator:
    def __init__(self, table: Iterable[bytes], language: Language, sentences: list[str]) -> None:
        """Reads what `sentences` need of the lines of a `table` in Moses' format. Unknown words are copied."""
        self.language = language
        spans = [
            [
                b" ".join(words[a : a + n]) if a + n <= len(words) else b""
                for a in range(len(words))
                for n in range(1, MAX_PHRASE + 1)
            ]
            for words in (sentence.encode().split() for sentence in sentences)
        ]
        if max(map(len, spans)) > MAX_WORDS * MAX_PHRASE:
            raise ValueError(f"a sentence has over {MAX_WORDS} words")
        found = {phrase: [] for own in spans for phrase in own}
        for line in table:
            source, _, rest = line.partition(b" ||| ")
            if source in found:
                found[source].append(rest.split(b" ||| ")[:2])
        best = {source: self._best(source, rows) for source, rows in found.items()}
        self.options = [
            Options(
                np.cumsum([0, *(len(best[phrase][0]) for phrase in own)]),
                *(np.vstack([best[phrase][n] for phrase in own]) for n in (0, 1)),
            )
            for own in spans
        ]
        self.words = {number: word for word, number in language.numbers.items()}

    def translate(self, number: int, weights: np.ndarray, beam: int) -> tuple[str, np.ndarray]:
        """The best translation of a sentence, and its features."""
        options = self.options[number]
        stacks = np.zeros((len(options.starts) // MAX_PHRASE + 1, beam), HYPOTHESIS)
        stacks["total"] = -np.inf
        words, features = _search(options, self.language.model, weights, stacks)
        return " ".join(self.words[word] for word in words[::-1].tolist()), features

    def _best(self, source: bytes, rows: list[list[bytes]]) -> tuple[np.ndarray, np.ndarray]:
        if not rows and len(source.split()) == 1:
            rows = [[source, b"1 1 1 1"]]
        words, features = np.zeros((len(rows), MAX_PHRASE), np.int64), np.ones((len(rows), DISTORTION))
        if not rows:
            return words, features
        for n, (target, scores) in enumerate(rows):
            own = [self.language.numbers[word] for word in target.decode().split()]
            words[n, : len(own)], features[n, :5] = own, [*map(float, scores.split()), len(own)]
        features[:, :4] = np.log(features[:, :4])
        features[:, LANGUAGE] = [_read(self.language.model, NOTHING, NOTHING, own)[0] for own in words]
        kept = np.argsort(-features @ FIRST_WEIGHTS[:DISTORTION], kind="stable")[:N_OPTIONS]
        return words[kept], features[kept]


@numba.njit(_nrt=False)
def _read(model, first, second, words):
    log = 0.0
    for word in words:
        if word != NOTHING:
            log += log_probability(model, first, second, word)
            first, second = second, word
    return log, first, second


@numba.njit
def _futures(starts, estimates, n):
    """The best estimate for each span."""
    best = np.full((n + 1, n + 1), -np.inf)
    for a in range(n, -1, -1):
        best[a, a] = 0
        for b in range(a + 1, n + 1):
            for length in range(1, min(MAX_PHRASE, b - a) + 1):
                span = a * MAX_PHRASE + length - 1
                for option in range(starts[span], starts[span + 1]):
                    best[a, b] = max(best[a, b], estimates[option] + best[a + length, b])
    return best


@numba.njit(_nrt=False)
def _ahead(futures, covered, n):
    """The estimate for the words not covered, and the first of them."""
    estimate, begun, gap = 0.0, 0, n
    for place in range(n + 1):
        if place == n or covered >> place & 1:
            estimate += futures[begun, place]
            begun = place + 1
        else:
            gap = min(gap, place)
    return estimate, gap


@numba.njit(_nrt=False)
def _rival(stack, covered, end, first, second):
    """The hypothesis to recombine with, or else the worst."""
    worst = 0
    for n in range(len(stack)):
        other = stack[n]
        if other.covered == covered and other.end == end and other.first == first and other.second == second:
            return n
        if other.total < stack[worst].total:
            worst = n
    return worst


@numba.njit
def _search(options, model, weights, stacks):
    """The words in reverse. A stack holds the hypotheses that cover one number of source words."""
    n = len(stacks) - 1
    estimates = (options.features * weights[:DISTORTION]).sum(axis=1)
    futures, floors = _futures(options.starts, estimates, n), np.full(n + 1, -np.inf)
    stacks[0, 0].total, stacks[0, 0].first, stacks[0, 0].second = 0, START, START
    for size in range(n):
        for back in np.argsort(-stacks[size]["total"]):
            old = stacks[size, back]
            if old.total == -np.inf:
                break
            for a in range(max(old.end - DISTORTION_LIMIT, 0), min(old.end + DISTORTION_LIMIT + 1, n)):
                covered, jump = old.covered, abs(a - old.end)
                for length in range(1, min(MAX_PHRASE, n - a) + 1):
                    end, span, stack = a + length, a * MAX_PHRASE + length - 1, stacks[size + length]
                    if covered >> end - 1 & 1:
                        break
                    covered |= 1 << end - 1
                    ahead, gap = _ahead(futures, covered, n)
                    if end - gap > DISTORTION_LIMIT:
                        break
                    if size + length < n:
                        ahead += weights[DISTORTION] * abs(end - gap)
                    for option in range(options.starts[span], options.starts[span + 1]):
                        score = old.score + estimates[option] + weights[DISTORTION] * jump
                        if score + ahead + SLACK < floors[size + length] and size + length < n:
                            continue
                        log, first, second = _read(model, old.first, old.second, options.words[option])
                        if size + length == n:
                            log += log_probability(model, first, second, END)
                        score += weights[LANGUAGE] * (log - options.features[option, LANGUAGE])
                        if score + ahead <= floors[size + length]:
                            continue
                        new = stack[_rival(stack, covered, end, first, second)]
                        if score + ahead > new.total:
                            new.total, new.score, new.language = score + ahead, score, old.language + log
                            new.covered, new.end, new.first, new.second = covered, end, first, second
                            new.option, new.length, new.back, new.jump = option, length, back, old.jump + jump
                            floors[size + length] = stack[_rival(stack, -1, 0, 0, 0)].total

    words, features = [], np.zeros(len(weights))
    last = step = stacks[n, np.argmax(stacks[n]["total"])]
    while n:
        for word in options.words[step.option, ::-1]:
            if word != NOTHING:
                words.append(word)
        features[:DISTORTION] += options.features[step.option]
        n -= step.length
        step = stacks[n, step.back]
    features[LANGUAGE], features[DISTORTION] = last.language, last.jump
    return np.array(words), features
