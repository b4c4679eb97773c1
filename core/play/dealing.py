"""Taking cards off the pile, and deciding whom they name."""

from core.decks.catalogue import CUSTOM, FRIENDS, deck_of
from core.decks.ids import naming
from core.dice import roll
from core.model import CardId
from core.state.game import HAND, Game, Seat, is_stand_in


def draw(game: Game, count: int) -> list[CardId]:
    return [with_a_name(game, card) for card in game.pile.draw(count, game.seed)]


def fill_hand(game: Game, seat: Seat) -> None:
    seat.hand += draw(game, HAND - len(seat.hand))


def with_a_name(game: Game, card: CardId) -> CardId:
    """Evenly, the holder too: anything else would tell who handed it in.

    The rules do not know the words of a group's own cards, so each gets a name in case it has a use for one.
    """
    people = [place for place, seat in enumerate(game.seats) if seat.ready and not is_stand_in(seat.id)]
    if not people or deck_of(card) not in (FRIENDS, CUSTOM):
        return card
    return naming(card, people[roll(game.seed, "name", game.pile.drawn, card) % len(people)])
