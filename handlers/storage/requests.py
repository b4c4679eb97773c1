"""An update, reduced to who asked for what. A request is stored when it has to wait for something."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from core.model import Model
from core.state.round import PhaseName
from handlers.buttons import NO_GAME, Claim
from handlers.storage import upgrades
from handlers.storage.record import HOUR, Lifetime, Record, Since


class Sender(Model, frozen=True):
    id: int
    name: str = ""
    language: str = ""
    anonymous: bool = False


class Origin(Model, frozen=True):
    """The chat that a request came from."""

    chat: int
    private: bool
    title: str = ""
    topic: int | None = None


class File(Model, frozen=True):
    id: str
    name: str
    size: int


class Quote(Model, frozen=True):
    """The message that was replied to."""

    user: int | None
    text: str | None
    """None unless a bot wrote it."""


class BaseRequest(Model, frozen=True):
    update: int
    sender: Sender
    origin: Origin
    sent_at: int | None = None
    """By Telegram's clock. A tap has no date."""
    claim: Claim = NO_GAME
    """The game that it is about: what a button names, or what was meant when it began to wait."""


class Command(BaseRequest, frozen=True):
    kind: Literal["command"] = "command"
    name: str
    """In lower case, without its slash."""
    text: str = ""
    addressee: str = ""
    """The name after its `@`."""
    quote: Quote | None = None
    file: File | None = None
    not_a_file: bool = False
    """It came with something else where a file could have been, such as a photo."""
    during: tuple[int, PhaseName] | None = None
    """The round and phase in which it began to wait."""


class Tap(BaseRequest, frozen=True):
    kind: Literal["tap"] = "tap"
    query: str
    """The id that its answer must carry."""
    message: int | None = None
    verb: str = ""
    """Empty if the data is no button of ours."""
    argument: str = ""


class Text(BaseRequest, frozen=True):
    """Any other message: in private, or in reply to the bot."""

    kind: Literal["text"] = "text"
    text: str
    quote: Quote | None = None
    file: File | None = None


class Event(BaseRequest, frozen=True):
    """Something that happened to a chat. For a member who left, the sender is that member."""

    kind: Literal["event"] = "event"
    what: Literal["bot added", "bot removed", "rights changed", "member left", "upgraded"]
    new_chat: int = 0
    """After an upgrade. The claim names the group as it was."""


Request = Annotated[Command | Tap | Text | Event, Field(discriminator="kind")]


class DeferredRequest(Record):
    """A command that waits for a tap to say who sent it, or for which game. Its id is its update's."""

    KEY = "deferred#{}"
    LIFETIME = Lifetime(HOUR, Since.CREATED)
    UPGRADES: ClassVar = {1: upgrades.deferred_request_1_to_2}
    format: Literal[2] = 2

    request: Command
