"""The methods that ask who is in a group."""

from infra.simulator.api.access import check_reach, named_chat
from infra.simulator.api.errors import bad_request
from infra.simulator.api.params import Params, number
from infra.simulator.api.state import State
from infra.simulator.world.groups import Group
from infra.simulator.world.statuses import status_json
from infra.simulator.world.users import User
from infra.simulator.world.wire import Json


def get_chat_administrators(state: State, params: Params) -> list[Json]:
    group = named_chat(state, params)
    if not isinstance(group, Group):
        raise bad_request("there are no administrators in the private chat")
    check_reach(group, number(params, "chat_id"))
    admins = [_member(group, admin) for admin in group.admins if admin not in group.unlisted]
    return [*admins, _bot(state, group)] if group.bot_status == "administrator" else admins


def get_chat_member(state: State, params: Params) -> Json:
    chat, user_id = named_chat(state, params), number(params, "user_id")
    if not user_id or user_id < 0:
        raise bad_request("invalid user_id specified")
    check_reach(chat, number(params, "chat_id"))
    user = state.users.get(user_id)
    if isinstance(chat, Group):
        if user_id == state.bot_id:
            return _bot(state, chat)
        if user:
            return _member(chat, user)
    elif user_id in (chat.id, state.bot_id):
        return {"user": user.to_json() if user else state.bot_json(), "status": "member"}
    raise bad_request("member not found")


def _member(group: Group, user: User) -> Json:
    member = {"user": user.to_json(), **status_json(group.status_of(user))}
    return member | {"is_anonymous": True} if user in group.anonymous else member


def _bot(state: State, group: Group) -> Json:
    return {"user": state.bot_json(), **status_json(group.bot_status)}
