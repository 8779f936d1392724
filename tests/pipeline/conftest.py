import pytest
from sample_episode import make_episode


@pytest.fixture
def episode(tmp_path):
    return make_episode(tmp_path / "in puts é", scenes=4)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "結果 #1"
