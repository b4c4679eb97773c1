"""Showing what people typed as text, and fitting long messages into Telegram's limit."""

import html
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import TypeVar

from infra.telegram.messages import MAX_TEXT, Keyboard, Message

T = TypeVar("T")

MAX_ENTITIES = 100
"""Telegram drops the formatting past this many styled spans."""
IMPORT_MARK = "📥"
"""Opens the import prompt in every language, so that a reply to it can be told from any other."""
QUESTION_MARK = "❓"

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_DIRECTION_MARKS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_TAPPABLE = re.compile(
    r"""
    (?<!\w)/[A-Za-z0-9_] | [@#]\S | \$[A-Za-z1] | ://  # A command, name, tag, cashtag or scheme.
    | [^\s.]\.[^\s\d.,)"'’”] | [^\s\d.]\.\d | \d\.\d+\.\S     # A host name, but not 3.50.
    | (?:\d[ -]?){7}                                    # A phone or card number.
    """,
    re.VERBOSE,
)
_TAG = re.compile(r"<[^<>]*>")


def one_line(text: str) -> str:
    return " ".join(_CONTROLS.sub(" ", text).split())


def tidy_lines(text: str) -> str:
    """Each line as `one_line` gives it, without the empty ones."""
    return lines(*map(one_line, text.splitlines()))


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def escaped(text: str) -> str:
    """HTML for one line, isolated so that right-to-left text cannot reorder its neighbours."""
    text = _DIRECTION_MARKS.sub("", text)
    safe = html.escape(text, quote=False)
    if not text.isascii() and any(unicodedata.bidirectional(char) in ("R", "AL") for char in text):
        return f"\u2068{safe}\u2069"
    return safe


def typed(text: str) -> str:
    """The same, where Telegram would otherwise make any of it tappable."""
    return (
        f"<code>{escaped(text)}</code>" if _TAPPABLE.search(_DIRECTION_MARKS.sub("", text)) else escaped(text)
    )


def bold(markup: str) -> str:
    return markup if "<code>" in markup else f"<b>{markup}</b>"  # Code cannot be nested in a style.


def plain(markup: str) -> str:
    return html.unescape(_TAG.sub("", markup))


def length(markup: str) -> int:
    """As Telegram counts: UTF-16 units, once the markup is parsed."""
    return len(plain(markup).encode("utf-16-le")) // 2


def lines(*parts: str | None) -> str:
    return "\n".join(part for part in parts if part)


def paragraphs(*parts: str | None) -> str:
    return "\n\n".join(part for part in parts if part)


def numbered(entries: Iterable[str], start: int = 1) -> str:
    return "\n".join(f"<b>{number}.</b> {entry}" for number, entry in enumerate(entries, start))


def signed(points: int) -> str:
    return f"{points:+}" if points else "0"


def rows(things: Sequence[T], most: int) -> tuple[tuple[T, ...], ...]:
    """As few rows as hold them, of nearly equal length."""
    count = -(-len(things) // most)
    width = -(-len(things) // count) if things else 1
    return tuple(tuple(things[start : start + width]) for start in range(0, len(things), width))


def split(text: str, buttons: Keyboard = (), *, prompt: bool = False) -> list[Message]:
    """One message, or several if it is too long, with the buttons on the last. No tag may span lines."""
    parts = [text]
    if len(text) > MAX_TEXT // 2 or text.count("</") > MAX_ENTITIES:
        parts, used = [""], 0
        for line in text.split("\n"):
            size = length(line) + 1
            if parts[-1] and (used + size > MAX_TEXT or (parts[-1] + line).count("</") > MAX_ENTITIES):
                parts, used = [*parts, ""], 0
            parts[-1] += line + "\n"
            used += size
    *first, last = [part.strip("\n") for part in parts if part.strip()]
    return [*map(Message, first), Message(last, buttons, prompt)]
