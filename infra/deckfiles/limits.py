"""What a deck and a card may be. The webhook imports this, so it stays light."""

import re
import unicodedata

MAX_BYTES = 10 * 1024 * 1024
MAX_CARDS = 5_000
MAX_CARD_LENGTH = 120
MAX_DEPTH = 20

# These bound memory and time: a parsed value takes up to a hundred times its size on disk.
MAX_VALUES = 250_000
MAX_ENTRIES = 50_000
MAX_COLUMNS = 200
MAX_DISTINCT = 2 * MAX_CARDS
"""With more different entries than this, a file has too many cards, or is mostly something else."""

# Control characters, line and paragraph separators, and stray byte-order marks.
_BREAKS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff]+")
_HALF_CHARACTERS = re.compile("[\ud800-\udfff]")
# Marks that never change how a card looks. Khmer and Thai keyboards put a zero-width space between words.
_UNSEEN = re.compile("[\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069]")
# Letters and marks that draw nothing, though Unicode counts them neither as spaces nor as formatting.
_FILLER = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\U000e0000-\U000e0fff]"
)


def tidy(text: str) -> str:
    """The text as a card holds it: on one line, trimmed and encodable. Empty if none of it shows."""
    if text.isascii() and text.isprintable():  # The usual case, and far quicker.
        return text.strip()
    text = _HALF_CHARACTERS.sub("\ufffd", _BREAKS.sub(" ", text)).strip()
    return text if any(map(_shows, text)) else ""


def _shows(character: str) -> bool:
    return unicodedata.category(character) not in ("Cf", "Zs") and not _FILLER.match(character)


def fold(text: str) -> str:
    """The key by which repeats are found: case, spacing and the way an accent is encoded are ignored."""
    caseless = unicodedata.normalize("NFD", unicodedata.normalize("NFD", tidy(text)).casefold())
    return "".join(_UNSEEN.sub("", caseless).split())
