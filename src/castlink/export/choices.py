"""What can be exported. The command line reads this, so it imports nothing heavy."""

from typing import Literal

Format = Literal["srt", "vtt", "ass", "csv", "rttm", "eaf", "otio", "edl", "script", "video", "supercut", "faces"]
TableKind = Literal["appearances", "lines", "people", "mentions"]
