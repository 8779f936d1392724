"""The action dictionary's page, beside its data set."""

from pathlib import Path

from castlink.actions.clips import filling
from castlink.actions.dictionary import Dictionary, choose_examples, write_data_set
from castlink.actions.folders import Folders
from castlink.appearances import clock
from castlink.errors import CastlinkError
from castlink.files import StrPath, write_file
from castlink.result import PAGE_FILE
from castlink.web.page import templates


def write_dictionary(
    results: Folders, folder: StrPath, *, per_verb: int = 10, min_confidence: float = 0.5, clips: bool = True
) -> Dictionary:
    """Fill a new or empty folder with `index.html`, `metadata.csv` and the clips of results that have a video."""
    entries = choose_examples(results, Path(folder), per_verb=per_verb, min_confidence=min_confidence, clips=clips)
    if not entries:
        raise CastlinkError(f"no action has a confidence of {min_confidence:g} or more; lower --min-confidence")
    with filling(Path(folder)) as scratch:
        write_data_set(entries, scratch)
        page = templates().get_template("templates/dictionary.html").render(entries=entries, clock=clock)
        write_file(scratch / PAGE_FILE, page)
    return entries
