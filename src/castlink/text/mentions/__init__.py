"""Finding the people that a script's descriptions mention."""

from castlink.text.mentions.finder import find_mentions

__all__ = ["find_mentions"]
