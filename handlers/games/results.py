"""What a finished game leaves behind. It is written with the move that ends the game, so it counts once."""

from collections.abc import Sequence
from typing import TypeVar

from core.awards import closeness
from core.decks.cardset import members
from core.standins.ratings import lesson, rated
from core.state.game import Game
from core.state.reveal import Reveal
from handlers.games.cards import GameCards
from handlers.storage.chats import Group
from handlers.storage.match import Match
from handlers.storage.repository import unless_unreadable
from handlers.storage.stats import CloseVote, Seen, Standing, Stats, Taste, Tastes
from handlers.storage.unit_of_work import UnitOfWork

K = TypeVar("K")
V = TypeVar("V")

# The oldest entries go first, which keeps each record far below DynamoDB's 400 KB.
MOST_SEEN = 1500
MOST_TASTES = 3000
MOST_PEOPLE = 1000
MOST_DILEMMAS = 20


def record_results(uow: UnitOfWork, group: Group, match: Match) -> None:
    """A game ends even if one of these records is unreadable. That one then goes without it."""
    cards = GameCards(uow, group, match.game.id)
    reveals = [finished.reveal for finished in uow.finished_rounds.all_readable(group.lane, match.game.id)]
    with unless_unreadable():
        _note_seen(uow.seen.edit(group.lane), match.game, cards)
    if not reveals:
        return
    with unless_unreadable():
        stats = uow.stats.edit(group.lane)
        _count_people(stats, match, reveals)
        _keep_closest(stats, reveals, cards)
    with unless_unreadable():
        tastes = uow.tastes.edit(group.lane)
        for reveal in reveals:
            _learn(tastes, reveal, cards)
        tastes.cards = _latest(tastes.cards, MOST_TASTES)


def _note_seen(seen: Seen, game: Game, cards: GameCards) -> None:
    dealt = members(game.pile.discards) + [card for seat in game.seats for card in seat.hand]
    seen.cards = list(dict.fromkeys([*map(cards.key, dealt), *seen.cards]))[:MOST_SEEN]


def _count_people(stats: Stats, match: Match, reveals: Sequence[Reveal]) -> None:
    stats.games += 1
    played = {
        seat for each in reveals for seat in (each.judge, *each.votes, *(card.owner for card in each.b))
    }
    for seat in match.game.seats:
        if seat.id in played and seat.id in match.players and not match.players[seat.id].forgotten:
            before = stats.people.pop(seat.id, Standing(name=""))
            stats.people[seat.id] = Standing(
                name=seat.name,
                games=before.games + 1,
                wins=before.wins + (seat.id == match.game.winner),
                points=before.points + seat.score,
            )
    stats.people = _latest(stats.people, MOST_PEOPLE)


def _keep_closest(stats: Stats, reveals: Sequence[Reveal], cards: GameCards) -> None:
    for reveal in reveals:
        for_a, for_b = len(reveal.voters("A")), len(reveal.voters("B"))
        if for_a and for_b:
            a, b = ([cards.key(card) for card in side] for side in (reveal.cards("A"), reveal.cards("B")))
            stats.dilemmas.insert(0, CloseVote(a=a, b=b, for_a=for_a, for_b=for_b))
    stats.dilemmas = sorted(stats.dilemmas, key=lambda d: closeness(d.for_a, d.for_b))[:MOST_DILEMMAS]


def _learn(tastes: Tastes, reveal: Reveal, cards: GameCards) -> None:
    def dread(card: int) -> float:
        return rated(card) + tastes.cards.get(cards.key(card), Taste()).shift

    for card, shift in lesson(reveal, dread).items():
        before = tastes.cards.pop(cards.key(card), Taste())
        tastes.cards[cards.key(card)] = Taste(
            shift=round(before.shift + shift, 2),
            votes=before.votes + len(reveal.votes),
            shunned=before.shunned + len(reveal.voters("B" if card in reveal.a else "A")),
        )


def _latest(entries: dict[K, V], most: int) -> dict[K, V]:
    return dict(list(entries.items())[-most:])
