"""What Telegram refuses, the simulator refuses."""

import pytest

from infra.simulator.api.messaging import PICTURE_SIGNATURES
from infra.simulator.api.params import Upload
from infra.simulator.world.links import read_message_link

OK = "200"


@pytest.fixture
def edit(call):
    def edit(message, text="Changed", **params):
        params = {"chat_id": message.chat_id, "message_id": message.id, "text": text} | params
        return call("editMessageText", **params)

    return edit


def keyboard(*widths, **button):
    button = {"text": "Go"} | (button or {"callback_data": "go"})
    return {"inline_keyboard": [[button] * width for width in widths]}


def test_length_is_counted_in_utf16_units_after_markup(call, send, ana):
    assert send(ana.id, f"<b>{'🎲' * 2048}</b>", parse_mode="HTML") == OK
    assert "message is too long" in send(ana.id, "🎲" * 2048 + "a")
    assert "text is empty" in send(ana.id, "<b> </b>", parse_mode="HTML")
    file = Upload("a.txt", b"a")
    assert call("sendDocument", chat_id=ana.id, document=file, caption="a" * 1024) == OK
    assert "caption is too long" in call("sendDocument", chat_id=ana.id, document=file, caption="a" * 1025)
    assert "IMAGE_PROCESS_FAILED" in call("sendPhoto", chat_id=ana.id, photo=file)


@pytest.mark.parametrize(
    ("largest", "too_large"),
    [
        (keyboard(8), keyboard(9)),
        (keyboard(*[5] * 20), keyboard(*[5] * 20, 1)),
        (keyboard(1, callback_data="é" * 32), keyboard(1, callback_data="é" * 32 + "a")),
        (
            keyboard(1, url=f"https://t.me/PoisonBot?start={'a' * 64}"),
            keyboard(1, url=f"https://t.me/PoisonBot?start={'a' * 65}"),
        ),
        (
            keyboard(1, url="https://t.me/PoisonBot?start=a_-"),
            keyboard(1, url="https://t.me/PoisonBot?start=a:b"),
        ),
    ],
)
def test_keyboards_have_limits(send, ana, largest, too_large):
    assert send(ana.id, reply_markup=largest) == OK
    assert send(ana.id, reply_markup=too_large).startswith("400")


@pytest.mark.parametrize("action", [{"callback_data": "go"}, {"url": "https://t.me/PoisonBot"}])
def test_a_button_has_one_of_three_styles_or_none(send, group, action):
    for style in ("primary", "success", "danger", None):
        assert send(group.id, reply_markup=keyboard(1, style=style, **action)) == OK
        button = group.last.button("Go")
        assert (button.style, button.to_json().get("style")) == (style, style)
    for style in ("red", "", ["danger"]):
        assert "invalid button style" in send(group.id, reply_markup=keyboard(1, style=style, **action))


def test_a_button_can_link_to_a_message_in_a_supergroup(send, group):
    group.upgrade()
    url = f"https://t.me/c/{str(group.id).removeprefix('-100')}/7"
    assert (send(group.id, reply_markup=keyboard(1, url=url)), read_message_link(url)) == (OK, (group.id, 7))
    for bad in (f"https://t.me/c/{group.id}/7", "https://t.me/c/5/0", "https://t.me/c/5"):
        assert read_message_link(bad) is None
        assert "BUTTON_URL_INVALID" in send(group.id, reply_markup=keyboard(1, url=bad))


def test_set_my_settings_came_in_10_5(telegram, call):
    assert telegram.call("setMySettings") == (200, {"ok": True, "result": True})
    assert call("setMySettings", something_else=True).startswith("400")
    telegram.version = (10, 4)
    assert call("setMySettings") == "404 Not Found: method not found"


def test_only_the_first_five_mentions_notify_and_an_edit_notifies_nobody(send, edit, group):
    def mentions(*ids):
        return " ".join(f'<a href="tg://user?id={n}">x</a>' for n in ids)

    send(group.id, mentions(*range(1, 8)), parse_mode="HTML")
    edit(group.last, mentions(9), parse_mode="HTML")
    assert group.last.notified == (1, 2, 3, 4, 5)


def test_a_bot_cannot_write_first_or_to_someone_who_has_gone(telegram, send, group):
    ben = telegram.person("Ben")
    assert send(ben.id) == "400 Bad Request: chat not found"
    ben.say(group, "/join")
    assert send(ben.id).startswith("403 Forbidden: bot can't initiate conversation")
    ben.start()
    assert send(ben.id) == OK
    ben.block_bot()
    assert send(ben.id) == "403 Forbidden: bot was blocked by the user"
    ben.start()
    assert send(ben.id) == OK
    ben.delete_account()
    assert send(ben.id) == "403 Forbidden: user is deactivated"


def test_a_muted_or_kicked_bot_cannot_post_until_it_is_back(send, group):
    group.mute_bot()
    assert "not enough rights" in send(group.id)
    group.unmute_bot()
    assert send(group.id) == OK
    group.kick_bot()
    assert send(group.id) == "403 Forbidden: bot was kicked from the group chat"
    group.add_bot()
    assert send(group.id) == OK


def test_a_group_can_forbid_one_kind_of_file_to_all_but_admins(call, send, group):
    files = {
        "chat_id": group.id,
        "photo": Upload("a.png", PICTURE_SIGNATURES[0]),
        "document": Upload("a", b"a"),
    }
    group.forbid("photo")
    assert call("sendPhoto", **files) == "400 Bad Request: not enough rights to send photos to the chat"
    assert (call("sendDocument", **files), send(group.id)) == (OK, OK)
    group.forbid("document")
    assert (call("sendPhoto", **files), "to send documents" in call("sendDocument", **files)) == (OK, True)
    group.promote_bot()
    assert call("sendDocument", **files) == OK


def test_a_reply_needs_its_message_unless_it_says_otherwise(send, ana, group):
    asked = ana.say(group, "Well?")
    assert (send(group.id, reply_parameters={"message_id": asked.id}), group.last.reply_to) == (OK, asked)
    asked.delete()
    reply, lenient = {"message_id": asked.id}, {"allow_sending_without_reply": True}
    assert "replied not found" in send(group.id, reply_parameters=reply, **lenient)
    assert (send(group.id, reply_parameters=reply | lenient), group.last.reply_to) == (OK, None)
    assert send(group.id, reply_to_message_id=asked.id, **lenient) == OK


def test_a_silent_message_rings_no_phone(send, ana, group):
    send(group.id, f'<a href="tg://user?id={ana.id}">Ana</a>', parse_mode="HTML", disable_notification="true")
    assert (group.last.silent, group.last.rings, group.last.notified) == (True, False, ())
    send(group.id)
    assert (group.last.rings, ana.say(group, "Hi").rings) == (True, False)


def test_a_message_can_be_deleted_once_and_for_48_hours(clock, call, send, group):
    send(group.id), send(group.id)
    first, second = group.messages
    clock.now += 48 * 3600 - 1
    assert call("deleteMessage", chat_id=group.id, message_id=first.id) == OK
    assert "to delete not found" in call("deleteMessage", chat_id=group.id, message_id=first.id)
    clock.now += 1
    assert "can't be deleted" in call("deleteMessage", chat_id=group.id, message_id=second.id)
    assert group.messages == [second]


def test_deleting_many_skips_the_missing_and_takes_only_what_the_bot_may(call, send, ana, group):
    def delete(*ids):
        return call("deleteMessages", chat_id=group.id, message_ids=list(ids))

    send(group.id)
    ours, theirs = group.last, ana.say(group, "Mine")
    assert "too many" in delete(*range(1, 102))
    assert "can't be deleted" in delete(ours.id, theirs.id)
    assert group.messages == [ours, theirs]
    assert (delete(ours.id, *range(1, 100)), group.messages) == (OK, [theirs])
    group.promote_bot()
    assert (delete(theirs.id), group.messages) == (OK, [])


def test_deleting_counts_as_a_call(telegram, call, group):
    telegram.rate_limits = True
    assert [call("deleteMessages", chat_id=group.id, message_ids=[1])[:3] for _ in range(6)][4:] == [
        OK,
        "429",
    ]


def test_a_thread_id_must_name_an_open_topic(telegram, send, ana, group):
    reply = ana.say(group, "/newgame", reply_to=ana.say(group, "Shall we?")).update["message"]
    assert "is_topic_message" not in reply
    assert "thread not found" in send(group.id, message_thread_id=reply["message_thread_id"])

    forum = telegram.group("Forum", [ana], forum=True)
    topic = forum.add_topic("Games")
    assert ana.say(forum, "/newgame", topic=topic).update["message"]["is_topic_message"]
    assert (send(forum.id, message_thread_id=topic), forum.last.topic) == (OK, topic)
    forum.close_topic(topic)
    assert "TOPIC_CLOSED" in send(forum.id, message_thread_id=topic)
    forum.delete_topic(topic)
    assert "thread not found" in send(forum.id, message_thread_id=topic)
    assert (forum.messages, send(forum.id)) == ([], OK)


def test_after_an_upgrade_only_a_send_names_the_new_chat(telegram, send, edit, group):
    send(group.id)
    board = group.last
    group.upgrade()
    params = {"chat_id": group.old_id, "message_id": board.id, "text": "Changed"}
    assert telegram.call("sendMessage", params)[1]["parameters"] == {"migrate_to_chat_id": group.id}
    assert "parameters" not in telegram.call("editMessageText", params)[1]
    assert "upgraded" in edit(board)
    assert "message to edit not found" in edit(board, chat_id=group.id)


def test_an_edit_must_change_a_message_of_the_bots_that_is_still_there(send, edit, ana):
    send(ana.id, "Hi", reply_markup=keyboard(1))
    message = ana.chat.last
    assert "not modified" in edit(message, "Hi", reply_markup=keyboard(1))
    assert (edit(message, "Hi"), message.buttons) == (OK, [])
    message.delete()
    assert "message to edit not found" in edit(message)
    assert "can't be edited" in edit(ana.tell_bot("Mine"))
    send(ana.id, reply_markup={"force_reply": True})
    assert "can't be edited" in edit(ana.chat.last)


def test_a_tap_is_answered_once_briefly_and_soon(clock, call, send, ana):
    def answer(tap, **params):
        return call("answerCallbackQuery", callback_query_id=tap.id, **params)

    send(ana.id, reply_markup=keyboard(1))
    tap, late = ana.tap(ana.chat.last, "Go"), ana.tap(ana.chat.last, "Go")
    assert "TOO_LONG" in answer(tap, text="a" * 201)
    assert "URL_INVALID" in answer(tap, url="https://example.org")
    assert "URL_INVALID" in answer(tap, url="https://t.me/PoisonBot?start=a", text="Both")
    assert (answer(tap, text="a" * 200), tap.text) == (OK, "a" * 200)
    assert "query is too old" in answer(tap)
    clock.now += 16
    assert "query is too old" in answer(late)


def test_a_file_over_20_mb_cannot_be_fetched(call, ana):
    file = ana.send_document(ana.chat, "big", bytes(20 * 2**20 + 1)).attachment
    assert "file is too big" in call("getFile", file_id=file.id)


@pytest.mark.parametrize(
    "params", [{"url": "http://bot.example"}, {"secret_token": "a b"}, {"secret_token": "a" * 257}]
)
def test_a_webhook_needs_https_and_a_well_formed_secret(call, params):
    assert call("setWebhook", **{"url": "https://bot.example"} | params).startswith("400")


def test_a_chat_takes_a_burst_of_five_then_one_a_second(telegram, clock, send, ana):
    telegram.rate_limits = True
    assert [send(ana.id) for _ in range(6)] == [OK] * 5 + ["429 Too Many Requests: retry after 1"]
    clock.now += 1
    assert [send(ana.id)[:3] for _ in range(2)] == [OK, "429"]


def test_a_group_takes_twenty_calls_a_minute_edits_included(telegram, clock, send, edit, group):
    telegram.rate_limits = True
    send(group.id)
    for n in range(19):
        clock.now += 1
        assert edit(group.last, f"Edit {n}") == OK
    assert send(group.id) == "429 Too Many Requests: retry after 41"
    clock.now += 41
    assert send(group.id) == OK


def test_all_chats_together_take_thirty_calls_a_second(telegram, clock, send):
    telegram.rate_limits = True
    people = [telegram.person("P", started=True) for _ in range(31)]
    assert [send(person.id)[:3] for person in people] == [OK] * 30 + ["429"]
    clock.now += 1
    assert send(people[-1].id) == OK
