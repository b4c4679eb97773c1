"""AWS clients, each made once for the process."""

import socket
from collections.abc import Callable
from functools import cache
from typing import Any

import botocore.session
from botocore.config import Config
from botocore.httpsession import URLLib3Session

from infra import tls

# The defaults wait a minute for each attempt. Telegram and SQS deliver again, so give up early.
CONNECT_TIMEOUT, READ_TIMEOUT = 1, 2
ATTEMPTS = 2
"""A throttle, a 5xx or a lost reply gets one more try, at most a second later."""
_CONNECTION: dict[str, Any] = {
    "timeout": (CONNECT_TIMEOUT, READ_TIMEOUT),
    "socket_options": [
        (socket.IPPROTO_TCP, socket.TCP_NODELAY, 1),
        (socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1),
    ],
}


class _Connections(URLLib3Session):
    """botocore takes no TLS context, and loads the authorities' certificates again for each connection."""

    def _setup_ssl_cert(self, pool: Any, url: str, verify: object) -> None:
        if pool.scheme == "https":
            pool.conn_kw["ssl_context"] = tls.context()  # It insists on checking the server's certificate.


@cache
def _connections() -> _Connections:
    return _Connections(**_CONNECTION)


@cache
def _core() -> Any:
    return botocore.session.get_session()


@cache
def _session() -> Any:
    import boto3

    return boto3.Session(botocore_session=_core())


@cache
def client(service: str) -> Any:
    return _made_by(_session().client, service)


def early_client(service: str) -> Any:
    """The same from the library under boto3, for a call that should not wait 25 ms for boto3's import."""
    return _made_by(_core().create_client, service)


def _made_by(make: Callable[..., Any], service: str) -> Any:
    made = make(service, config=Config(retries={"mode": "standard", "total_max_attempts": ATTEMPTS}))
    made.meta.events.register("before-send", lambda request, **_: _connections().send(request))
    return made


def forget_clients() -> None:
    """The next clients read the environment afresh, as after a cold start."""
    _connections().close()
    for made in (client, _session, _core, _connections):
        made.cache_clear()
