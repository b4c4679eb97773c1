"""From bytes to text, or a refusal that says what the file is instead."""

import codecs
import re

from infra.deckfiles.limits import MAX_VALUES
from infra.deckfiles.remarks import DeckRefused, Remark, Wording, listed, quoted

_SAMPLE = 8192
_OTHER_KINDS = {
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "GIF": rb"GIF8[79]a",
    "WebP": rb"(?s)RIFF....WEBP",
    "HEIC, MP4": rb"(?s)\x00...ftyp",
    "PDF": rb"\s*%PDF-",
    "RTF": rb"\{\\rtf",
    "xls, doc": rb"\xd0\xcf\x11\xe0",
    "gzip": rb"\x1f\x8b",
    "RAR": rb"Rar!\x1a",
    "ISO-2022": rb"[^\x1b]{0,8192}+\x1b\$[B@)]",
    "7z": rb"7z\xbc\xaf",
}
_MARKUP = re.compile(
    r"\s*<(?:(?:\?xml|!doctype|html|svg|table)\b|\w+(?:\s+\w+=[^<>]*)?>\s*\n\s*<\w|(?!span|strong)\w{4,}>\s*<\w)",
    re.IGNORECASE,
)
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # Before UTF-16, whose mark it starts with.
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
# Damaged UTF-8, or a whole word of high bytes as in Cyrillic and Asian code pages.
_NOT_WESTERN = re.compile(rb"\xc3[\x80-\xbf]|\xe2\x80|\xf0\x9f|[\xc0-\xff]{4}|[\x80-\xff]{6}")
# What other code pages turn into in Windows-1252: an accented capital or a sign inside a word, or two signs.
_SIGN = "[‚ƒ„†‡ˆ‰‹›¡¢£¤¥¦§¨¬¯±³¶¸¹¼¾¿÷]"
_MISREAD = re.compile(rf"[a-z][À-ÖØ-ÞŠŒŽŸ‚ƒ]|[^\W\d_]{_SIGN}[^\W\d_]|¡[¢-¾]|{_SIGN}(?![¡¿£]){_SIGN}|\ufffd")
_FENCE = re.compile(r"```\w*+")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f]")


def decode(content: bytes) -> tuple[str, list[Remark]]:
    """The text, with every line ending as a line feed, and a note if the encoding was a guess."""
    for kind, signature in _OTHER_KINDS.items():
        if re.match(signature, content):
            raise DeckRefused(Wording.WRONG_KIND, kind=kind)
    encoding = _wide_or_marked(content)
    _refuse_binary(content[:_SAMPLE].decode(encoding or "latin-1", "replace"))
    notes = []
    try:
        text = content.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding or _NOT_WESTERN.search(content):
            raise _unreadable(error.object[: error.start].decode(error.encoding, "replace")) from None
        text = _western(content)
        words = dict.fromkeys(word for word in text[:MAX_VALUES].split() if not word.isascii())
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
    for mark, encoding in _MARKS:
        if content.startswith(mark):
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


def _refuse_binary(sample: str) -> None:
    if len(_CONTROL.findall(sample)) > max(3, len(sample) / 20):
        raise DeckRefused(Wording.NOT_A_TEXT_FILE)


def _western(content: bytes) -> str:
    text = content.decode("cp1252", "replace")
    if misread := _MISREAD.search(text):
        raise _unreadable(text[: misread.start()])
    return text


def _unreadable(before: str) -> DeckRefused:
    return DeckRefused(Wording.BAD_ENCODING, line=max(before.count("\n"), before.count("\r")) + 1)
