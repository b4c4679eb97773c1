"""Everything the handlers need from outside, handed in by each runtime and by the tests."""

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from infra.queue.base import Queue
from infra.store.base import Store


def _entropy() -> int:
    return secrets.randbits(128)


@dataclass(frozen=True)
class Services:
    store: Store
    queue: Queue
    now: Callable[[], float] = time.time
    entropy: Callable[[], int] = _entropy
    """128 fresh random bits."""
    sleep: Callable[[float], None] = time.sleep
    """Waits out the jitter after a lost race."""
    paced: bool = True
    allowed_chats: frozenset[int] = frozenset()
    """Empty allows every group."""
    reaction_time: float = 1
    """Seconds that a person needs to see a change. What they do sooner was meant for what came before."""
    deploy_overlap: float = 60
    """Seconds for which a deploy may run older and newer code side by side."""
    payer: int | None = None
    """Whose budget the work comes out of."""
    cache: dict[str, Any] = field(default_factory=dict)
    """What this process remembers between calls. Losing it costs only a read."""
