from .detector import find_speech as find_speech
from .encoder import find_voice_model as find_voice_model
from .sync import synchronise as synchronise
from .transcription import transcribe as transcribe
from .turns import find_turns as find_turns
from .voices import cluster_voices as cluster_voices
from .voices import embed_voices as embed_voices
from .whisper_weights import check_transcription as check_transcription
