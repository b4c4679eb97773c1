"""Messages in a group that one member alone sees."""

import asyncio

import pytest
from telegram import Bot, Update

from infra.simulator.request import DirectRequest

OK = "200"
GO = {"inline_keyboard": [[{"text": "Go", "callback_data": "go"}]]}
EDIT, EDIT_BUTTONS, DELETE = METHODS = (
    "editEphemeralMessageText",
    "editEphemeralMessageReplyMarkup",
    "deleteEphemeralMessage",
)


@pytest.fixture
def ben(telegram, group):
    group.add(ben := telegram.person("Ben"))
    return ben


@pytest.fixture
def board(send, group):
    send(group.id, "Board", reply_markup=GO)
    return group.last


@pytest.fixture
def show(send, group, board):
    """Sends a person an ephemeral message, in answer to a new tap or the one given."""

    def show(person, text="Psst", tap=None, **params):
        wanted = to(person, tap or person.tap(board, "Go"))
        return send(group.id, text, ephemeral_message_parameters=wanted, **params)

    return show


@pytest.fixture
def change(call, group):
    def change(method, person, ephemeral_id=1, **params):
        ids = {"chat_id": group.id, "receiver_user_id": person.id, "ephemeral_message_id": ephemeral_id}
        return call(method, **ids | {"text": "Changed"} | params)

    return change


def to(person, tap):
    return {"receiver_user_id": person.id, "callback_query_id": tap.id}


def texts(messages):
    return [message.text for message in messages]


def test_only_the_receiver_sees_it_in_its_place_among_the_rest(show, ana, ben, group, board):
    show(ana, "One"), show(ben, "Two"), show(ana, "Three")
    ben.say(group, "Hi")
    show(ana, "Four")
    assert texts(group.seen_by(ana)) == ["Board", "One", "Three", "Hi", "Four"]
    assert texts(group.seen_by(ben)) == ["Board", "Two", "Hi"]
    assert [(m.id, m.receiver, m.ephemeral_id) for m in group.ephemeral] == [
        (0, ana, 1),
        (0, ben, 1),
        (0, ana, 2),
        (0, ana, 3),
    ]
    assert group.last is board
    assert not set(group.ephemeral) & set(group.history)


def test_it_neither_rings_nor_notifies(show, ana, group):
    show(ana, f'<a href="tg://user?id={ana.id}">Ana</a>', parse_mode="HTML")
    assert [(message.rings, message.notified) for message in group.ephemeral] == [(False, ())]


def test_python_telegram_bot_reads_its_ids_from_the_result_and_from_a_tap(telegram, ana, group, board):
    async def converse():
        bot = Bot(
            telegram.token, request=DirectRequest(telegram), get_updates_request=DirectRequest(telegram)
        )
        extra = {"ephemeral_message_parameters": to(ana, ana.tap(board, "Go")), "reply_markup": GO}
        sent = await bot.send_message(group.id, "Psst", api_kwargs=extra)
        tap = ana.tap(group.ephemeral[0], "Go")
        ids = {"chat_id": group.id, "receiver_user_id": ana.id, "ephemeral_message_id": 1}
        assert await bot.do_api_request(DELETE, ids) is True
        assert await bot.do_api_request("setMySettings") is True
        return sent, Update.de_json(tap.update, bot).callback_query.message

    for message in asyncio.run(converse()):
        assert (message.message_id, message.api_kwargs["ephemeral_message_id"]) == (0, 1)
        assert message.api_kwargs["receiver_user"] == ana.to_json()


def test_only_the_receiver_can_tap_under_it_even_as_it_goes(show, ana, ben, group):
    show(ana, reply_markup=GO)
    (message,) = group.ephemeral
    with pytest.raises(ValueError, match="Only Ana sees"):
        ben.tap(message, "Go")
    message.delete()
    under = ana.tap(message, "Go").update["callback_query"]["message"]
    assert (under["date"], under["message_id"], under["ephemeral_message_id"]) == (0, 0, 1)


def test_it_needs_the_receivers_own_unanswered_tap_in_that_group(telegram, call, send, show, ana, ben, board):
    tap, other = ana.tap(board, "Go"), telegram.group("Other", [ana])
    for half in ({}, {"receiver_user_id": ana.id}, {"callback_query_id": tap.id}):
        assert "is not specified" in send(board.chat_id, ephemeral_message_parameters=half)
    assert "query is too old" in show(ben, tap=tap)
    assert "query is too old" in send(other.id, ephemeral_message_parameters=to(ana, tap))
    assert (show(ana, tap=tap), call("answerCallbackQuery", callback_query_id=tap.id)) == (OK, OK)
    assert "query is too old" in show(ana, tap=tap)


def test_only_an_admin_may_send_it_more_than_15_seconds_after_the_tap(clock, show, ana, group, board):
    tap = ana.tap(board, "Go")
    clock.now += 15
    assert show(ana, tap=tap) == OK
    clock.now += 1
    assert "query is too old" in show(ana, tap=tap)
    group.promote_bot()
    assert show(ana, tap=tap) == OK


def test_a_private_chat_refuses_it_and_a_group_may(send, show, ana, group):
    send(ana.id, reply_markup=GO)
    assert "only to groups" in send(
        ana.id, ephemeral_message_parameters=to(ana, ana.tap(ana.chat.last, "Go"))
    )
    group.refuses_ephemeral = True
    assert show(ana) == "400 Bad Request: CHAT_NOT_SUPERGROUP"


def test_its_own_methods_edit_and_delete_it(clock, show, change, ana, ben, group):
    show(ana, "a" * 4096)
    (message,) = group.ephemeral
    clock.now += 60
    assert "too long" in change(EDIT, ana, text="a" * 1025)
    assert change(EDIT, ana, text="a" * 1024) == OK
    assert "not modified" in change(EDIT, ana, text="a" * 1024)
    assert change(EDIT_BUTTONS, ana, reply_markup=GO) == OK
    assert (message.text, message.labels) == ("a" * 1024, ["Go"])
    assert "message to edit not found" in change(EDIT, ben)
    assert "message to edit not found" in change(EDIT_BUTTONS, ana, 2)
    assert change(DELETE, ana) == OK
    assert "message to delete not found" in change(DELETE, ana)
    assert (group.ephemeral_for(ana), group.ephemeral) == ([], [message])


@pytest.mark.parametrize("method", ["editMessageText", "editMessageReplyMarkup", "deleteMessage"])
def test_the_ordinary_methods_do_not_reach_it(show, change, ana, method):
    show(ana, reply_markup=GO)
    assert [change(method, ana, message_id=number)[:3] for number in (0, 1)] == ["400", "400"]


def test_sending_editing_and_deleting_count_as_calls(telegram, show, change, ana):
    telegram.rate_limits = True
    assert [show(ana, reply_markup=GO), show(ana, reply_markup=GO)] == [OK] * 2
    assert [
        change(method, ana, text="New", reply_markup=GO if method == EDIT else None) for method in METHODS
    ] == [OK] * 3
    assert {show(ana)[:3], *(change(method, ana, 2)[:3] for method in METHODS)} == {"429"}


def test_a_restart_clears_one_persons_messages_and_their_ids_come_again(show, change, ana, ben, group):
    show(ana, "Old"), show(ben)
    ana.restart_app()
    assert (group.ephemeral_for(ana), texts(group.ephemeral_for(ben))) == ([], ["Psst"])
    assert "not found" in change(EDIT, ana)
    show(ana, "New")
    assert (change(EDIT, ana), texts(group.ephemeral)) == (OK, ["Old", "Psst", "Changed"])


def test_an_upgrade_clears_them_and_ends_the_old_chats_taps(show, change, ana, group, board):
    show(ana, tap=(tap := ana.tap(board, "Go")))
    group.upgrade()
    assert group.ephemeral_for(ana) == []
    assert "upgraded" in change(EDIT, ana, chat_id=group.old_id)
    assert "query is too old" in show(ana, tap=tap)


def test_it_stays_in_its_topic_and_goes_with_it(telegram, send, ana):
    forum = telegram.group("Forum", [ana], forum=True)
    topic = forum.add_topic("Games")
    send(forum.id, message_thread_id=topic, reply_markup=GO)
    send(forum.id, message_thread_id=topic, ephemeral_message_parameters=to(ana, ana.tap(forum.last, "Go")))
    assert [message.topic for message in forum.ephemeral_for(ana)] == [topic]
    forum.delete_topic(topic)
    assert forum.seen_by(ana) == []


def test_a_lost_one_is_answered_ok_and_uses_up_its_id(telegram, show, change, ana, group):
    telegram.lose_ephemeral = iter([True, False]).__next__
    assert (show(ana), group.ephemeral) == (OK, [])
    assert "not found" in change(EDIT, ana)
    assert (show(ana), group.ephemeral[0].ephemeral_id) == (OK, 2)


def test_an_old_server_posts_it_for_everyone_and_an_older_one_lacks_the_methods(
    telegram, show, change, ana, group
):
    telegram.version = (10, 3)
    assert (show(ana), group.last.text) == (OK, "Board")
    telegram.version = (10, 2)
    assert (show(ana, "Secret"), group.last.text, len(group.ephemeral)) == (OK, "Secret", 1)
    assert change(DELETE, ana) == OK
    telegram.version = (10, 1)
    assert {change(method, ana) for method in METHODS} == {"404 Not Found: method not found"}
