"""One look for all progress bars."""

import sys

from tqdm import tqdm


def progress_bar(description: str, total: float | None) -> tqdm:
    """A bar on standard error with the time remaining. Quick work shows none, and a log gets few lines."""
    return tqdm(
        desc=description,
        total=total,
        delay=1,
        mininterval=0.2 if sys.stderr.isatty() else 10,
        leave=False,
        bar_format="{desc}: {percentage:3.0f}% {bar:24} {remaining} left" if total else "{desc}: {elapsed}",
    )
