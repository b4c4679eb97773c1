"""The connections under python-telegram-bot's `Bot`. They raise refusals as Telegram sent them."""

import asyncio
import json
import ssl
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import httpx
from telegram.error import NetworkError, TelegramError
from telegram.request import BaseRequest, HTTPXRequest

POOL_SIZE = 100
"""All of Telegram's allowance when each call takes two seconds, with room for polling and answers."""

READ_TIMEOUT = 10
PROMPTLY = 2
"""Seconds."""
_THIS_COMPUTER = ("localhost", "127.0.0.1", "::1")


class TelegramRefusal(TelegramError):
    """The library's own errors drop the status and reword the description."""

    def __init__(self, status: int, description: str, parameters: dict[str, Any]) -> None:
        super().__init__(description)
        self.status = status
        self.description = description
        self.parameters = parameters


class OwnError(TelegramError):
    """The library would report any exception in here as the network's."""


class UnusableProxy(Exception):
    """The environment names a proxy that httpx cannot use, such as a SOCKS one."""


class Transport(BaseRequest):
    """A client for each connection, made when needed.

    httpx's own pool offers one idle connection to a whole burst of calls, and checks every connection
    at each turn: half the processor time of a full table's reveal.
    """

    def __init__(self, api_url: str, tls: ssl.SSLContext | None = None) -> None:
        self._api_url = api_url
        # A proxy cannot reach a server on this computer.
        trust_env = urlsplit(api_url).hostname not in _THIS_COMPUTER
        self._options = {
            # httpx drops a connection after five idle seconds, less than a turn; a new one costs a handshake.
            "limits": httpx.Limits(max_connections=1, keepalive_expiry=30),
            "verify": tls or httpx.create_ssl_context(trust_env=trust_env),
            "trust_env": trust_env,
        }
        self._clients: list[HTTPXRequest] = []
        try:
            self._idle = [self._new_client()]
        except (RuntimeError, ValueError, httpx.InvalidURL):
            raise UnusableProxy from None  # The cause may quote the proxy's password.
        self._connections = asyncio.Semaphore(POOL_SIZE)

    @property
    def read_timeout(self) -> float:
        return READ_TIMEOUT

    async def initialize(self) -> None:
        pass

    async def connect(self, connections: int) -> None:
        """Does the first calls' handshakes ahead of them. It needs no token, and never fails."""

        async def knock() -> None:
            with suppress(TelegramError):
                await self.do_request(self._api_url, "HEAD", connect_timeout=PROMPTLY, read_timeout=PROMPTLY)

        await asyncio.gather(*(knock() for _ in range(connections)))

    async def shutdown(self) -> None:
        for client in self._clients:
            await client.shutdown()

    def _new_client(self) -> HTTPXRequest:
        client = HTTPXRequest(read_timeout=READ_TIMEOUT, write_timeout=10, httpx_kwargs=self._options)
        self._clients.append(client)
        return client

    async def do_request(self, url: str, method: str, *args: Any, **kwargs: Any) -> tuple[int, bytes]:
        async with self._connections:
            client = self._idle.pop() if self._idle else self._new_client()
            try:
                status, payload = await client.do_request(url, method, *args, **kwargs)
            except UnicodeEncodeError:
                raise TelegramRefusal(400, "the text is not valid Unicode", {}) from None
            except (TypeError, ValueError, LookupError, AttributeError, AssertionError) as error:
                raise OwnError(repr(error)) from None
            finally:
                self._idle.append(client)
        if method == "POST":
            _check_reply(status, payload)
        elif status != 200:
            # On a file's URL, 404 speaks of the file and not of the token.
            raise TelegramRefusal(400 if status == 404 else status, f"the download failed with {status}", {})
        return status, payload


def _check_reply(status: int, payload: bytes) -> None:
    try:
        reply = json.loads(payload)
    except ValueError:
        reply = None
    if not isinstance(reply, dict) or "ok" not in reply:
        raise NetworkError(f"the reply (HTTP {status}) is not the Bot API's")
    if not reply["ok"]:
        code = reply.get("error_code", status)
        raise TelegramRefusal(code, str(reply.get("description", "")), reply.get("parameters") or {})
