"""The methods that ask who is in a group."""

from infra.simulator.api.access import check_read, named_chat
from infra.simulator.api.errors import bad_request
from infra.simulator.api.params import Params, number
from infra.simulator.api.state import State
from infra.simulator.world.groups import Group
from infra.simulator.world.statuses import status_json
from infra.simulator.world.wire import Json


def get_chat_administrators(state: State, params: Params) -> list[Json]:
    group = named_chat(state, params)
    if not isinstance(group, Group):
        raise bad_request("there are no administrators in the private chat")
    check_read(group, number(params, "chat_id"))
    return [
        {"user": admin.to_json(), **status_json("creator" if admin is group.owner else "administrator")}
        for admin in group.admins
    ]
