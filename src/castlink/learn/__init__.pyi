from .partial.ambiguity import Ambiguity as Ambiguity
from .partial.ambiguity import ambiguous_error as ambiguous_error
from .partial.ambiguity import inseparable_labels as inseparable_labels
from .partial.ambiguity import measure_ambiguity as measure_ambiguity
from .partial.convex import minimise_loss as minimise_loss
from .partial.estimators import ConvexLossClassifier as ConvexLossClassifier
from .partial.estimators import PartialLabelClassifier as PartialLabelClassifier
