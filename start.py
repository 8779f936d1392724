"""Run castlink from a fresh clone, with nothing but Python 3.11 or later.

python start.py demo       any castlink command, in an environment that is made in .venv
python start.py test       the tests; further arguments go to pytest
python start.py lint       ruff, mypy and import-linter
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")


def run(program, *arguments, cwd=ROOT):
    if status := subprocess.call([PROGRAMS / program, *arguments], cwd=cwd):
        sys.exit(status)


def install(extras):
    """Install castlink with these extras, unless that was done since pyproject.toml last changed."""
    stamp = ENVIRONMENT / f"installed{extras}"
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == digest:
        return
    if not PROGRAMS.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    print("Installing castlink into .venv, which takes a minute or two.", file=sys.stderr)
    run("python", "-m", "pip", "install", "--quiet", "--editable", f".{extras}")
    stamp.write_text(digest)


def main(arguments):
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("castlink needs Python 3.11 or later.")
    if not arguments:
        sys.exit(__doc__)
    if arguments[0] == "test":
        install("[dev]")
        run("python", "tests/gather_models.py")
        run("pytest", "--numprocesses=auto", "--dist=loadfile", *arguments[1:])
    elif arguments[0] == "lint":
        install("[dev]")
        run("ruff", "check")
        run("ruff", "format", "--check")
        run("mypy")
        run("lint-imports")
    else:
        install("")
        run("castlink", *arguments, cwd=None)


if __name__ == "__main__":
    main(sys.argv[1:])
