"""The picture's font, and how much of a name it can draw."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import fontpkg_roboto
from PIL import ImageFont

from infra.chart.racer import Racer

FONT = fontpkg_roboto.ROOT / "files/Roboto[wdth,wght].ttf"
NOT_A_CHARACTER = "\uffff"
LOOKALIKES = {"ʻ": "‘"}  # A letter in Uzbek and Hawaiian names.


@lru_cache(maxsize=64)
def font(pixels: int, *, bold: bool = False, narrow: bool = False) -> ImageFont.FreeTypeFont:
    # The other layout engine needs a library that may be missing. This one draws the same everywhere.
    face = ImageFont.truetype(FONT, pixels, layout_engine=ImageFont.Layout.BASIC)
    face.set_variation_by_axes([800 if bold else 500, 75 if narrow else 100])
    return face


def spelling(name: str) -> str:
    """The name without its emoji, or nothing if the font lacks one of its letters."""
    name = unicodedata.normalize("NFC", name)
    pieces = []
    for char in name:
        if (piece := _nearest(char)) is None and char.isalnum():
            return ""
        pieces.append(" " if piece is None else piece)
    spelt = " ".join("".join(pieces).split())
    return spelt if spelt == name or any(map(str.isalpha, spelt)) else ""


def known_by_number(racers: Sequence[Racer]) -> list[int]:
    """The numbers, from 1, of those whose names are not drawn, or are drawn alike."""
    drawn = [(spelling(racer.name).casefold(), racer.robot) for racer in racers]
    times = Counter(drawn)
    return [number for number, each in enumerate(drawn, 1) if not each[0] or times[each] > 1]


def _nearest(char: str) -> str | None:
    """The character, or a plainer form of it that the font has, such as A for 𝓐."""
    for form in (LOOKALIKES.get(char, char), unicodedata.normalize("NFKD", char)):
        # Loose accents and joiners go, since the layout engine cannot place them.
        bare = "".join(each for each in form if unicodedata.category(each) not in ("Mn", "Me", "Cf"))
        if all(_glyph(each) != _glyph(NOT_A_CHARACTER) for each in bare):
            return bare
    return None


@lru_cache(maxsize=1024)
def _glyph(char: str) -> bytes:
    """Pillow does not list a font's characters, but draws the same box for all that are missing."""
    return bytes(font(24).getmask(char))
