"""Inline mode: what someone types after the bot's name, the bot's answer, and Telegram's cache of answers."""

from dataclasses import dataclass, field

from infra.simulator.world.content import Content
from infra.simulator.world.wire import Json

MAX_QUERY = 256


@dataclass(frozen=True, slots=True)
class InlineResult:
    id: str
    title: str
    description: str
    content: Content


@dataclass(eq=False, slots=True)
class InlineQuery:
    """A query, and the bot's answer once it comes."""

    id: str
    text: str
    at: float
    user_id: int
    chat_id: int
    update: Json | None = field(default=None, repr=False)
    """None if the cache answered it."""
    answered: bool = False
    results: tuple[InlineResult, ...] = ()
    button: str = ""
    """The label of the button above the results, which sends `/start` with `start_parameter`."""
    start_parameter: str = ""
    cache_time: int = 0
    is_personal: bool = False

    def copy_answer(self, other: "InlineQuery") -> None:
        self.answered, self.results = True, other.results
        self.button, self.start_parameter = other.button, other.start_parameter
        self.cache_time, self.is_personal = other.cache_time, other.is_personal


class AnswerCache:
    def __init__(self) -> None:
        self._kept: dict[tuple[str, int | None], tuple[InlineQuery, float]] = {}
        """An answered query and when it runs out, by its text and whom it is for. None is everyone."""

    def keep(self, query: InlineQuery, now: float) -> None:
        if query.cache_time > 0:
            audience = query.user_id if query.is_personal else None
            self._kept[query.text, audience] = query, now + query.cache_time

    def find(self, query: InlineQuery) -> InlineQuery | None:
        for audience in (query.user_id, None):
            earlier, until = self._kept.get((query.text, audience), (None, 0))
            if query.at < until:
                return earlier
        return None
