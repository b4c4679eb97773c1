"""/daily, and the sweep that it stands on."""

import math
from dataclasses import replace
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from handlers.games.sweep import SWEEP_EVERY
from handlers.storage.record import DAY, HOUR
from handlers.views import daily as pages
from infra.simulator.api.faults import Fault
from infra.store.base import Write
from tests.support.dilemmas import cards_in, dailies, named_for, set_daily
from tests.support.party import Party
from tests.support.runtimes import LambdaWorld, RunWorld


def local_times(party, zone="Europe/London"):
    return [f"{datetime.fromtimestamp(each.at, ZoneInfo(zone)):%d %H:%M}" for each in dailies(party)]


@pytest.mark.parametrize("runtime", [LambdaWorld, RunWorld])
def test_each_day_one_message_reveals_yesterdays_and_asks_todays(make_world, runtime):
    world = make_world(runtime)
    party = Party(world)
    assert "09:00, London time" in set_daily(party).text
    world.wait(21 * HOUR - 1)
    assert not dailies(party)
    world.wait(1)
    [first] = dailies(party)
    assert (first.labels, first.rings) == (["A", "B"], True)
    party.tap(party.host, "A")
    party.tap(party.admin, "B")
    world.wait(HOUR)
    assert ("2 votes" in first.text, named_for(first)) == (True, ([], []))

    sent = len(party.chat.messages)
    world.wait(23 * HOUR)
    [second] = party.chat.messages[sent:]
    assert named_for(second) == (["Ben"], ["Ana"])
    assert cards_in(first)[0] in second.text
    assert cards_in(second) != cards_in(first)
    assert (first.labels, named_for(first), second.labels) == ([], ([], []), ["A", "B"])

    party.tap(party.people[2], "A")
    world.wait(DAY + 60)
    assert (named_for(second), named_for(party.chat.last)) == ((["Ben"], ["Ana"]), (["Cleo"], []))


def test_only_an_admin_sets_or_stops_it(world, party):
    assert "Only an admin" in party.say(party.host, "/daily").text
    panel = set_daily(party)
    assert "Only an admin" in party.tap(party.host, "Stop").text
    forged = [
        party.admin.tap_data(panel, f"daily:0::0:{each}") for each in ("24.London", "9.Atlantis", "x", "9...")
    ]
    world.wait(DAY)
    assert all("no longer works" in tap.text for tap in forged)
    party.tap(party.host, "A")

    set_daily(party, "10:00")
    assert "has been changed" in party.tap(party.admin, "Stop", panel).text
    party.tap(party.admin, "Stop", party.say(party.admin, "/daily"))
    world.wait(3 * DAY)
    [only] = dailies(party)
    assert (named_for(only), only.labels) == ((["Ben"], []), [])
    assert "/daily@PoisonBot" in party.chat.last.text
    assert "alarm#" not in world.everything_stored()


def test_every_city_on_offer_is_a_real_zone_with_a_name_of_its_own():
    zones = [zone for listed in pages.ZONES.values() for zone in listed.split()]
    assert [pages.zone_of(pages.city(ZoneInfo(zone).key)) for zone in zones] == zones
    assert not {*map(pages.city, zones)} & {*pages.REGIONS}


@pytest.mark.parametrize(
    ("start", "hour", "region", "zone", "expected"),
    [
        ((3, 12), "09:00", "Americas", "America/New_York", ["13 09:00", "14 09:00", "15 09:00"]),
        ((3, 12), "02:00", "Americas", "America/New_York", ["13 02:00", "14 03:00", "15 02:00"]),
        ((10, 29), "01:00", "Europe", "Europe/London", ["30 01:00", "31 01:00", "01 01:00"]),
        ((4, 2), "20:00", "Pacific", "Australia/Adelaide", ["03 20:00", "04 20:00", "05 20:00"]),
    ],
)
def test_it_keeps_its_local_hour_across_daylight_saving(world, start, hour, region, zone, expected):
    world.time = datetime(2027, *start, 18, tzinfo=UTC).timestamp()
    party = Party(world)
    set_daily(party, hour, region, pages.city(zone).replace("_", " "))
    world.wait(3 * DAY)
    assert local_times(party, zone) == expected


def test_poison_works_beside_it(world, party):
    set_daily(party)
    world.wait(DAY)
    party.tap(party.host, "A")
    for _ in range(15):
        asked = party.say(party.host, "/poison")
        party.tap(party.admin, "B")
        party.tap(party.host, "Reveal")
        assert named_for(asked) == ([], ["Ana"])
    world.wait(DAY)
    assert named_for(dailies(party)[1]) == (["Ben"], [])


def test_a_change_of_hour_never_brings_two_in_half_a_day(world, party):
    set_daily(party)
    world.wait(22 * HOUR)
    set_daily(party, "11:00")
    world.wait(2 * DAY + HOUR)
    assert local_times(party) == ["11 09:00", "12 11:00", "13 11:00"]


@pytest.mark.parametrize(
    ("hours", "expected"),
    [
        (25, ["12 10:05", "13 09:00"]),
        (71.5, ["14 08:35", "15 09:00"]),
        (40 * 24 + 5, ["20 15:05", "21 09:00"]),
    ],
)
def test_after_an_outage_of_any_length_it_is_posted_once(world, party, hours, expected):
    set_daily(party)
    world.wait(21 * HOUR)
    party.tap(party.host, "A")
    world.time += hours * HOUR
    world.store.purge(world.time)
    world.wait(25 * HOUR)
    assert local_times(party)[1:] == expected
    assert ("Ben" in dailies(party)[1].versions[0].text) == (hours < 7 * 24)


def test_days_on_which_telegram_was_down_are_neither_posted_nor_held_against_the_group(
    world, party, monkeypatch
):
    monkeypatch.setattr("handlers.courier.delivery.MAX_BACK_OFF", 2 * HOUR)
    monkeypatch.setattr("handlers.courier.delivery.MAX_FAILURES", 2)
    set_daily(party)
    world.wait(21 * HOUR)
    party.tap(party.host, "A")
    world.telegram.faults.add(Fault("502"), times=math.inf)
    world.wait(10 * DAY - HOUR)
    world.telegram.faults.clear()
    party.say(party.host, "/help")
    world.wait(26 * HOUR)
    assert [time[:5] for time in local_times(party)] == ["11 09", "21 08", "22 09"]


def test_it_stops_after_a_week_without_a_vote_and_says_how_to_start_again(world, party):
    set_daily(party)
    world.wait(3 * DAY)
    party.tap(party.host, "A")
    world.wait(30 * DAY)
    assert len(dailies(party)) == 3 + 7
    assert "An admin can start it with /daily@PoisonBot" in party.chat.last.text
    assert not any(each.buttons for each in dailies(party))
    assert "alarm#" not in world.everything_stored()

    set_daily(party)
    world.wait(DAY)
    assert len(dailies(party)) == 11


@pytest.mark.parametrize("mishap", ["muted", "removed", "not allowed"])
def test_where_it_cannot_be_posted_it_soon_stops_trying(world, party, mishap):
    set_daily(party)
    calls = len(world.telegram.calls)
    if mishap == "not allowed":
        world.services = replace(world.services, allowed_chats=frozenset({-1}))
    else:
        party.chat.mute_bot() if mishap == "muted" else party.chat.kick_bot()
    world.wait(9 * DAY)
    assert (dailies(party), world.stored(party.chat).daily) == ([], None)
    assert len(world.telegram.calls) - calls <= 3 * 8
    assert "alarm#" not in world.everything_stored()


def test_it_follows_an_upgrade_and_keeps_to_its_topic(world):
    party = Party(world)
    set_daily(party)
    party.chat.upgrade()
    world.wait(DAY)
    assert [each.chat_id for each in dailies(party)] == [party.chat.id]

    forum = Party(world, party.people, forum=True)
    set_daily(forum, topic=(topic := forum.chat.add_topic("Daily")))
    world.wait(DAY)
    assert [each.topic for each in dailies(forum)] == [topic]


def test_it_and_a_games_deadline_outlive_a_restored_table(world):
    daily = Party(world)
    set_daily(daily)
    game = Party(world, daily.people, "Players").start("relaxed")
    backup = [item for name in world.store.partitions() for item in world.store.query(name, "")]

    world.wait(40 * 60)
    for name in world.store.partitions():
        for item in world.store.query(name, ""):
            world.store.commit([Write(name, item.key, None, None)])
    for item in backup:
        world.store.commit([Write(item.partition, item.key, item.body, None, item.expires)])
    world.queue.timers.clear()
    assert game.step == "1a"

    world.wait(SWEEP_EVERY)
    assert game.step == "1h"
    world.wait(DAY)
    assert local_times(daily) == ["11 09:00"]


def test_a_fast_game_whose_timers_are_all_lost_still_ends(world, party, monkeypatch):
    monkeypatch.setattr(world.queue, "send_later", lambda *_: None)
    party.start("fast")
    world.wait(SWEEP_EVERY)
    assert party.step != "1a"
    world.wait(3 * DAY)
    assert party.game.ending
    assert "alarm#" not in world.everything_stored()


def test_an_unreadable_group_does_not_hold_up_the_sweep_or_fill_the_log(world, party):
    other = Party(world, party.people, "Others")
    for each in (party, other):
        set_daily(each)
    world.store.commit([Write(f"g{party.chat.id}", "head", "{", None)])
    world.errors_expected = True
    world.time += 22 * HOUR
    world.wait(HOUR)
    assert (len(dailies(other)), len(world.errors.logged)) == (1, 1)
