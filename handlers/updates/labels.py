"""Reading a typed message as the label of a button: "3", "٣", "a", "B x2"."""

import re
import unicodedata

FEW_WORDS = 5

_LOOK_ALIKES = str.maketrans({"×": "x", "*": "x", "✖": "x", "х": "x", "а": "a", "в": "b", "🅰": "a", "🅱": "b"})
_CARD_OR_VOTE = re.compile(r"[0-9_]{1,5}|(2x|x2)?[ab](x?2|2x)?")


def as_label(text: str) -> str:
    """Its letters and digits alone, in one case and one script of digits. A question is no label."""
    text = unicodedata.normalize("NFKC", text).casefold().translate(_LOOK_ALIKES)
    if "?" in text:
        return ""
    text = re.sub(r"(?<=\d)\W+(?=\d)", "_", text)  # "1 2" is not 12.
    return "".join(str(unicodedata.digit(char, char)) for char in text if char.isalnum() or char == "_")


def looks_like_a_move(text: str) -> bool:
    """A try at a card or a vote, whether or not the turn has that button."""
    return _CARD_OR_VOTE.fullmatch(as_label(text)) is not None


def may_tell_a_vote(text: str) -> bool:
    """A few words that begin or end with a side, in any language: "I pick B", "A please"."""
    words = [as_label(word) for word in text.split()]
    return "?" not in text and 0 < len(words) <= FEW_WORDS and not {words[0], words[-1]}.isdisjoint("ab")
