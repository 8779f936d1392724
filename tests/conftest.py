import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from castlink.models import Models

ROOT = Path(__file__).parent.parent

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")

# Tests choose their models themselves, whatever the developer's shell says.
os.environ.pop("CASTLINK_MODELS", None)


@pytest.fixture(scope="session")
def data():
    """The evaluation data, which is not part of the project."""
    folder = Path(os.environ.get("CASTLINK_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the evaluation data is absent")
    return folder


@pytest.fixture(scope="session")
def models():
    """The pretrained models that `python start.py test` gathers."""
    folder = ROOT / ".models"
    if not folder.is_dir():
        pytest.skip("the test models are absent")
    return Models(folder, download=False)


@pytest.fixture(scope="session")
def castlink():
    """Run the command as a user would, with no hub to reach."""

    def run(*arguments, stdin=None):
        return subprocess.run(
            [sys.executable, "-m", "castlink", *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env=os.environ | {"HF_HUB_OFFLINE": "1", "PYTHONUTF8": "1"},
            check=False,
        )

    return run
