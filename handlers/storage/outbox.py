"""The outbox: messages to send and jobs to run, written together with the change that caused them."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from core.model import Model
from handlers.storage import upgrades
from handlers.storage.chats import ChatRecord
from handlers.storage.keys import Lane
from handlers.storage.period import Period
from handlers.storage.record import DAY, Lifetime, Record, Since
from handlers.storage.repository import Repository, Tracker
from handlers.storage.requests import File, Request
from infra.telegram.messages import Keyboard


class TextMessage(Model):
    """To the lane's own chat, in words that are already chosen."""

    kind: Literal["text"] = "text"
    text: str
    buttons: Keyboard = ()
    prompt: bool = False
    topic: int | None = None
    asker: int | None = None
    replaces: tuple[int, int] | None = None
    """The chat and id of a message to edit instead."""
    reply_to: int | None = None
    about: list[int] = Field(default_factory=list)
    """The people whom it names."""
    essential: bool = False
    """It says what became of something that was sent. In a flood it is merged with others, never dropped."""
    rings: bool = False
    not_before: float = 0
    stands_for: Period | None = None
    """It is a question or a menu, which is deleted when this is over."""

    @property
    def mergeable(self) -> bool:
        """Merging drops the buttons. A reply can do without them, but not what a job sends."""
        return self.essential and self.asker is not None and self.replaces is None


class GameMessage(Model):
    """It is drawn from the stored game when it is sent."""

    kind: Literal["reveal", "finale", "chart"]
    game: str
    round: int = 0
    topic: int | None = None


class ExportMessage(Model):
    """The group's own cards, as a file."""

    kind: Literal["export"] = "export"
    topic: int | None
    asker: int


class EphemeralMessage(Model):
    """To one member of the group, in return for their tap. The courier answers that tap."""

    kind: Literal["ephemeral"] = "ephemeral"
    user: int
    query: str
    tapped_at: float
    topic: int | None
    text: str | None = None
    """None for their turn, which is drawn when it is sent."""
    buttons: Keyboard = ()
    stands_for: Period | None = None
    replaces: int | None = None
    """The id of an ephemeral message to edit instead."""
    toast: str | None = None
    link: str
    """Opens the same in the private chat, if it cannot be shown here."""


class AdminsJob(Model):
    """Fetch the group's admins, then carry out the request."""

    kind: Literal["admins"] = "admins"
    request: Request
    asked_at: float


class MembersJob(Model):
    """Find out which of these people have left the group, then carry out the request."""

    kind: Literal["members"] = "members"
    request: Request
    users: list[int]


class ImportJob(Model):
    kind: Literal["import"] = "import"
    file: File
    topic: int | None
    reading: int = 0
    """Which way to read it, if there are several."""
    replaces: tuple[int, int] | None = None
    anonymous: bool = False
    in_album: bool = False


class StagedFile(Record):
    """The file behind a staged import, for reading it again in another way."""

    KEY = "file#{}"
    LIFETIME = Lifetime(DAY, Since.CREATED)

    job: ImportJob


class ForgetJob(Model):
    """Remove the lane's person from these groups, a step at a time."""

    kind: Literal["forget"] = "forget"
    groups: list[int]
    unreadable: list[int] = Field(default_factory=list)
    replaces: tuple[int, int] | None
    language: str


class RetentionJob(Model):
    """Set the lifetime of a finished game's records or, with no game, of all the group's."""

    kind: Literal["expiry"] = "expiry"
    game: str | None = None
    forgotten: list[int] = Field(default_factory=list)
    """Players who asked to be forgotten while it was on."""


OutboxMessage = TextMessage | GameMessage | ExportMessage
Job = AdminsJob | MembersJob | ImportJob | ForgetJob | RetentionJob


class OutboxEntry(Record):
    KEY = "post#{:014}"
    LIFETIME = Lifetime(7 * DAY, Since.CREATED)
    UPGRADES: ClassVar = {1: upgrades.outbox_entry_1_to_2}
    format: Literal[2] = 2

    item: Annotated[OutboxMessage | EphemeralMessage | Job, Field(discriminator="kind")]
    payer: int | None = None
    """For a job: whose budget it comes out of."""

    def lifetime(self) -> Lifetime | None:
        is_reply = isinstance(self.item, TextMessage | EphemeralMessage)
        return Lifetime(DAY, Since.CREATED) if is_reply else self.LIFETIME


class OutboxRepository(Repository[OutboxEntry, int]):
    def __init__(self, tracker: Tracker, wakes: set[Lane]) -> None:
        super().__init__(OutboxEntry, tracker)
        self._wakes = wakes

    def add(self, chat: ChatRecord, item: OutboxMessage | EphemeralMessage | Job) -> None:
        # Starting from the clock keeps the numbers rising even if a chat's record expires before its ledger.
        chat.outbox_number = max(chat.outbox_number + 1, int(self._tracker.now * 1000))
        payer = self._tracker.services.payer if isinstance(item, Job) else None
        self.put(OutboxEntry(item=item, payer=payer), chat.lane, chat.outbox_number)
        self._wakes.add(chat.lane)

    def unsaved(self, chat: ChatRecord) -> OutboxEntry | None:
        """The latest entry, if this unit of work added it."""
        place = chat.lane, chat.outbox_number
        return self.get(*place) if self.is_unsaved(*place) else None

    def bodies(self, lane: Lane) -> dict[int, str]:
        """The stored entries by number, oldest first, and unopened: a damaged one can still be buried."""
        prefix = self._prefix(())
        return {int(item.key[len(prefix) :]): item.body for item in self._tracker.items(str(lane), prefix)}

    def take(self, lane: Lane, number: int) -> bool:
        """Delete a job with its effect, so that it happens once. False if it has been done already."""
        if self.get(lane, number) is None:
            return False
        self.delete(lane, number)
        return True
