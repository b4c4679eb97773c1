"""The sandbox's routes: the page, a stream of what changes, and the visitor's actions."""

import asyncio
import contextlib
import json
from importlib.resources import files
from pathlib import PurePath

from aiohttp import web
from pydantic import ValidationError

from handlers.sandbox.actions import ACTION, Controls
from handlers.sandbox.feed import Feed
from handlers.sandbox.guard import add_headers, own_page_only

# Named here because the system's table of types is often wrong about .js on Windows.
TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
MAX_BODY = 32 * 2**20
FRAME = 0.03
"""Seconds between events, so that a burst of changes is drawn once."""


class Site:
    def __init__(self, controls: Controls) -> None:
        self._controls = controls
        self._telegram = controls.room.telegram
        self._static = {file.name: file for file in (files("handlers.sandbox") / "static").iterdir()}
        self.app = web.Application(middlewares=[own_page_only], client_max_size=MAX_BODY)
        self.app.on_response_prepare.append(add_headers)
        self.app.add_routes(
            [
                web.get("/", self._page),
                web.get("/static/{name}", self._page),
                web.get("/files/{id}", self._file),
                web.get("/events", self._events),
                web.post("/act", self._act),
            ]
        )

    async def _page(self, request: web.Request) -> web.Response:
        name = request.match_info.get("name", "index.html")
        kind = TYPES.get(PurePath(name).suffix)
        if not kind or name not in self._static:
            raise web.HTTPNotFound
        return web.Response(body=self._static[name].read_bytes(), content_type=kind, charset="utf-8")

    async def _file(self, request: web.Request) -> web.Response:
        if not (file := self._telegram.files.get(request.match_info["id"])):
            raise web.HTTPNotFound
        if file.kind == "photo":
            return web.Response(body=file.content, content_type="image/png")
        # Whatever a document holds, the browser must not open it as a page of ours.
        return web.Response(body=file.content, headers={"Content-Disposition": "attachment"})

    async def _events(self, request: web.Request) -> web.StreamResponse:
        stream = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        feed, monitor = Feed(self._controls.room), self._telegram.monitor
        with contextlib.suppress(ConnectionError):
            await stream.prepare(request)
            while True:
                seen = monitor.version
                if news := feed.news():
                    await stream.write(f"data: {json.dumps(news)}\n\n".encode())
                await asyncio.sleep(FRAME)
                with contextlib.suppress(TimeoutError):  # The page's countdowns move with each second.
                    await monitor.changed(seen, 1 - self._telegram.now() % 1)
        return stream

    async def _act(self, request: web.Request) -> web.Response:
        try:
            return web.json_response(await ACTION.validate_json(await request.read()).run(self._controls))
        except ValidationError as error:
            raise web.HTTPBadRequest(text=error.errors()[0]["msg"]) from None
        except KeyError:
            raise web.HTTPNotFound(text="There is no such player, chat or message.") from None
