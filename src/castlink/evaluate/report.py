"""All the figures that a set of gold files gives for a result."""

from collections.abc import Iterable
from pathlib import Path

from castlink.errors import InputError
from castlink.evaluate import scores
from castlink.evaluate.mentions import mention_accuracy
from castlink.evaluate.names import NameMatcher
from castlink.files import StrPath, replacing
from castlink.result import Result
from castlink.tables import Sheet

# A gold file is known by its columns.
KINDS = {
    "mentions": ("begin", "end", "kind", "name"),
    "speakers": ("start", "end", "name", "text"),
    "faces": ("time", "x", "y", "name"),
    "tracks": ("id", "name"),
}


def evaluate(
    result: Result, gold: Iterable[StrPath], *, aliases: StrPath | None = None, plots: StrPath | None = None
) -> dict[str, dict[str, float]]:
    """Figures for each kind of gold file. A folder stands for its `gold*.csv` files; `plots` is a folder to draw in."""
    matcher = NameMatcher.from_file(aliases) if aliases else NameMatcher()
    figures = {}
    for kind, path in _gold_files(gold).items():
        if kind == "mentions":
            figures[kind] = {
                f"{name} accuracy": value for name, value in mention_accuracy(result.mentions, path).items()
            }
            continue
        if kind == "speakers":
            marks = scores.mark_speakers(result.lines, path, matcher)
        else:
            marks = (scores.mark_faces if kind == "faces" else scores.mark_tracks)(result, path, matcher)
        figures[kind] = {"accuracy": marks.accuracy, "average precision": marks.average_precision}
        if plots:
            from castlink.evaluate.plots import plot_marks

            with replacing(Path(plots) / f"{kind}.png") as scratch:
                plot_marks(marks, kind).savefig(scratch)
    return figures


def _gold_files(gold: Iterable[StrPath]) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for given in map(Path, gold):
        paths = sorted(given.glob("gold*.csv")) if given.is_dir() else [given]
        if not paths:
            raise InputError(given, "this folder has no gold*.csv file")
        for path in paths:
            if files.setdefault(kind := _kind(path), path) != path:
                raise InputError(path, f"{files[kind]} already labels the {kind}; give one file of each kind")
    return files


def _kind(path: Path) -> str:
    sheet = Sheet(path)
    for kind, columns in KINDS.items():
        if sheet.rows({column: [column] for column in columns}, columns) is not None:
            return kind
    raise InputError(path, f"a gold file has the columns {' or '.join(','.join(one) for one in KINDS.values())}")
