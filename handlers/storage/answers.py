"""When a crowd keeps asking the same thing, one answer a minute serves them all."""

from typing import NamedTuple
from zlib import crc32

from pydantic import Field

from core.model import Model

SERVES_FOR = 60
LULL = 8
"""Seconds. Whoever asks after one is not part of the crowd, and the answer may have scrolled away."""
NOTED_EVERY = 3
"""Seconds, so that most of a crowd's requests write nothing."""
MOST = 8


class _Answer(NamedTuple):
    given_at: float
    asked_at: float


class RecentAnswers(Model):
    by_checksum: dict[int, _Answer] = Field(default_factory=dict)

    def is_due(self, answer: str, now: float) -> bool:
        """Notes that it was asked for, and returns whether to give it."""
        checksum = crc32(answer.encode())
        if (last := self.by_checksum.get(checksum)) and _still_serves(last, now):
            if now - last.asked_at >= NOTED_EVERY:
                self.by_checksum[checksum] = last._replace(asked_at=now)
            return False
        serving = [(each, last) for each, last in self.by_checksum.items() if _still_serves(last, now)]
        self.by_checksum = dict([*serving, (checksum, _Answer(now, now))][-MOST:])
        return True


def _still_serves(answer: _Answer, now: float) -> bool:
    return now - answer.given_at < SERVES_FOR and now - answer.asked_at < LULL
