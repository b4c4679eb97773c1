"""Finds what Telegram makes tappable unasked: links, email addresses, @names, /commands, #tags and $TAGS.

The rules follow TDLib, and err towards finding more. Above all, TDLib has a list of top-level domains, which
grows. Here any word will do, so that nothing passes for harmless because its ending is not on the list yet.
"""

import re
import unicodedata
from collections.abc import Iterator

Span = tuple[str, int, int]
"""The kind of entity, its start and its end."""

_NAME = "[A-Za-z0-9_]"
_TAG = r"[\w\u200c\u00b7\u0d80-\u0dff]"
_SIGNS = {
    "mention": re.compile(rf"(?<!\w)@(?:{_NAME}{{4,32}}|(?i:gif|nft|pic|ufc|vid))(?!\w)"),
    "bot_command": re.compile(rf"(?<![\w/<>])/{_NAME}{{1,64}}(?:@{_NAME}{{3,32}}|(?!@))(?![\w/<>])"),
    "hashtag": re.compile(rf"(?<!{_TAG})#(?=[\d_]*[^\W\d_]){_TAG}++(?:@{_NAME}{{3,32}})?+(?!#)"),
    "cashtag": re.compile(rf"(?<!{_TAG}|\$)\$(?:1INCH|[A-Z]{{1,8}})(?:@{_NAME}{{3,32}})?(?!{_TAG}|\$)"),
}

# Spaces and typographic punctuation end a link. Joiners and dashes do not.
_BREAKS = r"\s\u2000-\u200b\u200e\u200f\u2016-\u206f"
_LABEL = rf"(?:[A-Za-z0-9_~-]|[^\x00-\xbf{_BREAKS}])"
_PATH = rf'(?P<path>[/?#][^{_BREAKS}<>"«»]*)?'
_LINK = re.compile(
    rf"(?:(?P<scheme>(?i:https?|ftp)://)|(?<![/#@]|{_LABEL}))"
    r"(?P<user>(?(scheme)[^\s/@<>()]|[A-Za-z0-9_.+-])++@)?"
    rf"(?P<host>{_LABEL}++(?:\.{_LABEL}++)++)(?P<port>:[0-9]{{1,5}}\b)?{_PATH}"
)
_APP_LINK = re.compile(rf"(?i:tg|ton)://[A-Za-z0-9_-]+{_PATH}")
_DOT_IN_A_WORD = re.compile(r"\.\S")
_OCTET = "(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])"
_IP_ADDRESS = re.compile(rf"{_OCTET}(?:\.{_OCTET}){{3}}")
_EMAIL_HOST = re.compile(r"[A-Za-z0-9_.-]+\.[A-Za-z]{2,8}")
_BRACKETS = {")": "(", "]": "[", "}": "{"}
_TRAILING = ".:;,('?!`"


def find_tappable(text: str) -> list[Span]:
    """In order. Of two that overlap, the earlier wins, and then the longer."""
    found = [(kind, *match.span()) for kind, pattern in _SIGNS.items() for match in pattern.finditer(text)]
    spans: list[Span] = []
    for span in sorted([*found, *_links(text)], key=lambda span: (span[1], -span[2])):
        if not spans or spans[-1][2] <= span[1]:
            spans.append(span)
    return spans


def _links(text: str) -> Iterator[Span]:
    for match in _APP_LINK.finditer(text) if "://" in text else ():
        yield "url", match.start(), _end(match)
    for match in _LINK.finditer(text) if _DOT_IN_A_WORD.search(text) else ():
        if _is_email(match):
            yield "email", match.start(), _end(match)
        elif _is_host(match["host"], has_scheme=bool(match["scheme"])):
            yield "url", match.start(), _end(match)


def _is_email(match: re.Match[str]) -> bool:
    only_an_address = match["user"] and not match["scheme"] and _end(match) == match.end("host")
    return bool(only_an_address and _EMAIL_HOST.fullmatch(match["host"]))


def _is_host(host: str, *, has_scheme: bool) -> bool:
    if _IP_ADDRESS.fullmatch(host):
        return True
    *_, name, ending = labels = host.split(".")
    if "_" in name or len(ending) < 2 or any(len(label) > 63 or label.endswith("-") for label in labels):
        return False
    if re.fullmatch("xn--[A-Za-z0-9]{2,}", ending):
        return True
    is_a_word = all(unicodedata.category(character)[0] in "LM" for character in ending)
    # "The end.Next" only lacks a space.
    starts_a_sentence = ending[0].isupper() and ending[1:] == ending[1:].lower()
    return is_a_word and (has_scheme or not starts_a_sentence)


def _end(match: re.Match[str]) -> int:
    """A link leaves out the punctuation after it, and a bracket that it did not open."""
    path = match["path"] or ""
    opened = dict.fromkeys(_BRACKETS.values(), 0)
    for at, character in enumerate(path):
        if character in opened:
            opened[character] += 1
        elif opening := _BRACKETS.get(character):
            opened[opening] -= 1
            if opened[opening] < 0:
                path = path[:at]
                break
    path = path.rstrip(_TRAILING)
    return match.end() - len(match["path"] or "") + (0 if path == "#" else len(path))
