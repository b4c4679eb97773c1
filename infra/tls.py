"""The TLS context that every client of a Lambda function shares."""

import os
import ssl
from functools import cache

import certifi


@cache
def context() -> ssl.SSLContext:
    """Loading the authorities' certificates takes about 25 ms, so it is done once for the process."""
    shared = ssl.create_default_context(cafile=certifi.where())
    for file in {os.environ.get(name) for name in ("AWS_CA_BUNDLE", "SSL_CERT_FILE")} - {None, ""}:
        shared.load_verify_locations(file)  # As botocore and httpx would, each for itself.
    return shared
