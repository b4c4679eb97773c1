"""Telegram's HTML: a few tags, properly nested, read into plain text and entities."""

import re
from dataclasses import replace

from infra.simulator.api.errors import ApiError, bad_request
from infra.simulator.world.entities import Entity

MAX_ENTITIES = 100
"""Telegram silently drops the formatting beyond this."""
MAX_UNIX_TIME = 2**31 - 1

KINDS = {
    **dict.fromkeys(("b", "strong"), "bold"),
    **dict.fromkeys(("i", "em"), "italic"),
    **dict.fromkeys(("u", "ins"), "underline"),
    **dict.fromkeys(("s", "strike", "del"), "strikethrough"),
    **dict.fromkeys(("tg-spoiler", "span"), "spoiler"),
    "a": "text_link",
    "code": "code",
    "pre": "pre",
    "blockquote": "blockquote",
    "tg-time": "date_time",
}
NAMED = {"lt": "<", "gt": ">", "amp": "&", "quot": '"'}

_ATTRIBUTE = r"""\s+([\w-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([\w.-]+)))?"""
_START = re.compile(rf"<[\w-]+((?:{_ATTRIBUTE})*)\s*>")
_END = re.compile(r"</([^\s>]*)\s*>")
_NAME = re.compile(r"<([^\s>]*)")
_REFERENCE = re.compile(r"&(?:(lt|gt|amp|quot)(?![A-Za-z])|#([0-9]{1,7})|#x([0-9A-Fa-f]{1,6}));?")
_MENTION = re.compile(r"tg://user\?id=([0-9]+)")
_UNIX_TIME = re.compile(r"[0-9]{1,10}")
_TIME_FORMAT = re.compile(r"r|w?[dD]?[tT]?")


def parse(source: str, mode: str) -> tuple[str, tuple[Entity, ...]]:
    try:
        source.encode()
    except UnicodeEncodeError:
        raise bad_request("strings must be encoded in UTF-8") from None
    if not mode:
        return source.strip(), ()
    if mode.lower() != "html":
        raise bad_request("unsupported parse_mode")
    return _trim(*_parse_html(source))


def _parse_html(source: str) -> tuple[str, list[Entity]]:
    text, position = "", 0
    opened: list[tuple[str, int, dict[str, str]]] = []
    entities = []
    while (at := source.find("<", position)) >= 0:
        text += _unescape(source[position:at])
        if not source.startswith("</", at):
            name, attributes, position = _start_tag(source, at)
            _check_nesting(name, [outer for outer, _, _ in opened], source, at)
            opened.append((name, len(text), attributes))
            continue
        if not opened:
            raise _unreadable("Unexpected end tag", source, at)
        if not (match := _END.match(source, at)):
            raise _unreadable("Unclosed end tag", source, at)
        name, start, attributes = opened.pop()
        if match[1].lower() not in (name, ""):
            raise _unreadable(f'Unmatched end tag, expected "</{name}>", found "{match[0]}"', source, at)
        entities.append(_entity(name, attributes, start, len(text)))
        position = match.end()
    if opened:
        raise bad_request(
            f"can't parse entities: Can't find end tag corresponding to start tag \"{opened[-1][0]}\""
        )
    return text + _unescape(source[position:]), entities


def _start_tag(source: str, at: int) -> tuple[str, dict[str, str], int]:
    name = named[1].lower() if (named := _NAME.match(source, at)) else ""
    if name not in KINDS:
        raise _unreadable(f'Unsupported start tag "{name}"', source, at)
    if not (match := _START.match(source, at)):
        raise _unreadable("Unclosed start tag", source, at)
    attributes = {key: _unescape("".join(value)) for key, *value in re.findall(_ATTRIBUTE, match[1])}
    if name == "span" and attributes.get("class") != "tg-spoiler":
        raise _unreadable('Tag "span" must have class "tg-spoiler"', source, at)
    if name == "tg-time":
        _check_time(attributes, source, at)
    return name, attributes, match.end()


def _check_time(attributes: dict[str, str], source: str, at: int) -> None:
    unix = attributes.get("unix", "")
    if not _UNIX_TIME.fullmatch(unix) or not 0 < int(unix) <= MAX_UNIX_TIME:
        raise _unreadable('Tag "tg-time" must have a Unix time in seconds in "unix"', source, at)
    if not _TIME_FORMAT.fullmatch(attributes.get("format", "")):
        raise _unreadable("Invalid date format used", source, at)


def _check_nesting(name: str, outer: list[str], source: str, at: int) -> None:
    if "tg-time" in outer:
        raise _unreadable('Tag "tg-time" can\'t contain other tags', source, at)
    if name == "blockquote" and name in outer:
        raise _unreadable('Tag "blockquote" can\'t be nested', source, at)


def _entity(name: str, attributes: dict[str, str], start: int, end: int) -> Entity:
    if name == "a":
        url = attributes.get("href", "")
        if mention := _MENTION.fullmatch(url):
            return Entity("text_mention", start, end, user=int(mention[1]))
        valid = url.startswith(("https://", "http://", "tg://"))
        return Entity("text_link", start, end if valid else start, url=url)
    if name == "blockquote" and "expandable" in attributes:
        return Entity("expandable_blockquote", start, end)
    if name == "tg-time":
        time_format = attributes.get("format") or None
        return Entity("date_time", start, end, unix_time=int(attributes["unix"]), time_format=time_format)
    return Entity(KINDS[name], start, end)


def _unescape(text: str) -> str:
    def character(match: re.Match[str]) -> str:
        if match[1]:
            return NAMED[match[1]]
        code = int(match[2]) if match[2] else int(match[3], 16)
        return chr(code) if 0 < code < 0x10FFFF and not 0xD800 <= code <= 0xDFFF else match[0]

    return _REFERENCE.sub(character, text) if "&" in text else text


def _trim(text: str, entities: list[Entity]) -> tuple[str, tuple[Entity, ...]]:
    trimmed, lead = text.strip(), len(text) - len(text.lstrip())
    moved = (replace(e, start=max(e.start - lead, 0), end=min(e.end - lead, len(trimmed))) for e in entities)
    kept = sorted((e for e in moved if e.start < e.end), key=lambda e: (e.start, -e.end))
    return trimmed, tuple(kept[:MAX_ENTITIES])


def _unreadable(reason: str, source: str, at: int) -> ApiError:
    return bad_request(f"can't parse entities: {reason} at byte offset {len(source[:at].encode())}")
