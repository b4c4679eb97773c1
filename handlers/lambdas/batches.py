"""SQS batches, as Lambda delivers them and wants them answered."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from infra.queue.base import Queue, QueueUnavailable
from infra.queue.retries import OUTAGES, give_up

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class QueueMessage:
    id: str
    receipt: str
    body: str
    lane: str
    attempt: int
    source: str


def messages(event: Mapping[str, Any]) -> list[QueueMessage]:
    return [
        QueueMessage(
            id=entry["messageId"],
            receipt=entry["receiptHandle"],
            body=entry["body"],
            lane=entry["attributes"].get("MessageGroupId", ""),
            attempt=int(entry["attributes"].get("ApproximateReceiveCount", 1)),
            source=entry.get("eventSourceARN", ""),
        )
        for entry in event["Records"]
    ]


def report(unfinished: Iterable[QueueMessage]) -> dict[str, Any]:
    """Lambda deletes every message that the report does not name."""
    return {"batchItemFailures": [{"itemIdentifier": message.id} for message in unfinished]}


def buried(queue: Queue, message: QueueMessage, error: Exception) -> bool:
    """Deal with a failure. True if the message is now a dead letter, and False if it is to be retried."""
    if give_up(error, message.attempt):
        try:
            queue.bury(message.body)
        except QueueUnavailable as outage:
            error = outage
        else:
            return True
    if isinstance(error, OUTAGES):
        log.error("Attempt %d failed; will retry: %r", message.attempt, error)
    return False
