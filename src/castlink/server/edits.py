"""The corrections that the page can send, checked for shape before they reach the model."""

from typing import Annotated, assert_never

from msgspec import Meta, Struct

from castlink.pipeline.review import Changes, Review

Ids = Annotated[list[int | str], Meta(min_length=1)]
Index = Annotated[int, Meta(ge=0)]


class NameTracks(Struct, tag="name_tracks"):
    ids: Ids
    name: str | None


class MarkFalse(Struct, tag="mark_false"):
    ids: Ids


class NameLine(Struct, tag="name_line"):
    index: Index
    name: str | None


class NameMention(Struct, tag="name_mention"):
    index: Index
    name: str | None


class Rename(Struct, tag="rename"):
    old: str
    new: str


class Undo(Struct, tag="undo"):
    pass


Edit = NameTracks | MarkFalse | NameLine | NameMention | Rename | Undo


class EditRequest(Struct):
    revision: str  # of the result that the user was looking at
    edit: Edit


def apply(edit: Edit, review: Review) -> Changes:
    match edit:
        case NameTracks(ids, name):
            return review.name_tracks(ids, name)
        case MarkFalse(ids):
            return review.mark_false(ids)
        case NameLine(index, name):
            return review.name_line(index, name)
        case NameMention(index, name):
            return review.name_mention(index, name)
        case Rename(old, new):
            return review.rename(old, new)
        case Undo():
            return review.undo()
    assert_never(edit)
