"""This release as the older one in a deploy: it meets records and queue messages of a newer format."""

import json
from dataclasses import replace

import pytest

from handlers.lambdas.webhook import WebhookFunction
from handlers.storage.chats import Group
from handlers.storage.deploys import DeployUnderWay
from handlers.storage.queue_messages import Timer, Wake
from infra.queue.base import Unprocessable
from infra.queue.retries import give_up
from infra.store.base import Write
from tests.support.events import SECRET_SHA256, url_event


def make_newer(world, lane, key="head", **change):
    """Returns a function that undoes it, as the new code's arrival would."""
    item = world.store.get(str(lane), key)
    newer = json.loads(item.body) | {"format": 99} | change
    world.store.commit([Write(item.partition, key, json.dumps(newer), None)])
    return lambda: world.store.commit([Write(item.partition, key, item.body, None)])


def post(services, update):
    response = WebhookFunction(services, SECRET_SHA256)(url_event(update))
    return response["statusCode"], json.loads(response["body"] or "{}")


def test_a_tap_gets_a_503_and_counts_when_telegram_brings_it_to_the_new_code(world, party):
    judge = party.start().judge
    new_code_arrives = make_newer(world, world.stored(party.chat).lane)
    tap = judge.tap(party.turn(judge), "1")
    assert post(world.services, tap.update) == (503, {})
    world.errors_expected = True
    new_code_arrives()
    world.settle()
    assert (tap.text, party.step) == ("Got it.", "1h")


@pytest.mark.parametrize("change", [{}, {"match": "of another shape"}])
def test_once_no_deploy_can_be_under_way_it_refuses_with_a_message_and_overwrites_nothing(
    world, party, change
):
    judge, lane = party.start("untimed").judge, world.stored(party.chat).lane
    make_newer(world, lane, **change)
    before, world.errors_expected = world.everything_stored(), True
    queued = [
        lambda: world.run(world.courier.deliver(Wake(lane=lane).dump())),
        lambda: world.ring(Timer(lane=lane, due=0).dump()),
    ]
    for handle in queued:
        with pytest.raises(DeployUnderWay) as outage:
            handle()
        assert not give_up(outage.value, attempt=9)

    world.time += world.services.deploy_overlap
    assert "try again later" in party.play(judge).text
    assert "try again later" in party.say(party.host, "/newgame").text
    for handle in queued:
        with pytest.raises(Unprocessable, match="Upgrade"):
            handle()
    assert world.everything_stored() == before


def test_a_message_does_not_hold_up_its_chat_for_longer_because_each_retry_meets_a_new_process(world, party):
    make_newer(world, world.stored(party.chat).lane)
    update = party.host.say(party.chat, "/newgame").update
    assert post(replace(world.services, cache={}), update)[0] == 503
    world.time += world.services.deploy_overlap + 2
    status, call = post(replace(world.services, cache={}), update)
    assert (status, call["method"], call["chat_id"]) == (200, "sendMessage", party.chat.id)
    assert "try again later" in call["text"]


def test_a_queue_message_of_a_newer_format_is_retried_and_then_refused(world):
    body = json.dumps({"format": Wake.current_format() + 1, "lane": "g-1"})
    with pytest.raises(DeployUnderWay):
        world.run(world.courier.deliver(body))
    world.time += world.services.deploy_overlap
    with pytest.raises(Unprocessable, match="Upgrade"):
        world.run(world.courier.deliver(body))


def test_a_newer_outbox_entry_is_kept_for_the_release_that_can_send_it(world, party):
    world.services = replace(world.services, deploy_overlap=0)
    world.courier, world.errors_expected = type(world.courier)(world.services, world.client), True
    party.host.say(party.chat, "/rules")
    world.take_updates()
    group = world.stored(party.chat)
    new_code_arrives = make_newer(world, group.lane, f"post#{group.outbox_number:014}")
    assert "Commands" in party.say(party.host, "/help").text
    new_code_arrives()
    world.queue.wakes.append(Wake(lane=group.lane).dump())
    world.settle()
    assert "How to play" in party.chat.last.text
    assert not world.queue.dead


def test_a_kind_that_has_not_changed_is_still_written_as_the_first_release_reads_it(world, party):
    party.start().vote("A", "A", "B")
    [(_, timer), *_] = world.queue.timers
    [finished] = world.store.query(str(world.stored(party.chat).lane), "game#")
    assert [json.loads(body)["format"] for body in (timer, finished.body)] == [1, 1]
    assert Group.current_format() > 1
