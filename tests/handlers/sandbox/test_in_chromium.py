"""The page, the real bot and the simulator together."""

import re

import pytest
import pytest_asyncio
from aiohttp import web
from aiohttp.test_utils import TestServer
from playwright.async_api import expect

from handlers.sandbox import game
from handlers.sandbox.verbs import VOTE, buttons_for, newest
from tests.handlers.sandbox.browser import chromium, visit
from tests.handlers.sandbox.clock import EVENING

pytestmark = pytest.mark.asyncio(loop_scope="module")

SCREENS = [(320, 568), (390, 844), (667, 320), (844, 390)]
PHONE = {"width": 390, "height": 844, "has_touch": True, "is_mobile": True}
on_a_phone = pytest.mark.parametrize("visitor", [PHONE], ids=["390x844"], indirect=True)
OVERFLOWING = """nodes => nodes
    .filter(node => node.scrollWidth > node.clientWidth + 1 || node.scrollHeight > node.clientHeight + 1)
    .map(node => node.id || node.className || node.tagName)"""


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    async with chromium() as browser:
        yield browser


@pytest_asyncio.fixture(loop_scope="module")
async def visitor(browser, request):
    async with visit(browser, **getattr(request, "param", {})) as visitor:
        yield visitor
        assert visitor.errors == []
        assert [url for url in visitor.requests if not url.startswith(visitor.url)] == []
        assert [call for call in visitor.room.telegram.calls if call.status != 200] == []


def post(chat, html, **params):
    """Sends it in the bot's name."""
    chat.cloud.call("sendMessage", {"chat_id": chat.id, "text": html, "parse_mode": "HTML"} | params)
    return chat.last


async def play_to_the_end(visitor, chat, take_turn):
    """Takes each turn and ends each break in this chat, which must stay the open one throughout."""
    room, ana = visitor.room, visitor.room.visitor
    breaks = 0
    while True:
        await visitor.until(lambda: ana.turn or ana.next_round or newest(room.group, "rematch"))
        await expect(chat).to_be_in_viewport(ratio=0.99)
        if turn := ana.turn:
            await take_turn(turn)
            await visitor.until(lambda turn=turn: ana.turn is not turn)
        elif ana.next_round:
            breaks += 1
            visitor.skip(1)  # Any sooner, and it is half of a double tap.
            await expect(visitor.hint).to_contain_text("It’s the break")
            await chat.locator(".next", has_text="Next round").click()
            await visitor.until(lambda: not game.break_in(room.group))
        elif newest(room.group, "rematch"):
            assert breaks
            await expect(chat).to_contain_text(re.compile("(Ana|Ben|Chloe|Dara) wins"))
            return


@on_a_phone
async def test_a_whole_game_is_played_in_the_group_before_an_audience(visitor):
    room, group, page = visitor.room, visitor.group, visitor.page

    async def take_turn(turn):
        if buttons_for(turn, VOTE):
            await expect(visitor.hint).to_contain_text("Tap A or B in the group, or use your private chat")
            await visitor.until(lambda: not any(watcher.audience_vote for watcher in room.watchers))
        else:
            await group.locator(".next", has_text="My cards").click()
            await expect(group.locator(".ephemeral footer").last).to_contain_text("Only you can see this")
        button = group.locator(f'[data-data="{turn.buttons[0].data}"]')
        await expect(button).to_be_in_viewport()
        await button.click()

    assert 640 <= (await group.locator(".scroll").bounding_box())["height"] <= 660
    await page.get_by_role("button", name="Add watchers").click()
    await visitor.say(group, "/newgame 3")
    await visitor.start_game()
    await play_to_the_end(visitor, group, take_turn)

    await expect(group).to_contain_text("Audience")
    assert [watcher.person.started for watcher in room.watchers] == [False] * 3
    chart = group.locator(".photo img")
    assert await chart.evaluate("async image => (await image.decode(), image.naturalWidth)") > 0
    await expect(group.locator(".next", has_text="Rematch")).to_be_in_viewport()


@on_a_phone
async def test_a_whole_game_is_played_in_the_private_chat(visitor):
    phone, ana = visitor.phone("Ana"), visitor.room.visitor
    await visitor.say(visitor.group, "/newgame 3")
    await visitor.start_game()
    await visitor.tap(visitor.group, "Play in private")
    await expect(phone).to_be_in_viewport(ratio=0.99)
    assert 640 <= (await phone.locator(".scroll").bounding_box())["height"] <= 660

    await play_to_the_end(visitor, phone, lambda _: visitor.take_turn(ana))

    await visitor.hint.click()
    await visitor.tap(visitor.group, "Rematch")
    await visitor.tap(visitor.phone("Ben"), "Back to the group")
    await expect(visitor.group.locator(".message", has_text="Who's in?")).to_be_in_viewport()
    await expect(visitor.group.get_by_label("Tap and type as").locator(":checked")).to_have_text("as Ben")


async def test_a_first_game_with_a_newcomer_who_sees_no_hand_but_their_own(visitor):
    group, phone, ana = visitor.group, visitor.phone("Ben"), visitor.room.visitor
    viewer = group.get_by_label("Tap and type as")
    await phone.get_by_role("switch").uncheck()
    await group.locator(".next", has_text="New game").click()
    await viewer.select_option(label="as Ben")
    await visitor.tap(group, "Join")
    await expect(visitor.hint).to_have_text("Press START on Ben’s phone.")
    await phone.get_by_role("button", name="START").click()
    await expect(phone.locator(".from-bot")).to_contain_text("Game night")
    await phone.get_by_role("switch").check()

    await expect(visitor.hint).to_contain_text("Tap Start")
    await visitor.hint.click()
    await expect(viewer).to_have_value(str(ana.person.id))
    await visitor.start_game()
    await expect(visitor.phone("Ana")).to_contain_class("waiting")
    await group.locator(".next", has_text="My cards").click()
    hand = group.locator(".ephemeral", has_text="Time is up")
    await expect(hand).to_be_visible()
    await viewer.select_option(label="as Ben")
    await expect(hand).to_be_hidden()
    await visitor.tap(group, "Join")
    await expect(group.locator(".toast")).to_contain_text("already")

    await visitor.page.get_by_label("Skip time ahead").select_option(label="2 minutes")
    await expect(hand).to_have_count(0)


@pytest.mark.parametrize("visitor", [{"timezone_id": "Asia/Phnom_Penh"}], ids=["UTC+7"], indirect=True)
async def test_times_quotes_colours_and_sounds_are_drawn_as_an_app_would(visitor):
    chat, message = visitor.room.group, visitor.group.locator(".message", has_text="Sample")
    due = int(visitor.clock.now()) + 20
    times = f'<tg-time unix="{due}" format="r">x</tg-time> <tg-time unix="{EVENING}" format="wt">x</tg-time>'
    html = f"Sample {times}\n<blockquote expandable>1\n2\n3\n4\n5\n6</blockquote>"
    styles = [{}, {"style": "primary"}, {"style": "success"}, {"style": "danger"}]
    markup = {"inline_keyboard": [[{"text": "A", "callback_data": "x"} | style for style in styles]]}
    sample = post(chat, html, reply_markup=markup)
    post(chat, "Hush", disable_notification=True)

    await expect(message.locator(".date_time")).to_have_text(["in 20 seconds", re.compile("Sat,? 03:00")])
    visitor.clock.skip(1)  # Nothing announces this, as with time that really passes.
    await expect(message).to_contain_text("in 19 seconds")
    await visitor.page.get_by_label("Skip time ahead").select_option(label="30 seconds")
    await expect(message).to_contain_text("11 seconds ago")

    colours = "nodes => new Set(nodes.map(node => getComputedStyle(node).backgroundColor)).size"
    assert await message.locator(".keyboard button").evaluate_all(colours) == len(styles)
    await expect(message.get_by_title("Sent with a sound")).to_be_visible()
    await expect(visitor.group.locator(".message", has_text="Hush").locator(".rang")).to_have_count(0)

    quote = message.locator("blockquote")
    lines = "node => Math.floor(node.clientHeight / parseFloat(getComputedStyle(node).lineHeight))"
    assert await quote.evaluate(lines) == 3
    await quote.click()
    edit = {"chat_id": chat.id, "message_id": sample.id, "text": f"Edited {html}", "parse_mode": "HTML"}
    chat.cloud.call("editMessageText", edit)
    await expect(message).to_contain_text("Edited")
    assert await quote.evaluate(lines) == 6


async def test_a_chat_stays_at_its_end_unless_the_reader_has_scrolled_up(visitor):
    chat, scroll = visitor.room.group, visitor.group.locator(".scroll")

    def shown(text):
        return visitor.group.locator(".message", has_text=text)

    post(chat, "Old" + "\nline" * 60)
    board = post(chat, "Stale" + "\nline" * 10)
    await shown("Stale").get_by_role("button", name="Reply").click()
    await expect(visitor.group.locator(".draft.reply")).to_contain_text("Reply to: Stale")
    await scroll.evaluate("node => node.scrollBy(0, -5)")
    post(chat, "Second" + "\nline" * 10)
    board.delete()
    await expect(shown("Stale")).to_have_count(0)
    await expect(visitor.group.locator(".draft.reply")).to_be_hidden()
    assert await scroll.evaluate("node => node.scrollTop") == 0

    await scroll.evaluate("node => node.scrollBy(0, -400)")
    await expect(visitor.group.get_by_label("Go to the newest message")).to_be_visible()
    before = await shown("Old").bounding_box()
    post(chat, "Third")
    await expect(shown("Third")).to_be_attached()
    assert (await shown("Old").bounding_box())["y"] == pytest.approx(before["y"], abs=1)
    await visitor.group.get_by_label("Go to the newest message").click()
    await expect(shown("Third")).to_be_in_viewport(ratio=0.99)


async def test_typed_text_is_shown_as_text(visitor):
    hostile = "<img src=x onerror=alert(1)></b><script>alert(1)</script> &amp;"
    await visitor.say(visitor.group, f"/addcard Eat {hostile}")
    await expect(visitor.group.locator(".own .text")).to_have_text(f"/addcard Eat {hostile}")
    await expect(visitor.group.locator(".from-bot").last).to_contain_text(hostile)
    await expect(visitor.page.locator(".chat img, .chat script")).to_have_count(0)


async def test_a_deck_is_imported_by_replying_with_a_file(visitor):
    group = visitor.group
    await visitor.say(group, "/deck")
    await visitor.tap(group, "Import")
    await expect(group.locator(".draft.reply")).to_be_visible()
    deck = {"name": "<b>ours.txt", "mimeType": "text/plain", "buffer": b"Lick a bus\nWear wet socks\n"}
    await group.locator("[type=file]").set_input_files(deck)
    await group.get_by_role("button", name="Send", exact=True).click()
    await expect(group.locator(".own .document")).to_contain_text("<b>ours.txt")
    await expect(group.locator(".from-bot").last).to_contain_text("2 cards")


async def test_a_phone_set_to_khmer_tells_the_bot_so(visitor):
    phone = visitor.phone("Ana")
    await phone.get_by_label("Telegram language").select_option("km")
    await expect(phone.locator(".toast")).to_be_visible()
    await phone.get_by_role("textbox").fill("/help")
    await phone.get_by_role("textbox").press("Enter")
    await expect(phone.locator(".own").last).to_contain_text("/help")
    said = [message for message in visitor.room.visitor.person.chat.messages if not message.from_bot]
    assert [message.update["message"]["from"]["language_code"] for message in said] == ["en", "km"]


@on_a_phone
async def test_sixteen_fit_every_small_screen_and_the_hint_leads_to_a_buried_board(visitor):
    page, group = visitor.page, visitor.group
    await page.get_by_label("Fill the table").select_option("16")
    await expect(page.locator(".phone")).to_have_count(16)
    await visitor.tap(group, "New game")
    await visitor.start_game()
    await expect(group.locator(".next")).to_contain_text("My cards")
    for number in range(20):
        post(visitor.room.group, f"Newer {number}")
    await expect(group).to_contain_text("Newer 19")

    for width, height in SCREENS:
        await page.set_viewport_size({"width": width, "height": height})
        await visitor.hint.click()
        parts = "#hint, .tools > *, .tab[aria-current], .group :is(.next, .composer, header)"
        for part in await page.locator(parts).all():
            await expect(part).to_be_in_viewport(ratio=0.99)
        assert await page.locator("html, .top, #hint, .tools > button, .chat").evaluate_all(OVERFLOWING) == []
        assert (await group.locator(".scroll").bounding_box())["height"] >= 220

    await group.locator(".next").click()
    await expect(group.locator(".ephemeral .keyboard button").first).to_be_in_viewport()


@on_a_phone
async def test_the_open_chats_tab_is_marked_after_a_click_a_swipe_and_a_turn_of_the_phone(visitor):
    page, marked = visitor.page, visitor.page.locator(".tab[aria-current=true]")
    await expect(marked).to_have_text("Group chat")
    await page.get_by_label("Show Ben’s phone").click()
    await expect(marked).to_contain_text("Ben")
    await page.locator("#stage").evaluate("stage => stage.scrollBy(2 * stage.clientWidth, 0)")
    await expect(marked).to_contain_text("Dara")
    await expect(marked).to_be_in_viewport(ratio=0.99)
    await page.set_viewport_size({"width": 667, "height": 320})
    await expect(visitor.phone("Dara")).to_be_in_viewport(ratio=0.99)
    await expect(marked).to_contain_text("Dara")


async def test_one_click_sets_up_a_game_with_stand_ins(visitor):
    await visitor.page.get_by_role("button", name="Play alone").click()
    await visitor.until(lambda: visitor.room.lobby and visitor.room.lobby.taken == 4)
    await expect(visitor.hint).to_have_text("Tap Start in the group.")
    await visitor.start_game()
    for _ in range(2):
        await expect(visitor.hint).to_contain_text("Your turn")
        await visitor.take_turn(visitor.room.visitor)
    await expect(visitor.hint).to_contain_text("Tap Next round in your private chat")
    assert [player.person.name for player in visitor.room.players if player.joins] == []


@on_a_phone
async def test_after_a_click_on_the_hint_the_chat_still_follows_new_messages(visitor):
    await visitor.tap(visitor.group, "New game")
    await expect(visitor.hint).to_contain_text("Tap Start")
    await visitor.hint.click()
    await visitor.tap(visitor.group, "Settings")
    await expect(visitor.group.locator(".keyboard button", has_text="Done")).to_be_in_viewport()


async def test_what_telegram_makes_tappable_is_a_link_that_stays_in_the_sandbox(visitor):
    pieces = ["free.example", "a@b.example", "@someone", "#tag", "$TON", "/rules"]
    post(visitor.room.group, " ".join([*pieces, "<code>not.example</code>"]))
    links = visitor.group.locator(".message").last.get_by_role("link")
    await expect(links).to_have_text(pieces)
    await links.first.click()
    await expect(visitor.group.locator(".toast")).to_contain_text("leaves the sandbox: https://free.example")
    await links.last.press("Enter")
    await expect(visitor.group.locator(".own .text")).to_have_text("/rules")


@pytest.mark.parametrize(
    ("visitor", "new_line"), [({}, "Shift+Enter"), (PHONE, "Enter")], indirect=["visitor"]
)
async def test_several_lines_can_reply_to_another_persons_message(visitor, new_line):
    group, chat = visitor.group, visitor.room.group
    asked = visitor.room.players[1].person.say(chat, "Any cards?")
    await group.locator(".message", has_text="Any cards?").get_by_role("button", name="Reply").click()
    for key in ("a", new_line, "b"):
        await visitor.page.keyboard.press(key)
    await group.get_by_role("button", name="Send", exact=True).click()
    await expect(group.locator(".own .quote")).to_have_text("Any cards?")
    assert (chat.messages[-1].text, chat.messages[-1].reply_to) == ("a\nb", asked)


@on_a_phone
async def test_a_dilemma_is_shared_from_a_phone_and_typed_in_a_channel(visitor):
    page, phone = visitor.page, visitor.phone("Ana")
    couple, channel = (page.get_by_role("region", name=name) for name in ("Ana & Ben", "Channel"))

    async def post_and_vote_as_two(chat):
        await expect(chat.locator(".result")).to_be_in_viewport(ratio=0.99)
        await chat.locator(".result").click()
        await expect(chat.locator(".via")).to_have_text("via @PoisonBot")
        await visitor.tap(chat, "A")
        await chat.get_by_label("Tap and type as").select_option(label="as Ben")
        await visitor.tap(chat, "B")

    await visitor.say(phone, "/poison")
    for label in ("Family", "A", "Share"):
        await expect(phone.locator(".keyboard").last).to_contain_text(label)
        visitor.skip(1)  # Any sooner, and it is half of a double tap.
        await visitor.tap(phone, label)
    await page.get_by_role("dialog").get_by_role("button", name="Ana & Ben").click()
    await expect(couple.get_by_role("textbox")).to_have_value(re.compile(r"@PoisonBot #\d+"))
    await post_and_vote_as_two(couple)
    await expect(couple.locator(".text")).to_contain_text(re.compile("Ana.*Ben", re.DOTALL))

    await page.get_by_role("button", name="Channel", exact=True).click()
    await channel.get_by_role("textbox").fill("@PoisonBot")
    await expect(channel.locator(".answer-button")).to_be_visible()
    await channel.get_by_role("textbox").fill("@PoisonBot <b>tea or coffee")
    await expect(channel.locator(".result")).to_contain_text([re.compile("<b>tea", re.IGNORECASE)])
    await post_and_vote_as_two(channel)
    await expect(channel.locator(".keyboard button", has_text="1")).to_have_count(2)
    await expect(channel.get_by_role("textbox")).to_be_hidden()


async def test_time_is_skipped_to_a_reveal_and_to_each_daily_dilemma(visitor):
    group, skip = visitor.group, visitor.page.get_by_label("Skip time ahead")
    await skip.select_option("daily")
    await expect(group.locator(".toast")).to_contain_text("Send /daily")
    await visitor.say(group, "/poison")
    await visitor.tap(group, "A")
    await expect(group).to_contain_text("1 vote")
    await skip.select_option(label="2 minutes")
    await expect(group.locator(".quote")).to_be_visible()

    await visitor.say(group, "/daily")
    for label in ("09:00", "Europe", "London.*"):
        await expect(group.locator(".keyboard").last).to_contain_text(re.compile(label))
        visitor.skip(1)
        await visitor.tap(group, label)
    await expect(group).to_contain_text("London time")
    await skip.select_option("daily")
    await visitor.tap(group, "B")
    await expect(group.locator(".message").last).to_contain_text("1 vote")
    await skip.select_option("daily")
    await expect(group.locator(".message").last).to_contain_text(re.compile("Last time.*Ana", re.DOTALL))
    await expect(visitor.hint).to_contain_text("Tap New game")

    await group.locator(".quote").click()
    await expect(group.locator(".keyboard button", has_text="Another")).to_be_in_viewport()


async def test_another_site_can_neither_act_nor_read(visitor):
    async def blank(request):
        return web.Response(text="<p>Another site", content_type="text/html")

    app = web.Application()
    app.router.add_get("/", blank)
    say = {
        "do": "say",
        "player": visitor.room.visitor.person.id,
        "chat": visitor.room.group.id,
        "text": "Boo",
    }
    post = "([url, say]) => fetch(url + 'act', {method: 'POST', mode: 'no-cors', body: JSON.stringify(say)})"
    attempt = f"args => ({post})(args).then(() => 'sent', () => 'blocked')"
    async with TestServer(app) as other, await visitor.page.context.new_page() as page:
        await page.goto(str(other.make_url("/")))
        await page.evaluate(attempt, [visitor.url, say])
        read = "url => fetch(url + 'events').then(() => 'read', () => 'blocked')"
        assert await page.evaluate(read, visitor.url) == "blocked"
    assert "Boo" not in visitor.room.group.transcript()

    await visitor.page.evaluate(attempt, [visitor.url, say])
    assert "Boo" in visitor.room.group.transcript()
