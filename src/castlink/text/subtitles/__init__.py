"""Subtitle files and tracks, read into cues."""

from castlink.text.subtitles.reader import read_subtitles


__all__ = ["read_subtitles"]
