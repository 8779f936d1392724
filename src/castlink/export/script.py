"""The script as it stands, with a name in brackets after each pronoun and nominal."""

from castlink.export.text import one_line
from castlink.result import Result


def resolved_script(result: Result) -> str:
    assert result.script
    text, pieces, done = result.script.text, [], 0
    for mention in sorted(result.mentions, key=lambda mention: (mention.span[1], -mention.span[0])):
        # "The guard [Guard]" would tell nothing.
        if mention.name and mention.kind != "name" and not _ends_with(mention.text, mention.name):
            pieces += [text[done : mention.span[1]], f" [{one_line(mention.name)}]"]
            done = mention.span[1]
    return "".join(pieces) + text[done:]


def _ends_with(text: str, name: str) -> bool:
    words = name.casefold().split()
    return text.casefold().split()[-len(words) :] == words
