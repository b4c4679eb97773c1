"""Whether the bot may read, post or edit in a chat. Each check raises Telegram's error if not."""

from infra.simulator.api.errors import ApiError, bad_request, forbidden
from infra.simulator.api.params import Params, number, text
from infra.simulator.api.state import State
from infra.simulator.world.chats import Chat, PrivateChat
from infra.simulator.world.elsewhere import ChatWithoutBot
from infra.simulator.world.groups import Group
from infra.simulator.world.users import User

UPGRADED = "group chat was upgraded to a supergroup chat"


def named_chat(state: State, params: Params) -> Chat:
    if not text(params, "chat_id"):
        raise bad_request("chat_id is empty")
    chat = state.chats.get(number(params, "chat_id") or 0)
    if not chat or isinstance(chat, ChatWithoutBot):
        raise bad_request("chat not found")
    return chat


def check_reach(chat: Chat, chat_id: int | None) -> None:
    if isinstance(chat, PrivateChat):
        _check_user(chat.user)
    elif isinstance(chat, Group):
        _check_group(chat, chat_id)


def check_send(chat: Chat, chat_id: int | None, topic: int | None, file_kind: str | None = None) -> None:
    check_reach(chat, chat_id)
    if isinstance(chat, Group):
        banned_kind = file_kind in chat.forbidden and chat.bot_status != "administrator"
        if banned_kind or chat.bot_status == "restricted":
            raise bad_request(f"not enough rights to send {file_kind or 'text message'}s to the chat")
    if topic:
        _check_topic(chat, topic)


def check_edit(chat: Chat, chat_id: int | None) -> None:
    if isinstance(chat, Group) and chat_id != chat.id:
        raise _old_chat_error(chat)
    check_send(chat, chat_id, None)


def _check_group(group: Group, chat_id: int | None) -> None:
    if chat_id != group.id:
        raise _old_chat_error(group, migrate_to_chat_id=group.id)
    if group.bot_status == "left":
        raise bad_request("chat not found")
    if group.bot_status == "kicked":
        raise forbidden(f"bot was kicked from the {group.to_json()['type']} chat")


def _old_chat_error(group: Group, **parameters: int) -> ApiError:
    if group.old_chat_error == "deleted":
        return forbidden("the group chat was deleted")
    return bad_request(group.old_chat_error) if group.old_chat_error else bad_request(UPGRADED, **parameters)


def _check_user(user: User) -> None:
    if user.deleted:
        raise forbidden("user is deactivated")
    if user.blocked:
        raise forbidden("bot was blocked by the user")
    if not user.started:
        if user.seen:
            raise forbidden("bot can't initiate conversation with a user")
        raise bad_request("chat not found")


def _check_topic(chat: Chat, topic: int) -> None:
    if not isinstance(chat, Group) or topic not in chat.topic_is_open:
        raise bad_request("message thread not found")
    if not chat.topic_is_open[topic]:
        raise bad_request("TOPIC_CLOSED")
