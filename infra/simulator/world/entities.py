"""The marked stretches of a message's text."""

import re
from dataclasses import dataclass

_COMMAND = re.compile(r"(?<![\w/<>])/([A-Za-z0-9_]{1,64})(?:@([A-Za-z0-9_]{3,32}))?(?![\w/<>])")


@dataclass(frozen=True, slots=True)
class Entity:
    """A formatted stretch of text. Unlike on the wire, `start` and `end` index the Python string."""

    kind: str
    start: int
    end: int
    url: str | None = None
    user: int | None = None


def commands_in(text: str) -> tuple[Entity, ...]:
    return tuple(Entity("bot_command", *match.span()) for match in _COMMAND.finditer(text))
