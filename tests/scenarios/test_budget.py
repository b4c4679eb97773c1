"""Each sender's budget, and what keeps real players far from it."""

from dataclasses import replace

import pytest

from handlers.games import budget, groups
from handlers.games.cards import save_own_deck
from handlers.storage.decks import FULLEST_PAGE, MOST_PAGES, PAGE, own_key, pages, repaged
from handlers.storage.unit_of_work import transact
from handlers.updates.parse import DISGUISES
from tests.bench.counts import spied
from tests.support.party import Party


def overspend(world, sender, by=100):
    with budget.charged_to(world.services, sender) as metered:
        metered.store.units = budget.AT_ONCE + by


def test_a_whole_game_takes_a_fiftieth_of_what_a_player_may_spend_at_once(world, monkeypatch):
    monkeypatch.setattr(budget, "STORED_EVERY", budget.AT_ONCE / 50)
    Party(world, 8).start("15").play_to_the_end()
    assert "sender#" not in world.everything_stored()


def test_past_it_they_are_told_for_how_long_nothing_is_read_and_others_play_on(world, party):
    pest, other = party.start().play_until("v").pickers[:2]
    overspend(world, pest.id, by=0.1)
    tap = pest.tap(party.turn(pest), "A")
    for _ in range(3):
        pest.tell_bot("/help")
    with spied(world) as spy:
        world.take_updates()
    assert "Try again in 1 minute." in tap.text
    assert [message.text for message in pest.chat.bot_messages if "Slow down" in message.text] == [tap.text]
    assert (spy.method_calls, party.vote_of(pest)) == ([], None)

    party.play(other, "B")
    world.wait(61)
    party.play(pest, "A")
    assert (party.vote_of(pest), party.vote_of(other)) == ("A", "B")


def test_a_new_process_learns_of_it_when_it_first_stores_their_spending(world, party, monkeypatch):
    overspend(world, party.host.id)
    world.services = replace(world.services, cache={})
    monkeypatch.setattr(budget, "STORED_EVERY", 40)
    said = [party.tell(party.host, "/help").text for _ in range(3)]
    assert ["Slow down" in text for text in said] == [False, False, True]


def test_their_leaving_is_still_heard(world, party):
    party.start()
    overspend(world, party.host.id)
    party.chat.remove(party.host)
    world.settle()
    assert not party.game.is_present(party.host.id)


def test_writing_anonymously_in_another_group_brings_no_fresh_budget(world, party):
    other = Party(world, party.people, "Others")
    overspend(world, DISGUISES[0])
    assert "Slow down" in other.say(party.admin, "/help", disguise="anonymous").text
    assert "Commands" in party.say(party.admin, "/help").text


def test_removing_a_card_from_a_full_deck_and_putting_it_back_each_write_one_page(world, party):
    deck = [f"Card number {number}" for number in range(5000)]
    transact(world.services, lambda uow: save_own_deck(uow, groups.by_id(uow, party.chat.id), deck))
    party.tap(party.admin, "Remove", panel := party.say(party.admin, "/deck"))
    for verb, left in (("remove", deck[:250] + deck[251:]), ("undo", deck)):
        party.admin.tap_data(panel, f"{verb}:0::0:0.{own_key(deck[250])}")
        with spied(world) as spy:
            world.take_updates()
        written = [write.key for call in spy.store.commit.call_args_list for write in call.args[0]]
        assert (sum(key.startswith("deck#") for key in written), party.own_cards) == (1, left)


@pytest.mark.parametrize(
    "change",
    [
        lambda cards, step: cards[240:] + [f"new {step} {n}" for n in range(240)],
        lambda cards, step: [f"first {step}", *cards],
        lambda cards, step: cards[::-1],
        lambda cards, step: cards[:-100],
        lambda cards, step: [f"all {step} {n}" for n in range(600)],
    ],
)
def test_pages_keep_their_cards_in_order_and_stay_within_a_transaction(change):
    cards = [str(number) for number in range(4 * PAGE)]
    paged = pages(cards)
    for step in range(40):
        paged = repaged(paged, cards := change(cards, step))
        assert [card for page in paged for card in page] == cards
        assert len(paged) <= MOST_PAGES
        assert all(len(page) <= FULLEST_PAGE for page in paged)
