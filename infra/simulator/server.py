"""The Bot API over HTTP, on loopback."""

import asyncio
import contextlib
import re
import threading
from collections.abc import Coroutine
from typing import Any, Self

from aiohttp import web

from infra.simulator.api.errors import ApiError, bad_request
from infra.simulator.api.faults import NO_ANSWER
from infra.simulator.api.params import Params, Upload, number
from infra.simulator.telegram import Reply, Telegram
from infra.simulator.webhook import deliver_forever

HOST = "127.0.0.1"
MAX_BODY = 64 * 2**20


class Server:
    """Use `async with` in a running loop, or `with` to give it a thread of its own."""

    def __init__(
        self,
        telegram: Telegram,
        *,
        port: int = 0,
        delay: float = 0,
        hang: bool = False,
        webhook_url: str | None = None,
    ) -> None:
        self.telegram = telegram
        self.port = port
        self.delay = delay
        """Seconds added to each call's round trip: half on the way in, half on the way out."""
        self.hang = hang
        """A "timeout" fault keeps the caller waiting until it gives up. Otherwise the line just drops."""
        self._webhook_url = webhook_url
        """A loopback address that gets the updates, whichever address the bot registers."""

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.port}"

    async def __aenter__(self) -> Self:
        app = web.Application(client_max_size=MAX_BODY)
        app.router.add_get("/", self._root)
        app.router.add_route("*", "/bot{token}/{method}", self._method)
        app.router.add_get("/file/bot{token}/{path:.+}", self._file)
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.05)
        await self._runner.setup()
        try:
            await web.TCPSite(self._runner, HOST, self.port).start()
        except OSError:
            await self._runner.cleanup()
            raise
        self.port = self._runner.addresses[0][1]
        self._deliveries = asyncio.create_task(deliver_forever(self.telegram, self._webhook_url))
        return self

    async def __aexit__(self, *_: object) -> None:
        self._deliveries.cancel()
        await self._runner.cleanup()
        with contextlib.suppress(asyncio.CancelledError):
            await self._deliveries

    def __enter__(self) -> Self:
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="simulator", daemon=True)
        self._thread.start()
        try:
            self._on_thread(self.__aenter__())
        except OSError:
            self._stop_thread()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self._on_thread(self.__aexit__())
        finally:
            self._stop_thread()

    def _on_thread(self, work: Coroutine[Any, Any, object]) -> None:
        asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def _stop_thread(self) -> None:
        self._on_thread(self._loop.shutdown_default_executor())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _root(self, _: web.Request) -> web.Response:
        await asyncio.sleep(self.delay)
        return web.Response(text="A simulator of Telegram's Bot API.")

    async def _method(self, request: web.Request) -> web.StreamResponse:
        try:
            self._check_token(request)
            params = await _read_params(request)
        except ApiError as error:
            return web.json_response(error.body, status=error.status)
        await asyncio.sleep(self.delay / 2)
        status, body = await self._call(request.match_info["method"], params)
        await asyncio.sleep(self.delay / 2)
        if status == NO_ANSWER:
            if not self.hang and request.transport:
                request.transport.abort()
            await asyncio.Future()  # Cancelled when the connection closes.
        if isinstance(body, str):
            return web.Response(status=status, text=body, content_type="text/html")
        headers = {"Retry-After": str(body["parameters"]["retry_after"])} if status == 429 else None
        return web.json_response(body, status=status, headers=headers)

    async def _call(self, method: str, params: Params) -> Reply:
        telegram, updates = self.telegram, self.telegram.updates
        with telegram.monitor.lock:
            status, body = telegram.call(method, params)
            poll = updates.polls
        seconds = number(params, "timeout")
        if method.lower() != "getupdates" or status != 200 or body["result"] or not seconds:
            return status, body
        with contextlib.suppress(TimeoutError):
            await telegram.monitor.until(
                lambda: updates.pending or updates.webhook or updates.polls != poll, seconds
            )
        return telegram.finish_poll(params, poll)

    async def _file(self, request: web.Request) -> web.Response:
        content = self.telegram.download(request.match_info["path"])
        if content is None or request.match_info["token"] != self.telegram.token:
            return web.json_response(ApiError(404, "Not Found").body, status=404)
        await asyncio.sleep(self.delay)
        return web.Response(body=content)

    def _check_token(self, request: web.Request) -> None:
        token = request.match_info["token"]
        if not re.fullmatch(r"[0-9]+:[\w-]+", token):
            raise ApiError(404, "Not Found")
        if token != self.telegram.token:
            raise ApiError(401, "Unauthorized")


async def _read_params(request: web.Request) -> Params:
    params: dict[str, Any] = dict(request.query)
    try:
        if request.content_type == "application/json":
            return {**params, **(await request.json() if request.can_read_body else {})}
        for name, value in (await request.post()).items():
            if isinstance(value, web.FileField):
                with value.file as file:
                    params[name] = Upload(value.filename, file.read())
            else:
                params[name] = value
    except (ValueError, TypeError):
        raise bad_request("can't parse the request's body") from None
    return params
