"""Timing a script against subtitles: who says each line, and when each scene and description happens."""

from castlink.text.timing.dialogue import time_script

__all__ = ["time_script"]
