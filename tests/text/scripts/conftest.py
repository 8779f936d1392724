import pytest

from castlink.text.scripts import read_script


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Save text or bytes and read them as a script."""
    folder = tmp_path_factory.mktemp("scripts")

    def save_and_read(content, name="script.txt", cast=None):
        path = folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_script(path, cast)

    return save_and_read
