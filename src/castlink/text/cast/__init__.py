"""The cast: people from a script's speaker labels or from a user's list, and what their names tell."""

from castlink.text.cast.cast_file import read_cast
from castlink.text.cast.gather import Clues, gather_cast
from castlink.text.cast.labels import Label, find_person, is_off_screen, parse_label
from castlink.text.cast.names import Name, gender_of_name, gender_of_word, natural_case, split_title

__all__ = [
    "Clues",
    "Label",
    "Name",
    "find_person",
    "gather_cast",
    "gender_of_name",
    "gender_of_word",
    "is_off_screen",
    "natural_case",
    "parse_label",
    "read_cast",
    "split_title",
]
