"""The marked stretches of a message's text."""

from dataclasses import dataclass, replace
from itertools import pairwise

from infra.simulator.world.tappable import find_tappable

AUTOMATIC = ("url", "email", "mention", "bot_command", "hashtag", "cashtag")
STYLES = ("bold", "italic", "underline", "strikethrough", "spoiler")
QUOTES = ("blockquote", "expandable_blockquote")


@dataclass(frozen=True, slots=True)
class Entity:
    """A formatted stretch of text. Unlike on the wire, `start` and `end` index the Python string."""

    kind: str
    start: int
    end: int
    url: str | None = None
    user: int | None = None
    unix_time: int | None = None
    time_format: str | None = None


def with_automatic(text: str, given: tuple[Entity, ...] = ()) -> tuple[Entity, ...]:
    """Adds what Telegram makes tappable unasked. Entities nest, and the outer one comes first."""
    found = [Entity(*span) for span in find_tappable(text)]
    found = [entity for entity in found if not any(_prevents(other, entity) for other in given)]
    if not found:
        return given
    pieces = [piece for entity in given for piece in _cut(entity, found)]
    return tuple(sorted([*pieces, *found], key=lambda entity: (entity.start, -entity.end)))


def _prevents(given: Entity, found: Entity) -> bool:
    """Code and links do by touching it, and a quote only by cutting through it."""
    if given.kind in STYLES or given.end <= found.start or found.end <= given.start:
        return False
    return not (given.kind in QUOTES and _holds(given, found))


def _holds(outer: Entity, inner: Entity) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end


def _cut(style: Entity, found: list[Entity]) -> list[Entity]:
    """A style that covers only part of a link is cut at the link's edge."""
    edges = [edge for link in found if not _holds(style, link) for edge in (link.start, link.end)]
    cuts = sorted({style.start, style.end, *(edge for edge in edges if style.start < edge < style.end)})
    return [replace(style, start=start, end=end) for start, end in pairwise(cuts)]
