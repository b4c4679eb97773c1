"""A store that adds up what DynamoDB would bill for its use, or more: it takes no compression off."""

from collections.abc import Sequence
from math import ceil

from infra.store.base import Item, Store, Write

WRITE_UNIT, READ_UNIT = 1024, 4096
READS_A_WRITE = 5
"""By price."""


class MeteredStore:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.units = 0.0
        """In write units."""

    def get(self, partition: str, key: str) -> Item | None:
        item = self._store.get(partition, key)
        self._read([item] if item else [])
        return item

    def query(self, partition: str, prefix: str) -> list[Item]:
        self._read(items := self._store.query(partition, prefix))
        return items

    def count(self, partition: str, body: str) -> int:
        self._read([])
        return self._store.count(partition, body)

    def commit(self, writes: Sequence[Write]) -> None:
        units = sum(_units(len((write.body or "").encode()), WRITE_UNIT) for write in writes)
        self.units += units if len(writes) == 1 else 2 * units
        self._store.commit(writes)

    def scrub(self) -> None:
        self._store.scrub()

    def _read(self, items: Sequence[Item]) -> None:
        self.units += _units(sum(len(item.body.encode()) for item in items), READ_UNIT) / READS_A_WRITE


def _units(size: int, unit: int) -> int:
    return max(1, ceil(size / unit))
