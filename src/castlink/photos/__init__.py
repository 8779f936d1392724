"""Naming the faces in captioned pictures."""
