"""What every stored kind declares: its format, the upgrades that lead to it, its key and its lifetime."""

import json
from collections.abc import Callable, Mapping
from enum import Enum, auto
from typing import Any, ClassVar, NamedTuple, Self

from pydantic import ConfigDict, ValidationError

from core.model import Model
from handlers.storage.keys import Partition

HOUR = 3600
DAY = 24 * HOUR

Json = dict[str, Any]
Upgrade = Callable[[Json], Json]


class Unreadable(Exception):
    """No retry will help, and the record must not be overwritten."""


class Damaged(Unreadable):
    pass


class NewerFormat(Unreadable):
    """A later release wrote it."""


class Versioned(Model):
    """JSON with a `format` number. A kind that changes declares its own: `format: Literal[2] = 2`."""

    # Errors are logged, and a record holds secrets.
    model_config = ConfigDict(hide_input_in_errors=True)

    UPGRADES: ClassVar[Mapping[int, Upgrade]] = {}
    """By the format that each starts from. A format that the next one reads as it is needs none."""

    format: int = 1

    @classmethod
    def current_format(cls) -> int:
        return int(cls.model_fields["format"].default)

    @classmethod
    def parse(cls, body: str) -> Self:
        """The record in today's shape, whichever earlier format it was written in."""
        try:
            record = cls.model_validate_json(body)
        except ValidationError:
            return cls._upgrade(body)
        return record if record.format == cls.current_format() else cls._upgrade(body)

    def dump(self) -> str:
        return self.model_dump_json()

    @classmethod
    def _upgrade(cls, body: str) -> Self:
        current = cls.current_format()
        try:
            raw = json.loads(body)
            if (written := raw["format"]) > current:
                raise NewerFormat(
                    f"{cls.__name__} has format {written}, and this release reads up to {current}. Upgrade."
                )
            if written < 1:
                raise ValueError
            for number in range(written, current):
                raw = cls.UPGRADES[number](raw) if number in cls.UPGRADES else raw
            return cls.model_validate(raw | {"format": current})
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            cause = error.errors()[0]["type"] if isinstance(error, ValidationError) else type(error).__name__
            raise Damaged(f"{cls.__name__} is damaged: {cause}") from None


class Since(Enum):
    CREATED = auto()
    LAST_WRITE = auto()
    GAME_ENDED = auto()
    BOT_REMOVED = auto()


class Lifetime(NamedTuple):
    seconds: int
    since: Since


WITH_ITS_GAME = Lifetime(7 * DAY, Since.GAME_ENDED)
WITH_ITS_GROUP = Lifetime(30 * DAY, Since.BOT_REMOVED)


class Record(Versioned):
    KEY: ClassVar[str]
    """Where it is kept in its partition, with a `{}` for each id."""
    LIFETIME: ClassVar[Lifetime | None]
    """None keeps it for good."""
    DISPOSABLE: ClassVar[bool] = False
    """The bot can do without what it held, so a damaged one counts as absent and is replaced."""

    @classmethod
    def blank(cls, partition: Partition) -> Self:
        """What stands for the record until it is first written."""
        return cls()

    def lifetime(self) -> Lifetime | None:
        """A kind whose lifetime depends on what it holds overrides this."""
        return self.LIFETIME
