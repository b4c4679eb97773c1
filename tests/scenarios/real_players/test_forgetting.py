"""/forgetme, whenever it is sent and however much there is to forget."""

from handlers.storage.keys import PersonLane
from handlers.storage.record import DAY
from handlers.storage.unit_of_work import UnitOfWork
from infra.simulator.api.faults import Fault
from tests.support.party import Party


def forget(party, person):
    party.tap(person, "Yes, forget me", question := party.tell(person, "/forgetme"))
    return question


def record_after(world, person, days):
    world.wait(days * DAY)
    world.store.purge(world.time)
    return UnitOfWork(world.services).people.get(PersonLane(person.id))


def test_forgetting_in_mid_game_finishes_when_the_game_ends(world, party):
    party.start("3")
    assert "until the game ends" in forget(party, cleo := party.people[2]).text
    party.play_to_the_end()
    assert "Cleo" not in world.everything_stored()
    assert record_after(world, cleo, days=3) is None


def test_join_does_not_bring_the_name_back_into_that_game(world, party):
    forget(party.start(), cleo := party.people[2])
    party.say(cleo, "/leave")
    party.tap(cleo, "Join")
    assert party.game.is_present(cleo.id)
    assert "Cleo" not in world.everything_stored()


def test_coming_back_is_their_own_choice_and_they_are_told_what_it_means(party):
    party.start("3").play_to_the_end()
    forget(party, cleo := party.people[2])
    party.tap(party.host, "Rematch")
    assert not party.game.is_present(cleo.id)
    party.tap(cleo, "Join")
    assert "I keep your name and results again" in cleo.chat.last.text


def test_what_is_set_afterwards_lasts(world, party):
    forget(party, party.admin)
    party.tap(party.admin, "English", party.tell(party.admin, "/language"))
    assert record_after(world, party.admin, days=400).chosen_language == "en"


def test_queued_messages_go_by_whom_they_are_about_and_not_by_their_text(world):
    party = Party(world, ["Ana", "Ben", "Al", "Dara"]).start("untimed")
    world.telegram.faults.add(Fault("429", retry_after=60), chat=party.chat.id)
    party.say(party.admin, "/addcard Always itch")
    party.say(party.admin, "/score")
    forget(party, party.people[2])
    world.wait(60)
    assert party.chat.find("Always itch")
    assert not any("Standings" in message.text for message in party.chat.bot_messages)


def test_many_groups_and_games_are_forgotten_in_small_steps_and_the_bytes_go(make_world, monkeypatch):
    world = make_world()
    party = Party(world, ["Ana", "Zebedee"])
    for _ in range(110):
        party.say(party.host, "/newgame")
        party.say(party.host, "/endgame")
    for number in range(60):
        Party(world, [party.host], title=f"Other {number}").say(party.host, "/newgame")
    question, reads, writes = party.tell(party.host, "/forgetme"), [], []
    get, write = world.store.get, world.store.commit
    monkeypatch.setattr(world.store, "get", lambda *key: reads.append(key) or get(*key))
    monkeypatch.setattr(world.store, "commit", lambda batch: writes.append(len(batch)) or write(batch))

    party.host.tap(question, "Yes, forget me")
    world.take_updates()
    assert len(reads) + len(writes) < 5
    world.wait(10)
    assert "Done" in question.text
    assert max(writes) <= 50
    assert not any(b"Zebedee" in file.read_bytes() for file in world.folder.glob("poison.sqlite3*"))


def test_someone_who_only_tapped_join_is_not_kept_for_ever(world, party):
    party.start("3").chat.add(stranger := world.telegram.person("Zed"))
    party.tap(stranger, "Join")
    party.play_to_the_end()
    assert record_after(world, stranger, days=31) is None
    assert "Zed" not in world.everything_stored()
