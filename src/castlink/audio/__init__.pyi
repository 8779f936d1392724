from .detector import find_speech as find_speech
from .sync import synchronise as synchronise
