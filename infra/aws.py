"""AWS clients, each made once for the process."""

from functools import cache
from typing import Any

import boto3
from botocore.config import Config

# The defaults wait a minute for each attempt. Telegram and SQS deliver again, so give up early.
CONNECT_TIMEOUT, READ_TIMEOUT = 1, 2
ATTEMPTS = 2
"""A throttle, a 5xx or a lost reply gets one more try, at most a second later."""


@cache
def _session() -> Any:
    return boto3.Session()


@cache
def client(service: str) -> Any:
    config = Config(
        connect_timeout=CONNECT_TIMEOUT,
        read_timeout=READ_TIMEOUT,
        retries={"mode": "standard", "total_max_attempts": ATTEMPTS},
        tcp_keepalive=True,
    )
    return _session().client(service, config=config)


def forget_clients() -> None:
    """The next clients read the environment afresh, as after a cold start."""
    client.cache_clear()
    _session.cache_clear()
