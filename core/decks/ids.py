"""What a card's id says. Stored games hold ids, so none of these numbers ever changes."""

from core.model import CardId

IDS_A_DECK = 2_000
"""A built-in card's id is its deck's base plus its number."""
FIRST_CUSTOM: CardId = 20_000
"""A group's own cards count up from here, in the order of the game's snapshot."""
FIRST_WRITTEN: CardId = 30_000
"""The cards that players write count up from here, in each game. They belong to no pile."""
NAMING = 1_000_000
"""A card that names a player has this added, times that player's place in the seats, from 1."""

PLAYER = "{player}"
"""Stands for that name in a card's text."""


def naming(card: CardId, place: int) -> CardId:
    return card + NAMING * (place + 1)


def bare(card: CardId) -> CardId:
    """The card itself, whoever it names."""
    return card % NAMING


def named_place(card: CardId) -> int | None:
    return card // NAMING - 1 if card >= NAMING else None


def is_built_in(card: CardId) -> bool:
    return bare(card) < FIRST_CUSTOM


def is_written(card: CardId) -> bool:
    return bare(card) >= FIRST_WRITTEN
