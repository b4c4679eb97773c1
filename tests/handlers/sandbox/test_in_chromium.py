"""The page, the real bot and the simulator together."""

import re

import pytest
import pytest_asyncio
from aiohttp import web
from aiohttp.test_utils import TestServer
from playwright.async_api import expect

from tests.handlers.sandbox.browser import chromium, visit

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    async with chromium() as browser:
        yield browser


@pytest_asyncio.fixture(loop_scope="module")
async def visitor(browser):
    async with visit(browser) as visitor:
        yield visitor
        assert visitor.errors == []
        assert [url for url in visitor.requests if not url.startswith(visitor.url)] == []
        assert [call for call in visitor.room.telegram.calls if call.status != 200] == []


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


async def test_sixteen_play_in_a_narrow_window_and_the_hint_leads_to_the_turn(visitor):
    page = visitor.page
    await page.set_viewport_size({"width": 390, "height": 760})
    await page.get_by_label("Fill the table").select_option("16")
    await expect(page.locator(".phone")).to_have_count(16)
    await visitor.tap(visitor.group, "New game")
    await visitor.start_game()
    await expect(visitor.hint).to_contain_text("Your turn")
    await visitor.hint.click()
    await expect(visitor.phone("Ana").locator(".keyboard").last).to_be_in_viewport(ratio=1)
    assert await page.evaluate("document.documentElement.scrollWidth") == 390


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
