"""A game's entries, and whose rules they are paid under."""

import pytest

from sikwu.scoring import house_rules

KONGS = "222m55z111p [9999m] (7777z)"


@pytest.fixture
def guangdong(game):
    return game.do("set_system", system="guangdong")


def dealer(page):
    return page.view["game"]["seated"][0]


def test_a_guangdong_hands_kongs_are_paid_asking_only_who_fed_them(guangdong):
    guangdong.photo(KONGS).facts(winner=0, source="wall")
    assert (guangdong.total, guangdong.needs, guangdong.refusal("record")) == (4, ["feeds"], "unanswered")
    assert guangdong.do("set_feed", code="9m", feed=2).do("record").balances == [21, -6, -9, -6]


def test_a_kong_noted_during_play_is_paid_once(guangdong):
    for kong in (
        {"player": 0, "feed": 2},
        {"player": 0, "feed": "concealed"},
        {"player": 1, "feed": "added"},
    ):
        guangdong.do("note_kong", kong=kong)
    assert guangdong.photo(KONGS).facts(winner=0, source="wall").do("record").balances == [20, -3, -10, -7]


def test_whoever_fed_the_kong_pays_for_its_bloom(guangdong):
    guangdong.photo("222m55z111p777z [9999m]").facts(winner=0, source="wall").do(
        "set_feed", code="9m", feed=3
    )
    assert guangdong.do("set_event", event="kong_replacement", on=True).do("record").balances == [
        27,
        0,
        0,
        -27,
    ]


def test_kongs_are_paid_in_a_draw(guangdong):
    assert guangdong.do("note_kong", kong={"player": 1, "feed": 0}).do("draw").balances == [-3, 3, 0, 0]


def test_a_classical_hand_with_no_tiles_waits_for_sound_points(game):
    game.do("set_system", system="classical").facts(winner=0, total="100")
    for person, text in enumerate(["40", "20", "0"], 1):
        game.do("type_loser", person=person, text=text)
    assert game.do("type_loser", person=1, text="4o").refusal("record") == "unanswered"
    assert game.do("type_loser", person=1, text=" 40").do("record").balances == [240, 0, -80, -160]


def test_several_winners_and_what_may_then_be_changed(game):
    assert game.win(1, 3, 3).refusal("another_winner") == "gone"
    game.option("multiple_winners", True).do("another_winner")
    assert game.view["form"]["fellow_winners"] == [1]
    assert game.refusal("set_fact", fact="winner", value=1) == "same_discard"
    game.facts(winner=0, total="4").do("record")
    assert (game.balances, dealer(game), game.view["game"]["hands"]) == ([16, 8, 0, -24], 0, 1)
    assert game.do("correct", entry=0).refusal("set_fact", fact="source", value="wall") == "same_discard"
    assert (game.do("delete", entry=0).balances, game.view["game"]["hands"]) == ([16, 0, 0, -16], 1)


def test_a_correction_moves_later_winds_and_keeps_the_amounts_agreed(game):
    game.win(1, 0, 3).win(2, 3, 4).option("stake", "10")
    game.do("correct", entry=0).facts(winner=0, source=1).do("record")
    assert (game.balances, dealer(game)) == ([8, -8, 16, -16], 1)
    assert (game.do("correct", entry=1).do("draw").balances, dealer(game)) == ([8, -8, 0, 0], 0)


def test_a_past_hand_opens_with_its_tiles_its_facts_and_its_own_winds(game):
    game.photo("234567m55z999m [111z]").facts(winner=0, source="wall").do("record").win(1, 0, 3)
    assert (game.do("correct", entry=0).total, game.view["result"]["is_settled"]) == (6, True)


def test_a_substitute_keeps_their_own_balance(game):
    game.win(1, 0, 3).do("change_seats", seated=[1, 2, 3, "Eve"]).win(4, 1, 4)
    assert (game.balances, game.view["game"]["players"][0]["wind"]) == ([-8, -8, 0, 0, 16], None)
    assert game.refusal("delete", entry=1) == "not_seated"


def test_the_game_ends_by_the_rules_and_may_go_on(guangdong):
    for _ in range(8):
        guangdong.win(0, "wall", 1)
    assert (guangdong.view["game"]["is_over"], len(guangdong.view["game"]["transfers"])) == (True, 3)
    assert guangdong.refusal("draw") == "other_hand_open"
    assert not guangdong.do("play_on").do("draw").view["game"]["is_over"]


def test_undo_takes_back_a_record_then_its_hand_then_the_record_before(game):
    game.win(1, 0, 3).win(2, 3, 4)
    assert [game.do("undo").view["redo"] for _ in range(3)] == ["record", "hand", "record"]


def test_amounts_that_were_not_shown_are_not_recorded(new_page):
    page = (
        new_page(house_rules({"stake": 1})).do("start", names=[*"ABCD"]).facts(winner=1, source=0, total="3")
    )
    page.host = house_rules({"stake": 5})
    assert page.refusal("record", shown=page.view["result"]["seal"]) == "amounts_changed"


def own_then_hosted(new_page, host):
    page = new_page().option("stake", "2").option("flowers", True)
    page.host = house_rules(host)
    page.send(None)
    return page


def in_force(page):
    return page.view["setup"]["house_rules"]


def test_the_hosts_rules_apply_until_the_player_chooses_their_own(new_page):
    page = own_then_hosted(new_page, {"min_fan": 1})
    assert in_force(page) == {"rules": "hong-kong", "min_fan": 1, "flowers": True}
    listed = [(one["name"][0], one["hosts"], one["own"]) for one in page.view["rules"]["host"]["differences"]]
    assert listed == [("Minimum fan", 1, 3), ("Stake", 1, 2)]
    assert page.refusal("set_option", system="hong-kong", option="limit", value="8") == "hosts_rules"
    assert in_force(page.do("follow_host", follows=False)) == {
        "rules": "hong-kong",
        "stake": 2,
        "flowers": True,
    }
    page.host = house_rules({"min_fan": 0})
    assert page.send(None)["view"]["rules"]["host"]["applies"]


def test_a_change_to_the_hosts_rules_keeps_the_rest_of_them(new_page):
    page = new_page(house_rules({"Min Fan": 1, "values": {"All Pungs": 4}, "amounts": {3: 10}}))
    page.option("limit", "8").do("set_value", system="hong-kong", pattern="all_pungs", text="5")
    page.do("set_amount", system="hong-kong", fan=3, text="12")
    assert in_force(page) == {
        "rules": "hong-kong",
        "min_fan": 1,
        "limit": 8,
        "values": {"all_pungs": 5},
        "amounts": {"3": 12},
    }
    assert page.do("reset_rules", system="hong-kong").view["rules"]["host"] == {
        "applies": True,
        "is_held_by_game": False,
        "differences": [],
    }


def test_a_hosts_system_applies_but_never_in_mid_game(new_page):
    page = new_page().do("start", names=[*"ABCD"]).do("draw")
    page.host = house_rules({"rules": "guangdong"})
    rules = page.send(None)["view"]["rules"]
    assert (rules["system"], rules["host"]["applies"], len(rules["host"]["differences"])) == (
        "hong-kong",
        False,
        1,
    )
    assert page.do("start", names=[*"ABCD"]).view["rules"]["system"] == "guangdong"


@pytest.mark.parametrize(("text", "stake"), [("１０", 10), (" 0,5 ", 0.5), ("1,000", 1000), (".25", 0.25)])
def test_a_number_is_taken_as_people_type_it(page, text, stake):
    assert in_force(page.option("stake", text))["stake"] == stake
