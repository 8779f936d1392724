"""Alignment learned from a few hundred pairs with gold links, on top of an unsupervised model."""
