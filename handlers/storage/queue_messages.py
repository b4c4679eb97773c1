"""Queue messages. Each says only "look at this lane", so a stale or doubled one does no harm."""

from typing import Annotated, Literal, Self

from pydantic import Field, PlainSerializer, PlainValidator, WithJsonSchema

from handlers.services import Services
from handlers.storage.deploys import parse_during_deploys
from handlers.storage.keys import LANE_NAME, GroupLane, InlineLane, Lane, lane_named
from handlers.storage.record import Unreadable, Versioned
from infra.queue.base import Queue, Unprocessable


def _lane(value: object) -> Lane:
    if lane := lane_named(str(value)):
        return lane
    raise ValueError("not a lane")


LaneName = Annotated[
    Lane,
    PlainValidator(_lane),
    PlainSerializer(str),
    WithJsonSchema({"type": "string", "pattern": LANE_NAME}),
]


class LaneMessage(Versioned):
    format: Literal[1, 2] = 2

    lane: LaneName

    def dump(self) -> str:
        """Only an inline lane needs format 2. The rest stay readable to older code during a deploy."""
        written = 2 if isinstance(self.lane, InlineLane) else 1
        return self.model_copy(update={"format": written}).model_dump_json()

    @classmethod
    def receive(cls, services: Services, body: str) -> Self:
        try:
            return parse_during_deploys(services, cls, body)
        except Unreadable as error:
            raise Unprocessable(str(error)) from None


class Wake(LaneMessage):
    """To the courier."""

    timer: float | None = None
    """When the timer that caused it was due."""
    restarted: bool = False
    """This lane's timers may have gone, as they do with the process that held them."""
    failed_post: str | None = None
    """Only among the dead letters: an outbox entry that could not be handled."""

    def send(self, queue: Queue) -> None:
        """Games are in the groups' lanes, which no flood of the others may hold up."""
        queue.send(str(self.lane), self.dump(), side=not isinstance(self.lane, GroupLane))


class Timer(LaneMessage):
    """To the clock."""

    due: float = Field(allow_inf_nan=False)
    hops: int = 0
