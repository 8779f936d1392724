"""From a model's beliefs to links."""

from dataclasses import dataclass, replace
from typing import get_args

from castlink.bitext.choices import Decoder, Direction, Heuristic
from castlink.bitext.corpus import Corpus, Floats
from castlink.bitext.heuristics import symmetrise
from castlink.bitext.links import Links
from castlink.bitext.model import Beliefs, Inference, Matcher

THRESHOLD = 0.5  # which, in one direction, leaves each emitted word one link at most


@dataclass(frozen=True)
class Decoding:
    """How links are chosen.

    By default a link is kept if the two directions' combined posterior passes the threshold, which is 0.5 unless
    given. A supervised model decodes by matching, unless a threshold is given. With a `heuristic`, each direction is
    decoded alone and the two are merged; Viterbi decoding always needs one, and takes grow-diag-final-and unless told
    otherwise.
    """

    decoder: Decoder = "posterior"
    direction: Direction = "both"
    heuristic: Heuristic | None = None
    threshold: float | None = None
    probabilities: bool = False

    def __post_init__(self) -> None:
        for value, allowed in ((self.decoder, Decoder), (self.direction, Direction), (self.heuristic, Heuristic)):
            if value is not None and value not in get_args(allowed):
                raise ValueError(f"{value!r} is not one of {', '.join(get_args(allowed))}")
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise ValueError(f"the threshold must lie between 0 and 1, not {self.threshold}")
        if self.threshold is not None and self.decoder == "viterbi":
            raise ValueError("Viterbi decoding has no threshold")
        if self.heuristic and self.direction != "both":
            raise ValueError("a heuristic merges both directions, so it cannot go with just one")


def decode(inference: Inference, decoding: Decoding, batch: Corpus) -> Links:
    threshold = THRESHOLD if decoding.threshold is None else decoding.threshold
    combined = decoding.decoder == "posterior" and decoding.direction == "both" and not decoding.heuristic
    matcher = inference if combined and decoding.threshold is None and isinstance(inference, Matcher) else None
    if (decoding.decoder == "posterior" and not matcher) or decoding.probabilities:
        beliefs = inference.beliefs(batch)
        probabilities = link_probabilities(inference, batch, beliefs, decoding.direction)

    if matcher:
        links = matcher.match(batch)
    elif combined:
        links = Links.from_cells(batch, probabilities > threshold)
    else:
        directed = inference.viterbi(batch) if decoding.decoder == "viterbi" else beliefs.posteriors
        forward, reverse = (Links.from_cells(batch, cells > threshold) for cells in directed)
        if decoding.direction == "both":
            links = symmetrise(forward, reverse, decoding.heuristic or "grow-diag-final-and")
        else:
            links = forward if decoding.direction == "forward" else reverse

    if decoding.probabilities:
        links = replace(links, probabilities=probabilities[links.cells(batch)].clip(0, 1))
    return links


def link_probabilities(inference: Inference, batch: Corpus, beliefs: Beliefs, direction: Direction) -> Floats:
    if direction == "both":
        return inference.combine(batch, beliefs)
    return beliefs.posteriors[("forward", "reverse").index(direction)]
