"""Parallel sentences from two languages' subtitles of one video."""
