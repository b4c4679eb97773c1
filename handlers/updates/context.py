"""One request being handled: who is asking, about which game, and the ways to reply."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

from core.moves import Move
from core.refusals import Reason, RulesRefusal
from core.state.game import Game
from core.visibility import public_game
from handlers.buttons import Claim
from handlers.games import groups, matches, people
from handlers.storage.chats import ChatRecord, Group, Person
from handlers.storage.keys import GroupLane
from handlers.storage.match import Match
from handlers.storage.outbox import TextMessage
from handlers.storage.requests import Command, Event, Request, Tap, Text
from handlers.storage.unit_of_work import UnitOfWork
from handlers.views.names import Names
from handlers.views.text import plain
from handlers.views.words import Words, words
from infra.telegram.messages import Answer, Keyboard, Message

ADMINS_FRESH_FOR = 300

R_co = TypeVar("R_co", bound=Request, covariant=True)
R = TypeVar("R", bound=Request)


class BotRefusal(Exception):
    """The bot refuses, and not the game's rules. The request is undone, and its sender told why, in HTML."""


class AdminsUnknown(Exception):
    """The request must wait until a job has fetched the group's admins."""

    def __init__(self, group: GroupLane) -> None:
        self.group = group


@dataclass
class OpenTap:
    """A tap that is owed an answer, and the answer so far."""

    answer: Answer


class RequestContext(Generic[R_co]):
    def __init__(self, uow: UnitOfWork, request: R_co) -> None:
        self.uow, self.request = uow, request
        self.user, self.private = request.sender.id, request.origin.private
        self.claim = request.claim
        """What the request is about. A private command's is filled in once its game is found."""
        self.tap = OpenTap(Answer(request.query)) if isinstance(request, Tap) else None

    def continue_as(self, request: R) -> "RequestContext[R]":
        """For a request that this one turns out to be, or to stand for. They share the answer to a tap."""
        context = RequestContext(self.uow, request)
        context.tap = self.tap
        return context

    # Who and where

    @property
    def has_group(self) -> bool:
        return not self.private or self.claim.group != 0

    @property
    def group(self) -> Group:
        if not self.private:
            return groups.of_chat(self.uow, self.request.origin.chat)
        if not self.has_group:
            raise RulesRefusal(Reason.GAME_OVER)
        return groups.by_id(self.uow, self.claim.group)

    @property
    def belongs(self) -> bool:
        """Whether they have to do with the group. A private button's group is only a claim."""
        group = self.group
        if not self.private or (group.match and self.user in group.match.players):
            return True
        return group.id in people.by_id(self.uow, self.user).groups

    @cached_property
    def person(self) -> Person:
        person = people.by_id(self.uow, self.user)
        person.telegram_language = self.request.sender.language or person.telegram_language
        return person

    @property
    def here(self) -> ChatRecord:
        """The record of the chat that the request came from."""
        return self.person if self.private else self.group

    @property
    def words(self) -> Words:
        if not self.private:
            return self.group_words
        # The match has a player's language, which spares their taps a read.
        match = self.group.match if self.has_group else None
        player = match.players.get(self.user) if match else None
        return words(player.language if player else self.person.language)

    @property
    def group_words(self) -> Words:
        return words(self.group.settings.language)

    @property
    def bot(self) -> str:
        return self.uow.identity.current().username

    def is_admin(self) -> bool:
        admins = self.uow.admins.get(self.group.lane)
        if admins is None or self.uow.now - admins.fetched >= ADMINS_FRESH_FOR:
            raise AdminsUnknown(self.group.lane)
        return self.user in admins.users

    def require_admin(self, *, unless: bool = False, refusal: str | None = None) -> None:
        if not unless and not self.is_admin():
            raise BotRefusal(refusal or self.words("Only an admin of the group can do that."))

    # The game

    @property
    def match(self) -> Match:
        """The match in progress, if that is the one meant."""
        match = self.group.live_match
        if match and self.claim.game in ("", match.game.id):
            return match
        if self.claim.round:
            raise RulesRefusal(Reason.ROUND_OVER)
        if self.claim.game:
            raise RulesRefusal(Reason.GAME_OVER)
        raise BotRefusal(self.words("No game is on. /newgame opens one."))

    @property
    def game(self) -> Game:
        return self.match.game

    @property
    def game_claim(self) -> Claim:
        """For a new button about this game."""
        return Claim(self.group.id, self.game.id)

    @property
    def names(self) -> Names:
        match = self.group.match
        return Names.of(public_game(match.game), match.waiting) if match else Names({})

    def play(self, move: Move) -> bool:
        """Make a move in the game that is meant. Returns whether it changed anything."""
        _ = self.match  # Refuses if it is not on.
        return matches.play(self.uow, self.group, move)

    # Replies

    def toast(self, markup: str, *, alert: bool = False) -> None:
        if self.tap:
            self.tap.answer = Answer(self.tap.answer.query_id, plain(markup), alert=alert)

    def open_link(self, url: str) -> None:
        if self.tap:
            self.tap.answer = Answer(self.tap.answer.query_id, url=url)

    def reply(self, text: str, buttons: Keyboard = (), *, prompt: bool = False) -> None:
        self._send(TextMessage(text=text, buttons=buttons, prompt=prompt))

    def show(self, message: Message) -> None:
        """Turn the tapped message into this one. After a command it is a new message."""
        request = self.request
        tapped = (
            (request.origin.chat, request.message) if isinstance(request, Tap) and request.message else None
        )
        self._send(TextMessage(text=message.text, buttons=message.buttons, replaces=tapped))

    def acknowledge(self, markup: str, *, alert: bool = False) -> None:
        """A toast for a tap, and a reply for a command."""
        if self.tap:
            self.toast(markup, alert=alert)
        else:
            self.reply(markup)

    def announce(self, markup: str, buttons: Keyboard = ()) -> None:
        """Tell the group what was done, and also someone who did it from elsewhere."""
        groups.say(self.uow, self.group, markup, buttons, asker=self.user)
        if self.private or self.tap or self.request.origin.topic != self.group.topic:
            self.acknowledge(self.words("Done."))

    def _send(self, message: TextMessage) -> None:
        message.topic, message.asker = self.request.origin.topic, self.user
        self.uow.outbox.add(self.here, message)


AnyContext = RequestContext[Request]
CommandContext = RequestContext[Command]
TapContext = RequestContext[Tap]
TextContext = RequestContext[Text]
EventContext = RequestContext[Event]

Action = Callable[[RequestContext[R]], None]


def number(text: str) -> int:
    """A button's numeric argument. A forged one is refused like any other stale claim."""
    if not (text.isascii() and text.removeprefix("-").isdigit() and len(text) <= 17):
        raise RulesRefusal(Reason.UNKNOWN_BUTTON)
    return int(text)
