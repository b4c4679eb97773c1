"""The page, the real bot and the simulator together."""

import re

import pytest
import pytest_asyncio
from aiohttp import web
from aiohttp.test_utils import TestServer
from playwright.async_api import expect

from tests.handlers.sandbox.browser import chromium, visit

pytestmark = pytest.mark.asyncio(loop_scope="module")

SCREENS = {
    f"{width}x{height}": {"width": width, "height": height, "has_touch": True, "is_mobile": True}
    for width, height in [(320, 568), (390, 760), (667, 320), (844, 390)]
}
on_every_phone = pytest.mark.parametrize("visitor", SCREENS.values(), ids=SCREENS, indirect=True)
on_a_phone = pytest.mark.parametrize("visitor", [SCREENS["320x568"]], ids=["320x568"], indirect=True)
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


def post(chat, html):
    """Sends it in the bot's name."""
    chat.cloud.call("sendMessage", {"chat_id": chat.id, "text": html, "parse_mode": "HTML"})
    return chat.last


async def test_a_visitor_plays_to_a_winner_by_clicking(visitor):
    room, ana = visitor.room, visitor.room.visitor
    await visitor.say(visitor.group, "/newgame 3")
    await visitor.start_game()

    while await visitor.until(lambda: ana.turn or room.group.find(button="Rematch")) is ana.turn:
        await expect(visitor.hint).to_contain_text("Your turn")
        await visitor.take_turn(ana)

    await expect(visitor.group).to_contain_text(re.compile("(Ana|Ben|Chloe|Dara) wins"))
    chart = visitor.group.locator(".photo img")
    assert await chart.evaluate("async image => (await image.decode(), image.naturalWidth)") > 0
    await expect(visitor.hint).to_contain_text("Rematch")
    await visitor.hint.click()
    await expect(visitor.group.locator(".next", has_text="Rematch")).to_be_in_viewport()


async def test_two_clicks_on_what_the_page_points_at_start_a_game(visitor):
    await visitor.group.locator(".next").click()
    await visitor.group.locator(".next", has_text="Start").click()
    await expect(visitor.phone("Ana")).to_contain_class("waiting")


async def test_a_newcomers_join_leads_to_start_on_their_phone(visitor):
    phone = visitor.phone("Ben")
    await phone.get_by_role("switch").uncheck()
    await visitor.tap(visitor.group, "New game")
    await visitor.group.get_by_label("Tap and type as").select_option(label="as Ben")
    await visitor.tap(visitor.group, "Join")
    await expect(visitor.hint).to_have_text("Press START on Ben’s phone.")
    await phone.get_by_role("button", name="START").click()
    await expect(phone.locator(".from-bot")).to_contain_text("Game night")


async def test_a_refused_tap_shows_its_reason(visitor):
    await visitor.tap(visitor.group, "New game")
    await visitor.start_game()
    await visitor.tap(visitor.group, "Join")
    await expect(visitor.group.locator(".toast")).to_contain_text("already")


async def test_skipping_time_runs_out_a_turn(visitor):
    ana = visitor.room.visitor
    await visitor.tap(visitor.group, "New game")
    await visitor.start_game()
    turn = await visitor.until(lambda: ana.turn)
    await visitor.page.get_by_label("Skip time ahead").select_option(label="2 minutes")
    await expect(
        visitor.phone("Ana").locator(f'[data-data="{turn.versions[0].keyboard[0][0].data}"]')
    ).to_have_count(0)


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
    await visitor.say(phone, "/help")
    await expect(phone.locator(".own").last).to_contain_text("/help")
    said = [message for message in visitor.room.visitor.person.chat.messages if not message.from_bot]
    assert [message.update["message"]["from"]["language_code"] for message in said] == ["en", "km"]


@on_every_phone
async def test_sixteen_fit_a_small_screen_and_the_hint_leads_to_a_buried_turn(visitor):
    page, phone, ana = visitor.page, visitor.phone("Ana"), visitor.room.visitor
    await page.get_by_label("Fill the table").select_option("16")
    await expect(page.locator(".phone")).to_have_count(16)
    await visitor.tap(visitor.group, "New game")
    await visitor.start_game()
    await expect(visitor.hint).to_contain_text("Your turn")
    for number in range(20):
        post(ana.person.chat, f"Newer {number}")
    await expect(phone).to_contain_text("Newer 19")

    await visitor.hint.click()

    for part in (phone.locator(".turn .keyboard"), phone.locator(".composer"), phone.locator("header")):
        await expect(part).to_be_in_viewport(ratio=0.99)
    for control in await page.locator("#hint, .tools > *, .tab[aria-current]").all():
        await expect(control).to_be_in_viewport(ratio=0.99)
    assert await page.locator("html, .top, #hint, .tools > button, .chat").evaluate_all(OVERFLOWING) == []
    assert (await phone.locator(".scroll").bounding_box())["height"] >= 220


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
    for _ in range(3):
        await expect(visitor.hint).to_contain_text("Your turn")
        await visitor.take_turn(visitor.room.visitor)
    assert [player.person.name for player in visitor.room.players if player.joins] == []


@on_a_phone
async def test_after_a_click_on_the_hint_the_chat_still_follows_new_messages(visitor):
    await visitor.tap(visitor.group, "New game")
    await expect(visitor.hint).to_contain_text("Tap Start")
    await visitor.hint.click()
    await visitor.tap(visitor.group, "Settings")
    await expect(visitor.group.locator(".keyboard button", has_text="Done")).to_be_in_viewport()


async def test_the_hint_chooses_who_taps(visitor):
    await visitor.tap(visitor.group, "New game")
    await expect(visitor.hint).to_contain_text("Tap Start")
    viewer = visitor.group.get_by_label("Tap and type as")
    await viewer.select_option(label="as Ben")
    await visitor.hint.click()
    await expect(viewer).to_have_value(str(visitor.room.visitor.person.id))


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
    ("visitor", "new_line"), [({}, "Shift+Enter"), (SCREENS["320x568"], "Enter")], indirect=["visitor"]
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


async def test_a_deleted_message_goes_and_takes_the_reply_to_it_along(visitor):
    notice, shown = post(visitor.room.group, "Stale"), visitor.group.locator(".message", has_text="Stale")
    await shown.get_by_role("button", name="Reply").click()
    await expect(visitor.group.locator(".draft.reply")).to_have_text("Reply to: Stale")
    notice.delete()
    await expect(shown).to_have_count(0)
    await expect(visitor.group.locator(".draft.reply")).to_be_hidden()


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
