"""A result as one HTML file that opens from disk."""

from functools import cache
from pathlib import Path
from typing import Any

import jinja2
import msgspec
from markupsafe import Markup

from castlink.files import StrPath, write_file
from castlink.result import PAGE_FILE, Result
from castlink.web.view import link_from_disk, view


def write_page(result: Result, folder: StrPath) -> None:
    write_file(Path(folder) / PAGE_FILE, render(view(result, Path(folder), link_from_disk)))


def render(data: dict[str, Any]) -> str:
    """The page for a result's view. It has the editing tools if the view has a "review" part."""
    # With no "<" in it, nothing in the data can end its script element.
    embedded = Markup(msgspec.json.encode(data).decode().replace("<", r"\u003c"))
    return templates().get_template("templates/page.html").render(data=data, embedded=embedded)


@cache
def templates() -> jinja2.Environment:
    here = Path(__file__).parent
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(here), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.globals["inline"] = lambda path: Markup((here / path).read_text(encoding="utf-8"))
    return environment
