"""Lambda entry point for the stack's custom resources.

CloudFormation waits until it is answered, so every path answers. The event holds the token: never log it.
"""

import json
import logging
import time
import urllib.request
from collections.abc import Mapping
from typing import Any
from urllib.error import HTTPError

from handlers.lambdas.custom_resource import DeployFailure, Event
from infra import logs

log = logging.getLogger(__name__)

TRIES = 3
PAUSE = 1.0
MAX_REASON = 600  # The whole answer may be 4 KB, and JSON takes six bytes for some characters.


def handler(event: Event, context: object) -> None:
    logs.configure(logs.JsonLines())
    with logs.context(resource=event["LogicalResourceId"], request=event["RequestType"]):
        _answer(event, _outcome(event))


def _outcome(event: Event) -> dict[str, Any]:
    try:
        # Imported here so that even a broken artifact is answered.
        from handlers.lambdas.registrar_resources import serve

        resource = serve(event)
    except DeployFailure as failure:
        reason = str(failure)
    except Exception as error:
        log.exception("The request failed")
        reason = f"{type(error).__name__}: {error}"
    else:
        return {"Status": "SUCCESS", "PhysicalResourceId": resource.id, "Data": dict(resource.attributes)}
    log.warning("Not done: %s", reason)
    return {
        # A stack must be deletable even when its token was revoked or Telegram is down.
        "Status": "SUCCESS" if event["RequestType"] == "Delete" else "FAILED",
        "PhysicalResourceId": event.get("PhysicalResourceId", "never-created"),
        "Reason": logs.redact(reason)[:MAX_REASON],
    }


def _answer(event: Event, outcome: Mapping[str, Any]) -> None:
    ids = {name: event[name] for name in ("StackId", "RequestId", "LogicalResourceId")}
    request = urllib.request.Request(
        event["ResponseURL"],
        json.dumps({**ids, **outcome}).encode(),
        {"Content-Type": ""},  # The URL was signed without one.
        method="PUT",
    )
    for attempt in range(TRIES):
        time.sleep(attempt * PAUSE)
        try:
            urllib.request.urlopen(request, timeout=5).close()
        except OSError as error:
            if isinstance(error, HTTPError):
                error.close()
            log.warning("CloudFormation did not take the answer: %s", error)
        else:
            return
    # Lambda runs an event again when its handler raises.
    raise ConnectionError("CloudFormation could not be answered")
