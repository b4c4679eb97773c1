"""The sandbox's one group and the people in it."""

from dataclasses import dataclass, field

from handlers.sandbox import game
from handlers.sandbox.game import Lobby
from handlers.sandbox.verbs import TURNS, VOTE, Found, button_of, game_of, newest, round_of, verb_of
from infra.simulator.telegram import Telegram
from infra.simulator.world.content import Tap
from infra.simulator.world.groups import Group
from infra.simulator.world.links import read_link
from infra.simulator.world.messages import Message
from infra.simulator.world.people import Person

NAMES = (
    *("Ana", "Ben", "Chloe", "Dara", "Eli", "Farah", "Gus", "Hana", "Ivo", "Jade", "Kofi", "Lena"),
    *("Milo", "Nita", "Omar", "Pia", "Quinn", "Rosa", "Sokha", "Theo", "Uma", "Vik", "Wren", "Yuki"),
)
FIRST_FRIENDS = 3


@dataclass(eq=False)
class Player:
    person: Person
    group: Group
    autoplay: bool
    link: str | None = None
    """A start link that they opened. Their phone shows START until they press it."""
    joins: dict[str, Tap] = field(default_factory=dict)
    """For each game, their last tap on Join. It may have been refused."""
    sitting_out: set[str] = field(default_factory=set)
    """The games that they chose not to be in."""
    tapped: set[Message] = field(default_factory=set)
    _seats_when_asked: int = 0
    _votes: dict[str, tuple[Message, int]] = field(default_factory=dict)
    """For each round, the ballot that they first tapped, and how many edits it had then."""

    def tap(self, message: Message, data: str) -> Tap:
        with self.person.cloud.monitor:
            verb, tap = verb_of(data), self.person.tap_data(message, data)
            if verb == "join":
                self.joins[game_of(data)] = tap
                self._seats_when_asked = lobby.seats if (lobby := game.lobby_in(self.group)) else 0
            elif verb == "leave":
                self.sitting_out.add(game_of(data))
            elif verb == VOTE:
                self._votes.setdefault(round_of(data), (message, message.edits))
            self.tapped.add(message)
            return tap

    @property
    def turn(self) -> Message | None:
        """The message on their phone that waits for them."""
        if not (found := newest(self.person.chat, *TURNS)):
            return None
        if verb_of(found.data) != VOTE:
            return found.message
        # A ballot keeps its buttons. The board tells who has yet to vote; its own edit tells sooner.
        vote = self._votes.get(round_of(found.data))
        voted = vote and vote[0].edits > vote[1]
        return found.message if not voted and game.awaits(self.group, self.person) else None

    @property
    def way_in(self) -> Found | None:
        """The Join button, if they have yet to ask for a seat, or were refused and there are now more."""
        lobby = game.lobby_in(self.group)
        board = None if lobby else game.board_in(self.group)
        join = lobby.join if lobby else button_of(board, "join") if board else None
        if not join or game_of(join.data) in self.sitting_out:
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


class Room:
    def __init__(self, telegram: Telegram) -> None:
        self.telegram = telegram
        admin = telegram.person(NAMES[0])
        self.group = telegram.group("Game night", admins=[admin])
        self.visitor = Player(admin, self.group, autoplay=False)
        self.players = [self.visitor]
        self.visitor.press_start()
        self.add_players(FIRST_FRIENDS)

    @property
    def full(self) -> bool:
        return len(self.players) == len(NAMES)

    def add_players(self, count: int) -> None:
        with self.telegram.monitor:
            for name in NAMES[len(self.players) :][:count]:
                self.players.append(Player(self.telegram.person(name), self.group, autoplay=True))
                self.group.members.append(self.players[-1].person)

    @property
    def lobby(self) -> Lobby | None:
        return game.lobby_in(self.group)

    @property
    def playing(self) -> bool:
        """A game has started and is not over."""
        return game.is_on(self.group) and not self.lobby

    def friends_are_joining(self, lobby: Lobby) -> bool:
        return not lobby.full and any(player.is_joining(lobby) for player in self.players if player.autoplay)

    def open_link(self, player: Player, url: str) -> int | None:
        """Does what their app would. Returns the chat that it leads to, or None for a link to elsewhere."""
        if not (link := read_link(url, self.telegram.username)):
            return None
        if link[0] == "startgroup":
            return player.person.follow(url, self.group).chat_id
        if link[0] == "start":
            with self.telegram.monitor:
                player.link = url
        return player.person.id
