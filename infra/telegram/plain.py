"""The fall-back for a message that Telegram would not take as HTML."""

import html
import re

# Only Telegram's own tags, so that a stray "<3" stays in the text.
_TAG = re.compile(
    r"</?(?:a|b|blockquote|code|del|em|i|ins|pre|s|span|strike|strong|tg-[a-z]+|u)(?:\s[^<>]*)?>", re.I
)
_CODE = re.compile(r"<code>(.*?)</code>")
_STARTS_A_LINK = re.compile(r"[./@#$](?=\w)")


def plain_text(markup: str, limit: int) -> str:
    # What was set as code must not become tappable. An invisible word joiner sees to that.
    markup = _CODE.sub(lambda code: _STARTS_A_LINK.sub("\\g<0>\u2060", code[1]), markup)
    return cut(html.unescape(_TAG.sub("", markup)), limit)


def length(markup: str) -> int:
    """As Telegram counts: UTF-16 units, once the markup is parsed."""
    return len(html.unescape(_TAG.sub("", markup)).encode("utf-16-le", "replace")) // 2


def cut(text: str, limit: int) -> str:
    """At most `limit` UTF-16 units, the strictest way that Telegram counts."""
    units = text.encode("utf-16-le", "replace")
    if len(units) <= 2 * limit:
        return text
    return units[: 2 * (limit - 1)].decode("utf-16-le", "ignore") + "…"
