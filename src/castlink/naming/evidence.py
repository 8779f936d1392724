"""The one form in which every cue reaches a solver."""

from dataclasses import dataclass

from scipy import sparse

from castlink.naming.episode import Matrix


@dataclass(frozen=True, slots=True, eq=False)
class Evidence:
    """Claims of one kind, each linking a bag of tracks to some names.

    Claim c says that the people in `names[c]` are among the tracks in `bags[c]` or, if `absent`, that they are not.
    Without `names`, claim c is about whoever track c shows. Entries are strengths; how far the cue as a whole
    deserves trust is for the solver to say.

    Claims with an `event` are about a person as a whole, not track by track. There is one for each line, `names`
    counts how often the event befalls each name there, and the bags say whom it would befall if it did.
    """

    cue: str
    bags: sparse.csr_array  # (n_claims, n_tracks)
    names: Matrix | None = None  # (n_claims, n_names + 1)
    absent: bool = False
    event: str | None = None
    firm: bool = False  # a rule rather than a tendency: it counts in full for the people whom the tracks show

    @classmethod
    def by_track(cls, cue: str, names: Matrix, *, absent: bool = False) -> "Evidence":
        """One claim about each track."""
        return cls(cue, sparse.eye_array(len(names), format="csr"), names, absent)

    def support(self, labels: Matrix | None = None) -> Matrix:
        """How strongly the claims speak for each name on each track; claims about tracks need their `labels`."""
        support = self.bags.T @ (labels if self.names is None else self.names)
        return -support if self.absent else support
