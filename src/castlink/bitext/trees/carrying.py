"""What the links carry over from a source tree: votes for the target's tags, arcs and relations."""

from typing import NamedTuple

import numpy as np

from castlink.bitext.corpus import Floats, Integers
from castlink.bitext.trees.conllu import Tree
from castlink.bitext.trees.parser import Labels

SKIPPING = 0.5  # the vote of an arc that passes over a head with no link


class Source(NamedTuple):
    """A source tree in numbers, with its links."""

    heads: Integers  # from 0; the root has its own place
    tags: Integers
    relations: Integers
    links: Floats  # (source words, target words)

    @classmethod
    def of(cls, tree: Tree, links: Floats, labels: Labels) -> "Source":
        heads = [head - 1 if head else word for word, head in enumerate(tree.heads)]
        relations = [labels.relations.index(own) if own in labels.relations else 0 for own in tree.relations]
        return cls(np.array(heads), np.array(list(map(labels.tags.index, tree.tags))), np.array(relations), links)

    @property
    def is_root(self) -> np.ndarray:
        return self.heads == np.arange(len(self.heads))

    def tag_votes(self, n_tags: int) -> np.ndarray:
        """(target words, n_tags)"""
        return self.links.T @ np.eye(n_tags)[self.tags]

    def conserved(self, skipping: float) -> np.ndarray:
        """For each target arc, the chance that it joins the partners of a source arc's two words."""
        links, is_root = self.links.astype(float), self.is_root
        lost = skipping * (1 - links.sum(axis=1)).clip(0)[self.heads] * ~is_root
        above = links[self.heads] + (lost * ~is_root[self.heads])[:, None] * links[self.heads[self.heads]]
        votes = links[~is_root].T @ above[~is_root]
        np.fill_diagonal(votes, (is_root + lost * is_root[self.heads]) @ links)
        return votes.clip(max=1).ravel()

    def relation_votes(self, heads: Integers, n_relations: int) -> np.ndarray:
        """(target words, n_relations), from the source arcs that the target's arcs from `heads` conserve."""
        conserving = self.links * self.links[self.heads][:, heads] * ~self.is_root[:, None]
        return conserving.T @ np.eye(n_relations)[self.relations] * (heads != np.arange(len(heads)))[:, None]


def labels_of(trees: list[Tree]) -> Labels:
    relations = {relation for tree in trees for head, relation in zip(tree.heads, tree.relations, strict=True) if head}
    return Labels(
        sorted({tag for tree in trees for tag in tree.tags}), ["dep", *sorted(relations - {"dep", "root", "_"})]
    )
