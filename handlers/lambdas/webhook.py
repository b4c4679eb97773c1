"""Lambda entry point for Telegram's updates, behind a Function URL. Players wait for its cold start."""

import base64
import hashlib
import hmac
import json
import logging
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from http import HTTPStatus
from typing import Any

from handlers.lambdas import wiring
from handlers.services import Services
from handlers.updates.receive import receive
from infra.queue.retries import OUTAGES
from infra.settings import WebhookSettings
from infra.telegram import wire
from infra.telegram.messages import MAX_ANSWER, DirectReply, InlineAnswer, Response
from infra.telegram.plain import cut

log = logging.getLogger(__name__)

SECRET_HEADER = "x-telegram-bot-api-secret-token"
MAX_BODY = 2**20


def handler(event: Mapping[str, Any], context: object) -> dict[str, Any]:
    return wired()(event, context)


@cache
def wired() -> "WebhookFunction":
    settings = WebhookSettings.load()
    return WebhookFunction(wiring.start(settings), settings.secret_sha256)


@dataclass(frozen=True)
class WebhookFunction:
    services: Services
    secret_sha256: str

    def __call__(self, event: Mapping[str, Any], context: object = None) -> dict[str, Any]:
        if not self._is_from_telegram(event):
            return _response(HTTPStatus.UNAUTHORIZED)
        try:
            body = _body(event)
            if len(body) > MAX_BODY:
                return _response(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
            update = json.loads(body)
        except (ValueError, RecursionError):
            update = None
        if not isinstance(update, dict):
            # Anything but a 200 has Telegram send it again, and hold up its chat for a day.
            log.warning("Ignored a body that is not a JSON object")
            return _response(HTTPStatus.OK)
        try:
            return _response(HTTPStatus.OK, receive(self.services, update))
        except OUTAGES as outage:
            log.error("Asking Telegram to send the update again: %r", outage)
            return _response(HTTPStatus.SERVICE_UNAVAILABLE)

    def _is_from_telegram(self, event: Mapping[str, Any]) -> bool:
        given = (event.get("headers") or {}).get(SECRET_HEADER, "")
        digest = hashlib.sha256(given.encode(errors="replace")).digest()
        return hmac.compare_digest(digest, bytes.fromhex(self.secret_sha256))


def _body(event: Mapping[str, Any]) -> bytes:
    body: str = event.get("body") or ""
    return base64.b64decode(body) if event.get("isBase64Encoded") else body.encode()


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
