import pytest

from core.decks.ids import is_built_in
from tests.support.party import Party
from tests.support.runtimes import LambdaWorld


def send_file(party, content, name="cards.txt", by=None):
    (by or party.admin).send_document(party.chat, name, content, "/deck")
    party.world.settle()
    return party.chat.last


def import_cards(party, cards):
    preview = send_file(party, "\n".join(cards).encode())
    party.tap(party.admin, preview.labels[0], preview)
    return preview


def fates(count, start=0):
    return [f"Suffer fate {number}" for number in range(start, start + count)]


def test_addcard_refuses_what_it_cannot_keep_and_says_why(party):
    assert "Added as card 1" in party.say(party.host, "/addcard Lick a bus").text
    assert "already in the deck" in party.say(party.host, "/addcard  lick a  BUS").text
    assert "over 120 characters" in party.say(party.host, "/addcard " + "x" * 121).text
    assert "/addcard@PoisonBot Lick a bus" in party.say(party.host, "/addcard").text

    party.set(party.admin, "Only admins add cards")
    assert "only admins" in party.say(party.host, "/addcard Lick a tram").text
    assert "Added as card 2" in party.say(party.admin, "/addcard Lick a tram").text


def test_anyone_browses_and_only_an_admin_removes_or_clears(party):
    import_cards(party, fates(25))
    deck = party.say(party.host, "/deck")
    party.tap(party.host, "▶️", deck)
    assert "page 2/3" in deck.text
    assert "Only an admin" in party.tap(party.host, "Remove", deck).text
    assert "Only an admin" in party.tap(party.host, "Clear", deck).text

    party.tap(party.admin, "Remove", deck)
    party.admin.tap(deck, "11")
    party.admin.tap(deck, "11")
    party.world.settle()
    assert "24 cards" in deck.text
    assert "11. Suffer fate 11" in deck.text

    for label in ("Done", "Clear", "Yes, clear it"):
        party.tap(party.admin, label, deck)
    assert "no cards of its own" in deck.text
    assert "deck#" not in party.world.everything_stored()


def test_an_import_by_reply_shows_a_preview_and_saves_nothing_until_it_is_confirmed(world, party):
    party.say(party.host, "/addcard Suffer fate 0")
    party.tap(party.admin, "Import", party.say(party.admin, "/deck"))
    content = "\n".join(
        ["id;Card;votes", *(f"{n};{card};3" for n, card in enumerate([*fates(8), "suffer fate 1"]))]
    )
    party.admin.send_document(party.chat, "cards.csv", content.encode("utf-16"), reply_to=party.chat.last)
    world.settle()

    preview = party.chat.last
    assert ("8 cards found" in preview.text, preview.text.count("•")) == (True, 5)
    assert "Repeats dropped: 1" in preview.text
    assert "Only an admin" in party.tap(party.host, "Add 7 cards", preview).text
    assert world.stored(party.chat).own_cards == 1

    party.admin.tap(preview, "Add 7 cards")
    party.admin.tap(preview, "Replace the deck")
    world.settle()
    assert "The deck now has 8" in preview.text


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b"%PDF-1.7 <b>", "PDF"), (b"x" * (10 * 2**20 + 1), "too big"), (b'["a", <b>', "JSON")],
    ids=["empty", "pdf", "huge", "broken"],
)
def test_a_refused_file_names_its_cause_and_leaves_the_deck_alone(party, content, cause):
    party.say(party.host, "/addcard Lick a bus")
    refusal = send_file(party, content, "cards.json")
    assert ("Nothing was imported" in refusal.text, cause in refusal.text) == (True, True)
    assert party.world.stored(party.chat).own_cards == 1


def test_only_an_admin_imports(party):
    assert "Only an admin" in send_file(party, b"Lick a bus", by=party.host).text


def test_an_export_imports_back_exactly_in_another_group(world, party):
    cards = ["=1+1", '"Quoted", with a comma', "Eat a slug or a worm", "1. Lick a bus"]
    for card in cards:
        party.say(party.host, f"/addcard {card}")
    party.tap(party.host, "Export", party.say(party.host, "/deck"))
    file, other = party.chat.last.attachment, Party(world, 1, "Other")

    other.tap(other.admin, "Add 4 cards", send_file(other, file.content, file.name))

    assert other.say(other.admin, "/deck").text == party.say(party.host, "/deck").text


def test_too_few_cards_for_a_start_or_a_join_is_refused_with_the_numbers(party):
    import_cards(party, fates(27))
    assert "4 players need 28, and this game has 27" in party.open("custom").tap(party.host, "Start").text

    party.say(party.host, "/addcard Lick a bus")
    party.tap(party.host, "Start")
    assert "5 players need 34, and this game has 28" in party.tap(party.newcomer("Zed"), "Join").text


def test_a_handful_of_own_cards_turn_up_among_the_built_in_ones(party):
    import_cards(party, fates(5))
    party.start("classic party custom")
    assert sum(not is_built_in(card) for seat in party.game.seats for card in seat.hand) == 5


def test_editing_the_deck_never_changes_a_game_in_progress(world, party):
    import_cards(party, fates(40))
    party.start("3 custom")
    party.tap(party.admin, "Replace the deck", send_file(party, b"Lick a bus\nLick a tram"))
    world.services.cache.clear()

    party.play_to_the_end()
    assert all("Suffer fate" in reveal.text and "Lick" not in reveal.text for reveal in party.reveals)


def test_five_thousand_of_the_longest_cards_fit_dynamodb_and_one_more_is_refused(make_world):
    party = Party(make_world(LambdaWorld), 3)
    cards = [
        "".join(chr(0x4E00 + (n * 7919 + at * at * 31) % 20_000) for at in range(115)) + f" {n:04}"
        for n in range(5000)
    ]
    assert "now has 5000" in import_cards(party, cards).text
    assert "a group keeps 5000" in party.say(party.host, "/addcard Lick a bus").text
    assert send_file(party, b"Lick a bus").labels == ["Replace the deck", "Cancel"]

    party.start("custom").vote("A", "B")
    assert sum(card in party.reveals[0].text for card in cards) == 2


def test_a_photo_or_a_pasted_list_is_told_to_come_as_a_file(world, party):
    party.tap(party.admin, "Import", party.say(party.admin, "/deck"))
    prompt = party.chat.last
    party.admin.send_photo(party.chat, reply_to=prompt)
    party.admin.send_photo(party.chat, caption="/deck")
    party.say(party.admin, "Lick a bus", reply_to=prompt)
    assert all("as a file" in message.text for message in party.chat.bot_messages[-3:])
