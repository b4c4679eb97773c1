"""The TLS context that every client of a Lambda function shares."""

import ssl
from functools import cache

import certifi


@cache
def context() -> ssl.SSLContext:
    """Loading the authorities' certificates takes about 25 ms, so it is done once for the process."""
    return ssl.create_default_context(cafile=certifi.where())
