"""Tables as spreadsheets save them: any separator and encoding, a title above the header, empty rows."""

import csv
import io
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from castlink.errors import InputError
from castlink.files import MEGABYTE, StrPath, decode, read_bytes

MAX_BYTES = 50 * MEGABYTE
MAX_TITLE_ROWS = 30
SEPARATORS = ",;\t|"
UNPRINTABLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\xad\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True, slots=True)
class Row:
    """One record. Its cells are stripped, and a column that the file lacks reads as empty."""

    path: StrPath
    line: int
    cells: Mapping[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def number(self, column: str) -> float:
        """The cell as a finite number, with a decimal point or a decimal comma."""
        try:
            value = float(self[column].replace(",", ".").replace("−", "-"))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise self.error(f'"{column}" should be a number, not "{self[column]}"')
        return value

    def error(self, cause: str) -> InputError:
        return InputError(self.path, cause, self.line)


class Sheet:
    """A table's text, before anything is known of its columns."""

    def __init__(self, path: StrPath, text: str | None = None) -> None:
        if text is None:
            data = read_bytes(path, MAX_BYTES)
            if data.startswith(_WORKBOOK_SIGNATURES):
                raise InputError(path, "this is a workbook or another office file; save it as CSV")
            text = decode(data, path)
        self.path, self.text = path, text.removeprefix("\ufeff")

    def records(self, separator: str) -> Iterator[tuple[int, list[str]]]:
        """The first line and the cells of each record that is not empty."""
        reader = csv.reader(io.StringIO(self.text, newline=""), delimiter=separator, skipinitialspace=True)
        line = 1
        try:
            for record in reader:
                cells = [UNPRINTABLE.sub("", cell).strip() for cell in record]
                if any(cells):
                    yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            raise InputError(self.path, f"this cannot be read as CSV ({error})", line) from error

    def rows(self, columns: Mapping[str, Sequence[str]], required: Sequence[str]) -> list[Row] | None:
        """The rows under the header, or None if no header has the required columns.

        `columns` gives the headings that each column may have, best first.
        """
        headers = (
            (_locate(cells, columns), line, separator, cells)
            for separator in SEPARATORS
            for line, cells in islice(self.records(separator), MAX_TITLE_ROWS)
        )
        complete = [header for header in headers if all(column in header[0] for column in required)]
        if not complete:
            return None
        places, header_line, separator, header = max(complete, key=lambda found: (len(found[0]), len(found[3])))
        rows = []
        for line, cells in self.records(separator):
            if line <= header_line or cells == header:
                continue
            if len(cells[-1].splitlines()) > 1 and self.text.count('"') % 2:
                raise InputError(self.path, "a quotation mark is never closed", line)
            if any(cells[len(header) :]):
                cause = f"this row has more cells than the header; put quotes around a cell that holds {separator!r}"
                raise InputError(self.path, cause, line)
            rows.append(Row(self.path, line, {name: cells[at] for name, at in places.items() if at < len(cells)}))
        return rows


def read_table(path: StrPath, required: Sequence[str], optional: Sequence[str] = ()) -> list[Row]:
    """The rows of a CSV file. Headings match in any order, letter case and spacing; other columns are ignored."""
    rows = Sheet(path).rows({column: [column] for column in (*required, *optional)}, required)
    if rows is None:
        raise InputError(path, f"no header row has the columns {', '.join(required)}")
    return rows


def _locate(header: list[str], columns: Mapping[str, Sequence[str]]) -> dict[str, int]:
    keys = [_key(heading) for heading in header]
    found = {column: [key for key in map(_key, headings) if key in keys] for column, headings in columns.items()}
    return {column: keys.index(matches[0]) for column, matches in found.items() if matches}


def _key(heading: str) -> str:
    """A heading without case, spacing or a note in brackets: "Start (s)" is "start"."""
    return re.sub(r"\([^()]*\)|[\W_]", "", heading).casefold()
