"""The deck and the discards of one game."""

from collections.abc import Iterable, Sequence

from pydantic import Field

from core.decks.cardset import CardSet, card_set, nth
from core.decks.catalogue import DECKS, FRIENDS
from core.decks.ids import FIRST_CUSTOM, IDS_A_DECK, bare, is_written
from core.dice import roll
from core.model import CardId, Model

CUSTOM_EVERY = 4
"""While any is left, every fourth draw is one of the group's own cards: a handful would drown in 350."""
FRIENDS_DRAWS = 3, 7, 13, 18
"""Of each twenty, while both kinds are left: one in five, and none that an own card wants."""

_FRIENDS: CardSet = (1 << IDS_A_DECK) - 1 << DECKS[FRIENDS].base


class Pile(Model):
    size: int = 0
    """All the game's cards, those in hands and on the table too."""
    stock: CardSet = 0
    discards: CardSet = 0
    stale: list[CardSet] = Field(default_factory=list)
    """Cards seen lately, which are drawn last. Each set is the more recent part of the one before."""
    drawn: int = 0

    @classmethod
    def of(cls, cards: Sequence[CardId], seen: Sequence[CardId] = ()) -> "Pile":
        """`seen` lists the cards of earlier games, the most recent first."""
        half = len(cards) // 2
        tiers = [seen, seen[:half]] if len(seen) > half else [seen]
        return cls(size=len(cards), stock=card_set(cards), stale=[card_set(tier) for tier in tiers if tier])

    @property
    def spare(self) -> int:
        return (self.stock | self.discards).bit_count()

    def draw(self, count: int, seed: str) -> list[CardId]:
        return [self._draw_one(seed) for _ in range(min(count, self.spare))]

    def discard(self, cards: Iterable[CardId]) -> None:
        self.discards |= card_set(bare(card) for card in cards if not is_written(card))

    def _draw_one(self, seed: str) -> CardId:
        if not self.stock:
            self.stock, self.discards, self.stale = self.discards, 0, []
        self.drawn += 1
        wanted = _FRIENDS if self.drawn % 20 in FRIENDS_DRAWS else ~_FRIENDS
        choice = (self.stock & wanted) or self.stock
        if self.drawn % CUSTOM_EVERY == 0:
            choice = (choice >> FIRST_CUSTOM << FIRST_CUSTOM) or choice
        choice = next((choice & ~tier for tier in self.stale if choice & ~tier), choice)
        card = nth(choice, roll(seed, "draw", self.drawn) % choice.bit_count())
        self.stock ^= 1 << card
        return card
