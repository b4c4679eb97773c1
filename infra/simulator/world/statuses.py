"""A member's standing in a chat, as the Bot API writes it."""

from infra.simulator.world.wire import Json

ADMIN_RIGHTS = (
    *("can_manage_chat", "can_delete_messages", "can_manage_video_chats", "can_restrict_members"),
    *("can_promote_members", "can_change_info", "can_invite_users"),
    *("can_post_stories", "can_edit_stories", "can_delete_stories"),
)
MEMBER_RIGHTS = (
    *("can_change_info", "can_invite_users", "can_pin_messages", "can_manage_topics", "can_edit_tag"),
    *("can_send_messages", "can_send_polls", "can_send_other_messages", "can_add_web_page_previews"),
    *("can_send_audios", "can_send_documents", "can_send_photos", "can_send_videos"),
    *("can_send_video_notes", "can_send_voice_notes", "can_react_to_messages"),
)
STATUS_FIELDS: dict[str, Json] = {
    "kicked": {"until_date": 0},
    "restricted": {"until_date": 0, "is_member": True, **dict.fromkeys(MEMBER_RIGHTS, False)},
    "creator": {"is_anonymous": False},
    "administrator": {"is_anonymous": False, "can_be_edited": False, **dict.fromkeys(ADMIN_RIGHTS, True)},
}


def status_json(status: str) -> Json:
    return {"status": status, **STATUS_FIELDS.get(status, {})}
