"""Inline mode: queries, their answers, and the messages that people post from them."""

import pytest

OK = "200"
VOTE = {"inline_keyboard": [[{"text": "A", "callback_data": "a"}]]}
TOO_OLD = "400 Bad Request: query is too old"


def article(**changes):
    content = {"message_text": "<b>Tea</b> or coffee?", "parse_mode": "HTML"}
    result = {"type": "article", "id": "1", "title": "Tea", "description": "or coffee"}
    return result | {"input_message_content": content, "reply_markup": VOTE} | changes


@pytest.fixture(autouse=True)
def inline_mode(telegram):
    telegram.supports_inline = True


@pytest.fixture
def ben(telegram):
    return telegram.person("Ben")


@pytest.fixture
def couple(telegram, ana, ben):
    return telegram.chat_between(ana, ben)


@pytest.fixture
def answer(call):
    def answer(query, results=None, **params):
        return call("answerInlineQuery", inline_query_id=query.id, results=results or [article()], **params)

    return answer


@pytest.fixture
def post(ana, answer):
    def post(chat):
        query = ana.ask_inline(chat)
        assert answer(query, cache_time=0) == OK
        return ana.post_inline(query)

    return post


def test_the_bot_switches_it_on_and_off(telegram, call, ana):
    assert call("setMySettings", supports_inline_queries="false") == OK
    with pytest.raises(ValueError, match="off"):
        ana.ask_inline(ana.chat)
    assert call("setMySettings", supports_inline_queries=True, inline_query_placeholder="X or Y") == OK
    assert call("setMySettings") == OK
    assert telegram.call("getMe")[1]["result"]["supports_inline_queries"] is True
    assert telegram.inline_placeholder == "X or Y"


def test_a_query_names_the_kind_of_chat_and_no_chat(telegram, ana, couple, group):
    chats = {
        "sender": ana.chat,
        "private": couple,
        "group": group,
        "supergroup": telegram.group("Big", [ana], supergroup=True, add_bot=False),
        "channel": telegram.channel("News", ana),
    }
    for kind, chat in chats.items():
        query = ana.ask_inline(chat, "x" * 300)
        expected = {
            "id": query.id,
            "from": ana.to_json(),
            "query": "x" * 256,
            "offset": "",
            "chat_type": kind,
        }
        assert query.update["inline_query"] == expected


def test_a_query_has_one_answer_within_30_seconds(telegram, clock, ana, answer):
    first, second = ana.ask_inline(ana.chat, "1"), ana.ask_inline(ana.chat, "2")
    assert answer(first, button={"text": "Play", "start_parameter": "go"}) == OK
    assert (first.button, first.start_parameter, first.cache_time) == ("Play", "go", 300)
    assert [(r.title, r.description, r.content.text) for r in first.results] == [
        ("Tea", "or coffee", "Tea or coffee?")
    ]
    assert answer(first).startswith(TOO_OLD)
    clock.now += 31
    assert answer(second).startswith(TOO_OLD)
    assert telegram.take_updates() == []


@pytest.mark.parametrize(
    ("params", "error"),
    [
        ({"results": [article(id=str(n)) for n in range(51)]}, "RESULTS_TOO_MUCH"),
        ({"results": [article(), article()]}, "RESULT_ID_DUPLICATE"),
        ({"results": [article(id="")]}, "RESULT_ID_INVALID"),
        ({"results": [article(id="é" * 33)]}, "RESULT_ID_INVALID"),
        ({"results": [article(type="photo")]}, "only articles"),
        ({"results": [article(title=" ")]}, "ARTICLE_TITLE_EMPTY"),
        ({"results": [article(input_message_content=None)]}, "text is empty"),
        (
            {"results": [article(input_message_content={"message_text": "<b>", "parse_mode": "HTML"})]},
            "can't parse entities",
        ),
        ({"results": [article(reply_markup={"inline_keyboard": [[{"text": "A"}]]})]}, "keyboard button"),
        ({"button": {"text": "Play", "start_parameter": "no spaces"}}, "START_PARAM_INVALID"),
        ({"button": {"start_parameter": "go"}}, "SWITCH_PM_TEXT_EMPTY"),
    ],
)
def test_a_bad_answer_is_refused(ana, answer, params, error):
    query = ana.ask_inline(ana.chat)
    assert error in answer(query, **params)
    assert not query.answered


@pytest.mark.parametrize(
    ("params", "for_ana", "for_ben"),
    [({}, True, True), ({"is_personal": True}, True, False), ({"cache_time": 0}, False, False)],
)
def test_an_answer_is_cached(clock, ana, ben, couple, answer, params, for_ana, for_ben):
    answer(ana.ask_inline(couple, "tea"), **params)
    for person, cached in ((ana, for_ana), (ben, for_ben)):
        again = person.ask_inline(couple, "tea")
        assert (again.answered, bool(again.results), not again.update) == (cached, cached, cached)
    assert not ana.ask_inline(couple, "te").answered
    clock.now += 300
    assert not ana.ask_inline(couple, "tea").answered


def test_a_tap_names_the_message_and_an_opaque_chat(telegram, ana, ben, couple, group, post):
    message = post(couple)
    assert (message.sender, couple.messages, message.update) == (ana, [message], None)
    taps = [ben.tap(each, "A").update["callback_query"] for each in (message, post(couple), post(group))]
    assert taps[0]["inline_message_id"] == message.inline_id != taps[1]["inline_message_id"]
    assert not any("message" in tap for tap in taps)
    assert taps[0]["chat_instance"] == taps[1]["chat_instance"] != taps[2]["chat_instance"]
    assert -(2**63) <= int(taps[2]["chat_instance"]) < 2**63
    assert int(taps[2]["chat_instance"]) != group.id


def test_in_its_own_chats_the_bot_hears_what_was_posted_through_it(telegram, ana, group, post):
    for chat in (group, ana.chat):
        assert post(chat).update["message"]["via_bot"] == telegram.bot_json()


def test_the_bot_can_only_edit_it(telegram, call, send, couple, post):
    message = post(couple)
    name = {"inline_message_id": message.inline_id}
    assert telegram.call("editMessageReplyMarkup", name)[1]["result"] is True
    assert telegram.call("editMessageText", name | {"text": "Tea"})[1]["result"] is True
    assert (message.text, message.buttons) == ("Tea", [])
    assert "message is not modified" in call("editMessageText", text="Tea", **name)
    assert "chat not found" in call("deleteMessage", chat_id=couple.id, message_id=message.id)
    assert "chat not found" in send(couple.id)
    message.delete()
    assert "MESSAGE_ID_INVALID" in call("editMessageText", text="Coffee", **name)
    assert "MESSAGE_ID_INVALID" in call("editMessageText", text="Coffee", inline_message_id="other")


def test_edits_come_under_the_chats_limits(telegram, clock, call, ana, post):
    telegram.rate_limits = True
    message, answers = post(telegram.channel("News", ana)), []
    for count in range(21):
        clock.now += 1
        answers.append(call("editMessageText", text=str(count), inline_message_id=message.inline_id)[:3])
    assert answers == [OK] * 20 + ["429"]


def test_only_its_owner_posts_in_a_channel(telegram, ana, ben):
    channel = telegram.channel("News", ana, [ben])
    with pytest.raises(ValueError, match="cannot post"):
        ben.ask_inline(channel)
    with pytest.raises(ValueError, match="cannot post"):
        ben.say(channel, "Hi")


def test_a_share_button_needs_a_kind_of_chat(send, group):
    def markup(**chosen):
        return {"inline_keyboard": [[{"text": "Share", "switch_inline_query_chosen_chat": chosen}]]}

    assert "At least one chat type" in send(group.id, reply_markup=markup(query="7"))
    assert send(group.id, reply_markup=(good := markup(query="7", allow_user_chats=True))) == OK
    assert group.last.button("Share").share == "7"
    assert group.last.to_json()["reply_markup"] == good
