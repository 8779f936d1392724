import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from castlink.errors import InputError
from castlink.tables import read_table

CELL = st.text('ab ,;|"\n', max_size=6).map(lambda text: f"x{text}y")


@given(records=st.lists(st.tuples(CELL, CELL), max_size=5), separator=st.sampled_from(",;\t|"))
def test_what_a_csv_writer_saves_comes_back(tmp_path_factory, records, separator):
    path = tmp_path_factory.getbasetemp() / "table.csv"
    with path.open("w", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([["A title"], [], ["Text ", "NAME"], *records, ["", ""]])
    assert [(row["text"], row["name"]) for row in read_table(path, ["name", "text"])] == records


def test_numbers_and_their_lines(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text('Start (s);name\n1,5;"two\nlines"\n\nsoon;x\n')
    first, second = read_table(path, ["start"], ["name", "end"])
    assert (first.number("start"), first["end"]) == (1.5, "")
    with pytest.raises(InputError, match='line 5: "start" should be a number, not "soon"'):
        second.number("start")


def test_a_missing_column_is_named(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("id,who\n1,Mira\n")
    with pytest.raises(InputError, match="columns id, name"):
        read_table(path, ["id", "name"])
