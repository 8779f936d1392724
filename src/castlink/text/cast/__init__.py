"""The cast: people from a script's speaker labels or from a user's list, and what their names tell."""

from castlink.text.cast.cast_file import read_cast
from castlink.text.cast.gather import gather_cast
from castlink.text.cast.labels import Label, find_person, parse_label
from castlink.text.cast.names import gender_of_name, gender_of_word, natural_case, split_title

__all__ = [
    "Label",
    "find_person",
    "gather_cast",
    "gender_of_name",
    "gender_of_word",
    "natural_case",
    "parse_label",
    "read_cast",
    "split_title",
]
