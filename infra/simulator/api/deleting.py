"""The methods that delete messages."""

from infra.simulator.api.access import check_reach, named_chat
from infra.simulator.api.errors import bad_request
from infra.simulator.api.params import Params, nested, number
from infra.simulator.api.state import State
from infra.simulator.world.chats import Chat
from infra.simulator.world.groups import Group
from infra.simulator.world.messages import Message

DELETE_WITHIN = 48 * 3600
MAX_DELETED = 100


def delete_message(state: State, params: Params) -> bool:
    if not (message_id := number(params, "message_id")):
        raise bad_request("message identifier is not specified")
    chat = _reachable_chat(state, params)
    if not (message := chat.lookup(message_id)):
        raise bad_request("message to delete not found")
    return _delete(state, chat, [message])


def delete_messages(state: State, params: Params) -> bool:
    """It skips those that are gone. One that may not be deleted fails the whole call."""
    if not (ids := nested(params, "message_ids", list)):
        raise bad_request("message identifiers are not specified")
    if len(ids) > MAX_DELETED:
        raise bad_request("too many message identifiers specified")
    if not all(str(each).isdecimal() and int(each) for each in ids):
        raise bad_request("invalid message identifier specified")
    chat = _reachable_chat(state, params)
    return _delete(state, chat, [message for each in ids if (message := chat.lookup(int(each)))])


def _reachable_chat(state: State, params: Params) -> Chat:
    chat = named_chat(state, params)
    check_reach(chat, number(params, "chat_id"))
    return chat


def _delete(state: State, chat: Chat, messages: list[Message]) -> bool:
    only_its_own = isinstance(chat, Group) and chat.bot_status != "administrator"
    for message in messages:
        too_old = message.inaccessible or state.now() - message.at >= DELETE_WITHIN
        if too_old or (only_its_own and not message.from_bot):
            in_supergroup = isinstance(chat, Group) and chat.supergroup
            raise bad_request("message can't be deleted" + ("" if in_supergroup else " for everyone"))
    state.pace(chat.id)
    for message in messages:
        message.delete()
    return True
