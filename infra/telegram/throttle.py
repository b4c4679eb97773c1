"""Keeps this process under Telegram's limit for the whole bot. Each chat's own limit is the courier's job."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager

from infra.telegram.messages import CALLS_A_SECOND, Answer, Keyboard, Membership, Message, Messenger, Receiver


class Throttled:
    """A `Messenger` with one ticket for each call that a second allows.

    A ticket is good again a second after its call *ended*, so the limit holds at Telegram's end
    however long each call took to get there. Only calls that change a chat count towards that limit.
    """

    def __init__(
        self,
        messenger: Messenger,
        now: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], Awaitable[None]] = asyncio.sleep,
    ) -> None:
        self._messenger = messenger
        self._now = now
        self._sleep = sleep
        self._tickets: asyncio.Queue[float] = asyncio.Queue()
        for _ in range(CALLS_A_SECOND):
            self._tickets.put_nowait(-math.inf)

    async def send(self, chat: int, message: Message, topic: int | None = None) -> int:
        async with self._ticket():
            return await self._messenger.send(chat, message, topic)

    async def edit(self, chat: int, message_id: int, message: Message) -> None:
        async with self._ticket():
            await self._messenger.edit(chat, message_id, message)

    async def edit_inline(self, inline_message: str, text: str | None, buttons: Keyboard) -> None:
        async with self._ticket():
            await self._messenger.edit_inline(inline_message, text, buttons)

    async def remove(self, chat: int, message_ids: Sequence[int], instead: str) -> None:
        async with self._ticket():
            await self._messenger.remove(chat, message_ids, instead)

    async def send_ephemeral(self, to: Receiver, message: Message, query: str, topic: int | None) -> int:
        async with self._ticket():
            return await self._messenger.send_ephemeral(to, message, query, topic)

    async def edit_ephemeral(self, to: Receiver, message_id: int, message: Message) -> None:
        async with self._ticket():
            await self._messenger.edit_ephemeral(to, message_id, message)

    async def remove_ephemeral(self, to: Receiver, message_id: int) -> None:
        async with self._ticket():
            await self._messenger.remove_ephemeral(to, message_id)

    async def answer(self, answer: Answer) -> None:
        await self._messenger.answer(answer)

    async def admins(self, chat: int) -> Sequence[int]:
        return await self._messenger.admins(chat)

    async def membership(self, chat: int, user: int) -> Membership:
        return await self._messenger.membership(chat, user)

    async def is_up(self) -> bool:
        return await self._messenger.is_up()

    async def download(self, file_id: str, limit: int) -> bytes:
        return await self._messenger.download(file_id, limit)

    @asynccontextmanager
    async def _ticket(self) -> AsyncIterator[None]:
        good_from = await self._tickets.get()
        try:
            if (wait := good_from - self._now()) > 0:
                await self._sleep(min(wait, 1))  # No longer, even if the clock was set back.
            yield
        finally:
            self._tickets.put_nowait(self._now() + 1)
