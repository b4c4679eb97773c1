"""What votes on single dilemmas leave behind, and for how long."""

from handlers.storage.record import DAY
from tests.support.dilemmas import dailies, named_for, set_daily


def vote_everywhere(party, person):
    """Gives the inline message."""
    set_daily(party)
    party.world.wait(DAY)
    party.tap(person, "A")
    party.world.wait(DAY)
    party.tap(person, "A")
    for _ in range(12):
        party.say(person, "/poison")
        party.tap(person, "B")
        party.tap(person, "Reveal")
    posted = party.post_inline(person, party.world.telegram.chat_between(person, party.host))
    for each in (person, party.host):
        party.tap(each, "A", posted)
    party.tap(person, "Family", message := party.tell(person, "/poison"))
    party.tap(person, "A", message)
    return posted


def totals(world):
    return world.store.query("bot", "pair#")


def test_forgetme_takes_every_vote_and_name_and_leaves_the_totals(world, party):
    zed = world.telegram.person("Zedekiah")
    posted, before = vote_everywhere(party, zed), totals(world)
    assert "Single dilemmas" in party.tell(zed, "/privacy").text
    party.tap(zed, "Yes, forget me", party.tell(zed, "/forgetme"))
    world.wait(60)

    assert "Done" in zed.chat.last.text
    assert "Zedekiah" not in world.everything_stored()
    assert f"voter#{zed.id}" not in world.everything_stored()
    assert (named_for(posted), totals(world)) == ((["Ben"], []), before)
    assert "Zedekiah" not in dailies(party)[-1].text
    assert party.tell(zed, "/poison").labels == ["Family", "17+"]


def test_a_name_is_gone_in_two_weeks_and_the_rest_in_180_days(world, party):
    zed = world.telegram.person("Zedekiah")
    vote_everywhere(party, zed)
    world.wait(14 * DAY)
    world.store.purge(world.time)
    assert "Zedekiah" not in world.everything_stored()
    assert [item.key for item in world.store.query(f"voter#{zed.id}", "")] == ["voter"]

    world.store.purge(world.time + 166 * DAY)
    assert str(zed.id) not in world.everything_stored()
    assert totals(world)
