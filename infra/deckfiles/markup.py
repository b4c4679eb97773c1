"""Plain text from a card that was written for a web page."""

import html
import re
from html.entities import html5

# Only whole entities and closed tags, so that "R&D", "I <3 mud" and "Say <name>" stay as they are.
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7};|#[xX][\da-fA-F]{1,6};|\w+;)")
_BREAK = re.compile(r"(?:\s*+(?:<br\s*/?>|</?(?:p|div|li)>|<img\s[^<>]*>))+\s*", re.IGNORECASE)
_STYLED = re.compile(r"<([a-z][a-z1-6]*)(?:\s[^<>]*)?>(.*?)</\1>", re.IGNORECASE)
_LINK = re.compile(r"\[([^\[\]]+)\]\(https?://[^\s)]+\)")


def without_markup(text: str) -> str:
    text, count = _BREAK.sub(" ", _ENTITY.sub(_character, text)), 1
    while count:
        text, count = _STYLED.subn(r"\2", text)
    return _LINK.sub(r"\1", text)


def _character(entity: re.Match[str]) -> str:
    name = entity[1]
    character = html.unescape(f"&{name}") if name.startswith("#") else html5.get(name, entity[0])
    return character.replace("\xa0", " ")
