"""A cold webhook's first act: wake the courier, so that its cold start runs beside the webhook's own.

The wake goes to the lane that the update is likely to change. In any other lane it would be wasted: Lambda
would start a second courier for the real wake, since the first is still busy starting.
None of this may import pydantic or the game, which are what the courier is spared waiting for.
"""

import json
import logging
import os
from typing import Any

from handlers import buttons
from handlers.storage.keys import GroupLane, Lane, PersonLane, lane_named
from infra import aws
from infra.queue.sqs import SqsQueue

log = logging.getLogger(__name__)


def wake_courier(update: dict[str, Any]) -> None:
    """It never raises. A wake says only "look at this lane", so a wrong guess does no harm."""
    if (lane := likely_lane(update)) is None:
        return
    try:
        courier_url, side_url = map(os.environ.get, ("POISON_COURIER_QUEUE_URL", "POISON_SIDE_QUEUE_URL"))
        queue = SqsQueue(aws.early_client("sqs"), courier_url, side_url=side_url)
        queue.send(str(lane), wake_for(lane), side=not isinstance(lane, GroupLane))
    except Exception as error:
        log.warning("The courier got no head start: %r", error)


def wake_for(lane: Lane) -> str:
    """A `Wake` in the format that every release reads."""
    return json.dumps({"format": 1, "lane": str(lane)})


def likely_lane(update: dict[str, Any]) -> Lane | None:
    """For a tap or a command. Most other updates give the courier nothing to do."""
    match update:
        case {"callback_query": {"data": str(data), "message": {"chat": {"id": int(chat)}}}}:
            button = buttons.read(data)
            chat = (button and button[1].group) or chat
        case {"message": {"text": str(text), "chat": {"id": int(chat)}}} if text.startswith("/"):
            pass
        case _:
            return None
    # The courier would bury a wake whose id is out of range.
    return lane_named(str(GroupLane(chat) if chat < 0 else PersonLane(chat)))
