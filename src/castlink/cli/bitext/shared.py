"""What the `bitext` commands have in common."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from castlink.errors import CastlinkError

if TYPE_CHECKING:
    from castlink.bitext.aligner import Translation

TextArgument = Annotated[str, typer.Argument(metavar="FILE", help='Lines of "source ||| target".')]
LinksArgument = Annotated[str, typer.Argument(metavar="LINKS", help='A line of i-j links for each pair, or "-".')]
ThreadsOption = Annotated[int | None, typer.Option(min=1, metavar="N", help="[default: all cores]")]


def check_same_length(one: str, n_lines: int, other: str, n_other_lines: int) -> None:
    from castlink.bitext.corpus import unequal_lengths

    if n_lines != n_other_lines:
        longer, shorter = (one, other) if n_lines > n_other_lines else (other, one)
        raise unequal_lengths(longer, shorter, min(n_lines, n_other_lines))


@contextmanager
def bad_options() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise CastlinkError(str(error)) from error


def lexicon_text(rows: Iterable["Translation"]) -> str:
    from castlink.bitext.aligner import Translation

    lines = ("{}\t{}\t{:.4f}\t{:.4f}\t{:.1f}\n".format(*row) for row in rows)
    return "\t".join(Translation._fields) + "\n" + "".join(lines)


def pair_line(sides: Iterable[list[str]]) -> str:
    return " ||| ".join(map(" ".join, sides)) + "\n"


def write(pieces: Iterable[str | bytes]) -> None:
    """As bytes, so that other tools get UTF-8 and plain line ends on every system."""
    for piece in pieces:
        sys.stdout.buffer.write(piece.encode() if isinstance(piece, str) else piece)
    sys.stdout.buffer.flush()
