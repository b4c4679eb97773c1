"""The parameters and results of the calls that are newer than python-telegram-bot."""

from collections.abc import Mapping
from typing import Any

from infra.telegram.errors import PostedInPublic, Rejected
from infra.telegram.messages import MAX_EPHEMERAL_EDIT, Keyboard, Message, Receiver
from infra.telegram.plain import length

Json = dict[str, Any]
Request = tuple[str, Json]
"""A method and its parameters."""


def keyboard(buttons: Keyboard) -> Json | None:
    rows = [
        [
            _given(text=button.label, callback_data=button.data, url=button.url, style=button.style)
            for button in row
        ]
        for row in buttons
        if row
    ]
    return {"inline_keyboard": rows} if rows else None


def send_ephemeral(to: Receiver, message: Message, query: str, topic: int | None) -> Request:
    return "sendMessage", _given(
        chat_id=to.chat,
        message_thread_id=topic,
        ephemeral_message_parameters={"receiver_user_id": to.user, "callback_query_id": query},
        disable_notification=True,
        reply_markup=keyboard(message.buttons),
        **_text(message),
    )


def ephemeral_id(sent: Mapping[str, Any]) -> int:
    """A server older than 10.3 ignores the parameter, and gives an ordinary message."""
    if sent.get("message_id"):
        raise PostedInPublic(sent["message_id"])
    if "ephemeral_message_id" not in sent:
        raise Rejected("an ephemeral message came back with no id")
    return int(sent["ephemeral_message_id"])


def edit_ephemeral(to: Receiver, message_id: int, message: Message) -> Request:
    parameters = _given(**_which(to, message_id), reply_markup=keyboard(message.buttons))
    if length(message.text) > MAX_EPHEMERAL_EDIT:
        return "editEphemeralMessageReplyMarkup", parameters
    return "editEphemeralMessageText", parameters | _text(message)


def remove_ephemeral(to: Receiver, message_id: int) -> Request:
    return "deleteEphemeralMessage", _which(to, message_id)


def _which(to: Receiver, message_id: int) -> Json:
    return {"chat_id": to.chat, "receiver_user_id": to.user, "ephemeral_message_id": message_id}


def _text(message: Message) -> Json:
    return {"text": message.text, "parse_mode": "HTML", "link_preview_options": {"is_disabled": True}}


def _given(**parameters: object) -> Json:
    return {name: value for name, value in parameters.items() if value is not None}
