"""A state machine does anything to a game, in any order. These promises hold after every move."""

from contextlib import suppress
from random import Random

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from core import moves
from core.decks.ids import is_written, named_place
from core.play import clock
from core.refusals import RulesRefusal
from core.state.game import HAND, Ending, Game, Status, cards_needed, is_stand_in
from core.state.options import Break, Pace
from tests.core.chance import examples, new_tables
from tests.support.games import GameDriver, every_card, mixed

PEOPLE = st.sampled_from([1, 2, 3, 4, 5, 6, 21, 22])
SILENT_PHASES = 4 * 4
"""The round in progress, two silent ones, and one in which the judge had no turn."""


class CheckedTable(GameDriver):
    def do(self, move):
        before, stored = self.game, self.game.model_dump()
        with suppress(RulesRefusal):
            super().do(move)
        assert before.model_dump() == stored, "the game passed in was changed"
        if self.game is not before:
            assert Game.model_validate_json(self.game.model_dump_json()) == self.game
            self.check_cards()
            self.check_scores()
            self.check_seats()
            self.check_progress()
        return self

    def check_cards(self):
        game = self.game
        assert every_card(game) == sorted(mixed(game.pile.size))
        assert not any(is_written(card) for seat in game.seats for card in seat.hand)
        named = {named_place(card) for seat in game.seats for card in seat.hand} - {None}
        assert not any(is_stand_in(game.seats[place].id) for place in named)
        assert all(len(seat.hand) <= HAND for seat in game.seats)
        if game.round:
            view, a_side = self.view, game.options.cards_a_side
            assert len(view.a) == (0 if view.phase == "a" else a_side)
            assert len(view.b) == (a_side if view.phase == "v" else 0)
            if view.phase in "ah":
                assert all(len(self.seat(seat).hand) == HAND for seat in view.on_turn)

    def check_scores(self):
        assert [reveal.number for reveal in self.reveals] == list(range(1, self.game.rounds_played + 1))
        for seat in self.game.seats:
            assert seat.score == sum(reveal.result.points_of(seat.id) for reveal in self.reveals)
            losses = sum(seat.id in reveal.result.lost_doubledowns for reveal in self.reveals)
            assert losses == (0 if seat.doubledown else 1)
        if self.game.ending is Ending.WON:
            winner = self.seat(self.game.winner)
            assert winner.score >= self.game.options.target
            assert [seat for seat in self.game.active() if seat.score >= winner.score] == [winner]

    def check_seats(self):
        game = self.game
        present = [seat.id for seat in game.seats if seat.present]
        assert len(self.scores) == len(game.seats)
        assert len(present) <= game.options.seats
        assert cards_needed(len(present)) <= game.pile.size
        assert not set(present) & set(game.kicked)
        assert game.host in ([seat for seat in present if not is_stand_in(seat)] or [None])
        if game.round and self.phase == "v":
            assert set(game.round.phase.votes) <= set(present)

    def check_progress(self):
        game = self.game
        if game.round:
            assert self.awaited
            assert not any(map(is_stand_in, self.awaited))
            assert (game.round.wait.deadline is None) == (game.options.pace is Pace.UNTIMED)
        elif not game.ending and not game.break_until:
            ready = [seat.id for seat in game.seats if seat.status in (Status.ACTIVE, Status.JOINING)]
            assert len(ready) < 3 or all(map(is_stand_in, ready))


def in_a_round(machine):
    return machine.table.game.round is not None


class AnyGame(RuleBasedStateMachine):
    table = None

    @initialize(table=new_tables(sizes=(3, 4, 5, 16)), break_length=st.sampled_from(Break))
    def start(self, table, break_length):
        table.game.options = table.game.options.model_copy(update={"break_length": break_length})
        self.table = CheckedTable(table.game)
        self.table.reveals = table.reveals

    @precondition(in_a_round)
    @rule(turns=st.integers(1, 12), seed=st.integers(0, 999))
    def play(self, turns, seed):
        dice = Random(seed)
        for _ in range(turns):
            if self.table.game.round:
                self.table.play_at_random(dice)

    @precondition(in_a_round)
    @rule(who=PEOPLE, slot=st.integers(-1, 6), kind=st.integers(0, 5))
    def tap_out_of_turn(self, who, slot, kind):
        number, phase = self.table.number, self.table.phase
        taps = [
            moves.Pick(who, number, phase, slot),
            moves.PickTopOfDeck(who, number, slot),
            moves.TakeBack(who, number, phase),
            moves.CastVote(who, number, "B", doubled=slot > 2),
            moves.Ask(who, number, "Why?"),
            moves.AnswerQuestion(who, number, slot, "Because"),
        ]
        self.table.do(taps[kind])

    @precondition(in_a_round)
    @rule(place=st.integers(0, 15), action=st.sampled_from([GameDriver.write, GameDriver.new_hand]))
    def write_or_take_a_new_hand(self, place, action):
        action(self.table, self.table.awaited[place % len(self.table.awaited)])

    @rule(who=PEOPLE)
    def join(self, who):
        self.table.join(who)

    @rule(who=PEOPLE, move=st.sampled_from([moves.Leave, moves.Unreachable, moves.ComeBack, moves.Kick]))
    def come_or_go(self, who, move):
        self.table.do(move(who))

    @rule(who=PEOPLE, newcomer=PEOPLE)
    def change_places(self, who, newcomer):
        self.table.leave(who).join(newcomer)

    @rule(move=st.sampled_from([moves.AddStandIn(), moves.RemoveStandIn(), moves.Kick(-1)]))
    def change_stand_ins(self, move):
        self.table.do(move)

    @rule(move=st.just(moves.Pause()) | st.builds(moves.Resume, PEOPLE))
    def pause_or_resume(self, move):
        self.table.do(move)

    @rule(who=PEOPLE, locked=st.booleans())
    def end_the_break_and_lock(self, who, locked):
        self.table.do(moves.EndBreak(who, self.table.game.rounds_played)).do(moves.Lock(locked))

    @precondition(in_a_round)
    @rule(delay=st.sampled_from([None, 5, 10_000]))
    def skip_or_delay(self, delay):
        table = self.table
        if delay:
            table.do(moves.TurnDelayed(table.number, table.phase, table.now + delay))
        else:
            table.skip()

    @rule(seconds=st.sampled_from([0.5, 31, 61, 121, 1801, 13 * 3600]))
    def pass_time(self, seconds):
        game = self.table.wait(seconds).game
        assert game.ending or clock.alarm(game) > self.table.now

    def teardown(self):
        """Time alone leads to a pause or an end, and from a pause to an end."""
        if table := self.table:
            for _ in range(3 * SILENT_PHASES):  # A reminder, a deadline and perhaps a break for each.
                if clock.is_running(table.game) or (table.game.break_until and not table.game.paused_at):
                    table.wait_for_alarm()
            assert not clock.is_running(table.game)
            assert table.game.ending or table.wait_for_alarm().game.ending is Ending.IDLE


TestAnyGame = AnyGame.TestCase
TestAnyGame.settings = examples(40, stateful_step_count=40)
