"""The errors that a user can mend. The command line prints them as one message and ends with status 2."""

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
