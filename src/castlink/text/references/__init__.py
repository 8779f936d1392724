"""The names that people speak: whom they mean, and whether in the first, second or third person."""

from castlink.text.references.finder import with_references

__all__ = ["with_references"]
