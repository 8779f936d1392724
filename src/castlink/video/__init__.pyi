from .analysis import analyse as analyse
from .analysis import faces_in_picture as faces_in_picture
from .container import probe as probe
from .decoding import frames as frames
from .picture import Frame as Frame
from .recognisers import FaceModels as FaceModels
from .recognisers import face_models as face_models
from .scenes import scenes_from_shots as scenes_from_shots
