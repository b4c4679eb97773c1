"""Plain text from a card that was written for a web page."""

import re
from html import unescape
from html.entities import html5

# Only whole entities and closed tags, so that "R&D", "I <3 mud" and "Say <name>" stay as they are.
_ENTITY = re.compile(r"&(?:amp;)*(#?\w{1,30};)")
_BREAK = re.compile(r"<(?:br\s*/?|/?(?:p|div|li)|img\s[^<>]*)>", re.IGNORECASE)
_STYLED = re.compile(r"<([a-z][a-z1-6]*)(?:\s[^<>]*)?>(.*?)</\1>", re.IGNORECASE)
_LINK = re.compile(r"\[([^\[\]]+)\]\(https?://[^\s)]+\)")


def without_markup(text: str) -> str:
    # `unescape` alone would find "&not" in "fish&notes;".
    text = _ENTITY.sub(lambda e: unescape(f"&{e[1]}") if e[1][0] == "#" else html5.get(e[1], e[0]), text)
    text = " ".join(filter(None, map(str.strip, _BREAK.split(text))))
    for _ in range(3):  # Tags may nest.
        text = _STYLED.sub(r"\2", text)
    return _LINK.sub(r"\1", text)
