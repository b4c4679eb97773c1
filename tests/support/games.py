"""Plays the pure game, with the clock and the dice in the test's hand."""

from datetime import UTC, datetime

import pytest

from core import moves
from core.decks.cardset import members
from core.decks.catalogue import DECKS, FRIENDS
from core.decks.ids import FIRST_CUSTOM, bare, is_written
from core.decks.pile import Pile
from core.play import clock
from core.play.engine import apply
from core.refusals import RulesRefusal
from core.state.game import Game
from core.state.options import Break, Options
from core.visibility import round_view, seat_view

J, P1, P2, P3, P4, P5 = range(1, 7)
"""The first round's judge, who is also the host, and its pickers."""
NEWCOMER = 99
STAND_IN = -1

TODAY = (6, 15)
NOON = int(datetime(2025, *TODAY, 12, tzinfo=UTC).timestamp())


def pile(cards):
    """Classic cards by their number, or those with the given ids."""
    return Pile.of(range(1, cards + 1) if isinstance(cards, int) else cards)


def mixed(count):
    """The ids of so many cards, a third each from classic, friends and the group's own."""
    return [(1, DECKS[FRIENDS].base + 1, FIRST_CUSTOM)[place % 3] + place // 3 for place in range(count)]


def lobby(people=4, *, stand_ins=0, seed="seed", break_length=Break.OFF, **options):
    options["break_length"] = break_length
    table = GameDriver(Game(id="game", seed=seed, options=Options(**options), host=J, touched=NOON))
    for seat in range(1, people + 1):
        table.join(seat)
    for _ in range(stand_ins):
        table.do(moves.AddStandIn())
    return table


def started(people=4, *, cards=200, **options):
    """It is J's birthday, so J judges first."""
    return lobby(people, **options).do(moves.Start(J, pile(cards), {J: TODAY}))


def random_turn(view, dice):
    """Any of the turn's buttons, each as likely as the next."""
    table = view.round
    if table.phase == "v":
        return moves.CastVote(
            view.seat, table.number, dice.choice("AB"), view.can_double and dice.random() < 0.5
        )
    cards = table.candidates if table.phase == "b" else view.hand
    turns = [
        moves.Pick(view.seat, table.number, table.phase, slot, view.new_hand_in == table.number)
        for slot, card in enumerate(cards)
        if card not in view.picks
    ]
    if table.phase == "a":
        turns.append(moves.PickTopOfDeck(view.seat, table.number, len(view.picks)))
    return dice.choice(turns)


def every_card(game):
    """In order, and as often as each is found in the deck, the discards, a hand or the round."""
    cards = members(game.pile.stock) + members(game.pile.discards)
    cards += [card for seat in game.seats for card in seat.hand]
    if game.round:
        table = round_view(game)
        cards += table.a + table.candidates
    return sorted(bare(card) for card in cards if not is_written(card))


class GameDriver:
    """Every move goes through `engine.apply`. Methods that move return the table, so they chain."""

    def __init__(self, game, now=NOON):
        self.game, self.now, self.reveals = game, now, []

    def do(self, move):
        self.game, reveals = apply(self.game, move, self.now)
        self.reveals += reveals
        return self

    def refusal(self, move):
        with pytest.raises(RulesRefusal) as caught:
            apply(self.game, move, self.now)
        return caught.value

    @property
    def number(self):
        return self.game.round.number

    @property
    def phase(self):
        return self.game.round.phase.name

    @property
    def judge(self):
        return self.game.round.judge

    @property
    def awaited(self):
        return self.game.awaited()

    @property
    def view(self):
        return round_view(self.game)

    @property
    def time_left(self):
        return self.game.round.wait.deadline - self.now

    @property
    def scores(self):
        return {seat.id: seat.score for seat in self.game.seats}

    def seat(self, seat):
        return self.game.seat(seat)

    def give_scores(self, scores):
        for seat, score in scores.items():
            self.seat(seat).score = score
        return self

    def join(self, seat):
        return self.do(moves.Join(seat, f"Player {seat}"))

    def leave(self, *seats):
        for seat in seats:
            self.do(moves.Leave(seat))
        return self

    def block(self, seat):
        return self.do(moves.Unreachable(seat))

    def skip(self):
        return self.do(moves.Skip(self.number, self.phase))

    def pick(self, seat, *slots):
        for slot in slots:
            self.do(
                moves.Pick(seat, self.number, self.phase, slot, self.seat(seat).new_hand_in == self.number)
            )
        return self

    def write(self, seat):
        return self.do(moves.HandInWritten(seat, self.number))

    def new_hand(self, seat):
        return self.do(moves.NewHand(seat, self.number, self.phase))

    def pick_b(self, *owners):
        """The judge picks a card that each of these handed in."""
        for owner in owners:
            cards = [
                card
                for card in seat_view(self.game, owner).handed_in
                if card not in self.game.picks(self.judge)
            ]
            self.pick(self.judge, self.view.candidates.index(cards[0]))
        return self

    def vote(self, ballots):
        """A ballot is "A" or "B", with a star for a Doubledown."""
        number = self.number
        for seat, ballot in ballots.items():
            self.do(moves.CastVote(seat, number, ballot[0], doubled=ballot.endswith("*")))
        return self

    def ask(self, seat, text="How often?"):
        return self.do(moves.Ask(seat, self.number, text))

    def wait(self, seconds):
        self.now += seconds
        return self.do(moves.TimePassed())

    def wait_for_alarm(self):
        return self.wait(max(0, clock.alarm(self.game) - self.now))

    def time_out(self):
        return self.wait(self.time_left)

    def until(self, phase):
        """Everyone plays their first cards until that phase opens."""
        while self.phase != phase:
            self._play(self.awaited[0])
        return self

    def finish_round(self, silent=()):
        """Everyone plays their first cards and votes A, but for the silent, whose turns time out."""
        played = self.game.rounds_played
        while self.game.rounds_played == played:
            if seats := [seat for seat in self.awaited if seat not in silent]:
                self._play(seats[0])
            else:
                self.time_out()
        return self

    def score_round(self, ballots, b=(P1,)):
        """Plays the round with these votes, lets the other voters time out, and gives the reveal."""
        number = self.number
        self.until("b").pick_b(*b).vote(ballots)
        if self.game.rounds_played < number:
            self.time_out()
        return self.reveals[number - 1]

    def play_at_random(self, dice):
        return self.do(random_turn(seat_view(self.game, dice.choice(self.awaited)), dice))

    def play_to_the_end(self, dice):
        while not self.game.ending:
            self.play_at_random(dice)
        return self

    def _play(self, seat):
        if self.phase == "v":
            self.vote({seat: "A"})
        else:
            self.pick(seat, len(self.game.picks(seat)))
