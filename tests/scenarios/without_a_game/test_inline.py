"""`@bot` in any chat."""

import pytest

from core.decks import catalogue, pairs
from handlers.storage.record import DAY
from infra.queue.base import QueueUnavailable
from infra.simulator.api.faults import Fault
from tests.support.dilemmas import cards_in, crowd, named_for
from tests.support.party import Party
from tests.support.runtimes import LambdaWorld, RunWorld

FAMILY = {"🅰️ " + catalogue.text(pair.cards[0], "en") for pair in pairs.on_offer(adult=False)}


@pytest.fixture
def couple(world):
    """Neither has ever met the bot."""
    one, other = world.telegram.person("Uma"), world.telegram.person("Vik")
    return one, other, world.telegram.chat_between(one, other)


@pytest.mark.parametrize("runtime", [LambdaWorld, RunWorld])
def test_two_people_see_each_others_choice_once_both_have_voted(make_world, runtime):
    world = make_world(runtime)
    party, (one, other) = Party(world, 1), crowd(world, 2)
    posted = party.post_inline(one, world.telegram.chat_between(one, other))
    assert "Names show" in posted.text
    assert posted.labels == ["A", "B", "Add me to a group"]
    assert "startgroup" in posted.buttons[-1].url

    party.tap(one, "A", posted)
    assert "once someone else has voted" in party.tap(one, "B", posted).text
    world.wait(60)
    assert posted.edits == 0
    party.tap(other, "A", posted)
    assert named_for(posted) == (["Fan 1"], ["Fan 0"])
    party.tap(one, "A", posted)
    world.wait(10)
    assert named_for(posted) == (["Fan 0", "Fan 1"], [])
    assert posted.labels == ["A", "B", "Add me to a group"]


def test_a_keystroke_stores_nothing_and_needs_no_call_but_its_answer(world, party, couple):
    one, _, chat = couple
    before, calls = world.everything_stored(), len(world.telegram.calls)
    queries = [party.offers(one, chat, "tea or coffee"[:length]) for length in range(14)]
    assert [len(query.results) for query in queries] == [5, *[0] * 7, *[1] * 6]
    assert "Write just the two choices" in queries[3].button
    assert {(query.cache_time, query.is_personal) for query in queries} == {(0, True)}
    assert {call.method for call in world.telegram.calls[calls:]} == {"answerInlineQuery"}
    assert (world.everything_stored(), world.queue.wakes, world.queue.timers) == (before, [], [])

    one.start(queries[3].start_parameter)
    world.settle()
    assert one.chat.last.labels[0] == "Play now"
    assert "@PoisonBot Lick a bus or" in one.chat.last.text


def test_it_offers_family_pairs_until_the_sender_chooses_otherwise(party):
    def offered():
        return {result.title for _ in range(10) for result in party.offers(party.host, party.chat).results}

    assert offered() <= FAMILY
    party.tap(party.host, "17+", party.tell(party.host, "/poison"))
    assert offered() - FAMILY


def test_a_typed_pair_keeps_its_text_and_has_its_result_on_its_buttons(world, party):
    posted = party.post_inline(party.host, party.chat, "<b>tea or @coffee")
    assert (cards_in(posted), posted.tappable) == (("<b>tea", "@coffee"), [])
    party.tap(party.host, "A", posted)
    world.wait(1)
    party.tap(party.admin, "A", posted)
    assert [button.label for button in posted.buttons[2:-1]] == ["🅰️ 2 · Ben, Ana", "🅱️ 0"]
    assert "Tap A or B" in party.tap(party.host, "🅱️ 0", posted).text

    for fan in crowd(world, 30):
        party.tap(fan, "B", posted)
    world.wait(10)
    labels = [button.label for button in posted.buttons[3:-1]]
    assert labels[0].startswith("🅱️ 30 · Fan 0, Fan 1")
    assert labels[-1] == f"{30 - ''.join(labels).count('Fan')} more"
    assert max(map(len, labels)) <= 32
    assert len({version.text for version in posted.versions}) == 1


@pytest.mark.parametrize("text", ["", "tea or coffee"])
def test_in_a_channel_it_only_counts(world, party, text):
    fans = crowd(world, 25)
    posted = party.post_inline(party.host, world.telegram.channel("News", party.host, fans), text)
    assert "Only the count" in posted.text
    for fan in fans:
        party.tap(fan, "A", posted)
    world.wait(60)
    party.tap(fans[0], "B", posted)
    assert "24" in repr(posted)
    assert "Fan" not in repr(posted.versions) + world.everything_stored()


def test_many_in_one_group_keep_within_its_allowance_and_all_end_up_right(make_world):
    world = make_world(paced=True)
    party, fans = Party(world), crowd(world, 12)
    posts = [party.post_inline(party.host, party.chat) for _ in range(8)]
    for fan in fans:
        for posted in posts:
            fan.tap(posted, "A")
        world.wait(5)
    world.wait(120)
    assert [len(named_for(posted)[0]) for posted in posts] == [12] * 8
    assert not [call.error for call in world.telegram.calls if call.status != 200]


@pytest.mark.parametrize(
    "fault", [Fault("429", retry_after=30), Fault("500"), Fault("timeout", after_acting=True)]
)
def test_a_failed_edit_is_made_again_even_if_its_timer_is_lost(world, party, couple, fault):
    one, other, chat = couple
    posted = party.post_inline(one, chat)
    world.telegram.faults.add(fault, method="editMessageText")
    for person in (one, other):
        party.tap(person, "A", posted)
    world.queue.timers.clear()
    world.wait(600)
    assert named_for(posted) == (["Uma", "Vik"], [])
    assert "alarm#" not in world.everything_stored()


def test_a_deleted_one_is_given_up(world, party, couple):
    one, other, chat = couple
    posted = party.post_inline(one, chat)
    for person in (one, other):
        person.tap(posted, "A")
    posted.delete()
    world.wait(3600)
    assert [call.method for call in world.telegram.calls if call.status != 200] == ["editMessageText"]


def test_a_tap_that_comes_again_after_its_wake_was_lost_is_shown(world, party, couple, monkeypatch):
    def down(*_, **__):
        raise QueueUnavailable

    one, other, chat = couple
    posted = party.post_inline(one, chat)
    party.tap(one, "A", posted)
    update = other.tap(posted, "B").update
    with monkeypatch.context() as patch:
        patch.setattr(world.queue, "send", down)
        with pytest.raises(QueueUnavailable):
            world.take_updates()
    world.receive(update)
    world.settle()
    assert named_for(posted) == (["Uma"], ["Vik"])


def test_forged_buttons_change_nothing_that_anyone_sees(world, party, couple):
    one, other, chat = couple
    posted, elsewhere = party.post_inline(one, chat, "#1"), party.post_inline(one, chat, "#2")
    data, before = posted.button("A").data, world.everything_stored()
    forged = [data.replace(":1.", ":200."), data.replace(".0.A", ".1.A"), data[:-1] + "C", "v:-1:ab:1:A", "?"]
    taps = [person.tap_data(posted, each) for each in forged for person in (one, other)]
    world.settle()
    assert all("no longer works" in tap.text for tap in taps)
    assert world.everything_stored() == before

    other.tap_data(posted, elsewhere.button("A").data)
    party.tap(one, "A", posted)
    assert posted.edits == 0
    party.tap(other, "B", posted)
    shown = posted.text
    one.tap_data(posted, elsewhere.button("A").data)
    world.wait(60)
    assert (posted.text, named_for(posted)) == (shown, (["Uma"], ["Vik"]))


def test_it_takes_votes_for_a_week_and_none_expires_meanwhile(world, party, couple):
    one, other, chat = couple
    posted = party.post_inline(one, chat)
    party.tap(one, "A", posted)
    world.wait(6 * DAY)
    party.tap(other, "B", posted)
    assert named_for(posted) == (["Uma"], ["Vik"])
    world.wait(DAY)
    assert "has closed" in party.tap(other, "A", posted).text


def test_what_is_posted_in_the_bots_own_chats_is_not_taken_for_speech(party):
    last = party.host.chat.last
    party.post_inline(party.host, party.host.chat)
    assert party.host.chat.last is last


def test_it_is_in_the_senders_language_for_everyone(world, party, couple):
    one, other, chat = couple
    one.language = "km"
    posted = party.post_inline(one, chat, "#1")
    asked = cards_in(posted)
    for person in (one, other):
        party.tap(person, "A", posted)
    assert cards_in(posted) == asked == tuple(catalogue.text(card, "km") for card in pairs.read()[1].cards)
