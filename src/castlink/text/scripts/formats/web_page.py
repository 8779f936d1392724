"""Saved web pages."""

import html
import re


def read_web_page(markup: str) -> str:
    markup = re.sub(r"(?i)<(?:p|br|h\d)\b[^>]*>", "\n", " ".join(markup.split()))
    return html.unescape(re.sub(r"<[^>]*>", "", markup))
