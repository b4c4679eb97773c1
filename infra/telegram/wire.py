"""Calls as plain JSON: those newer than python-telegram-bot, and inline mode's, which the webhook needs."""

from collections.abc import Mapping
from typing import Any

from infra.telegram.errors import PostedInPublic, Rejected
from infra.telegram.messages import MAX_EPHEMERAL_EDIT, Button, InlineAnswer, Keyboard, Message, Receiver
from infra.telegram.plain import length

Json = dict[str, Any]
Request = tuple[str, Json]
"""A method and its parameters."""

_AS_HTML = {"parse_mode": "HTML", "link_preview_options": {"is_disabled": True}}
_ANY_CHAT = {"allow_user_chats": True, "allow_group_chats": True, "allow_channel_chats": True}


def keyboard(buttons: Keyboard) -> Json | None:
    rows = [list(map(_button, row)) for row in buttons if row]
    return {"inline_keyboard": rows} if rows else None


def inline_answer(answer: InlineAnswer) -> Request:
    """Telegram must not cache it: it depends on who asks, and on the kind of chat."""
    results = [
        {
            "type": "article",
            "id": str(place),
            "title": offer.title,
            "description": offer.description,
            "input_message_content": {"message_text": offer.message.text, **_AS_HTML},
            "reply_markup": keyboard(offer.message.buttons),
        }
        for place, offer in enumerate(answer.offers)
    ]
    return "answerInlineQuery", {
        "inline_query_id": answer.query_id,
        "results": results,
        "cache_time": 0,
        "is_personal": True,
    } | _given(button=answer.hint and {"text": answer.hint, "start_parameter": answer.payload})


def edit_inline(inline_message: str, text: str | None, buttons: Keyboard) -> Request:
    parameters = _given(inline_message_id=inline_message, reply_markup=keyboard(buttons))
    if text is None:
        return "editMessageReplyMarkup", parameters
    return "editMessageText", parameters | _text(Message(text))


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


def _button(button: Button) -> Json:
    return _given(
        text=button.label,
        callback_data=button.data,
        url=button.url,
        style=button.style,
        switch_inline_query_chosen_chat=None
        if button.share is None
        else {"query": button.share, **_ANY_CHAT},
    )


def _which(to: Receiver, message_id: int) -> Json:
    return {"chat_id": to.chat, "receiver_user_id": to.user, "ephemeral_message_id": message_id}


def _text(message: Message) -> Json:
    return {"text": message.text, **_AS_HTML}


def _given(**parameters: object) -> Json:
    return {name: value for name, value in parameters.items() if value is not None}
