"""Parsing JSON, JSON5 and JSON Lines within the limits."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress

import pyjson5

from infra.deckfiles.entries import check_values
from infra.deckfiles.limits import MAX_DEPTH, MAX_ENTRIES
from infra.deckfiles.remarks import DeckRefused, Wording, quoted

_GAP = r"(?:\s++|//[^\n]*+|/\*.*?\*/)*+"
# "[citation needed]" and "[ ] a task" open text files, so a bracket alone is not enough.
_OPENING = re.compile(
    rf"""{_GAP}(?:\[{_GAP}(?:["'“{{]|\[(?![a-z]\w*+\]\])|[-\d.]++\s*+,|null\s*+,|\]\s*+\Z|\Z)"""
    rf"""|\{{{_GAP}(?:["'“}}]|\w++\s*+:|\Z))""",
    re.DOTALL,
)
_PUNCTUATED = re.compile(
    r"^[ \t]*+[\[{]|(?:[\]}]|\",)[ \t]*+$|\A\s*+(?:null|true|false|[-\d.]++)\s*+\Z", re.MULTILINE
)
_STRING_COMMENT_OR_COLON = re.compile(
    r""""(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+'|//[^\n]*+|/\*.*?\*/|(:)""", re.DOTALL
)


def is_json(text: str, *, named_json: bool) -> bool:
    """Whether it is meant as JSON. If it is broken, it must be refused, not read as lines."""
    return bool(_OPENING.match(text) or (named_json and _PUNCTUATED.search(text)))


def parse(text: str) -> object:
    # Counted before parsing. Commas in strings make it too high, which no real deck comes near.
    check_values(text.count(",") + text.count("[") + text.count("{") + text.count(":") // 2)
    try:
        value = _parse(text)
    except (RecursionError, pyjson5.Json5NestingTooDeep):
        raise DeckRefused(Wording.TOO_DEEP, limit=MAX_DEPTH) from None
    # The parsers keep the last of two equal keys, which would lose cards without a word.
    if _count_keys(value, 1) < sum(bool(mark[1]) for mark in _STRING_COMMENT_OR_COLON.finditer(text)):
        raise DeckRefused(Wording.REPEATED_KEY)
    return value


def _parse(text: str) -> object:
    with suppress(ValueError):
        return json.loads(text, strict=False)
    try:
        return pyjson5.decode(text, maxdepth=MAX_DEPTH)
    except pyjson5.Json5NestingTooDeep:
        raise
    except pyjson5.Json5ExtraData:
        return _parse_series(text)
    except pyjson5.Json5DecoderException as error:
        near = re.search(r"near (\d+)", error.message or "")
        raise _broken(text, int(near[1]) - 1 if near else 0) from None


def _parse_series(text: str) -> list[object]:
    """One value after another, as in JSON Lines."""
    decoder, values, position = json.JSONDecoder(), [], 0
    start = re.compile(r"\S")
    while match := start.search(text, position):
        try:
            value, position = decoder.raw_decode(text, match.start())
        except ValueError:
            raise _broken(text, match.start()) from None
        values.append(value)
        check_values(len(values))
    return values


def _broken(text: str, position: int) -> DeckRefused:
    line = text.count("\n", 0, position) + 1
    start = max(text.rfind("\n", 0, position) + 1, position - 15)
    return DeckRefused(Wording.BAD_JSON, line=line, excerpt=quoted(text[start : start + 80].split("\n")[0]))


def _count_keys(value: object, depth: int) -> int:
    if not isinstance(value, dict | list):
        return 0
    if depth > MAX_DEPTH:
        raise DeckRefused(Wording.TOO_DEEP, limit=MAX_DEPTH)
    check_values(len(value), MAX_ENTRIES)
    children: Iterable[object] = value.values() if isinstance(value, dict) else value
    own = len(value) if isinstance(value, dict) else 0
    return own + sum(_count_keys(child, depth + 1) for child in children)
