"""CoNLL-U, read line by line so that faults have a place and all but the annotation is written back as it came."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from castlink.bitext.corpus import name_of, read_lines
from castlink.errors import InputError
from castlink.files import StrPath

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
N_COLUMNS = 10
MAX_WORDS = 1000  # Parsing takes time by the cube of the length: a few seconds at this limit.
_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?", re.ASCII)


class Tree(NamedTuple):
    """For each word. Heads count from 1, and 0 is the root."""

    heads: list[int]
    tags: list[str]
    relations: list[str]


@dataclass(eq=False)
class Sentence:
    line: int  # where it starts in its file
    rows: list[list[str]] = field(default_factory=list)  # the columns of every line; a comment has one
    words: list[list[str]] = field(default_factory=list)  # those rows that are words

    @property
    def forms(self) -> list[str]:
        return [row[FORM] for row in self.words]

    @property
    def tree(self) -> Tree:
        """Of a sentence that was read as parsed."""
        heads, tags, relations = ([row[column] for row in self.words] for column in (HEAD, UPOS, DEPREL))
        return Tree(list(map(int, heads)), tags, relations)

    def contractions(self) -> Iterator[tuple[str, list[str]]]:
        """Each multiword token, with its words."""
        for row in self.rows:
            if len(row) > 1 and "-" in row[ID]:
                first, last = map(int, row[ID].split("-"))
                yield row[FORM], self.forms[first - 1 : last]

    def written(self, tree: Tree) -> str:
        """With `tree` in place of any that it had. A word's enhanced dependencies would contradict it, and go."""
        annotations, lines = zip(*tree, strict=True), []
        for row in self.rows:
            if row[ID].isdigit():
                head, tag, relation = next(annotations)
                row = [*row[:UPOS], tag, row[XPOS], row[FEATS], str(head), relation, "_", row[MISC]]
            lines.append("\t".join(row) + "\n")
        return "".join(lines) + "\n"


def read_conllu(path: StrPath, *, parsed: bool = False) -> list[Sentence]:
    """If `parsed`, every sentence must be a tree with one root. Otherwise the first two columns are enough."""
    lines = enumerate((line.decode().strip("\r\n ") for line in read_lines(path)), start=1)
    sentences = []
    comments: list[tuple[int, str]] = []
    for is_text, block in groupby(lines, key=lambda line: bool(line[1].strip())):
        if is_text:
            comments += block  # Comments that stand apart belong to the next sentence.
            if not all(text.startswith("#") for _, text in comments):
                sentences.append(_sentence(comments, name_of(path), parsed))
                comments = []
    if not sentences:
        raise InputError(name_of(path), "there is no sentence in it")
    return sentences


def read_plain(path: StrPath) -> list[Sentence]:
    """A sentence on each line, with spaces between its words."""
    sentences = []
    for number, line in enumerate(read_lines(path), start=1):
        if rows := [(number, f"{n}\t{word.decode()}") for n, word in enumerate(line.split(), start=1)]:
            sentences.append(_sentence(rows, name_of(path), parsed=False))
    return sentences


def check_parallel(one: list[Sentence], one_path: StrPath, other: list[Sentence], other_path: StrPath) -> None:
    for longer, path, shorter, shorter_path in ((one, one_path, other, other_path), (other, other_path, one, one_path)):
        if len(longer) > len(shorter):
            cause = f"this sentence has no partner, since {name_of(shorter_path)} has only {len(shorter):,}"
            raise InputError(name_of(path), cause, longer[len(shorter)].line)


def _sentence(lines: list[tuple[int, str]], path: StrPath, parsed: bool) -> Sentence:
    sentence, numbers, ranges = Sentence(lines[0][0]), [], []
    for number, text in lines:
        if text.startswith("#"):
            sentence.rows.append([text.rstrip("\t")])
            continue
        row, expected = [cell.strip(" ") for cell in text.rstrip("\t").split("\t")], len(sentence.words) + 1
        if not (len(row) == N_COLUMNS or (len(row) == 2 and not parsed)):
            raise InputError(
                path, f"CoNLL-U has ten columns with tabs between them, and this line has {len(row)}", number
            )
        if not (match := _ID.fullmatch(row[ID])) or int(match[1]) != expected - (match[2] == "."):
            hint = "; a blank line must stand between sentences" if row[ID] == "1" else ""
            raise InputError(path, f'the ID is "{row[ID][:20]}" where word {expected} is due{hint}', number)
        if not row[FORM]:
            raise InputError(path, "the word has no form", number)
        sentence.rows.append([cell or "_" for cell in row] + ["_"] * (N_COLUMNS - len(row)))
        if not match[2]:
            sentence.words.append(sentence.rows[-1])
            numbers.append(number)
        elif match[2] == "-":
            ranges.append((int(match[1]), int(match[3]), number))
    for first, last, number in ranges:
        if not first < last <= len(numbers):
            raise InputError(path, f"the multiword token {first}-{last} does not fit its sentence", number)
    if not 0 < len(numbers) <= MAX_WORDS:
        raise InputError(path, f"a sentence must have 1 to {MAX_WORDS:,} words, not {len(numbers):,}", sentence.line)
    if parsed:
        _check_tree((row[HEAD] for row in sentence.words), numbers, path)
    return sentence


def _check_tree(written: Iterable[str], numbers: list[int], path: StrPath) -> None:
    heads, places = [0], {str(place): place for place in range(len(numbers) + 1)}
    for head, number in zip(written, numbers, strict=True):
        if head not in places:
            raise InputError(
                path,
                f'the head is "{head[:20]}", not a number from 0 to {len(numbers)}; are these sentences parsed?',
                number,
            )
        if head == "0" and 0 in heads[1:]:
            raise InputError(path, "this is the sentence's second root", number)
        heads.append(places[head])
    rooted = {0}
    for word in range(1, len(heads)):
        passed = set()
        while word not in rooted:
            if word in passed:
                raise InputError(path, f"the heads form a cycle through word {word}", numbers[word - 1])
            passed.add(word)
            word = heads[word]
        rooted |= passed
