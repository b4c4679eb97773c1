"""The methods that send, edit and answer."""

from infra.simulator.api import ephemeral, inline
from infra.simulator.api.access import check_edit, check_send, named_chat
from infra.simulator.api.content import (
    MAX_TEXT,
    check_inline_keyboard,
    read_content,
    replace_keyboard,
    replace_text,
)
from infra.simulator.api.errors import QUERY_TOO_OLD, bad_request
from infra.simulator.api.keyboards import read_keyboard
from infra.simulator.api.params import Params, Upload, flag, nested, number, text
from infra.simulator.api.state import State
from infra.simulator.world.chats import Chat
from infra.simulator.world.content import Attachment, Content
from infra.simulator.world.links import read_link
from infra.simulator.world.messages import Message
from infra.simulator.world.wire import Json, utf16_length

MAX_CAPTION = 1024
MAX_ANSWER = 200
MAX_NOTIFIED = 5
MAX_UPLOAD = {"photo": 10 * 2**20, "document": 50 * 2**20}
MAX_DOWNLOAD = 20 * 2**20
ANSWER_WITHIN = 15
"""Seconds. Telegram publishes no figure."""
PICTURE_SIGNATURES = (b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff")


def send_message(state: State, params: Params) -> Json:
    return _send(state, params, read_content(state, params, "text", MAX_TEXT), None)


def send_photo(state: State, params: Params) -> Json:
    caption = read_content(state, params, "caption", MAX_CAPTION)
    return _send(state, params, caption, _file(state, params, "photo"))


def send_document(state: State, params: Params) -> Json:
    caption = read_content(state, params, "caption", MAX_CAPTION)
    return _send(state, params, caption, _file(state, params, "document"))


def edit_message_text(state: State, params: Params) -> Json | bool:
    content = read_content(state, params, "text", MAX_TEXT)
    message = _editable(state, params)
    replace_text(state, message, content)
    return True if message.inline_id else message.to_json()


def edit_message_reply_markup(state: State, params: Params) -> Json | bool:
    keyboard = read_keyboard(nested(params, "reply_markup", dict), state.username)
    message = _editable(state, params)
    replace_keyboard(state, message, keyboard)
    return True if message.inline_id else message.to_json()


def answer_callback_query(state: State, params: Params) -> bool:
    tap = state.taps.get(text(params, "callback_query_id"))
    if not tap or tap.answered or state.now() - tap.at > ANSWER_WITHIN:
        raise bad_request(QUERY_TOO_OLD)
    words, url = text(params, "text"), text(params, "url")
    if utf16_length(words) > MAX_ANSWER:
        raise bad_request("MESSAGE_TOO_LONG")
    if url:
        link = read_link(url, state.username)
        # Given both, an app shows the text and never opens the link. That is a bug, so it is refused.
        if words or not link or not link[0]:
            raise bad_request("URL_INVALID")
    tap.answered, tap.text, tap.url, tap.alert = True, words, url, flag(params, "show_alert")
    return True


def get_file(state: State, params: Params) -> Json:
    if not (file := state.files.get(text(params, "file_id"))):
        raise bad_request("invalid file_id")
    if len(file.content) > MAX_DOWNLOAD:
        raise bad_request("file is too big")
    return file.ids() | {"file_path": file.path}


def _file(state: State, params: Params, kind: str) -> Attachment:
    value = params.get(kind)
    if isinstance(value, str):
        if known := state.files.get(value):
            return known
        value = params.get(value.removeprefix("attach://"))
    if not isinstance(value, Upload):
        raise bad_request(f"there is no {kind} in the request")
    if not value.content:
        raise bad_request("file must be non-empty")
    if len(value.content) > MAX_UPLOAD[kind]:
        raise bad_request("file is too big")
    if kind == "photo" and not value.content.startswith(PICTURE_SIGNATURES):
        raise bad_request("IMAGE_PROCESS_FAILED")
    return state.keep_file(kind, value.name, value.content)


def _send(state: State, params: Params, content: Content, attachment: Attachment | None) -> Json:
    chat, topic = named_chat(state, params), number(params, "message_thread_id") or None
    check_send(chat, number(params, "chat_id"), topic, attachment.kind if attachment else None)
    reply_to = _reply_to(chat, params)
    if ephemeral.is_asked_for(state, params):
        message = chat.compose(None, content, topic, reply_to)
        message.attachment = attachment
        ephemeral.send(state, params, chat, message)
    else:
        state.pace(chat.id)
        message = chat.post(None, content, topic=topic, reply_to=reply_to, attachment=attachment)
    message.force_reply = bool((nested(params, "reply_markup", dict) or {}).get("force_reply"))
    message.silent = flag(params, "disable_notification")
    if message.rings:
        message.notified = tuple([entity.user for entity in content.entities if entity.user][:MAX_NOTIFIED])
    message.link_preview = not (
        flag(params, "disable_web_page_preview")
        or (nested(params, "link_preview_options", dict) or {}).get("is_disabled")
    )
    return message.to_json()


def _reply_to(chat: Chat, params: Params) -> Message | None:
    reply = nested(params, "reply_parameters", dict)
    if reply is None:  # Only then do the older, plain parameters count.
        reply = {**params, "message_id": params.get("reply_to_message_id")}
    if not (wanted := number(reply, "message_id")):
        return None
    message = chat.lookup(wanted) if number(reply, "chat_id") in (None, chat.id) else None
    if not message and not flag(reply, "allow_sending_without_reply"):
        raise bad_request("message to be replied not found")
    return message


def _editable(state: State, params: Params) -> Message:
    check_inline_keyboard(params)
    if inline_id := text(params, "inline_message_id"):
        return inline.named_message(state, inline_id)
    chat = named_chat(state, params)
    check_edit(chat, number(params, "chat_id"))
    if not (message := chat.lookup(number(params, "message_id") or 0)):
        raise bad_request("message to edit not found")
    if not message.from_bot or message.force_reply or message.inaccessible:
        raise bad_request("message can't be edited")
    return message
