"""Sets of cards as the bits of an integer, so that a pile of thousands is stored in a few bytes."""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable
from typing import Annotated

from pydantic import BeforeValidator, PlainSerializer

from core.model import CardId


def _pack(bits: int) -> str:
    return b64encode(zlib.compress(bits.to_bytes((bits.bit_length() + 7) // 8, "little"))).decode()


def _unpack(value: object) -> object:
    try:
        return (
            int.from_bytes(zlib.decompress(b64decode(value)), "little") if isinstance(value, str) else value
        )
    except zlib.error as error:
        raise ValueError("not a set of cards") from error


CardSet = Annotated[int, BeforeValidator(_unpack), PlainSerializer(_pack, when_used="json")]


def card_set(cards: Iterable[CardId]) -> CardSet:
    bits = 0
    for card in cards:
        bits |= 1 << card
    return bits


def nth(bits: CardSet, index: int) -> CardId:
    """The card that has `index` higher cards in the set."""
    low, high = 0, bits.bit_length()
    while high - low > 1:
        middle = (low + high) // 2
        if (bits >> middle).bit_count() > index:
            low = middle
        else:
            high = middle
    return low


def members(bits: CardSet) -> list[CardId]:
    return [card for card, bit in enumerate(reversed(f"{bits:b}")) if bit == "1"]
