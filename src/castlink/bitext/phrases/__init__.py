"""Phrase tables from word links (Koehn, Och and Marcu 2003), in the format of the Moses decoder."""
