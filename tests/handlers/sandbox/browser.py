"""The sandbox in the system's Chromium, and a visitor who clicks."""

import os
import random
import re
import shutil
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import async_playwright, expect

from handlers.sandbox.runtime import listen, open_sandbox
from tests.handlers.sandbox.clock import StoppedClock

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
MISSING = "Chromium is not on PATH. Install it, e.g. `apt install chromium`, to run the browser tests."

expect.set_options(timeout=20_000)


@asynccontextmanager
async def chromium():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not path:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(MISSING)
    async with (
        async_playwright() as playwright,
        await playwright.chromium.launch(executable_path=path, args=OFFLINE) as browser,
    ):
        yield browser


@asynccontextmanager
async def visit(browser, *, seed=1, width=1600, height=900, **options):
    """A new sandbox with its clock stopped and its dice seeded, open in a new window."""
    options = {"reduced_motion": "reduce", "timezone_id": "UTC"} | options
    window = await browser.new_context(viewport={"width": width, "height": height}, **options)
    clock = StoppedClock()
    with listen(None) as listener:
        async with open_sandbox(listener, pause=0, clock=clock, dice=random.Random(seed)) as sandbox, window:
            visitor = Visitor(await window.new_page(), sandbox, clock)
            await visitor.page.goto(sandbox.url)
            await expect(visitor.hint).to_contain_text("New game")
            yield visitor


class Visitor:
    def __init__(self, page, sandbox, clock):
        self.page, self.url, self.room, self.clock = page, sandbox.url, sandbox.room, clock
        self.hint = page.locator("#hint")
        self.group = page.get_by_role("region", name="Group chat")
        self.errors, self.requests = [], []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))
        page.on("request", lambda request: self.requests.append(request.url))

    def phone(self, name):
        return self.page.get_by_role("region", name=f"{name}’s phone", exact=True)

    async def tap(self, chat, label):
        await chat.locator(".keyboard button", has_text=re.compile(rf"^\W*{label}\W*$")).last.click()

    async def say(self, chat, text):
        await chat.get_by_role("textbox").fill(text)
        await chat.get_by_role("button", name="Send", exact=True).click()

    async def until(self, condition):
        return await self.room.telegram.until(condition)

    async def start_game(self):
        await self.group.locator(".next", has_text="Start").click()

    async def click(self, chat, data):
        await chat.locator(f'button[data-data="{data}"]:visible').last.click()

    def skip(self, seconds):
        with self.room.telegram.monitor:
            self.clock.skip(seconds)

    async def take_turn(self, player, choice=0):
        """Clicks a button of the turn that waits on their phone, and waits for the bot to take it."""
        turn = await self.until(lambda: player.turn)
        data, edits = turn.buttons[choice].data, turn.edits
        await self.click(self.phone(player.person.name), data)
        await self.until(lambda: turn.edits > edits)
