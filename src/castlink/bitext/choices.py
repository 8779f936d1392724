"""The names that users choose among. The command line reads them without importing anything heavy."""

from typing import Literal

ModelName = Literal["agreement", "ibm1", "ibm2", "hmm", "bijective", "symmetric", "ibm3", "ibm4"]
Decoder = Literal["posterior", "viterbi"]
Direction = Literal["both", "forward", "reverse"]
Heuristic = Literal["intersect", "union", "grow-diag", "grow-diag-final", "grow-diag-final-and"]

MAX_PHRASE_LENGTH = 20
