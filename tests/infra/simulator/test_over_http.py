"""The simulator as python-telegram-bot meets it."""

import asyncio

import httpx
import pytest
from telegram import (
    Bot,
    BotCommandScopeAllGroupChats,
    ForceReply,
    InlineKeyboardButton,
    InlineKeyboardMarkup,
    ReplyParameters,
)
from telegram.error import (
    BadRequest,
    ChatMigrated,
    Conflict,
    Forbidden,
    InvalidToken,
    NetworkError,
    TelegramError,
    TimedOut,
)

from infra.simulator.api.faults import Fault
from infra.simulator.request import DirectRequest
from infra.simulator.server import Server

PNG = b"\x89PNG\r\n\x1a\n picture"
JOIN = InlineKeyboardMarkup([[InlineKeyboardButton("🙋 Join", callback_data="join")]])


def bot_for(server, token=None):
    return Bot(token or server.telegram.token, f"{server.url}/bot", f"{server.url}/file/bot")


@pytest.fixture
async def http_bot(server):
    async with bot_for(server) as bot:
        yield bot


@pytest.fixture(params=["http", "direct"])
async def bot(request, telegram, server):
    direct = DirectRequest(telegram)
    over_http = request.param == "http"
    bot = bot_for(server) if over_http else Bot(telegram.token, request=direct, get_updates_request=direct)
    async with bot:
        yield bot


async def test_a_conversation_goes_both_ways(telegram, bot, ana):
    group = telegram.group("Friends", [ana])
    ana.say(group, "/newgame 3")
    added, notice, command = await bot.get_updates()
    assert added.my_chat_member.new_chat_member.status == "member"
    assert notice.message.new_chat_members[0].id == bot.id
    assert list(command.message.parse_entities().values()) == ["/newgame"]

    html = f'🎲 <a href="tg://user?id={ana.id}">Ana &lt;3</a>'
    sent = await bot.send_message(group.id, html, parse_mode="HTML", reply_markup=JOIN)
    assert list(sent.parse_entities().values()) == ["Ana <3"]

    tap = ana.tap(group.last, "Join")
    (update,) = await bot.get_updates(offset=command.update_id + 1)
    await update.callback_query.answer(url=f"https://t.me/{bot.username}?start=abc")
    assert ana.follow(tap.url).text == "/start abc"

    await bot.edit_message_text("Ana is in", group.id, sent.message_id, reply_markup=JOIN)
    await bot.edit_message_reply_markup(group.id, sent.message_id)
    assert (group.last.text, group.last.buttons, group.last.edits) == ("Ana is in", [], 2)


@pytest.mark.filterwarnings("ignore:.*message_auto_delete_time")  # The library warns of its own attribute.
async def test_every_kind_of_update_parses(telegram, bot, ana):
    ben = telegram.person("Ben")
    group, forum = telegram.group("Old", [ana, ben]), telegram.group("Forum", [ana], forum=True)
    await bot.send_message(group.id, "Old board", reply_markup=JOIN)
    group.last.inaccessible = True
    ana.tap(group.last, "Join")
    ana.say(group, "/a", disguise="anonymous")
    ana.say(forum, "/a", disguise="channel", topic=forum.add_topic("Games"))
    ana.send_sticker(ana.chat)
    ana.edit(ana.send_photo(ana.chat), "caption")
    ana.pin(ana.chat, ana.tell_bot("/a example.org", monospace="/a"))
    ana.set_auto_delete(ana.chat)
    ana.allow_writing()
    ana.send_album(ana.chat, {"a.txt": b"a", "b.txt": b"b"}, "/deck")
    ana.block_bot()
    for change in (group.upgrade, group.mute_bot, group.promote_bot, forum.kick_bot):
        change()
    expected = telegram.updates.pending

    updates = await bot.get_updates()

    assert [update.update_id for update in updates] == [update["update_id"] for update in expected]
    assert [u.callback_query.message.is_accessible for u in updates if u.callback_query] == [False]
    statuses = [u.my_chat_member.new_chat_member.status for u in updates if u.my_chat_member]
    assert statuses == ["member", "member", "kicked", "member", "restricted", "administrator", "kicked"]
    admins = await bot.get_chat_administrators(group.id)
    assert [a.user.id for a in admins] == [ana.id, ben.id, bot.id]
    assert [a.status for a in admins] == ["creator", "administrator", "administrator"]


async def test_the_library_can_reply_quietly_delete_and_look_a_member_up(telegram, bot, ana):
    ben = telegram.person("Ben")
    group = telegram.group("Friends", [ana], [ben])
    asked = ana.say(group, "Well?")
    reply = ReplyParameters(asked.id)
    sent = [
        await bot.send_message(group.id, "Hi", reply_parameters=reply, disable_notification=True)
        for _ in "abc"
    ]
    assert (sent[0].reply_to_message.text, group.last.silent) == ("Well?", True)
    await bot.delete_message(group.id, sent[0].id)
    await bot.delete_messages(group.id, [message.id for message in sent])
    assert group.messages == [asked]
    group.remove(ben, ban=True)
    assert (await bot.get_chat_member(group.id, ben.id)).status == "kicked"


async def test_files_go_up_and_come_down(bot, ana):
    await bot.send_photo(ana.id, PNG, caption="<b>Chart</b>", parse_mode="HTML")
    assert (ana.chat.last.text, ana.chat.last.attachment.content) == ("Chart", PNG)
    await bot.send_document(ana.id, b"a\nb", filename="deck.txt", reply_markup=ForceReply())
    assert (ana.chat.last.attachment.name, ana.chat.last.force_reply) == ("deck.txt", True)

    ana.send_document(ana.chat, "mine.csv", b"card", caption="/deck")
    (update,) = await bot.get_updates()
    file = await bot.get_file(update.message.document.file_id)
    assert (update.message.caption, await file.download_as_bytearray()) == ("/deck", b"card")


async def test_the_profile_and_the_webhook_are_remembered(telegram, bot):
    await bot.set_my_commands([("join", "Join")], BotCommandScopeAllGroupChats(), "km")
    await bot.set_my_description("Long")
    await bot.set_my_short_description("Short", "km")
    await bot.set_webhook("https://bot.example/", secret_token="s", allowed_updates=["message"])
    info = await bot.get_webhook_info()

    assert telegram.commands == {("all_group_chats", "km"): {"join": "Join"}}
    assert (telegram.descriptions, telegram.short_descriptions) == ({"": "Long"}, {"km": "Short"})
    assert (info.url, info.allowed_updates) == ("https://bot.example/", ("message",))
    with pytest.raises(Conflict, match="webhook is active"):
        await bot.get_updates()
    await bot.delete_webhook()
    assert await bot.get_updates() == ()


async def test_refusals_become_the_librarys_errors(telegram, bot, ana):
    group = telegram.group("Friends", [ana])
    group.upgrade()
    ana.block_bot()
    with pytest.raises(ChatMigrated) as upgraded:
        await bot.send_message(group.old_id, "Hi")
    assert upgraded.value.new_chat_id == group.id
    with pytest.raises(Forbidden):
        await bot.send_message(ana.id, "Hi")
    with pytest.raises(BadRequest, match="parse entities"):
        await bot.send_message(group.id, "Ana <3", parse_mode="HTML")


@pytest.mark.parametrize("kind", ["500", "garbled", "timeout"])
async def test_a_fault_after_acting_leaves_the_message_sent(telegram, bot, ana, kind):
    telegram.faults.add(Fault(kind, after_acting=True))
    with pytest.raises(TelegramError if kind == "garbled" else NetworkError):
        await bot.send_message(ana.id, "Hi")
    assert [message.text for message in ana.chat.messages] == ["Hi"]


async def test_a_hanging_server_lets_the_caller_time_out(telegram, server, http_bot, ana):
    server.hang = True
    telegram.faults.add(Fault("timeout"))
    with pytest.raises(TimedOut):
        await http_bot.send_message(ana.id, "Hi", read_timeout=0.05)


async def test_a_long_poll_returns_when_someone_speaks(telegram, http_bot, ana):
    poll = asyncio.create_task(http_bot.get_updates(timeout=30))
    await telegram.until(lambda: telegram.updates.polls)
    ana.tell_bot("Hi")
    assert [update.message.text for update in await poll] == ["Hi"]


async def test_a_second_poller_ends_the_first_ones_wait(telegram, server, http_bot):
    first = asyncio.create_task(http_bot.get_updates(timeout=30))
    await telegram.until(lambda: telegram.updates.polls)
    async with bot_for(server) as second:
        await second.get_updates()
    with pytest.raises(Conflict, match="other getUpdates"):
        await first


@pytest.mark.parametrize(("token", "status"), [("1:wrong", 401), ("nonsense", 404)])
async def test_a_wrong_token_is_refused(server, token, status):
    async with httpx.AsyncClient() as client:
        assert (await client.get(f"{server.url}/bot{token}/getMe")).status_code == status
    bot = bot_for(server, token)
    with pytest.raises(InvalidToken):
        await bot.initialize()
    await bot.shutdown()


def test_on_its_own_thread_it_serves_a_synchronous_test(telegram, ana):
    with Server(telegram) as server, httpx.Client(base_url=f"{server.url}/bot{telegram.token}") as client:
        assert client.post("/sendMessage", json={"chat_id": ana.id, "text": "Hi"}).json()["ok"]
        assert client.post("/sendMessage", json=[1]).status_code == 400
        assert telegram.wait(lambda: ana.chat.find("Hi")).from_bot
