import logging

from tests.support.party import Party

DAY = 24 * 3600


def test_a_game_counts_once_in_its_own_group_and_stand_ins_are_on_no_leaderboard(world, party):
    other = Party(world, party.people, "Work")
    party.open("5").tap(party.host, "Add stand-in")
    party.tap(party.host, "Start")
    party.vote("A", "A", "A", "B")  # Close, and with a card that is dreaded.
    party.play_to_the_end()
    for tap in list(world.telegram.taps.values())[-8:]:
        world.receive(tap.update)
    scores = party.scores()

    figures = party.say(party.host, "/stats").text
    assert "after 1 game\n" in figures
    assert "🤖" not in figures
    assert ("Closest dilemmas" in figures, "Most dreaded" in figures) == (True, True)
    assert "No game has been finished" in other.say(party.host, "/stats").text
    won = int(party.game.winner == party.host.id)
    assert (
        f"Friends: won {won} of 1, {scores[party.host.name]} point" in party.tell(party.host, "/stats").text
    )


def test_forgetme_asks_once_then_removes_the_name_everywhere_and_the_game_goes_on(world):
    home = Party(world, ["Ana", "Ben", "Zebedee"], "Home")
    work, club = Party(world, home.people, "Work"), Party(world, home.people, "Club")
    zebedee = home.people[2]
    picker = home.tell(zebedee, "/birthday")
    home.tap(zebedee, "July", picker)
    home.tap(zebedee, "19", picker)
    for party in (home, home, work):
        party.start("3").play_to_the_end()
    club.open()
    work.start("3").play_until("v")

    assert "Which game" in home.tell(zebedee, "/score").text
    question = home.tell(zebedee, "/forgetme")
    assert "Zebedee" in world.everything_stored()
    home.tap(zebedee, "Yes, forget me", question)

    assert "Zebedee" not in world.everything_stored()
    assert "[7,19]" not in world.everything_stored()
    work.play_to_the_end()
    assert "Zebedee" not in world.everything_stored()
    assert "no finished game" in home.tell(zebedee, "/stats").text
    assert work.say(work.host, "/stats").text.count(": won") == 2
    work.tap(work.host, "Rematch")
    assert not work.game.seat(zebedee.id)


def test_cancelling_forgetme_removes_nothing(party):
    party.open().tap(party.host, "Cancel", party.tell(party.host, "/forgetme"))
    assert party.game.seat(party.host.id).name == party.host.name


def test_a_finished_games_records_go_after_a_week(world, party):
    asker = party.start("3").play_until("v").pickers[0]
    party.say(asker, "/ask Is it sticky?")
    party.play_to_the_end()
    assert "sticky" in world.everything_stored()

    world.store.purge(world.time + 7 * DAY)

    keys = {item.key for item in world.store.query(str(world.stored(party.chat).lane), "")}
    assert keys == {"head", "ledger", "seen", "stats", "tastes"}


def test_a_groups_data_expires_a_month_after_the_bot_is_removed_unless_it_is_added_again(world):
    gone, back = parties = [Party(world, 3, title) for title in ("Gone", "Back")]
    for party in parties:
        party.say(party.host, "/addcard Lick a bus")
        party.start("3").play_to_the_end()
        party.chat.upgrade()
        party.chat.kick_bot()
    world.wait(29 * DAY)
    back.chat.add_bot()
    world.wait(DAY)

    # DynamoDB deletes late, so what has expired must count as gone while it is still there.
    assert world.stored(gone.chat).own_cards == 0
    world.store.purge(world.time)
    assert not [
        name for name in world.store.partitions() if name in (f"g{gone.chat.id}", f"g{gone.chat.old_id}")
    ]
    assert "Lick a bus" in back.say(back.host, "/deck").text
    assert "after 1 game" in back.say(back.host, "/stats").text


def test_ordinary_chat_is_neither_stored_nor_logged(world, party, caplog):
    caplog.set_level(logging.DEBUG, "handlers")
    world.telegram.privacy = False
    gossip = party.admin.say(party.chat, "My secret is rhubarb")
    party.start().say(party.admin, "More rhubarb", reply_to=party.board)
    party.admin.say(party.chat, "/kick", reply_to=gossip)
    world.take_updates()

    assert caplog.records
    assert "rhubarb" not in world.everything_stored() + caplog.text


def test_privacy_says_what_is_kept_and_for_how_long(party):
    text = party.tell(party.host, "/privacy").text
    assert all(fact in text for fact in ("birthday", "7 days", "30 days", "/forgetme"))
