"""Lambda entry point for Telegram's updates, behind a Function URL. Players wait for its cold start.

The game is imported in the first call, once the update has shown which lane's courier to start meanwhile.
"""

import base64
import hashlib
import hmac
import json
import logging
import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from http import HTTPStatus
from typing import TYPE_CHECKING, Any

from handlers.lambdas import head_start
from infra import logs
from infra.queue.retries import OUTAGES
from infra.telegram import wire
from infra.telegram.messages import MAX_ANSWER, DirectReply, InlineAnswer, Response
from infra.telegram.plain import cut

if TYPE_CHECKING:
    from handlers.services import Services

log = logging.getLogger(__name__)

SECRET_HEADER = "x-telegram-bot-api-secret-token"
MAX_BODY = 2**20


def handler(event: Mapping[str, Any], context: object) -> dict[str, Any]:
    if not wired.cache_info().currsize:
        _give_a_head_start(event)
    return wired()(event, context)


@cache
def wired() -> "WebhookFunction":
    import handlers.updates.receive  # noqa: F401  Before `wiring.start` lets garbage be collected again.
    from handlers.lambdas import wiring
    from infra.settings import WebhookSettings

    settings = WebhookSettings.load()
    return WebhookFunction(wiring.start(settings), settings.secret_sha256)


@dataclass(frozen=True)
class WebhookFunction:
    services: "Services"
    secret_sha256: str

    def __call__(self, event: Mapping[str, Any], context: object = None) -> dict[str, Any]:
        from handlers.updates.receive import receive

        if not _is_from_telegram(event, self.secret_sha256):
            return _response(HTTPStatus.UNAUTHORIZED)
        if len(body := _body(event)) > MAX_BODY:
            return _response(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        if (update := _update(body)) is None:
            # Anything but a 200 has Telegram send it again, and hold up its chat for a day.
            log.warning("Ignored a body that is not a JSON object")
            return _response(HTTPStatus.OK)
        try:
            return _response(HTTPStatus.OK, receive(self.services, update))
        except OUTAGES as outage:
            log.error("Asking Telegram to send the update again: %r", outage)
            return _response(HTTPStatus.SERVICE_UNAVAILABLE)


def _give_a_head_start(event: Mapping[str, Any]) -> None:
    logs.configure(logs.JsonLines())
    if _is_from_telegram(event, os.environ.get("POISON_WEBHOOK_SECRET_SHA256", "")):
        body = _body(event)
        if len(body) <= MAX_BODY and (update := _update(body)):
            head_start.wake_courier(update)


def _is_from_telegram(event: Mapping[str, Any], secret_sha256: str) -> bool:
    given = (event.get("headers") or {}).get(SECRET_HEADER, "")
    digest = hashlib.sha256(given.encode(errors="replace")).hexdigest()
    return hmac.compare_digest(digest.encode(), secret_sha256.lower().encode())


def _body(event: Mapping[str, Any]) -> bytes:
    body: str = event.get("body") or ""
    try:
        return base64.b64decode(body) if event.get("isBase64Encoded") else body.encode()
    except ValueError:
        return b""


def _update(body: bytes) -> dict[str, Any] | None:
    try:
        update = json.loads(body)
    except (ValueError, RecursionError):
        return None
    return update if isinstance(update, dict) else None


def _response(status: HTTPStatus, answer: Response | None = None) -> dict[str, Any]:
    if answer is None:
        return {"statusCode": status.value, "body": ""}
    return {
        "statusCode": status.value,
        "headers": {"content-type": "application/json"},
        "body": json.dumps({name: value for name, value in _as_call(answer).items() if value is not None}),
    }


def _as_call(answer: Response) -> dict[str, Any]:
    """Telegram makes the one call that a response carries, and never tells its result."""
    if isinstance(answer, InlineAnswer):
        method, parameters = wire.inline_answer(answer)
        return {"method": method, **parameters}
    if isinstance(answer, DirectReply):
        return {
            "method": "sendMessage",
            "chat_id": answer.chat,
            "text": answer.text,
            "message_thread_id": answer.topic,
        }
    return {
        "method": "answerCallbackQuery",
        "callback_query_id": answer.query_id,
        "text": cut(answer.text, MAX_ANSWER) if answer.text else None,
        "url": answer.url,
        "show_alert": answer.alert or None,
    }
