"""The sandbox's one group and the people in it."""

from dataclasses import dataclass, field

from handlers.sandbox.verbs import TURNS, VOTE, Found, buttons_for, game_of, newest, round_of, verb_of
from infra.simulator.telegram import Telegram
from infra.simulator.world.content import Tap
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
    autoplay: bool
    link: str | None = None
    """A start link that they opened. Their phone shows START until they press it."""
    joined: set[str] = field(default_factory=set)
    """The games whose Join they have tapped."""
    tapped: set[Message] = field(default_factory=set)
    _votes: dict[str, tuple[Message, int]] = field(default_factory=dict)
    """For each round, the ballot that they first tapped, and how many edits it had then."""

    def tap(self, message: Message, data: str) -> Tap:
        if verb_of(data) == "join":
            self.joined.add(game_of(data))
        if verb_of(data) == VOTE:
            self._votes.setdefault(round_of(data), (message, message.edits))
        self.tapped.add(message)
        return self.person.tap_data(message, data)

    @property
    def turn(self) -> Message | None:
        """The message on their phone that waits for them."""
        if not (found := newest(self.person.chat, *TURNS)):
            return None
        # A ballot keeps its buttons. The bot's edit after their tap shows that the vote counted.
        vote = self._votes.get(round_of(found.data))
        return None if vote and vote[0].edits > vote[1] else found.message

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
        self.visitor = Player(telegram.person(NAMES[0]), autoplay=False)
        self.players = [self.visitor]
        self.group = telegram.group("Game night", admins=[self.visitor.person])
        self.visitor.press_start()
        self.add_players(FIRST_FRIENDS)

    @property
    def full(self) -> bool:
        return len(self.players) == len(NAMES)

    def add_players(self, count: int) -> None:
        with self.telegram.monitor:
            for name in NAMES[len(self.players) :][:count]:
                self.players.append(Player(self.telegram.person(name), autoplay=True))
                self.group.members.append(self.players[-1].person)

    def newest(self, *verbs: str) -> Found | None:
        return newest(self.group, *verbs)

    @property
    def lobby(self) -> Found | None:
        """The lobby's Start button. Replies such as "Start anyway" have one too, and keep it for good."""
        join = self.newest("join")
        start = buttons_for(join.message, "start") if join else []
        return Found(join.message, start[0]) if join and start else None

    @property
    def game_is_on(self) -> bool:
        """Also in the moment between one board losing its buttons and the next arriving."""
        if self.newest("join"):
            return True
        for message in reversed(self.group.bot_messages):
            as_sent = {verb_of(button.data or "") for row in message.versions[0].keyboard for button in row}
            if as_sent & {"join", "new", "rematch"}:
                return "join" in as_sent
        return False

    def all_joined(self, data: str) -> bool:
        """Whether everyone on autoplay has asked for a seat in this button's game, and pressed START."""
        return all(game_of(data) in p.joined and p.person.started for p in self.players if p.autoplay)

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
