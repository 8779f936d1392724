"""Scripts and subtitles: reading them, their cast and mentions, and timing one by the other."""
