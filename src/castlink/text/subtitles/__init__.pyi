from .embedded import read_embedded as read_embedded
from .reader import read_subtitles as read_subtitles
