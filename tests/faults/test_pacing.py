"""Pacing on, Telegram's limits on, and the clock held."""

import re

import pytest

from core.moves import TimePassed
from core.play import engine
from infra.simulator.api.faults import Fault
from tests.faults.players import Crowd
from tests.faults.rig import Rig
from tests.faults.simulation import play_out
from tests.faults.verdict import judge
from tests.faults.witness import Witness


@pytest.fixture
def rig():
    with Rig(1, paced=True) as rig:
        yield rig


def refused(rig, chat=None):
    return [call for call in rig.telegram.calls if call.status == 429 and chat in (None, call.chat)]


def reveals(crowd):
    return [message for message in crowd.chat.bot_messages if message.text.startswith("🎭")]


class Delays:
    """How long after each change of the game the chats showed it."""

    def __init__(self, rig, crowd):
        self.rig, self.crowd, self.opened, self.settled = rig, crowd, {}, {}
        self.turns, self.reveals, self.boards, self._on_board = [], [], [], set()
        self._sent = set()
        rig.watchers.append(self)

    def landed(self, _):
        if game := self.rig.stored(self.crowd.chat).game:
            self.settled.setdefault(game.rounds_played, self.rig.time)
            if game.round:
                self.opened.setdefault((game.round.number, game.round.phase.name), self.rig.time)

    def shown(self, message):
        data, now = message.buttons[0].data if message.buttons else None, self.rig.time
        if (
            message.chat is not self.crowd.chat
            and not message.edits
            and (turn := re.match(r"([ahbv]):.*:(\d+):", data or ""))
        ):
            if (first := (message.chat, turn[1], turn[2])) not in self._sent:  # They may ask for it again.
                self._sent.add(first)
                self.turns.append(now - self.opened[int(turn[2]), turn[1]])
        elif not message.edits and (reveal := re.match(r"🎭 Round (\d+)", message.text)):
            self.reveals.append(now - self.settled[int(reveal[1])])
        elif board := re.match(r"☠️ Round (\d+).*Waiting for (.*)", message.text, re.S):
            words = {"cards from": "h", "votes from": "v", "pick card B": "b", "play card A": "a"}
            phase = int(board[1]), next(name for said, name in words.items() if said in board[2])
            if phase not in self._on_board:
                self._on_board.add(phase)
                self.boards.append(now - self.opened[phase])


@pytest.mark.parametrize("in_group", [0, 0.5])
def test_sixteen_who_tap_at_once_and_end_every_break_get_no_429_in_the_group_and_never_wait_for_its_allowance(
    rig, in_group
):
    crowd = Crowd(rig, 16, "9 fast", think=0.01, impatience=1, in_group=in_group)
    delays = Delays(rig, crowd)
    game = play_out(rig, crowd)
    assert refused(rig, crowd.chat.id) == []
    assert len(reveals(crowd)) == game.rounds_played >= 4
    made = [call.at for call in rig.telegram.calls if call.chat == crowd.chat.id]
    assert min(last - first for first, last in zip(made, made[19:], strict=False)) < 60, "all 20 were spent"
    assert max(delays.turns) < 4


def test_at_a_human_speed_a_full_table_sees_every_phase_and_reveal_at_once(rig):
    crowd = Crowd(rig, 16, "4", think=20)
    delays = Delays(rig, crowd)
    play_out(rig, crowd)
    assert refused(rig) == []
    assert max(delays.reveals + delays.boards + delays.turns) < 4


def test_a_429_in_the_group_delays_its_reveals_and_no_private_turn(rig):
    crowd = Crowd(rig, 4, "8")
    delays, witness = Delays(rig, crowd), Witness(rig)
    rig.run(until=lambda: reveals(crowd))
    rig.telegram.faults.add(Fault("429", retry_after=300), chat=crowd.chat.id)
    play_out(rig, crowd, witness)
    [refusal] = refused(rig, crowd.chat.id)
    later = [call.at - refusal.at for call in rig.telegram.calls if call.chat == crowd.chat.id]
    assert min(seconds for seconds in later if seconds > 0) >= 300
    assert len([delay for delay in delays.reveals if delay > 100]) >= 2
    assert max(delays.turns) < 4


@pytest.mark.parametrize(
    ("fault", "times"),
    [(Fault("429", retry_after=200), 1), (Fault("429", retry_after=25), 8), (Fault("502"), 9)],
)
def test_a_turn_that_telegram_kept_from_its_player_gets_its_full_time(rig, fault, times):
    crowd = Crowd(rig, 4, "5 fast lucky-draw")
    witness = Witness(rig)
    rig.run(until=lambda: (game := rig.stored(crowd.chat).game) and game.started)
    late = rig.telegram.people[rig.stored(crowd.chat).game.pickers()[0]]
    rig.telegram.faults.add(fault, chat=late.id, times=times)
    began = rig.time
    rig.run(until=lambda: "Hand in" in late.chat.last.text)
    current = rig.stored(crowd.chat).game.round
    assert rig.time - began > 150
    assert (current.number, current.phase.name, current.timed_out) == (1, "h", [])
    assert current.wait.deadline - rig.time >= 28
    play_out(rig, crowd, witness)


def test_many_groups_with_several_couriers_reach_the_limit_for_the_whole_bot_and_all_finish():
    with Rig(1, paced=True, couriers=8) as rig:
        witness = Witness(rig)
        table = {"stand_ins": 1, "think": 0.2, "impatience": 1}
        crowds = [Crowd(rig, 3, "3 fast super-judge", seed=n, **table) for n in range(9)]
        rig.run()
        sent = [call.at for call in rig.telegram.calls if call.chat and call.status == 200]
        assert min(last - first for first, last in zip(sent, sent[29:], strict=False)) < 1.1
        assert len(refused(rig)) <= len(sent) / 50
        for crowd in crowds:
            game = judge(witness, crowd)
            assert len(reveals(crowd)) == game.rounds_played
            assert not a_turn_timed_out(witness, game)


def a_turn_timed_out(witness, game):
    replayed = witness.lobbies[game.id]
    for move, now in witness.journal[game.id]:
        if isinstance(move, TimePassed) and not replayed.break_until:
            return True
        replayed = engine.apply(replayed, move, now).game
    return False


def on_the_newest(crowd, person, data):
    """Taps one of the matching buttons, under the newest message that has any."""
    for message in reversed(crowd.chat.bot_messages + person.chat.bot_messages):
        if shown := [button for button in message.buttons if button.data and re.match(data, button.data)]:
            return person.tap_data(message, crowd.dice.choice(shown).data)
    return None


FLOODS = {
    "/score": lambda crowd, pest, n: pest.say(crowd.chat, "/score"),
    "/addcard": lambda crowd, pest, n: pest.say(crowd.chat, f"/addcard Spam number {n}"),
    "/newgame": lambda crowd, pest, n: pest.say(crowd.chat, "/newgame"),
    "settings": lambda crowd, pest, n: on_the_newest(crowd, pest, r"set:.*group\.target"),
    "deck pages": lambda crowd, pest, n: on_the_newest(crowd, pest, "deck:"),
    "vote flipping": lambda crowd, pest, n: on_the_newest(crowd, pest, r"v:.*[AB]$"),
    "/hand": lambda crowd, pest, n: pest.tell_bot("/hand"),
}
FLOODS["all at once"] = lambda *this: [
    flood(*this) for name, flood in FLOODS.items() if name != "all at once"
]


@pytest.mark.parametrize("flood", FLOODS)
def test_one_persons_flood_costs_the_others_nothing(rig, flood):
    crowd = Crowd(rig, 5, "50", think=25)
    pest, *others = crowd.chat.members
    for number in range(12):
        pest.say(crowd.chat, f"/addcard Card number {number}")
    delays = Delays(rig, crowd)
    rig.run(until=lambda: delays.turns)
    pest.say(crowd.chat, "/deck")
    pest.say(crowd.chat, "/settings")
    rig.run(70)
    delays.reveals.clear(), delays.boards.clear(), delays.turns.clear()
    delays.shown = lambda message, shown=delays.shown: message.chat is pest.chat or shown(message)

    waits = []
    for second in range(300):
        if second > 65 and delays.reveals:
            break
        FLOODS[flood](crowd, pest, second)
        rig.run(1)
        if second in (10, 35, 60):
            asked = others.pop().say(crowd.chat, "/rules")
            rig.run(until=lambda asked=asked: _replied(crowd, asked))
            waits.append(rig.time - asked.at)
    assert refused(rig, crowd.chat.id) == []
    assert delays.reveals
    worst = {name: max(getattr(delays, name)) for name in ("reveals", "boards", "turns")}
    assert max(*worst.values(), *waits) < 5, (worst, waits)


def _replied(crowd, asked):
    return any(message.id > asked.id and "How to play" in message.text for message in crowd.chat.history[-8:])


@pytest.mark.parametrize("flood", ["/score", "settings"])
def test_a_flood_does_not_keep_the_lobby_from_showing_who_joined(rig, flood):
    crowd = Crowd(rig, 3, think=0.5)
    rig.watchers.remove(crowd)
    pest, *_ = crowd.chat.members
    pest.say(crowd.chat, "/settings")
    newcomer = crowd.chat.members[1]
    newcomer.start()
    for second in range(45):
        rig.run(1)
        FLOODS[flood](crowd, pest, second)
        if second == 39:
            newcomer.tap(lobby := crowd.chat.find("Who's in?"), "Join")
    assert f"• {newcomer.name}" in lobby.text
