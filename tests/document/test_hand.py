"""The open hand: its doubts, its melds, and which facts last."""

import pytest

from sikwu.scoring import house_rules

HALF_FLUSH = "234567m55z999m777z"
OTHER_HALF_FLUSH = "123456p22z888p666z"


def codes(page, ids):
    return "".join(sorted(one["code"] for one in page.view["hand"]["tiles"] if one["id"] in ids))


def unclear(page):
    return {codes(page, one["tiles"]): one["kinds"] for one in page.view["hand"]["unclear"]}


def groups(page, kind):
    return [codes(page, one["tiles"]) for one in page.view["hand"]["groups"] if one["kind"] == kind]


def declare(page, faces, kind):
    ids = next(one["tiles"] for one in page.view["hand"]["unclear"] if codes(page, one["tiles"]) == faces)
    page.do("declare", ids=ids, kind=kind)


def doubted(page):
    return [one["place"] for doubt in page.view["hand"]["doubts"] for one in doubt["tiles"]]


def test_a_doubted_face_stays_until_it_is_set_confirmed_or_removed(page):
    doubts = ("face", [0], ["2m"]), ("face", [6, 7], []), ("face", [14], [])
    page.photo("934567m55z999m777z1p", *doubts, unreadable=[0])
    assert [one["readable"] for one in page.view["hand"]["doubts"][0]["tiles"]] == [False]
    page.do("set_tile", tile=page.tile("9m", 0), code="2m").do("remove_tile", tile=page.tile("1p"))
    page.do("set_tile", tile=page.tile("5z", 6), code="5z")
    assert (page.total, doubted(page)) == (5, [7])
    assert [one["tile"] for one in page.view["memory"]] == ["2m", "5z"]
    assert [one["tile"] for one in page.do("undo").view["memory"]] == ["2m"]


def remembered(page):
    return [one["tile"] for one in page.view["memory"]]


@pytest.mark.parametrize("doubts", [[], [("face", [0], [])], [("membership", [6, 7], [])]])
def test_an_edit_of_a_clear_tile_teaches_nothing(page, doubts):
    page.photo(HALF_FLUSH, *doubts)
    for place in (6, 7):
        page.do("set_tile", tile=page.tile("5z", place), code="1z")
    assert remembered(page) == []


def test_accepting_doubts_remembers_their_faces_until_it_is_undone(page):
    page.photo(HALF_FLUSH, ("face", [0], []), ("face", [6, 7], []), ("membership", [8], []), ("blur", [], []))
    page.do("set_tile", tile=page.tile("5z", 6), code="6z").do("settle", doubts=[0, 1, 2, 3])
    assert remembered(page) == ["6z", "2m", "5z"]
    assert remembered(page.do("undo")) == ["6z"]


def test_settling_one_doubt_teaches_nothing_of_another(page):
    page.photo(HALF_FLUSH, ("face", [0], []), ("face", [6], []))
    assert remembered(page.do("settle", doubts=[1])) == ["5z"]


@pytest.mark.parametrize("answer", ["set_tile", "settle"])
def test_going_back_on_an_answer_forgets_it_and_teaches_nothing(page, answer):
    tile = page.photo(HALF_FLUSH, ("face", [0], [])).tile("2m")
    page.do(answer, **({"doubts": [0]} if answer == "settle" else {"tile": tile, "code": "2m"}))
    assert remembered(page.do("set_tile", tile=tile, code="2m")) == ["2m"]
    assert remembered(page.do("set_tile", tile=tile, code="8m")) == []


def test_a_doubt_that_names_no_tile_stays_until_it_is_settled(page):
    assert len(page.photo(HALF_FLUSH, ("face", [], []), ("blur", [], [])).view["hand"]["doubts"]) == 2
    assert [one["kind"] for one in page.do("settle", doubts=[1]).view["hand"]["doubts"]] == ["face"]


def test_taking_in_a_doubted_meld_keeps_it_exposed_and_keeps_corrections(page):
    page.photo("934567m55z999m", ("membership", [11, 12, 13], ["345679999m55z [777z]"]), beside="777z")
    page.do("set_tile", tile=page.tile("9m", 0), code="2m").do("settle", doubts=[0], instead=0)
    assert (page.total, groups(page, "exposed"), doubted(page)) == (4, ["7z7z7z"], [])


def answered(game, *doubts, hand=HALF_FLUSH):
    game.photo(hand, *doubts).facts(winner=1, source="wall").facts(last_tile=True)
    assert game.do("count", fact="extra_fan", by=1).total == 8


@pytest.mark.parametrize("how", ["photo", "one sure tile", "after no hand", "typed", "typed over", "agreed"])
def test_facts_never_carry_over_to_another_hand(game, how):
    game.facts(winner=1, source="wall", total="5") if how == "agreed" else answered(game)
    if how == "after no hand":
        game.refusal("photo", **game.seen("", ("no_hand", [], [])))
    for _ in range(14 * (how == "typed over")):
        game.do("take_back")
    if how.startswith("typed"):
        (game if how == "typed over" else game.do("new_hand")).do("add_tile", code="1p")
    else:
        game.photo("123567m55z999m777z" if how == "one sure tile" else OTHER_HALF_FLUSH)
    assert "facts" not in game.state["draft"].get("hand", {})


@pytest.mark.parametrize("first", ["the same", "misread", "then no hand"])
def test_a_retake_keeps_the_facts(game, first):
    answered(game, ("face", [0], []), hand="123567m55z999m777z") if first == "misread" else answered(game)
    if first == "then no hand":
        game.refusal("photo", **game.seen("", ("no_hand", [], [])))
    assert game.photo("234567m55z999m [777z]").total == 7


def test_facts_given_before_any_tiles_are_the_new_hands(game):
    assert game.facts(winner=1, source="wall").photo(HALF_FLUSH).view["result"]["is_settled"]


@pytest.mark.parametrize(
    ("old", "place", "steps", "meld"),
    [
        ("2m", 0, ["5m"], "1m2m3m"),
        ("1m", 11, ["4m"], "2m3m4m"),
        ("2m", 12, ["2m"], "1m2m3m"),
        ("2m", 0, ["remove", "+5m"], "1m2m3m"),
        ("1m", 11, ["remove", "+4m"], "2m3m4m"),
        ("1m", 11, ["1f", "+1m", "remove"], "1m2m3m"),
    ],
)
def test_the_melds_question_follows_a_changed_tile(page, old, place, steps, meld):
    page.photo("234m55z999m777z 123m", ("melds", [11, 12, 13], ["234999m55777z [123m]"]))
    tile = page.tile(old, place)
    for step in steps:
        if step == "remove":
            page.do("remove_tile", tile=tile)
        else:
            page.do("add_tile", code=step[1:]) if step[0] == "+" else page.do(
                "set_tile", tile=tile, code=step
            )
    assert (page.total, unclear(page), page.needs[0]) == (4, {meld: ["held", "exposed"]}, "melds")
    declare(page, meld, "held")
    assert (page.total, unclear(page)) == (5, {})


def test_an_answer_about_one_set_is_never_taken_as_an_answer_about_another(page):
    page.photo(HALF_FLUSH, ("face", [0], []), ("melds", range(8, 14), ["234567m55z [999m] [777z]"]))
    declare(page.do("settle", doubts=[0]), "9m9m9m", "held")
    assert (page.total, [*unclear(page)]) == (4, ["7z7z7z"])


def test_kongs_are_asked_about_once_each(page):
    others = ["234m55z [777z] (9999m) (1111m)", "234m55777z (9999m) (1111m)"]
    page.photo("234m55z [777z] [9999m] (1111m)", ("melds", range(5, 12), others))
    assert unclear(page) == {"7z7z7z": ["held", "exposed"], "9m9m9m9m": ["exposed", "concealed_kong"]}


def test_a_face_down_kong_is_kept_in_every_layout_and_can_be_named(page):
    page.photo("234m55z999m [777z] (xxxx)", ("melds", [8, 9, 10], ["234999m55777z (xxxx)"]))
    declare(page, "7z7z7z", "held")
    assert page.view["form"]["asks_hidden_kong"]
    page.do("set_tile", tile=page.tile("x"), code="1m")
    assert (page.total, groups(page, "concealed_kong"), page.view["memory"]) == (5, ["1m1m1m1m"], [])


def test_an_exposed_set_stays_exposed_when_a_tile_is_removed_and_added(page):
    page.photo("234567m55z999m [777z]").do("remove_tile", tile=page.tile("7z"))
    assert page.do("add_tile", code="7z").total == 4


def test_a_tile_that_was_missed_makes_a_pung_a_kong(page):
    page.photo("234567m55z999m [777z]").do("add_tile", code="7z")
    kong = page.view["hand"]["tiles"][-1]["sets"][0]
    assert page.do("declare", ids=kong["tiles"], kind=kong["kind"]).total == 4


def test_taking_back_removes_what_was_entered_last(page):
    page.do("add_tile", code="9s").do("add_tile", code="1m").do("add_tile", code="5p", shape="pung")
    left = [[one["code"] for one in page.do("take_back").view["hand"]["tiles"]] for _ in range(2)]
    assert left == [["9s", "1m"], ["9s"]]


@pytest.mark.parametrize(
    ("rule", "event", "hand", "without"),
    [("double_kong", "double_kong", "234567m55z [9999m] [7777z]", 4), ("human_hand", "human", HALF_FLUSH, 5)],
)
def test_a_rare_event_that_is_turned_off_no_longer_counts(page, rule, event, hand, without):
    assert page.option(rule, True).photo(hand).facts(**{event: True}).total == 13
    assert page.option(rule, False).total == without
    assert not page.control(event)


def test_one_player_can_be_liable_with_no_game(page):
    page.photo(HALF_FLUSH).facts(source="wall", liable="someone")
    assert [(one["who"], one["amount"]) for one in page.view["result"]["changes"]] == [
        ("winner", 48),
        ("liable", -48),
    ]


def test_switching_system_closes_a_losers_hand_and_keeps_the_winners(page):
    page.do("set_system", system="classical").photo(HALF_FLUSH).facts(winner=1, round="east")
    page.do("type_loser", person=0, text="4").do("score_loser", person=2).photo("147m258p369s1277z")
    page.do("set_system", system="hong-kong")
    assert (page.view["form"]["loser"], page.total) == (None, 5)
    assert page.do("undo").do("go_back").control("losers")["value"] == {"east": "4"}


def test_nothing_of_the_last_system_counts_in_the_next(page):
    page.photo(HALF_FLUSH).facts(source="wall", last_tile=True, extra_fan=2).do(
        "set_system", system="guangdong"
    )
    assert (page.total, page.view["form"]["source"], page.control("last_tile")["value"]) == (5, "wall", None)
    page.do("new_hand").facts(total="8").do("set_system", system="classical")
    assert (page.total, page.view["form"]["total"]) == (None, None)


def test_nor_does_it_when_the_host_changes_the_system(new_page):
    page = new_page().photo(HALF_FLUSH).facts(source="wall", extra_fan=2)
    page.host = house_rules({"rules": "guangdong"})
    assert page.send(None)["view"]["result"]["total"] == 5


def test_thirteen_tiles_that_are_not_ready_are_not_called_short(page):
    result = page.photo("1234m56p248s1345z").view["result"]
    assert (result["is_waiting"], result["message"][0][:25]) == (True, "The hand is not ready yet")


def test_a_wait_that_wins_from_some_seats_is_not_below_the_minimum(page):
    [wait] = page.photo("234m567p8s [111z] [777z]").view["result"]["waits"]
    assert (wait["total"], wait["may_win"], wait["may_rise"]) == (1, True, True)
    assert not page.facts(winner=1, round="south", source="discard").view["result"]["waits"][0]["may_win"]


@pytest.mark.parametrize(
    ("hand", "total"), [("1133m5577p22s1155z", 4), (f"{HALF_FLUSH} 2f", 5), ("123m456p789s11z [777z]", 1)]
)
def test_a_rule_that_would_allow_the_hand_is_offered_and_taken_up(game, hand, total):
    game.photo(hand).facts(winner=0, source=1)
    assert (game.needs, len(game.view["result"]["allowed_by"]) > 0) == ([], True)
    assert (game.do("allow", change=0).total, game.view["result"]["is_settled"]) == (total, True)


def test_no_rule_is_offered_for_a_hand_that_none_would_allow(page):
    assert page.photo("1233m5577p22s1155z").view["result"]["allowed_by"] == []
    assert page.refusal("allow", change=0) == "gone"


def test_a_tables_own_pattern_is_added_and_ticked(page):
    assert not page.photo(HALF_FLUSH).control("own_patterns")
    page.option("own_patterns", "2", key="一條龍").do("tick", fact="own_patterns", item="一條龍", on=True)
    assert page.total == 7
    assert page.option("own_patterns", "", key="一條龍").total == 5


RIICHI_HAND = "234m067p33s678s [340m]"


def test_red_fives_and_indicators_come_from_a_reading(page):
    seen = page.do("set_system", system="riichi").seen(RIICHI_HAND, ("face", [3], ["5p"]), beside="2s")
    page.do("photo", **seen | {"reading": seen["reading"] | {"indicators": [14], "later": "key"}})
    assert [one["code"] for one in page.view["hand"]["tiles"] if one["code"][0] == "0"] == ["0m", "0p"]
    assert page.control("dora_indicators")["seen"] == ["2s"]
    page.facts(winner=1, source="wall", winning_tile="2m", dora_indicators="2s")
    assert page.total == 5  # all simples, two dora and two red fives
    assert page.do("set_tile", tile=page.tile("5p"), code="5p").total == 4
    assert (page.do("set_tile", tile=page.tile("5p"), code="0p").total, remembered(page)) == (5, ["5p"])


def test_indicators_are_asked_until_each_kong_has_one(page):
    page.do("set_system", system="riichi").photo("234m567p34588s (9999s)")
    page.facts(winner=1, source="wall", winning_tile="2m", riichi=True, dora_indicators="1z")
    assert page.needs[0] == "dora_indicators"
    page.do("place_tile", fact="dora_indicators", place=1, code="7s").facts(ura_indicators="2z")
    assert (page.total, page.view["result"]["may_rise"], page.needs) == (4, True, ["ura_indicators"])
    page.do("place_tile", fact="ura_indicators", place=1, code="8s")
    assert (page.total, page.needs) == (8, [])


def test_a_kong_may_have_no_indicator_once_the_player_says_so(page):
    page.do("set_system", system="riichi").do("start", names=[*"ABCD"]).photo("234m567p34588s [7777z]")
    page.facts(winner=1, source="wall", winning_tile="2m", dora_indicators="7s")
    assert page.refusal("record") == "unanswered"
    page.do("no_more_tiles", fact="dora_indicators").do("record").do("correct", entry=0)
    assert (page.total, page.needs, page.control("dora_indicators")["value"]) == (3, [], ["7s"])


def test_more_indicators_are_not_asked_of_a_yakuman(page):
    page.do("set_system", system="riichi").photo("234m88s [555z] [666z] [7777z]")
    page.facts(winner=1, source="wall", winning_tile="2m", dora_indicators="7s")
    assert (page.total, page.needs) == (13, [])


def test_the_keypad_has_the_faces_that_the_table_plays_with(page):
    assert ("1f" in page.view["form"]["faces"], "0m" in page.view["form"]["faces"]) == (True, False)
    faces = page.do("set_system", system="riichi").option("players", 3).view["form"]["faces"]
    assert [code for code in faces if code[1] in "mf" or code[0] == "0"] == ["1m", "9m", "0p", "0s"]


def test_five_sets_are_shown_as_sets(page):
    page.do("set_system", system="taiwan").photo("123456789m123p555s11z")
    assert (len(groups(page, "held")), page.view["result"]["wins"]) == (5, True)


def photo_of_one_row(page, hand):
    seen = page.seen(hand)
    page.do("photo", **seen | {"reading": seen["reading"] | {"one_row": True}})


def test_a_row_is_asked_whether_any_set_was_claimed(game):
    game.option("flowers", False)
    photo_of_one_row(game, HALF_FLUSH)
    game.facts(winner=1, source=2)
    assert (game.total, game.needs, game.view["form"]["asks_claims"]) == (4, ["melds"], True)
    game.do("no_more_claimed")
    assert (game.total, game.needs) == (5, [])
    photo_of_one_row(game, OTHER_HALF_FLUSH)
    game.facts(winner=2, source=1)
    game.do("declare", ids=game.view["hand"]["groups"][0]["tiles"], kind="exposed")
    assert (game.total, game.needs) == (4, [])
    game.do("record")
    assert game.balances == [0, -16, 16, 0]


@pytest.mark.parametrize(
    "doubt",
    [
        ("face", [0], ["8m"]),
        ("face", [], []),
        ("membership", [14], [f"{HALF_FLUSH} 2f"]),
        ("cut_off", [], []),
        ("tile_count", [], []),
        ("blur", [], []),
    ],
)
def test_a_hand_in_doubt_is_not_recorded(game, doubt):
    game.photo(HALF_FLUSH, doubt, beside="2f").facts(winner=1, source=2)
    assert (game.view["result"]["doubts"], game.refusal("record")) == ([0], "unanswered")
    assert game.do("settle", doubts=[0]).do("record").balances == [0, 24, -24, 0]


def test_nor_is_a_losers_hand_in_doubt_used(page):
    page.do("set_system", system="classical").photo(HALF_FLUSH).facts(winner=1, round="east")
    page.do("score_loser", person=2).photo("147m258p369s1277z", ("face", [0], []))
    assert page.option("flowers", False).refusal("use_loser") == "unanswered"
    page.do("settle", doubts=[0]).do("use_loser")


@pytest.mark.parametrize(("system", "asked"), [("hong-kong", [0]), ("mcr", [])])
def test_which_flower_it_is_is_asked_only_where_that_counts(new_page, system, asked):
    page = new_page().do("set_system", system=system).photo(f"{HALF_FLUSH} 1f", ("face", [14], ["2f"]))
    assert page.facts(winner=1).view["result"]["doubts"] == asked


def kinds_in_doubt(page):
    return [doubt["kind"] for doubt in page.view["hand"]["doubts"]]


def test_which_tile_it_is_and_whether_it_belongs_are_settled_apart(new_page):
    doubts = ("face", [14], ["2f"]), ("membership", [14], [HALF_FLUSH])
    page = new_page().photo(f"{HALF_FLUSH} 1f", *doubts)
    assert kinds_in_doubt(page.do("set_tile", tile=page.tile("1f"), code="2f")) == ["membership"]
    assert groups(page.do("settle", doubts=[1], instead=0), "bonus") == []
    page.photo(HALF_FLUSH, *doubts, beside="1f")
    assert kinds_in_doubt(page.do("add_seen", place=14)) == ["face"]


def test_any_choice_of_doubtful_flowers_can_be_taken(new_page):
    doubt = ("membership", range(14, 19), [f"{HALF_FLUSH} 1234f", HALF_FLUSH])
    page = new_page().photo(f"{HALF_FLUSH} 12f", doubt, beside="345f")
    assert page.view["hand"]["doubts"][0]["others"] == []
    page.do("remove_tile", tile=page.tile("1f")).do("add_seen", place=16).do("add_seen", place=18)
    assert (groups(page, "bonus"), doubted(page)) == (["2f3f5f"], [14, 15, 16, 17, 18])
    assert doubted(page.do("settle", doubts=[0])) == []


def test_a_hand_is_never_replaced_unseen(game):
    def notice(name, **fields):
        return game.attempt(name, **fields)["notice"]

    assert notice("photo", **game.seen(HALF_FLUSH)) is None
    assert game.refusal("photo", **game.seen("", ("no_hand", [], []))) == "no_hand"
    assert [notice("photo", **game.seen(OTHER_HALF_FLUSH)), notice("new_hand")] == ["replaced"] * 2
    game.facts(total="8")
    assert notice("photo", **game.seen(HALF_FLUSH)) == "replaced"


def test_a_hand_that_an_answer_may_make_a_win_is_not_refused(game):
    result = game.photo("234m567p88s [111z] [777z]").view["result"]
    assert (result["wins"], result["may_win"], result["message"]) == (False, True, None)
    assert game.needs[:2] == ["winner", "source"]
    result = game.facts(winner=1, source=2).view["result"]
    assert (result["may_win"], bool(result["message"])) == (False, True)


def test_the_winners_riichi_and_the_deals_list_are_one_fact(page):
    def both():
        return page.control("riichi")["value"], page.control("riichi_players")["value"]

    page.do("set_system", system="riichi").photo("234m567p23467888s").facts(winner=1, source=0, riichi=True)
    page.do("tick", fact="riichi_players", item=2, on=True)
    assert both() == (True, ["south", "west"])
    page.facts(riichi=False)
    assert both() == (False, ["west"])
    page.do("tick", fact="riichi_players", item=1, on=True)
    assert both() == (True, ["south", "west"])
    page.facts(winner=3)
    assert both() == (False, ["south", "west"])


def test_a_pattern_names_its_own_tiles_and_says_what_it_is(page):
    page.photo("123345m11p789s [777z]")
    [dragons] = page.view["result"]["patterns"]
    assert (codes(page, dragons["tiles"]), "dragon" in dragons["description"][0].lower()) == ("7z7z7z", True)


def test_the_row_keeps_the_photos_order_but_sorts_typed_tiles(page):
    def row():
        return [codes(page, [one]) for one in page.view["hand"]["row"]]

    page.photo("9s1m5p [777z]")
    assert row() == ["9s", "1m", "5p"]
    page.do("add_tile", code="2m")
    assert row() == ["1m", "2m", "5p", "9s"]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("7m", ["7m7m", "8m9m"]), ("8m", ["8m8m"]), ("1z", ["1z1z"]), ("1z1z1z", []), ("1f", [])],
)
def test_the_keypad_offers_to_finish_a_set(page, typed, offered):
    for start in range(0, len(typed), 2):
        page.do("add_tile", code=typed[start : start + 2])
    assert [*map("".join, page.view["hand"]["completions"])] == offered


def test_a_hand_in_play_is_coached(page):
    result = page.photo("1234m568p2489s11z").view["result"]
    assert (result["distance"], [one["code"] for one in result["useful"]]) == (2, ["4p", "7p", "3s", "7s"])
    best, *_ = page.photo("234m567p239s11z [456s]").view["result"]["discards"]
    assert (best["code"], best["left"]) == ("9s", 7)
    assert [(one["code"], one["may_win"]) for one in best["useful"]] == [("1s", False), ("4s", False)]


@pytest.mark.parametrize("is_one_row", [True, False])
@pytest.mark.parametrize(("answer", "won"), [(True, 16), (False, 24)])
def test_yes_or_no_settles_what_was_claimed(game, is_one_row, answer, won):
    if is_one_row:
        photo_of_one_row(game, HALF_FLUSH)
    else:
        game.photo(HALF_FLUSH, ("melds", range(8, 14), ["234567m55z [999m] [777z]", "234567999m55z [777z]"]))
    offers = game.facts(winner=1, source=2).view["form"]["any_claimed"]
    assert {one["value"]: one["total"] for one in offers} == {True: 4, False: 5}
    assert game.do("say_claimed", answer=answer).do("record").balances == [0, won, -won, 0]
    assert game.do("correct", entry=0).view["result"]["is_settled"]


def test_a_total_that_the_limit_cut_says_so(page):
    assert not page.photo(HALF_FLUSH).view["result"]["is_capped"]
    assert page.option("limit", "4").view["result"]["is_capped"]


def test_a_hand_whose_only_yaku_would_come_from_an_answer_has_a_total(page):
    result = page.do("set_system", system="riichi").photo("123m567p23467899s").view["result"]
    assert (result["wins"], result["may_win"], result["total"]) == (False, True, 0)


def test_an_event_that_the_win_makes_likely_is_kept_in_sight(page):
    page.do("set_system", system="riichi").photo(HALF_FLUSH)
    parts = [page.facts(riichi=one).control("ippatsu")["part"] for one in (False, True)]
    page.do("set_system", system="guangdong")
    parts += [page.facts(source=one).control("robbing_kong")["part"] for one in ("wall", "discard")]
    assert parts == ["more", "questions"] * 2
