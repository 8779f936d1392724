import pytest
from sample_result import write_sample

from castlink.export import export


@pytest.fixture(scope="session")
def out(tmp_path_factory):
    """The sample's result folder, which tests only read."""
    return write_sample(tmp_path_factory.mktemp("sample"))


@pytest.fixture
def exported(out, tmp_path):
    """Export the sample, or another result that has no files of its own."""

    def run(format, file, result=None, **options):
        if result:
            result.save(tmp_path / "other")
        export(tmp_path / "other" if result else out, format, tmp_path / file, **options)
        return tmp_path / file

    return run
