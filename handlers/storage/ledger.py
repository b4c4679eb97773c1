"""What the courier has shown and spent. It is the only writer."""

from typing import ClassVar, Literal, NamedTuple

from pydantic import Field

from core.model import Model
from handlers.storage import upgrades
from handlers.storage.allowance import Tier
from handlers.storage.keys import Destination, GroupChat, PrivateChat
from handlers.storage.period import Period
from handlers.storage.record import DAY, Lifetime, Record, Since


class Shown(Model):
    messages: dict[int, str] = Field(default_factory=dict)
    """The id of each copy, oldest first, with a digest of what it shows."""
    copies: int = 0
    stage: str = ""
    keep: bool = False
    """It stays in the chat when its screen is no longer wanted."""


class ShownEphemeral(Model):
    id: int
    turn: str = ""
    """The key of the turn that it shows, if it is one."""
    digest: str = ""
    stage: str = ""
    stands_for: Period | None = None


class ChatLedger(Model):
    screens: dict[str, Shown] = Field(default_factory=dict)
    temporary: dict[int, Period] = Field(default_factory=dict)
    """By message id, oldest first: outbox messages that stand only for a while."""
    retired: list[int] = Field(default_factory=list)
    """Messages that have yet to be deleted."""
    ephemeral: dict[int, ShownEphemeral] = Field(default_factory=dict)
    """By member: the latest that they were shown."""
    retired_ephemeral: list[tuple[int, int]] = Field(default_factory=list)
    """The member and id of those that have yet to be deleted."""
    landmark: int = 0
    """The latest lobby or reveal. Those stay, so a link to the group can point at them."""
    rejected: dict[str, tuple[int, float]] = Field(default_factory=dict)
    """By screen: how often Telegram has refused to send it, and when to try again."""
    missing_since: float | None = None
    paid_until: float = 0
    """When the calls so far are paid off, at one a second."""
    held_until: float = 0
    failures: int = 0


class GroupCall(NamedTuple):
    at: float
    asker: int | None
    ephemeral: bool = False


class Ledger(Record):
    KEY = "ledger"
    # A game in progress writes at least every 48 hours.
    LIFETIME = Lifetime(14 * DAY, Since.LAST_WRITE)
    DISPOSABLE = True
    UPGRADES: ClassVar = {1: upgrades.ledger_1_to_2}
    format: Literal[2] = 2

    group_chats: dict[int, ChatLedger] = Field(default_factory=dict)
    private_chats: dict[int, ChatLedger] = Field(default_factory=dict)
    calls: list[GroupCall] = Field(default_factory=list)
    """The last minute's calls in the group."""
    booked: dict[Tier, list[float]] = Field(default_factory=dict)
    """The moments in the whole bot's allowance that the lane is waiting for."""
    put_off_since: dict[Tier, float] = Field(default_factory=dict)
    foreseen: tuple[str, float] = "", 0
    """The latest game whose calls to come were added to the whole bot's load, and when."""
    turns_out: str | None = ""
    """The latest phase whose turns have all been sent, or refused by Telegram. None if that was not noted."""
    timers: list[float] = Field(default_factory=list)
    cleared: int = 0
    """The chat's `outbox_number` when the outbox was last empty."""
    parts: dict[int, int] = Field(default_factory=dict)
    """By outbox number: how many parts of a long message are out."""
    attempts: dict[int, int] = Field(default_factory=dict)
    """By outbox number: the failures of what is given up after a few."""
    audiences: dict[str, tuple[int, int]] = Field(default_factory=dict)
    """For the latest rounds, the audience's votes for A and for B, so that they are counted once."""
    daily_out_at: float = 0
    """When the latest daily dilemma was posted, or given up because the bot may not post."""
    inline: dict[str, str] = Field(default_factory=dict)
    """By poll: a digest of what its inline message shows."""
    host_told: bool = False
    telegram_down: bool = False

    @property
    def destinations(self) -> list[Destination]:
        return [*map(GroupChat, self.group_chats), *map(PrivateChat, self.private_chats)]

    def of(self, destination: Destination) -> ChatLedger:
        return self._chats_like(destination).setdefault(destination.id, ChatLedger())

    def forget(self, destination: Destination) -> None:
        self._chats_like(destination).pop(destination.id, None)

    def _chats_like(self, destination: Destination) -> dict[int, ChatLedger]:
        return self.group_chats if isinstance(destination, GroupChat) else self.private_chats
