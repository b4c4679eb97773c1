"""Retakes docs/sandbox.png: `python -m tests.handlers.sandbox.retake_picture [SEED]`."""

import asyncio
import io
import sys
from pathlib import Path

from PIL import Image
from playwright.async_api import expect

from handlers.sandbox import game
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
    """The break after a tie, with an audience. The group and every phone show the reveal."""
    async with chromium() as browser, visit(browser, seed=seed, width=1600, height=760) as visitor:
        room = visitor.room
        room.add_players(1)
        room.add_watchers(6)
        await visitor.say(visitor.group, "/newgame family")
        await visitor.until(lambda: room.lobby and room.lobby.taken == len(room.players))
        for player in room.players:
            player.autoplay = False
        await visitor.start_game()
        voters = await play_until_the_vote(visitor)
        await visitor.until(lambda: game.board_in(room.group).button("A"))
        await visitor.until(lambda: not any(watcher.audience_vote for watcher in room.watchers))
        for player, button in zip(voters, (0, 1, 1, 0), strict=True):
            await visitor.take_turn(player, button)
        await visitor.until(lambda: room.visitor.next_round)
        room.visitor.plays_in_group = True
        for player in room.players[1:]:
            player.autoplay = True
        visitor.skip(2)
        await expect(visitor.group.locator(".next")).to_contain_text("Next round")
        await expect(visitor.page.locator(".toast:visible")).to_have_count(0)
        await visitor.page.get_by_label("Show Ana’s phone").click()
        await visitor.page.get_by_text("Group chat", exact=True).first.click()
        await visitor.page.mouse.move(0, 0)
        return await visitor.page.screenshot(animations="disabled")


def shrink(png):
    smaller = io.BytesIO()
    Image.open(io.BytesIO(png)).convert("RGB").save(smaller, "PNG", optimize=True)
    return smaller.getvalue()


if __name__ == "__main__":
    picture = shrink(asyncio.run(take_picture(int(sys.argv[1]) if sys.argv[1:] else 2)))
    if len(picture) > LARGEST:
        sys.exit(f"The picture is {len(picture):,} bytes, over {LARGEST:,}.")
    PICTURE.write_bytes(picture)
