from tests.support.party import Party


def test_a_question_and_its_answer_reach_the_board_and_every_ballot(party):
    asker = party.start().play_until("v").pickers[0]
    party.play(asker, "Ask the judge")
    assert asker.chat.last.force_reply

    party.tell(asker, "For how long?", reply_to=asker.chat.last)
    question = party.judge.chat.last
    assert f"{asker.name} asks: For how long?" in question.text
    party.tell(party.judge, "For ever", reply_to=question)

    said = f"❓ {asker.name}: For how long?\n💬 {party.judge.name}: For ever"
    assert all(said in message.text for message in [party.board, *map(party.turn, party.pickers)])


def test_a_reply_answers_its_own_question_and_the_command_the_oldest(party):
    judge, asker = party.start().play_until("v").judge, party.pickers[0]
    party.say(asker, "/ask Is it wet?")
    party.tell(asker, "/ask Is it wet? Or just damp?")
    second = judge.chat.last

    party.tell(judge, "Soaking", reply_to=second)
    assert second.deleted
    assert "Is that your answer?" in party.tell(judge, "Again", reply_to=second).text
    party.say(judge, "/answer Yes")

    assert [
        line.partition(": ")[2] for line in party.board.text.splitlines() if line[:1] in ("❓", "💬")
    ] == [*("Is it wet?", "Yes", "Is it wet? Or just damp?", "Soaking")]


def test_limits_are_told_and_nothing_is_cut(world):
    party = Party(world, 5).start()
    judge, pickers = party.judge, party.pickers
    assert "wait for the vote" in party.say(pickers[0], "/ask Why?").text
    party.play_until("v")

    assert "201 characters, and the limit is 200" in party.say(pickers[0], "/ask " + "x" * 201).text
    assert "Only this round's voters" in party.say(judge, "/ask Why?").text
    for picker in pickers[:3] * 2:
        party.say(picker, "/ask " + "x" * 200)
    assert "your 2 questions" in party.say(pickers[0], "/ask More?").text
    assert "6 questions a round" in party.say(pickers[3], "/ask More?").text
    assert "Only the judge" in party.say(pickers[0], "/answer No").text
    assert "limit is 200" in party.say(judge, "/answer " + "y" * 201).text
    assert party.board.text.count("x" * 200) == 6
    assert "Ask the judge" not in party.turn(pickers[3]).labels


def test_the_first_question_restarts_the_clock_and_an_open_one_holds_nothing_up(world, party):
    asker = party.start().play_until("v").pickers[0]
    world.wait(100)
    party.say(asker, "/ask One?")
    world.wait(100)
    party.say(asker, "/ask Two?")
    world.wait(19)
    assert party.step == "1v"
    world.wait(1)
    assert party.step == "2a"


def test_a_stand_in_judge_answers_with_a_stock_line(world):
    party = Party(world, 1).open()
    party.tap(party.host, "Add stand-in")
    party.tap(party.host, "Add stand-in")
    party.tap(party.host, "Start")
    while party.game.round.phase.name != "v":
        party.play(party.host)

    party.tell(party.host, "/ask Why?")
    assert "Why?\n💬 " in party.turn(party.host).text


def test_in_two_groups_at_once_each_move_goes_to_the_right_game(world):
    home = Party(world, 3, "Home")
    work = Party(world, home.people, "Work")
    for party in (home, work):
        party.start("50")
    judge = home.judge
    while work.judge is not judge:
        work.vote("A", "B")
    asker = home.pickers[0]
    for party in (home, work):
        party.play_until("v")

    which = home.tell(asker, "/ask Is it sticky?")
    assert sorted(which.labels) == ["Cancel", "Home", "Work"]
    taps = [asker.tap(which, title) for title in ("Home", "Work")]
    world.settle()
    assert "no longer works" in taps[1].text
    at_home = judge.chat.last
    work.say(asker, "/ask Is it sticky?")

    home.tell(judge, "Very", reply_to=at_home)
    assert ("Very" in home.board.text, "Very" in work.board.text) == (True, False)
    confirm = home.tell(judge, "Slightly")
    assert "Slightly" not in work.board.text
    home.tap(judge, "Is it sticky?", confirm)
    assert ("Slightly" in home.board.text, "Slightly" in work.board.text) == (False, True)

    home.tap(asker, "Work", home.tell(asker, "/leave"))
    assert (home.game.is_present(asker.id), work.game.is_present(asker.id)) == (True, False)


def test_a_judge_who_had_no_b_to_pick_still_sees_the_dilemma_the_questions_and_the_result(world):
    party = Party(world, 3).start("fast lucky-draw")
    judge, (asker, _) = party.judge, party.pickers
    party.play(asker)
    world.wait(30)
    assert "🅱️" in judge.chat.last.text

    party.say(asker, "/ask Why?")
    party.tell(judge, "/hand")
    assert sum("asks: Why?" in message.text for message in judge.chat.bot_messages) == 2
    party.vote("A", "B")
    assert judge.chat.find("A tie!")


def test_a_question_kept_for_a_tap_does_not_land_in_a_later_round(world):
    home = Party(world, 3, "Family").start().play_until("v")
    work = Party(world, home.people, "Family").start().play_until("v")
    asker = next(picker for picker in home.pickers if picker in work.pickers)
    which = home.tell(asker, "/ask Why?")
    assert which.labels == ["Family", "Family (2)", "Cancel"]
    for party in (home, work):
        party.say(party.host, "/skip")

    assert home.tap(asker, "Family", which).text.startswith("That round is over.")
