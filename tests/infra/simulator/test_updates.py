"""What the bot is told, in what order, and how often."""

import asyncio
from types import SimpleNamespace

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from infra.simulator.server import Server
from infra.simulator.webhook import SECRET_HEADER
from infra.simulator.world.groups import UPGRADE_ORDERS


@pytest.fixture
def ana(telegram):
    return telegram.person("Ana")


@pytest.fixture
def group(telegram, ana):
    """Its last message has a Join button, and no update is pending."""
    group = telegram.group("Friends", [ana])
    markup = {"inline_keyboard": [[{"text": "Join", "callback_data": "join"}]]}
    telegram.call("sendMessage", {"chat_id": group.id, "text": "Lobby", "reply_markup": markup})
    telegram.take_updates()
    return group


def texts(updates):
    return [update["message"]["text"] for update in updates]


@pytest.mark.parametrize("bare", [True, False])
def test_in_privacy_mode_the_bot_hears_only_its_commands_and_replies_to_it(telegram, ana, group, bare):
    telegram.bare_commands = bare
    for text in ("chatter", "try /join", "/join@OtherBot", "/join@poisonbot", "/join"):
        ana.say(group, text)
    ana.say(group, "a reply", reply_to=group.last)
    assert texts(telegram.take_updates()) == ["/join@poisonbot", *["/join"] * bare, "a reply"]


def test_a_disguised_writer_is_unmasked_by_a_tap(ana, group):
    for disguise, user in (("anonymous", 1087968824), ("channel", 136817688)):
        message = ana.say(group, "/newgame", disguise=disguise).update["message"]
        assert (message["from"]["id"], "sender_chat" in message) == (user, True)
    assert ana.tap(group.last, "Join").update["callback_query"]["from"]["id"] == ana.id


def test_a_bare_command_goes_to_the_last_bot_that_posted(telegram, ana, group):
    group.add(other := telegram.other_bot())
    other.say(group, "You rolled a 6")
    assert [bool(ana.say(group, text).update) for text in ("/join", "/join@PoisonBot")] == [False, True]
    telegram.call("editMessageText", {"chat_id": group.id, "message_id": group.last.id, "text": "Edited"})
    assert not ana.say(group, "/join").update
    telegram.call("sendMessage", {"chat_id": group.id, "text": "Board"})
    assert ana.say(group, "/join").update


@pytest.mark.parametrize("strict", [True, False])
def test_a_bare_command_may_need_the_bot_to_have_posted_at_all(telegram, ana, strict):
    telegram.must_post_first = strict
    assert bool(ana.say(telegram.group("New", [ana]), "/join").update) != strict


def test_an_admin_bot_hears_replies_to_another_bot_but_never_that_bot(telegram, ana, group):
    group.add(other := telegram.other_bot("FileBot"))
    prompt = other.say(group, "Send a file")
    assert not ana.say(group, "Here", reply_to=prompt).update
    group.promote_bot()
    quoted = ana.say(group, "Here", reply_to=prompt).update["message"]["reply_to_message"]
    assert (quoted["from"]["is_bot"], quoted["from"]["username"]) == (True, "FileBot")
    assert not other.say(group, "/join@PoisonBot").update
    assert group.last.text == "Lobby"


def test_only_a_command_entity_at_the_start_gets_past_privacy_mode(ana, group):
    assert not ana.say(group, "/endgame", monospace=True).update
    assert not ana.say(group, "example.org /endgame").update
    assert ana.say(group, "/addcard: /x", monospace="/x").update


def test_an_album_is_a_message_for_each_file_and_one_has_the_caption(ana, group):
    files = {"a.txt": b"a", "b.txt": b"b"}
    first, second = (message.update["message"] for message in ana.send_album(ana.chat, files, "/deck", 1))
    assert first["media_group_id"] == second["media_group_id"]
    assert [(m["document"]["file_name"], m.get("caption")) for m in (first, second)] == [
        ("a.txt", None),
        ("b.txt", "/deck"),
    ]
    assert [bool(message.update) for message in ana.send_album(group, files, "/deck")] == [True, False]


def test_a_private_chat_has_service_messages_too(telegram, ana):
    allowed = ana.allow_writing()
    assert telegram.call("sendMessage", {"chat_id": ana.id, "text": "Hi"})[0] == 200
    notices = allowed, ana.pin(ana.chat, ana.chat.last), ana.set_auto_delete(ana.chat)
    fields = [set(notice.update["message"]) - {"message_id", "date", "from", "chat"} for notice in notices]
    assert fields == [{"write_access_allowed"}, {"pinned_message"}, {"message_auto_delete_timer_changed"}]
    assert ana.chat.messages == [ana.chat.last]


def test_a_messages_date_is_when_it_was_sent(telegram, clock, ana, group):
    sent, skip = clock.now, ana.say(group, "/skip")
    clock.now += 100
    ana.edit(skip, "/skip now")
    ana.tap(group.last, "Join")
    late, edited, tap = telegram.take_updates()
    messages = late["message"], edited["edited_message"], tap["callback_query"]["message"]
    assert [message["date"] for message in messages] == [sent] * 3


def upgrade_updates(telegram, group):
    """Checks each pending update, and says which of an upgrade's three it is."""
    names = []
    for update in telegram.take_updates():
        if added := update.get("my_chat_member"):
            statuses = added["old_chat_member"]["status"], added["new_chat_member"]["status"]
            assert (added["chat"]["id"], *statuses) == (group.id, "left", "member")
            names.append("added")
        elif (message := update["message"])["chat"]["id"] == group.old_id:
            assert message["migrate_to_chat_id"] == group.id
            names.append("old")
        else:
            names.append("new" if message.get("migrate_from_chat_id") == group.old_id else message["text"])
    return tuple(names)


@pytest.mark.parametrize("order", [*UPGRADE_ORDERS, ("added",), ()])
def test_an_upgrade_gives_three_updates_in_any_order_or_loses_some(telegram, group, order):
    group.upgrade(order)
    assert upgrade_updates(telegram, group) == order


@pytest.mark.parametrize(
    ("hold", "error"),
    [
        ("deleted", "Forbidden: the group chat was deleted"),
        ("PEER_ID_INVALID", "Bad Request: PEER_ID_INVALID"),
    ],
)
def test_the_old_chat_can_fail_before_anything_tells_of_the_upgrade(telegram, ana, group, hold, error):
    params = {"chat_id": group.id, "message_id": group.last.id, "text": "Hi"}
    group.upgrade(hold=hold)
    ana.say(group, "/score")
    for method in ("sendMessage", "editMessageText", "deleteMessage", "getChatAdministrators"):
        body = telegram.call(method, params)[1]
        assert (body["description"], body.get("parameters")) == (error, None)
    assert upgrade_updates(telegram, group) == ()
    group.release_upgrade()
    assert upgrade_updates(telegram, group) == ("old", "new", "added", "/score")
    assert telegram.call("sendMessage", params)[1]["parameters"] == {"migrate_to_chat_id": group.id}


def test_nothing_tells_of_a_change_of_admins(telegram, ana, group):
    ben = telegram.person("Ben")
    group.promote(ben)
    group.demote(ana)
    admins = telegram.call("getChatAdministrators", {"chat_id": group.id})[1]["result"]
    assert ([admin["user"]["id"] for admin in admins], telegram.take_updates()) == ([ben.id], [])


def test_an_update_comes_again_until_a_higher_offset_confirms_it(telegram, ana):
    def poll(**params):
        return texts(telegram.call("getUpdates", params)[1]["result"])

    ana.tell_bot("one")
    second = ana.tell_bot("two").update["update_id"]
    assert [poll(limit=1), poll(), poll(offset=second), poll()] == [["one"], ["one", "two"], ["two"], ["two"]]


def test_allowed_updates_is_remembered(telegram, ana, group):
    telegram.call("getUpdates", {"allowed_updates": '["message"]'})
    telegram.call("getUpdates")
    ana.tap(group.last, "Join")
    ana.tell_bot("Hi")
    assert texts(telegram.take_updates()) == ["Hi"]


def test_a_tap_is_kept_for_150_seconds_and_a_message_for_a_day(telegram, clock, ana, group):
    ana.tap(group.last, "Join")
    ana.tell_bot("Hi")
    start, kept = clock.now, []
    for age in (150, 151, 86_400, 86_401):
        clock.now = start + age
        kept.append(len(telegram.updates.pending))
    assert kept == [2, 1, 1, 0]


def test_a_wait_that_runs_out_shows_the_chats(telegram, group):
    with pytest.raises(TimeoutError, match=r"bot: Lobby \[Join\]"):
        telegram.wait(lambda: group.find("Round 1"), seconds=0)


@pytest.fixture
async def hook(telegram, group):
    """A webhook that records each delivery, then answers with `hook.respond`."""
    hook = SimpleNamespace(got=[], secrets=set(), respond=None)

    async def receive(request):
        update = await request.json()
        with telegram.monitor:
            hook.got.append(update)
            hook.secrets.add(request.headers[SECRET_HEADER])
        return await hook.respond(update)

    app = web.Application()
    app.router.add_post("/", receive)
    async with TestServer(app) as site, Server(telegram):
        telegram.call("setWebhook", {"url": str(site.make_url("/")), "secret_token": "secret"})
        yield hook


async def test_a_webhooks_response_can_answer_the_tap(telegram, hook, ana, group):
    async def answer(update):
        query = update["callback_query"]["id"]
        return web.json_response({"method": "answerCallbackQuery", "callback_query_id": query, "text": "In"})

    hook.respond = answer
    tap = ana.tap(group.last, "Join")
    await telegram.until(lambda: tap.answered)
    assert (tap.text, hook.secrets, telegram.updates.pending) == ("In", {"secret"}, [])


async def test_a_failing_message_is_retried_ever_later_and_holds_up_only_its_chat(
    telegram, clock, hook, ana, group
):
    async def respond(update):
        return web.Response(status=500 if update["message"]["text"] == "/bad" and len(hook.got) < 6 else 200)

    hook.respond = respond
    ana.say(group, "/bad")
    ana.say(group, "/behind")
    await telegram.until(lambda: telegram.updates.next_retry() == 2)
    ana.tell_bot("elsewhere")
    await telegram.until(lambda: len(telegram.updates.pending) == 2)
    assert "500" in telegram.call("getWebhookInfo")[1]["result"]["last_error_message"]
    for delay in (2, 4, 8):
        await telegram.until(lambda delay=delay: telegram.updates.next_retry() == delay)
        clock.now += delay
        telegram.clock_moved()
    await telegram.until(lambda: not telegram.updates.pending)
    assert texts(hook.got) == ["/bad", "/bad", "elsewhere", "/bad", "/bad", "/bad", "/behind"]


async def test_different_peoples_taps_arrive_in_parallel(telegram, hook, ana, group):
    three_at_once = asyncio.Barrier(3)

    async def respond(update):
        if "callback_query" in update:
            await three_at_once.wait()
        return web.Response()

    hook.respond = respond
    ana.tell_bot("This ends the quiet minute")
    for name in ("Ben", "Cleo", "Dara"):
        telegram.person(name).tap(group.last, "Join")
    await telegram.until(lambda: not telegram.updates.pending)
    assert len(hook.got) == 4


def test_after_a_quiet_minute_there_is_one_connection(telegram, clock, ana, group):
    telegram.call("setWebhook", {"url": "https://bot.example"})
    for person in (ana, ana, telegram.person("Ben")):
        person.tap(group.last, "Join")
    (first,) = telegram.updates.due()
    telegram.updates.delivered(first)
    assert len(telegram.updates.due()) == 2
    clock.now += 61
    assert len(telegram.updates.due()) == 1


async def test_a_webhook_elsewhere_is_served_by_a_loopback_stand_in(telegram, ana):
    async def receive(request):
        return web.json_response({"method": "sendMessage", "chat_id": ana.id, "text": "Got it"})

    app = web.Application()
    app.router.add_post("/", receive)
    async with TestServer(app) as site, Server(telegram, webhook_url=str(site.make_url("/"))):
        telegram.call("setWebhook", {"url": "https://bot.example"})
        ana.start()
        assert (await telegram.until(lambda: ana.chat.last)).text == "Got it"
