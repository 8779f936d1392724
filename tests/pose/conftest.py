import pytest
from sample_figures import make_marked_folder

from castlink import pose
from castlink.pose.blazepose import load_blazepose


@pytest.fixture(scope="session")
def marked(tmp_path_factory):
    return make_marked_folder(tmp_path_factory.mktemp("marked"))


@pytest.fixture(scope="session")
def model_file(marked, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "figures.pose"
    pose.train(marked, out=path, effort=0.06, pretrained=False)
    return path


@pytest.fixture(scope="session")
def parser(model_file):
    return pose.Parser(pose.load_model(model_file), network=None, faces=None)


@pytest.fixture(scope="session")
def network(models):
    return load_blazepose(models) or pytest.skip("the pose model is absent")
