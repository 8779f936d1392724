"""Verb frames: who does what to whom in a script's descriptions."""

from castlink.text.frames.finder import VerbFrame, find_frames
from castlink.text.frames.phrases import Phrase

__all__ = ["Phrase", "VerbFrame", "find_frames"]
