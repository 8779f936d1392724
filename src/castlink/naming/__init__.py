"""From evidence to names. It sees tracks, lines and mentions, never a file or a pixel."""
