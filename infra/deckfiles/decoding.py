"""From bytes to text, or a refusal that says what the file is instead."""

import codecs
import re

from infra.deckfiles.limits import MAX_CARD_LENGTH, MAX_CARDS
from infra.deckfiles.remarks import DeckRefused, Remark, Wording, listed, quoted

_SAMPLE = 8192
_ENOUGH = 2 * MAX_CARDS * MAX_CARD_LENGTH  # Characters to judge a code page by.
_OTHER_KINDS = {
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "PDF": rb"\s*%PDF-",
    "RTF": rb"\{\\rtf",
    "xls, doc": rb"\xd0\xcf\x11\xe0",
    "ISO-2022": rb"[^\x1b]{0,8192}+\x1b\$[B@)]",
}
_MARKUP = re.compile(
    r"\s*<(?:(?:\?xml|!doctype|html|svg|table)\b|\w+(?:\s+\w+=[^<>]*)?>\s*\n\s*<\w|(?!span|strong)\w{4,}>\s*<\w)",
    re.IGNORECASE,
)
_MARKS = {
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),  # Before UTF-16, whose mark it starts with.
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
    "utf-8": (codecs.BOM_UTF8,),
}
_SIGN = "[‚ƒ„†‡ˆ‰‹›¡¢£¤¥¦§¨¬¯±³¶¸¹¼¾¿÷]"
_NOT_WESTERN = re.compile(
    rf"""Ã[^\x00-\x7fÀ-ÿ] | â€ | ðŸ | \ufffd                    # Damaged UTF-8.
    | [À-ÿ]{{4}} | [^\x00-\x7f]{{6}}                            # A whole word, as in Cyrillic or Japanese.
    | [a-z][À-ÖØ-ÞŠŒŽŸ‚ƒ] | [^\W\d_]{_SIGN}[^\W\d_]             # An accented capital or a sign inside a word.
    | ¡[¢-¾] | {_SIGN}(?![¡¿£]){_SIGN}""",
    re.VERBOSE,
)
_FENCE = re.compile(r"```\w*+")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f]")


def decode(content: bytes) -> tuple[str, list[Remark]]:
    """The text, with every line ending as a line feed, and a note if the encoding was a guess."""
    for kind, signature in _OTHER_KINDS.items():
        if re.match(signature, content):
            raise DeckRefused(Wording.WRONG_KIND, kind=kind)
    encoding = _wide_or_marked(content)
    sample = content[:_SAMPLE].decode(encoding or "latin-1", "replace")
    if len(_CONTROL.findall(sample)) > max(3, len(sample) / 20):
        raise DeckRefused(Wording.NOT_A_TEXT_FILE)
    notes = []
    try:
        text = content.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding:
            raise _unreadable(error.object[: error.start].decode(error.encoding, "replace")) from None
        text = content.decode("cp1252", "replace")
        if misread := _NOT_WESTERN.search(text, 0, _ENOUGH):
            raise _unreadable(text[: misread.start()]) from None
        words = dict.fromkeys(word for word in text[:_ENOUGH].split() if not word.isascii())
        notes.append(Remark(Wording.LEGACY_ENCODING, {"examples": listed(map(quoted, words))}))
    text = text.lstrip("\ufeff")
    for ending in ("\r\r\n", "\r\n", "\r"):
        text = text.replace(ending, "\n")
    if _MARKUP.match(text):
        raise DeckRefused(Wording.WRONG_KIND, kind="HTML, XML")
    return _unfenced(text.rstrip("\x00\x1a")), notes


def _unfenced(text: str) -> str:
    """What is copied from a chat may come in one Markdown code block. Lines keep their numbers."""
    if (fence := _FENCE.match(text)) and text.count("```") == 2 and text[-100:].rstrip().endswith("\n```"):
        return text[fence.end() : text.rindex("```")]
    return text


def _wide_or_marked(content: bytes) -> str | None:
    for encoding, marks in _MARKS.items():
        if content.startswith(marks):
            return encoding
    # Without a mark, UTF-16 shows by the zero that pads each ASCII character on one side.
    sample = content[:_SAMPLE]
    for encoding, low, high in (("utf-16-le", 0, 1), ("utf-16-be", 1, 0)):
        padded = sample[high::2].count(0)
        breaks = sample.decode(encoding, "ignore").count("\n")
        lined = breaks > max(1, sample.count(b"\n") / 2)  # Scripts such as Khmer have little ASCII.
        if padded > 4 * sample[low::2].count(0) and (padded > len(sample) / 4 or lined):
            return encoding
    return None


def _unreadable(before: str) -> DeckRefused:
    return DeckRefused(Wording.BAD_ENCODING, line=max(before.count("\n"), before.count("\r")) + 1)
