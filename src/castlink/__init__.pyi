from . import bitext as bitext
from . import learn as learn
from .errors import InputError as InputError
from .pipeline.job import name as name
from .result import Result as Result
from .result import load as load
from .text.scripts import read_script as read_script
from .text.subtitles import read_subtitles as read_subtitles
