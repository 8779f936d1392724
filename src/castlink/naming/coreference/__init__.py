"""Whom each mention means: a fitted default, the paper's mention block, and the paper's two baselines."""

from castlink.mentions import Mentions
from castlink.naming.coreference.discourse import Resolution, Resolver

__all__ = ["METHODS", "Resolution", "Resolver", "resolver"]

METHODS = ("default", "paper", "sieve", "haghighi")


def resolver(method: str, mentions: Mentions) -> Resolver:
    """Each method is imported when asked for, so that the default pays for neither Numba nor SciPy."""
    if method == "default":
        from castlink.naming.coreference.ranker import Ranker

        return Ranker(mentions)
    if method == "paper":
        from castlink.naming.coreference.paper import MentionBlock

        return MentionBlock(mentions)
    if method == "sieve":
        from castlink.naming.coreference.sieve import Sieve

        return Sieve(mentions)
    if method == "haghighi":
        from castlink.naming.coreference.haghighi import EntityModel

        return EntityModel(mentions)
    raise ValueError(f"{method!r} is no method for mentions; choose from {', '.join(METHODS)}")
