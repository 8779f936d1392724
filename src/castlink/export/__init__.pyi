from .exporting import export as export
from .tables import table as table
