"""The sandbox's group, the people in it, and two chats that the bot is not in."""

from typing import NamedTuple

from handlers.sandbox import game
from handlers.sandbox.game import Lobby
from handlers.sandbox.player import Player
from infra.simulator.telegram import Telegram
from infra.simulator.world.chats import Chat
from infra.simulator.world.links import read_link, read_message_link

NAMES = (
    *("Ana", "Ben", "Chloe", "Dara", "Eli", "Farah", "Gus", "Hana", "Ivo", "Jade", "Kofi", "Lena"),
    *("Milo", "Nita", "Omar", "Pia", "Quinn", "Rosa", "Sokha", "Theo", "Uma", "Vik", "Wren", "Yuki"),
)
WATCHERS = ("Zoe", "Yan", "Xena", "Walt", "Vera", "Ugo", "Tess", "Sami", "Remy")
FIRST_FRIENDS = 3


class Destination(NamedTuple):
    chat: int
    message: int | None = None


class Room:
    def __init__(self, telegram: Telegram) -> None:
        self.telegram = telegram
        admin = telegram.person(NAMES[0])
        # Only a supergroup has links to its messages, which Back to the group needs.
        self.group = telegram.group("Game night", admins=[admin], supergroup=True)
        self.channel = telegram.channel(f"{admin.name}’s channel", admin)
        self.visitor = Player(admin, self.group, autoplay=False, plays_in_group=True)
        self.people = [self.visitor]
        """Players and watchers, in the order in which they came."""
        self.visitor.press_start()
        self.add_players(FIRST_FRIENDS)
        self.couple = telegram.chat_between(admin, self.people[1].person)

    @property
    def players(self) -> list[Player]:
        return [player for player in self.people if not player.watching]

    @property
    def watchers(self) -> list[Player]:
        return [player for player in self.people if player.watching]

    def yet_to_come(self, names: tuple[str, ...]) -> list[str]:
        here = {player.person.name for player in self.people}
        return [name for name in names if name not in here]

    def add_players(self, count: int) -> None:
        self._add(NAMES, count, watching=False)

    def add_watchers(self, count: int) -> None:
        self._add(WATCHERS, count, watching=True)

    def _add(self, names: tuple[str, ...], count: int, *, watching: bool) -> None:
        with self.telegram.monitor:
            for name in self.yet_to_come(names)[:count]:
                person = self.telegram.person(name)
                self.people.append(Player(person, self.group, autoplay=True, watching=watching))
                self.group.members.append(person)
                self.channel.members.append(person)

    def chats_of(self, player: Player) -> list[Chat]:
        shared = (self.group, self.couple, self.channel)
        return [player.person.chat, *(chat for chat in shared if player.person in chat.members)]

    @property
    def lobby(self) -> Lobby | None:
        return game.lobby_in(self.group)

    @property
    def playing(self) -> bool:
        """A game has started and is not over."""
        return game.is_on(self.group) and not self.lobby

    def friends_are_joining(self, lobby: Lobby) -> bool:
        return not lobby.full and any(player.is_joining(lobby) for player in self.players if player.autoplay)

    def open_link(self, player: Player, url: str) -> Destination | None:
        """Does what their app would. Returns None for a link that leads out of the sandbox."""
        if message := read_message_link(url):
            return Destination(*message) if message[0] == self.group.id else None
        if not (link := read_link(url, self.telegram.username)):
            return None
        if link[0] == "startgroup":
            return Destination(player.person.follow(url, self.group).chat_id)
        if link[0] == "start":
            with self.telegram.monitor:
                player.link = url
                if player.person.started:  # An app asks for START only the first time.
                    player.press_start()
        return Destination(player.person.id)
