"""Failures that a test can order."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from infra.simulator.api.errors import ApiError, bad_request, forbidden, not_found, too_fast
from infra.simulator.api.limits import LONGEST_FLOOD_WAIT
from infra.simulator.api.params import Params, number
from infra.simulator.world.wire import Json

NO_ANSWER = 0
"""The status of a call that timed out."""


@dataclass(frozen=True, slots=True)
class Fault:
    kind: Literal["400", "403", "404", "429", "500", "502", "garbled", "timeout", "slow"]
    after_acting: bool = False
    """Telegram did what was asked, and only its answer failed."""
    retry_after: int = 5
    description: str = ""
    """The wording of a 400, 403 or 404, without the "Bad Request: " or the like that Telegram puts first."""
    seconds: float = LONGEST_FLOOD_WAIT
    """How long a "slow" call takes. It is then answered as usual."""

    def reply(self) -> tuple[int, Json | str]:
        if self.kind == "timeout":
            return NO_ANSWER, ""
        if self.kind == "garbled":
            return 502, "<html><head><title>502 Bad Gateway</title></head></html>"
        error = {
            "400": bad_request(self.description or "SOMETHING_NEW"),
            "403": forbidden(self.description or "SOMETHING_NEW"),
            "404": not_found(self.description or "method not found"),
            "429": too_fast(self.retry_after),
            "500": ApiError(500, "Internal Server Error"),
            "502": ApiError(502, "Bad Gateway"),
        }[self.kind]
        return error.status, error.body


@dataclass(slots=True)
class _Order:
    fault: Fault
    method: str | None
    chat: int | None
    times: float
    skip: int


class Faults:
    def __init__(self, *, can_be_slow: bool) -> None:
        self._can_be_slow = can_be_slow
        self.decide: Callable[[str, Params], Fault | None] | None = None
        """If set, it is asked about every call that no order covers."""
        self._orders: list[_Order] = []

    def add(
        self,
        fault: Fault,
        *,
        method: str | None = None,
        chat: int | None = None,
        times: float = 1,
        skip: int = 0,
    ) -> None:
        """Lets `skip` matching calls pass, then fails `times` (which may be `math.inf`).

        `getUpdates` matches only by name, or an idle poller would use up every order.
        """
        if fault.kind == "slow" and not self._can_be_slow:
            raise ValueError("A slow call needs a way to pass the time: Telegram(now, sleep=...)")
        self._orders.append(_Order(fault, method, chat, times, skip))

    def clear(self) -> None:
        self.decide = None
        self._orders.clear()

    def pick(self, method: str, params: Params) -> Fault | None:
        for order in self._orders:
            named = order.method == method if order.method else method != "getUpdates"
            if order.times <= 0 or not named or order.chat not in (None, number(params, "chat_id")):
                continue
            if order.skip:
                order.skip -= 1
                continue
            order.times -= 1
            return order.fault
        return self.decide(method, params) if self.decide else None
