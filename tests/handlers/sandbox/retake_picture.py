"""Retakes docs/sandbox.png: `python -m tests.handlers.sandbox.retake_picture [SEED]`."""

import asyncio
import io
import sys
from pathlib import Path

from PIL import Image
from playwright.async_api import expect

from handlers.sandbox.verbs import VOTE, buttons_for
from tests.handlers.sandbox.browser import chromium, visit

PICTURE = Path(__file__).parents[3] / "docs" / "sandbox.png"
LARGEST = 400_000


async def play_until_the_vote(visitor):
    players = visitor.room.players
    while True:
        player = await visitor.until(lambda: next((player for player in players if player.turn), None))
        if buttons_for(player.turn, VOTE):
            await visitor.until(lambda: sum(bool(player.turn) for player in players) == len(players) - 1)
            return [player for player in players if player.turn]
        await visitor.take_turn(player)


async def take_picture(seed):
    """A reveal in the group, and the next round's ballots on the phones, the visitor's among them."""
    async with chromium() as browser, visit(browser, seed=seed, width=1600, height=860) as visitor:
        await visitor.say(visitor.group, "/newgame family")
        await expect(visitor.hint).to_contain_text("Tap Start")
        for name in ("Ben", "Chloe", "Dara"):
            await visitor.phone(name).get_by_role("switch").uncheck()
        await visitor.start_game()
        voters = await play_until_the_vote(visitor)
        while True:
            for player, button in zip(voters, (2, 0, 1), strict=True):
                await visitor.take_turn(player, button)
            if visitor.room.visitor in (voters := await play_until_the_vote(visitor)):
                break
        await visitor.take_turn(voters[-1], 1)
        for player in visitor.room.players[1:]:
            if not player.turn:
                await visitor.phone(player.person.name).get_by_role("switch").check()
        reveal = visitor.group.locator(".message").nth(-2)
        await reveal.evaluate("node => (node.scrollIntoView(), node.closest('.scroll').scrollBy(0, -7))")
        await expect(visitor.page.locator(".toast:visible")).to_have_count(0)
        await visitor.page.mouse.move(0, 0)
        return await visitor.page.screenshot()


def shrink(png):
    smaller = io.BytesIO()
    Image.open(io.BytesIO(png)).convert("RGB").save(smaller, "PNG", optimize=True)
    return smaller.getvalue()


if __name__ == "__main__":
    picture = shrink(asyncio.run(take_picture(int(sys.argv[1]) if sys.argv[1:] else 1)))
    if len(picture) > LARGEST:
        sys.exit(f"The picture is {len(picture):,} bytes, over {LARGEST:,}.")
    PICTURE.write_bytes(picture)
