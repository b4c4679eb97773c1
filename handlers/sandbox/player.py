"""One person in the sandbox, and what the game wants of them."""

from dataclasses import dataclass, field

from handlers.sandbox import game
from handlers.sandbox.game import Lobby
from handlers.sandbox.verbs import (
    NEXT_ROUND,
    TURNS,
    VOTE,
    Found,
    button_of,
    game_of,
    newest,
    round_of,
    verb_of,
)
from infra.simulator.world.content import Tap
from infra.simulator.world.groups import Group
from infra.simulator.world.messages import Message
from infra.simulator.world.people import Person


@dataclass(eq=False)
class Player:
    person: Person
    group: Group
    autoplay: bool
    watching: bool = False
    """They want no seat, and vote with the audience."""
    plays_in_group: bool = False
    """Where they took their last turn, and so where the hint leads them."""
    link: str | None = None
    """A start link that they opened. Their phone shows START until they press it."""
    joins: dict[str, Tap] = field(default_factory=dict)
    """For each game, their last tap on Join. It may have been refused."""
    sitting_out: set[str] = field(default_factory=set)
    """The games that they chose not to be in."""
    tapped: set[Message] = field(default_factory=set)
    _seats_when_asked: int = 0
    _voted_in: set[str] = field(default_factory=set)
    _ballots: dict[str, tuple[Message, int]] = field(default_factory=dict)
    """For each round, their private ballot when they first voted, and how many edits it had then."""

    def tap(self, message: Message, data: str) -> Tap:
        with self.person.cloud.monitor:
            verb, tap = verb_of(data), self.person.tap_data(message, data)
            if verb == "join":
                self.joins[game_of(data)], self.watching = tap, False
                self._seats_when_asked = lobby.seats if (lobby := game.lobby_in(self.group)) else 0
            elif verb == "leave":
                self.sitting_out.add(game_of(data))
            elif verb == VOTE:
                self._note_vote(round_of(data))
            if verb in TURNS:
                self.plays_in_group = message.chat is self.group
            self.tapped.add(message)
            return tap

    def _note_vote(self, this_round: str) -> None:
        self._voted_in.add(this_round)
        if (ballot := newest(self.person.chat, VOTE)) and round_of(ballot.data) == this_round:
            self._ballots.setdefault(this_round, (ballot.message, ballot.message.edits))

    @property
    def turn(self) -> Message | None:
        """The message on their phone that waits for them. It is there even if they play in the group."""
        if not (found := newest(self.person.chat, *TURNS)):
            return None
        if verb_of(found.data) != VOTE:
            return found.message
        # A ballot keeps its buttons. The board tells who has yet to vote; its own edit tells sooner.
        vote = self._ballots.get(round_of(found.data))
        voted = vote and vote[0].edits > vote[1]
        return found.message if not voted and game.awaits(self.group, self.person) else None

    @property
    def audience_vote(self) -> Message | None:
        """The board, if they are watching and have yet to vote on it."""
        board = game.board_in(self.group) if self.watching else None
        vote = button_of(board, VOTE) if board else None
        return board if vote and round_of(vote.data) not in self._voted_in else None

    @property
    def next_round(self) -> Found | None:
        """The button in their private chat. The bot puts it there only for those who may end the break."""
        public = game.break_in(self.group)
        own = newest(self.person.chat, NEXT_ROUND) if public else None
        return own if public and own and own.data == public.data else None

    @property
    def way_in(self) -> Found | None:
        """The Join button, if they have yet to ask for a seat, or were refused and there are now more."""
        lobby = game.lobby_in(self.group)
        board = None if lobby else game.board_in(self.group)
        join = lobby.join if lobby else button_of(board, "join") if board else None
        if not join or self.watching or game_of(join.data) in self.sitting_out:
            return None
        grown = lobby and lobby.seats > self._seats_when_asked and not lobby.lists(self.person)
        return join if grown or game_of(join.data) not in self.joins else None

    def is_joining(self, lobby: Lobby) -> bool:
        """Until the bot has answered their Join, and they have pressed START if it sent them there."""
        tap = self.joins.get(game_of(lobby.join.data))
        pending = tap is not None and (not tap.answered or (bool(tap.url) and not self.person.started))
        return pending or self.way_in is not None

    @property
    def way_back(self) -> Found | None:
        """The button that brings them back, if they are away."""
        found = newest(self.person.chat, "back", *TURNS)
        return found if found and verb_of(found.data) == "back" and found.message not in self.tapped else None

    def press_start(self) -> None:
        link, self.link = self.link, None
        if link:
            self.person.follow(link)
        else:
            self.person.start()
