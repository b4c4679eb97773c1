"""/poison in a group."""

from itertools import pairwise

import pytest

from core.decks import catalogue, pairs
from handlers.games.dilemmas.in_groups import UNANSWERED_AFTER
from infra.simulator.api.faults import Fault
from tests.support.dilemmas import cards_in, crowd, named_for
from tests.support.evening import Evening
from tests.support.party import Party, counts_down_to
from tests.support.runtimes import LambdaWorld, RunWorld
from tests.support.world import World

FAMILY = {tuple(catalogue.text(card, "en") for card in pair.cards) for pair in pairs.on_offer(adult=False)}


@pytest.mark.parametrize("runtime", [LambdaWorld, RunWorld])
def test_anyone_votes_and_names_show_two_minutes_after_the_first_vote(make_world, runtime):
    world = make_world(runtime)
    ana, ben, cleo = friends = [world.telegram.person(name) for name in ("Ana", "Ben", "Cleo")]
    party = Party(world, friends)
    asked = party.say(ana, "/poison")
    assert asked.labels == ["A", "B", "Reveal"]

    world.wait(300)
    assert party.tap(ben, "A").text.startswith("Your vote: A")
    assert counts_down_to(asked) == world.time + 120
    party.tap(cleo, "A")
    party.tap(ben, "B")
    world.wait(119)
    assert "2 votes" in asked.text
    assert not any(name in version.text for version in asked.versions for name in ("Ben", "Cleo", "🟦", "🟩"))

    world.wait(1)
    assert named_for(asked) == (["Cleo"], ["Ben"])
    assert asked.labels == ["Another"]
    assert (party.chat.last.reply_to, party.chat.last.rings) == (asked, False)
    assert "1 for A, 1 for B" in party.chat.last.text
    assert not any(friend.chat.messages for friend in friends)


def test_only_the_asker_reveals_early_and_then_anyone_asks_another(party):
    asked = party.say(party.host, "/poison")
    party.tap(party.admin, "B")
    assert "Only whoever asked" in party.tap(party.admin, "Reveal").text
    party.tap(party.host, "Reveal")
    assert named_for(asked) == ([], ["Ana"])
    assert party.chat.last is asked

    party.tap(party.admin, "Another")
    second = party.chat.last
    assert cards_in(second) != cards_in(asked)
    assert "open already" in party.tap(party.host, "Another", asked).text
    party.tap(party.admin, "Reveal")
    assert second.labels == ["Another"]


def test_any_admin_reveals_what_an_anonymous_admin_asked(party):
    asked = party.say(party.admin, "/poison", disguise="anonymous")
    party.tap(party.admin, "Reveal")
    assert asked.labels == ["Another"]
    party.say(party.admin, "/poison", disguise="anonymous")
    assert "Only whoever asked" in party.tap(party.host, "Reveal").text


def test_one_with_no_vote_gives_way_to_its_askers_words_or_after_two_minutes(world, party):
    first = party.say(party.host, "/poison")
    assert "did not post yours" in party.say(party.admin, "/poison rain or snow").text
    second = party.say(party.host, "/poison tea or coffee")
    world.wait(120)
    third = party.say(party.admin, "/poison rain or snow")
    assert [each.labels[-1] for each in (first, second, third)] == ["Another", "Another", "Reveal"]


@pytest.mark.parametrize("votes_after", [0, 1])
def test_one_that_an_admin_deletes_is_not_heard_of_again(world, party, votes_after):
    rude = party.say(party.host, "/poison rude or ruder")
    for person in party.people[: 1 + votes_after]:
        party.tap(person, "A")
    rude.delete()
    shown = party.chat.messages
    world.wait(600)
    assert party.chat.messages == shown


def test_beside_an_all_ages_game_it_is_for_all_ages(party):
    assert cards_in(party.open("family").say(party.host, "/poison")) in FAMILY


def test_one_is_open_at_a_time(party):
    first = party.say(party.host, "/poison")
    party.tap(party.admin, "A")
    again = party.say(party.admin, "/poison")
    assert first.deleted
    assert (cards_in(again), "1 vote" in again.text) == (cards_in(first), True)
    assert "did not post yours" in party.say(party.admin, "/poison tea or coffee").text


def test_one_that_nobody_answers_closes_quietly(world, party):
    asked = party.say(party.host, "/poison")
    vote = asked.button("A").data
    world.wait(UNANSWERED_AFTER)
    assert (party.chat.last, asked.labels) == (asked, ["Another"])
    assert "no votes" in asked.text

    late = party.admin.tap_data(asked, vote)
    world.wait(3600)
    assert "has closed" in late.text
    assert "Ana" not in asked.text
    assert not world.queue.timers
    assert "alarm#" not in world.everything_stored()


def test_a_crowd_is_counted_every_ten_seconds_and_twenty_a_side_are_named(make_world):
    world = make_world(paced=True)
    party = Party(world)
    asked = party.say(party.host, "/poison")
    first_call, writes = len(world.telegram.calls), world.store.get(f"g{party.chat.id}", "polls").version
    for place, person in enumerate(crowd(world, 300)):
        person.tap(asked, "B" if place % 3 else "A")
        world.wait(0.2)
    world.wait(20)
    assert "300 votes" in asked.text
    edits = [call.at for call in world.telegram.calls[first_call:] if call.method == "editMessageText"]
    assert min(later - earlier for earlier, later in pairwise(edits)) >= 9.99
    assert world.store.get(f"g{party.chat.id}", "polls").version - writes <= 25

    world.wait(40)
    for_a, for_b = named_for(asked)
    assert for_a == [*(f"Fan {number}" for number in range(0, 60, 3)), "80 more"]
    assert (len(for_b), for_b[-1]) == (21, "180 more")


def test_a_vote_that_lands_just_after_the_reveal_was_counted_is_not_lost(world, party, monkeypatch):
    asked = party.say(party.host, "/poison")
    party.tap(party.people[2], "A")
    party.tap(party.people[3], "A")
    held = []
    with monkeypatch.context() as patch:
        patch.setattr(world.store, "commit", held.append)
        party.tap(party.admin, "B")
    party.tap(party.host, "Reveal")
    world.store.commit(*held)
    world.wait(10)
    assert named_for(asked) == (["Cleo", "Dara"], ["Ana"])


@pytest.mark.parametrize(
    ("typed", "cards"),
    [
        ("tea or coffee", ("tea", "coffee")),
        ("Would you rather lick a bus, or hug a cactus?", ("lick a bus", "hug a cactus")),
        ("sink or swim | do or die", ("sink or swim", "do or die")),
        ("sink or swim OR do or die", ("sink or swim", "do or die")),
        ("Hey all, would you rather swim or run?", ("swim", "run")),
        ("Which is better, tea or coffee? be honest", ("tea", "coffee")),
        ("Do you want tea or coffee?", ("tea", "coffee")),
        ("តែ រឺ កាហ្វេ", ("តែ", "កាហ្វេ")),
        ("cats vs dogs", ("cats", "dogs")),
        ("A: rain B: snow", ("rain", "snow")),
        ("rain\nsnow", ("rain", "snow")),
        ("ភ្លៀង ឬ ព្រិល", ("ភ្លៀង", "ព្រិល")),
        ("<b>x & y or /kick @ana evil.com", ("<b>x & y", "/kick @ana evil.com")),
    ],
)
def test_it_uses_the_askers_own_words_as_text(party, typed, cards):
    asked = party.say(party.host, f"/poison {typed}")
    assert (cards_in(asked), asked.tappable) == (cards, [])
    party.tap(party.world.telegram.person("<i>@ben</i>"), "A")
    party.tap(party.host, "Reveal")
    assert (cards_in(asked), asked.tappable, named_for(asked)) == (cards, [], (["<i>@ben</i>"], []))


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("please", "Write just the two choices"),
        ("a or b or c", "Write just the two choices"),
        ("Which is worse, tea or coffee?", "Write just the two choices"),
        ("What's worse: rain or snow", "Write just the two choices"),
        ("tea or", "Write just the two choices"),
        ("Tea or  tea", "the same"),
        (f"tea or {'x' * 121}", "over 120 characters"),
        ("tea or \u2800", "nothing to read"),
    ],
)
def test_words_that_make_no_dilemma_get_the_reason_and_an_example(party, typed, why):
    reply = party.say(party.host, f"/poison {typed}")
    assert why in reply.text
    assert "/poison@PoisonBot Lick a bus or" in reply.text
    assert party.say(party.host, "/poison").labels == ["A", "B", "Reveal"]


def test_where_only_admins_add_cards_only_they_write_a_dilemma(party):
    party.set(party.admin, "Only admins add cards")
    assert "only admins write" in party.say(party.host, "/poison tea or coffee").text
    assert cards_in(party.say(party.admin, "/poison tea or coffee")) == ("tea", "coffee")


def ask_many(party, count):
    asked = []
    for _ in range(count):
        asked.append(cards_in(party.say(party.host, "/poison")))
        party.tap(party.host, "Reveal")
    return asked


def test_a_family_group_meets_each_family_pair_once_and_none_of_its_own_cards(party):
    party.add_cards("Lick a bus")
    party.set(party.admin, "Family-only")
    assert set(ask_many(party, 100)) == FAMILY
    assert party.world.store.get(f"g{party.chat.id}", "polls").body.count('"form"') <= 14


def test_a_group_whose_decks_include_its_own_cards_meets_each_now_and_then(party):
    party.add_cards("Lick a bus", "Hug a cactus", "Marry {player}")
    asked = ask_many(party, 30)
    assert sorted(a for a, _ in asked if a in party.own_cards) == ["Hug a cactus", "Lick a bus"]
    assert len(set(asked)) == 30
    assert not FAMILY & set(asked)


def test_forged_buttons_change_nothing(world, party):
    other = Party(world, party.people, "Others")
    theirs, asked = other.say(party.host, "/poison"), party.say(party.host, "/poison")
    vote, before = asked.button("A").data, world.everything_stored()
    forged = [theirs.button("A").data, theirs.button("Reveal").data, vote[:-1] + "C", vote[:-2], "pick:0::0:"]
    taps = [
        party.host.tap_data(asked, data) for data in (*forged, "alone:0::0:family", "inline:0::0:1.en.0.A")
    ]
    taps.append(party.host.tap_data(party.host.chat.last, vote))
    world.settle()
    assert all(tap.text and "Your vote" not in tap.text for tap in taps)
    assert world.everything_stored() == before


def test_a_double_tap_reveals_once_and_asks_once(make_world):
    party = Party(make_world(reaction_time=1))
    asked = party.say(party.host, "/poison")
    party.double_tap(party.host, "A")
    party.double_tap(party.host, "Reveal")
    assert (party.chat.last, named_for(asked)) == (asked, (["Ben"], []))
    party.double_tap(party.host, "Another")
    assert party.chat.last.labels == ["A", "B", "Reveal"]
    assert "🗳" not in party.chat.last.text


def test_it_stays_in_its_own_topic_and_moves_to_general_if_that_goes(world):
    party = Party(world, forum=True)
    games, chatter = party.chat.add_topic("Games"), party.chat.add_topic("Chatter")
    party.start(topic=games)
    assert party.say(party.host, "/poison", topic=chatter).topic == chatter
    party.tap(party.host, "Reveal")

    party.host.say(party.chat, "/poison", topic=chatter)
    party.chat.delete_topic(chatter)
    world.settle()
    assert (party.chat.last.topic, party.chat.last.labels) == (None, ["A", "B", "Reveal"])
    assert world.stored(party.chat).topic == games


def test_its_votes_carry_over_an_upgrade_to_a_supergroup(world, party):
    party.say(party.host, "/poison")
    party.tap(party.admin, "A")
    party.chat.upgrade()
    world.wait(10)
    party.tap(party.host, "B")
    party.tap(party.host, "Reveal")
    assert party.chat.last.chat_id == party.chat.id
    assert named_for(party.chat.last) == (["Ana"], ["Ben"])


def test_a_reveal_outlives_a_lost_timer_and_a_failed_edit(world, party):
    asked = party.say(party.host, "/poison")
    party.tap(party.admin, "A")
    world.queue.timers.clear()
    world.telegram.faults.add(Fault("500"), method="editMessageText")
    world.wait(600)
    assert named_for(asked) == (["Ana"], [])


def test_a_reply_to_it_during_a_game_is_only_talk(party):
    party.start().play_until("v").say(party.pickers[0], "/ask For how long?")
    asked = party.say(party.host, "/poison")
    assert party.say(party.judge, "B, obviously", reply_to=asked) is asked
    assert party.questions == [("For how long?", None)]


@pytest.mark.parametrize("in_the_group", [0, 6])
def test_a_crowd_that_keeps_asking_and_voting_delays_no_board_or_reveal(tmp_path_factory, in_the_group):
    def game_messages(*, with_a_crowd):
        with World(tmp_path_factory.mktemp("world"), paced=True, reaction_time=1) as world:
            party = Party(world, 6, breaks=True).start()
            fans, wait = crowd(world, 40), world.wait
            world.wait(61)

            def wait_among_fans(seconds):
                polls = [message for message in party.chat.bot_messages[-6:] if "Reveal" in message.labels]
                if polls and world.time % 2 == 0:
                    fans[int(world.time) // 2 % 40].tap(polls[-1], "A")
                elif not polls and world.time % 10 == 0:
                    fans[0].say(party.chat, "/poison")
                wait(seconds)

            world.wait = wait_among_fans if with_a_crowd else wait
            Evening(party, party.people[:in_the_group]).play(rounds=3)
            sent = [message for message in party.chat.history if message.from_bot]
            polls = [
                message
                for message in sent
                if "Reveal" in [b.words for r in message.versions[0].keyboard for b in r]
            ]
            return [message.at for message in sent if "Round" in message.text], len(polls)

    (alone, _), (beside, polls) = game_messages(with_a_crowd=False), game_messages(with_a_crowd=True)
    assert beside == alone
    assert polls
