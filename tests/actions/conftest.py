import pytest
from sample_actions import filmed, mill
from sample_result import write_sample

from castlink.actions import index_actions


@pytest.fixture
def saved(tmp_path):
    """Save and index a result, and give its folder."""

    def save(result=None, name="out"):
        result = result or mill()
        result.save(tmp_path / name)
        index_actions(result, tmp_path / name)
        return tmp_path / name

    return save


@pytest.fixture
def film(tmp_path):
    return write_sample(tmp_path, filmed())
