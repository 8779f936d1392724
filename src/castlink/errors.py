"""The errors that a user can mend. The command line prints them as one message and ends with status 2."""

import errno
from os import PathLike


class CastlinkError(Exception):
    """Something that the user must change before the job can run."""


class InputError(CastlinkError, ValueError):
    """A file that cannot be used, with the place and the cause."""

    def __init__(self, path: str | PathLike[str], cause: str, line: int | None = None) -> None:
        super().__init__(path, cause, line)
        self.path, self.cause, self.line = path, cause, line

    def __str__(self) -> str:
        place = "" if self.line is None else f", line {self.line}"
        return f"{self.path}{place}: {self.cause}"


class MissingExtraError(CastlinkError, ImportError):
    """A feature whose optional packages are not installed."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(feature, extra)
        self.feature, self.extra = feature, extra

    def __str__(self) -> str:
        return (
            f'{self.feature} needs the "{self.extra}" extra. In castlink\'s folder, run: pip install ".[{self.extra}]"'
        )


_REMEDIES = {
    errno.ENOSPC: "the disk is full; free some space and run the same command again",
    errno.EROFS: "this disk is read-only; choose another place for the output",
    errno.EACCES: "permission denied; change its permissions, or choose another place",
}


def explain(error: CastlinkError | OSError) -> str:
    """The one message that a user is given."""
    if not isinstance(error, OSError) or not error.strerror:
        return str(error)
    cause = _REMEDIES.get(error.errno or 0, error.strerror.lower())
    return f"{error.filename}: {cause}" if error.filename else cause
