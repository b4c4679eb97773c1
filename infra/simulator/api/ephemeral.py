"""Ephemeral messages: those in a group that one member alone sees, sent in answer to their tap."""

from infra.simulator.api.access import check_edit, check_reach, named_chat
from infra.simulator.api.content import check_inline_keyboard, read_content, replace_keyboard, replace_text
from infra.simulator.api.errors import QUERY_TOO_OLD, bad_request
from infra.simulator.api.keyboards import read_keyboard
from infra.simulator.api.params import Params, nested, number, text
from infra.simulator.api.state import State
from infra.simulator.world.chats import Chat
from infra.simulator.world.groups import Group
from infra.simulator.world.messages import Message
from infra.simulator.world.users import User

PARAMETER = "ephemeral_message_parameters"
PARAMETER_ADDED_IN = (10, 3)
SEND_WITHIN = 15
"""Seconds after the tap, for a bot that is no admin."""
MAX_EDITED_TEXT = 1024


def is_asked_for(state: State, params: Params) -> bool:
    """An older server ignores the parameter, and so posts the message for everyone to see."""
    return state.version >= PARAMETER_ADDED_IN and nested(params, PARAMETER, dict) is not None


def send(state: State, params: Params, chat: Chat, message: Message) -> None:
    if not isinstance(chat, Group):
        raise bad_request("ephemeral messages can be sent only to groups")
    if chat.refuses_ephemeral:
        raise bad_request("CHAT_NOT_SUPERGROUP")
    receiver = _receiver(state, chat, nested(params, PARAMETER, dict))
    state.pace(chat.id)
    chat.post_ephemeral(message, receiver, lost=state.lose_ephemeral())


def edit_text(state: State, params: Params) -> bool:
    content = read_content(state, params, "text", MAX_EDITED_TEXT)
    replace_text(state, _editable(state, params), content)
    return True


def edit_reply_markup(state: State, params: Params) -> bool:
    keyboard = read_keyboard(nested(params, "reply_markup", dict), state.username)
    replace_keyboard(state, _editable(state, params), keyboard)
    return True


def delete(state: State, params: Params) -> bool:
    chat = named_chat(state, params)
    check_reach(chat, number(params, "chat_id"))
    if not (message := _lookup(state, chat, params)):
        raise bad_request("message to delete not found")
    state.pace(chat.id)
    message.delete()
    return True


def _receiver(state: State, group: Group, wanted: Params) -> User:
    if not (user_id := number(wanted, "receiver_user_id")):
        raise bad_request("receiver_user_id is not specified")
    if not (tap_id := text(wanted, "callback_query_id")):
        raise bad_request("callback_query_id is not specified")
    tap = state.taps.get(tap_id)
    if not tap or (tap.user_id, tap.chat_id) != (user_id, group.id):
        raise bad_request(QUERY_TOO_OLD)
    too_late = group.bot_status != "administrator" and state.now() - tap.at > SEND_WITHIN
    # Whether Telegram allows it after the tap's answer is unknown, so no bot may count on that.
    if too_late or tap.answered:
        raise bad_request(QUERY_TOO_OLD)
    return state.users[user_id]


def _editable(state: State, params: Params) -> Message:
    check_inline_keyboard(params)
    chat = named_chat(state, params)
    check_edit(chat, number(params, "chat_id"))
    if not (message := _lookup(state, chat, params)):
        raise bad_request("message to edit not found")
    return message


def _lookup(state: State, chat: Chat, params: Params) -> Message | None:
    receiver = state.users.get(number(params, "receiver_user_id") or 0)
    if not receiver or not isinstance(chat, Group):
        return None
    wanted = number(params, "ephemeral_message_id")
    return next((message for message in chat.ephemeral_for(receiver) if message.ephemeral_id == wanted), None)
