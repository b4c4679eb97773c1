"""Who is in a group, as far as the bot can tell."""

import pytest


@pytest.fixture
def ben(telegram, group):
    group.add(ben := telegram.person("Ben"))
    telegram.take_updates()
    return ben


@pytest.fixture
def status(telegram, group):
    def status(user_id):
        body = telegram.call("getChatMember", {"chat_id": group.id, "user_id": user_id})[1]
        return body["result"]["status"] if body["ok"] else body["description"]

    return status


def test_a_members_status_follows_them_in_and_out(telegram, status, ana, ben, group):
    seen = []
    for change in (group.promote, group.remove, group.add, lambda who: group.remove(who, ban=True)):
        change(ben)
        seen.append(status(ben.id))
    assert seen == ["administrator", "left", "member", "kicked"]
    others = ana.id, telegram.bot_id, telegram.person("Stranger").id, 1
    assert list(map(status, others)) == ["creator", "member", "left", "Bad Request: member not found"]


def test_someone_removed_without_a_notice_can_still_write_in_private(telegram, send, ben, group):
    group.remove(ben, tell_bot=False, ban=True)
    assert telegram.take_updates() == []
    assert (ben.tell_bot("/hand").update["message"]["text"], send(ben.id)) == ("/hand", "200")
    with pytest.raises(ValueError, match="no longer in"):
        ben.say(group, "/join")


@pytest.mark.parametrize("listed", [False, True])
def test_an_anonymous_admin_writes_as_the_group_and_taps_as_themselves(telegram, send, ben, group, listed):
    group.make_anonymous(ben, listed=listed)
    message = ben.say(group, "/endgame").update["message"]
    assert (message["from"]["id"], message["sender_chat"]) == (1087968824, message["chat"])
    send(group.id)
    assert ben.tap_data(group.last, "end").update["callback_query"]["from"]["id"] == ben.id
    assert ben.tell_bot("Hi").update["message"]["from"]["id"] == ben.id
    admins = telegram.call("getChatAdministrators", {"chat_id": group.id})[1]["result"]
    assert [admin["is_anonymous"] for admin in admins if admin["user"]["id"] == ben.id] == [True] * listed


def test_only_an_admin_can_write_as_the_group(ben, group):
    with pytest.raises(ValueError, match="Only an admin"):
        ben.say(group, "/endgame", disguise="anonymous")
