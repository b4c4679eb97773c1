"""The sandbox's server and autoplay, with the test in the bot's place."""

import asyncio
import base64
import contextlib
import json
import random

import pytest
from aiohttp.test_utils import TestClient, TestServer

from handlers.buttons import message_in_group
from handlers.sandbox.actions import Controls
from handlers.sandbox.autoplay import Autoplay
from handlers.sandbox.feed import KEPT, Feed
from handlers.sandbox.hints import next_step
from handlers.sandbox.room import WATCHERS, Room
from handlers.sandbox.site import Site
from infra.simulator.telegram import Telegram


@pytest.fixture
def room():
    room = Room(Telegram(now=lambda: 1_800_000_000))
    room.telegram.take_updates()
    return room


@pytest.fixture
async def client(room):
    controls = Controls(room, skip=[].append, next_daily=lambda: None)
    async with TestClient(TestServer(Site(controls).app)) as client:
        yield client


@pytest.fixture
def act(client, room):
    async def act(do, headers=None, **fields):
        body = {"do": do, "player": room.visitor.person.id, "chat": room.group.id} | fields
        own = {"Origin": f"http://127.0.0.1:{client.port}"}
        async with client.post("/act", json=body, headers=own if headers is None else headers) as response:
            return response.status

    return act


def post(chat, text, *data, edit=None):
    buttons = [{"text": "ក", "url" if "://" in each else "callback_data": each} for each in data]
    markup = {"inline_keyboard": [buttons]}
    params = {"chat_id": chat.id, "text": text, "reply_markup": markup, "parse_mode": "HTML"}
    method = "editMessageText" if edit else "sendMessage"
    assert chat.cloud.call(method, params | {"message_id": edit and edit.id})[0] == 200
    return edit or chat.last


def post_board(room, *awaited, extra=(), edit=None):
    mentions = "".join(f' <a href="tg://user?id={player.person.id}">x</a>' for player in awaited)
    buttons = *extra, "https://t.me/PoisonBot", "join:g:1:0:", "menu:g:1:0:"
    return post(room.group, f"Board{mentions}", *buttons, edit=edit)


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Origin": "https://evil.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "http://evil.example", "Host": "evil.example"},
        {"Origin": "http://localhost.evil.example", "Host": "localhost.evil.example"},
    ],
)
async def test_an_action_from_another_site_is_refused(room, act, headers):
    assert await act("say", headers, text="Hi") == 403
    assert room.group.messages == []


@pytest.mark.parametrize("path", ["/", "/events", "/static/page.js"])
@pytest.mark.parametrize(
    "headers", [{"Host": "evil.example"}, {"Origin": "https://evil.example"}, {"Sec-Fetch-Site": "same-site"}]
)
async def test_another_site_can_read_nothing(client, path, headers):
    async with client.get(path, headers=headers) as response:
        assert response.status == 403


@pytest.mark.parametrize("path", ["/static/..%2Fsite.py", "/static/site.py", "/files/none"])
async def test_only_the_pages_own_files_are_served(client, path):
    async with client.get(path) as response:
        assert response.status == 404


async def test_a_document_is_only_ever_a_download(room, client, act):
    page = b"<script>alert(1)</script>"
    await act("say", text="/deck", file={"name": "a.html", "content": base64.b64encode(page).decode()})
    async with client.get(f"/files/{room.group.messages[-1].attachment.id}") as response:
        assert (await response.read(), response.content_type) == (page, "application/octet-stream")
        assert response.headers["Content-Disposition"] == "attachment"


async def test_a_malformed_action_changes_nothing(room, act):
    someone_elses_phone = room.players[1].person.id
    statuses = [
        await act("explode"),
        await act("skip", seconds=-1),
        await act("say", text="a" * 4097),
        await act("say", text="Hi", player=1),
        await act("say", text="Hi", chat=someone_elses_phone),
        await act("tap", message=99, data="join"),
    ]
    assert (statuses, room.telegram.take_updates()) == ([400, 400, 400, 404, 404, 404], [])


async def test_people_act_only_in_their_own_chats_and_post_only_their_own_results(room, act):
    telegram, (ana, ben, chloe, _) = room.telegram, (player.person for player in room.players)
    telegram.supports_inline = True
    query = ana.ask_inline(room.couple)
    result = {"type": "article", "id": "1", "title": "Tea", "input_message_content": {"message_text": "Tea"}}
    telegram.call("answerInlineQuery", {"inline_query_id": query.id, "results": [result]})
    statuses = [
        await act("say", text="Hi", player=chloe.id, chat=room.couple.id),
        await act("say", text="Hi", player=ben.id, chat=room.channel.id),
        await act("ask", query="", player=ben.id, chat=room.channel.id),
        await act("post", query=query.id, index=0, player=ben.id),
        await act("post", query=query.id, index=1),
        await act("post", query="none", index=0),
    ]
    assert (statuses, room.couple.messages, room.channel.messages) == ([404] * 6, [], [])
    assert await act("post", query=query.id, index=0) == 200
    assert [message["text"] for message in Feed(room).news()["messages"] if message["via"]] == [["Tea"]]


async def test_the_room_holds_24_players_and_its_watchers(room, act):
    for _ in range(2):
        await act("watch", count=len(WATCHERS))
        await act("add", count=24)
    assert (len(room.players), len(room.watchers)) == (24, len(WATCHERS))
    assert len({player.person.name for player in room.people}) == len(room.group.members) == len(room.people)


def test_a_start_link_asks_for_start_only_the_first_time(room):
    ana, ben = room.players[:2]
    for player in (ana, ben):
        assert room.open_link(player, "https://t.me/PoisonBot?start=turn").chat == player.person.id
    assert (ana.link, ana.person.chat.messages[-1].text) == (None, "/start turn")
    assert (bool(ben.link), ben.person.chat.messages) == (True, [])


def test_a_link_to_a_message_leads_only_into_the_sandboxs_group(room):
    assert room.open_link(room.visitor, message_in_group(room.group.id, 7)) == (room.group.id, 7)
    assert room.open_link(room.visitor, message_in_group(room.group.id - 1, 7)) is None


async def test_an_ephemeral_message_keeps_its_place_and_takes_only_its_receivers_taps(room, act):
    ben, board = room.players[1], post_board(room)
    whom = {"receiver_user_id": ben.person.id, "callback_query_id": ben.tap(board, "cards:g:1:1:").id}
    room.telegram.call(
        "sendMessage", {"chat_id": room.group.id, "text": "Hand", "ephemeral_message_parameters": whom}
    )
    post(room.group, "Later")
    sent = [message for message in Feed(room).news()["messages"] if message["chat"] == room.group.id]
    _, hand, _ = sorted(sent, key=lambda message: message["place"])
    assert (hand["text"], hand["receiver"]) == (["Hand"], ben.person.id)
    assert [await act("tap", message=key, data="h:g:1:1:0") for key in (hand["id"], -2)] == [404, 404]


async def test_a_players_language_reaches_the_bot(room, act):
    await act("language", language="km")
    await act("say", text="/help")
    assert room.telegram.take_updates()[0]["message"]["from"]["language_code"] == "km"


async def test_a_new_page_is_sent_everything(room, client):
    post(room.group, "Welcome")
    async with client.get("/events") as response:
        news = json.loads((await response.content.readline()).removeprefix(b"data: "))
    assert [message["text"][0] for message in news["messages"]][:1] == ["Welcome"]


def test_an_open_page_is_sent_only_what_changed(room):
    feed, board = Feed(room), post(room.group, "Board")
    post(room.group, "Other")
    feed.news()
    assert feed.news() is None
    post(room.group, "<b>Try /score</b> <code>/not</code>", edit=board)
    (message,) = feed.news()["messages"]
    command = {"kind": "bot_command", "url": None, "children": ["/score"]}
    assert message["text"] == [
        {"kind": "bold", "url": None, "children": ["Try ", command]},
        " ",
        {"kind": "code", "url": None, "children": ["/not"]},
    ]


def test_a_ballot_stops_waiting_once_the_bot_has_taken_the_vote(room):
    ana = room.visitor
    post_board(room, ana)
    ballot = post(ana.person.chat, "Would you rather", "v:g:1:1:a", "v:g:1:1:b")
    post(ana.person.chat, "Would you rather, with a question", "v:g:1:1:a", edit=ballot)
    ana.tap(ballot, "v:g:1:1:a")
    assert next_step(room).text == "Your turn: vote for the lesser evil, in your private chat."
    post(ana.person.chat, "You chose A", "v:g:1:1:a", edit=ballot)
    assert ana.turn is None


def test_a_refused_vote_on_the_board_leaves_the_turn_waiting(room):
    ana = room.visitor
    board = post_board(room, ana, room.players[1], extra=["v:g:1:1:A2"])
    ballot = post(ana.person.chat, "Would you rather", "v:g:1:1:A")
    ana.tap(board, "v:g:1:1:A2")
    post_board(room, ana, extra=["v:g:1:1:A2"], edit=board)
    assert (ana.turn, next_step(room).message) == (ballot, board.id)


def test_in_the_break_the_hint_points_at_next_round_only_for_those_who_may_tap_it(room):
    reveal = post(room.group, "Reveal", "next:g:1:1:")
    assert next_step(room).text == "It’s the break: time to argue. The next round starts by itself."
    post(room.visitor.person.chat, "Reveal", "next:g:1:1:")
    assert (next_step(room).message, next_step(room).button) == (reveal.id, "next:g:1:1:")
    post(room.group, "Paused", "resume:g:1:0:")
    assert next_step(room).text == "The game is paused. Tap Resume in the group."


def test_a_deleted_message_leaves_the_page_and_is_no_turn(room):
    feed, turn = Feed(room), post(room.visitor.person.chat, "Hand", "h:g:1:1:0")
    feed.news()
    turn.delete()
    news = feed.news()
    assert (news["gone"], news["players"][0]["turn"]) == ([{"chat": turn.chat_id, "id": turn.id}], None)


def test_old_messages_leave_the_page_but_a_waiting_turn_stays(room):
    ana, feed = room.visitor.person, Feed(room)
    turn = post(ana.chat, "Hand", "h:g:1:1:0")
    feed.news()
    for _ in range(KEPT):
        ana.tell_bot("Hm")
    news = feed.news()
    assert [gone["id"] for gone in news["gone"]] == [ana.chat.messages[0].id]
    assert news["players"][0]["turn"] == turn.id


@pytest.mark.parametrize(("on_the_board", "notice_goes"), [(True, True), (True, False), (False, True)])
def test_a_pause_is_over_when_the_board_says_so_or_its_notice_goes(room, on_the_board, notice_goes):
    board = post_board(room, extra=["resume:g:1:0:"] * on_the_board)
    notice = post(room.group, "Paused", "resume:g:1:0:")
    assert next_step(room).text == "The game is paused. Tap Resume in the group."
    if on_the_board:
        post_board(room, edit=board)
    if notice_goes:
        notice.delete()
    assert next_step(room).text == "The game is on. Follow it in the group."


def test_a_reply_with_a_join_button_neither_hides_the_lobby_nor_outlives_the_game(room):
    del room.people[1:]
    lobby = post(room.group, "3/16 Ana", "join:g:1:0:", "start:g:1:0:")
    post(room.group, "Tap Join, then START", "join:g:1:0:")
    assert (next_step(room).message, next_step(room).button) == (lobby.id, "start:g:1:0:")
    post(room.group, "Closed", edit=lobby)
    post(room.group, "Over", "new:g:1:0:")
    room.visitor.link = "https://t.me/PoisonBot?start=join"
    assert next_step(room).text == "Tap New game in the group."


def test_at_a_full_table_without_the_visitor_someone_seated_starts(room):
    post(room.group, "3/3 Ben Chloe Dara", "join:g:1:0:", "start:g:1:0:")
    hint = next_step(room)
    assert hint.text == "Tap Start in the group, as Ben. The table is full: no seat for Ana."
    assert hint.player == room.players[1].person.id


async def test_playing_alone_leaves_a_game_in_progress_as_it_is(room, act):
    post_board(room)
    assert await act("alone") == 200
    assert (room.telegram.take_updates(), room.players[1].autoplay) == ([], True)


async def test_autoplay_joins_and_takes_turns_by_the_verbs_alone(room):
    telegram, ben = room.telegram, room.players[1]
    del room.people[2:]
    autoplay = asyncio.create_task(Autoplay(room, 0, random.Random(1)).run())

    async def next_tap(**answer):
        (update,) = await telegram.until(lambda: telegram.updates.pending)
        telegram.take_updates()
        query = update["callback_query"]
        telegram.call("answerCallbackQuery", {"callback_query_id": query["id"], **answer})
        return query["from"]["id"], query["data"]

    post(room.group, "Lobby 1/16", "leave:g:1:0:", "join:g:1:0:", "start:g:1:0:")
    assert await next_tap(url="https://t.me/PoisonBot?start=g") == (ben.person.id, "join:g:1:0:")
    assert (await telegram.until(lambda: ben.person.chat.messages[-1])).text == "/start g"
    telegram.take_updates()
    post(ben.person.chat, "Hand", "u:g:1:1:", "h:g:1:1:4", "ask:g:1:1:")
    assert await next_tap() == (ben.person.id, "h:g:1:1:4")

    autoplay.cancel()
    with contextlib.suppress(asyncio.CancelledError):
        await autoplay
