"""Seeded games in which a stand-in and a seat that plays at random sit among simulated voters."""

from dataclasses import dataclass
from random import Random
from statistics import correlation, fmean, pstdev
from typing import NamedTuple

from core import moves
from core.decks import catalogue
from core.decks.cardset import members
from core.decks.pile import Pile
from core.play import flow, turns
from core.play.engine import apply
from core.standins import strategy
from core.standins.ratings import lesson
from core.state.game import Game
from core.state.options import Break, HouseRule, Options
from core.visibility import seat_view
from tests.support.games import NOON, STAND_IN, random_turn

AT_RANDOM = 100

# The voters, in points of rating. These were fixed before the stand-ins were tuned: do not move them to suit.
GROUP_ERROR = 0.9
"""How far what a group feels about a card strays from its rating."""
OWN_TASTE = 1.0
MOOD = 0.5
"""Drawn afresh for each card in each decision."""
CONFIDENT = 2.0
"""The gap from which a voter doubles."""

RATINGS = {card.id: card.rating for card in catalogue.cards("classic")}
MEAN, DEVIATION = fmean(RATINGS.values()), pstdev(RATINGS.values())


@dataclass(frozen=True)
class Trial:
    voters: int = 4
    rules: tuple[HouseRule, ...] = ()
    spoiled: float = 0.0
    """The share of the ratings' variance that is replaced by noise before the stand-in gets them."""
    games_a_group: int = 1
    learning: bool = False


class Record(NamedTuple):
    """One group's games."""

    games: int
    stand_in: int
    at_random: int
    fit: float
    """The correlation between the stand-in's ratings and the group's hidden ones, at the end."""


def in_place(game, turn, now, dread):
    """What `apply` does with a turn, less the copy of the game that takes most of its time."""
    reveals = []
    while turn:
        turns.take_turn(game, turn, now)
        reveals += flow.advance(game, now)
        turn = STAND_IN in game.awaited() and strategy.choose(seat_view(game, STAND_IN), dread, game.id)
    return game, reveals


class Group:
    def __init__(self, trial, seed):
        self.trial, self.seed, self.seen = trial, seed, []
        dice = Random(seed)
        self.truth = {card: rating + dice.gauss(0, GROUP_ERROR) for card, rating in RATINGS.items()}
        self.tastes = {
            voter: {card: dread + dice.gauss(0, OWN_TASTE) for card, dread in self.truth.items()}
            for voter in range(1, trial.voters + 1)
        }
        kept, noise = (1 - trial.spoiled) ** 0.5, trial.spoiled**0.5 * DEVIATION
        self.ratings = {
            card: MEAN + kept * (old - MEAN) + dice.gauss(0, noise) for card, old in RATINGS.items()
        }

    def play(self, number, step=in_place):
        name = f"{self.seed}:{number}"
        dice, reveals, dread = Random(name), [], self.ratings.get
        options = Options(rules=self.trial.rules, break_length=Break.OFF)
        game = Game(id=name, seed=name, options=options, host=1, touched=NOON)
        joins = [moves.AddStandIn(), *(moves.Join(seat, "") for seat in (*self.tastes, AT_RANDOM))]
        dice.shuffle(joins)
        for move in (*joins, moves.Start(1, Pile.of(list(RATINGS), self.seen))):
            game = apply(game, move, NOON, dread).game
        while not game.ending:
            view = seat_view(game, game.awaited()[0])
            turn = random_turn(view, dice) if view.seat == AT_RANDOM else self.turn(view, dice)
            game, new = step(game, turn, NOON, dread)
            reveals += new
        self.remember(game, reveals)
        return game, reveals

    def turn(self, view, dice):
        """A voter plays to win, by their own feelings. They know neither the ratings nor anyone else's."""
        table = view.round

        def felt(*cards):
            return sum(self.tastes[view.seat][card] + dice.gauss(0, MOOD) for card in cards)

        if table.phase == "v":
            gap = felt(*table.a) - felt(*table.b)
            # A judge who votes gains only by joining the minority.
            side = "A" if (gap < 0) != (view.seat == table.judge) else "B"
            return moves.CastVote(view.seat, table.number, side, view.can_double and abs(gap) >= CONFIDENT)
        cards = table.candidates if table.phase == "b" else view.hand
        whole = felt(*table.a) if table.a else MEAN * table.cards_a_side
        aim = (whole - felt(*view.picks)) / (table.cards_a_side - len(view.picks))
        card = min((card for card in cards if card not in view.picks), key=lambda card: abs(felt(card) - aim))
        return moves.Pick(view.seat, table.number, table.phase, cards.index(card))

    def remember(self, game, reveals):
        """As the bot does when a game ends."""
        dealt = members(game.pile.discards) + [card for seat in game.seats for card in seat.hand]
        self.seen = list(dict.fromkeys(dealt + self.seen))
        for reveal in reveals if self.trial.learning else ():
            for card, shift in lesson(reveal, self.ratings.get).items():
                self.ratings[card] += shift


def record(trial, seed):
    group = Group(trial, seed)
    winners = [group.play(number)[0].winner for number in range(trial.games_a_group)]
    fit = correlation(list(group.ratings.values()), list(group.truth.values()))
    return Record(len(winners), winners.count(STAND_IN), winners.count(AT_RANDOM), fit)
