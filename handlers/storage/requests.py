"""An update, reduced to who asked for what. A request is stored when it has to wait for something."""

from typing import Annotated, ClassVar, Literal, NamedTuple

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
    """A channel or an anonymous admin, whose id is not their own."""
    anonymous_admin: bool = False


class Origin(Model, frozen=True):
    """The chat that a request came from."""

    chat: int
    private: bool
    supergroup: bool = False
    title: str = ""
    topic: int | None = None


class File(Model, frozen=True):
    id: str
    name: str
    size: int
    album: str = ""
    """The same for files that were sent together."""


class Quote(Model, frozen=True):
    """The message that was replied to."""

    message: int = 0
    user: int | None
    by_bot: bool = False
    text: str | None
    """None unless a bot wrote it or it is a command, since ordinary chat is never stored."""
    buttons: tuple[str, ...] = ()
    """Their data."""
    file: File | None = None


class Spot(NamedTuple):
    """Where a button is in its keyboard: rows from the top and bottom, and edges as shares of the width."""

    top: int
    bottom: int
    left: float
    right: float
    label: int
    """A checksum, since a label may be a name."""


class BaseRequest(Model, frozen=True):
    update: int
    sender: Sender
    origin: Origin
    sent_at: float | None = None
    """The latest that it can have been sent, as Telegram's dates are whole seconds. A tap has no date."""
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
    choice: int | None = None
    """What was picked by the tap that took it up: a question, or a way to read a file."""


class Tap(BaseRequest, frozen=True):
    kind: Literal["tap"] = "tap"
    query: str
    """The id that its answer must carry."""
    message: int | None = None
    ephemeral: int | None = None
    """The id of the message under it, if only its sender sees that. `message` is then None."""
    verb: str = ""
    """Empty if the data is no button of ours."""
    argument: str = ""
    spot: Spot | None = None


class Text(BaseRequest, frozen=True):
    """Any other message: in private, in reply to a bot, or a file that came with others."""

    kind: Literal["text"] = "text"
    text: str
    quote: Quote | None = None
    file: File | None = None


class Event(BaseRequest, frozen=True):
    """Something that happened to a chat. For a member who came or went, the sender is that member."""

    kind: Literal["event"] = "event"
    what: Literal["bot added", "bot removed", "rights changed", "member joined", "member left", "upgraded"]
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
