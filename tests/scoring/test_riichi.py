"""A riichi hand: its fu, its rule books, its questions and what cannot have happened."""

import random
import runpy
from dataclasses import replace
from pathlib import Path

import pytest

from sikwu.scoring import InputError, house_rules, score

KNOWN = {"seat": "south", "round": "east", "self_draw": False, "riichi": False, "dora_indicators": "none"}
PLAIN, PINFU = "234m567p34588999s", "234789m567p34588s"
SANMA = {"players": 3}


def scored(hand, tile="2m", rules=None, **facts):
    return score(hand, "riichi", house_rules=rules, **KNOWN | {"winning_tile": tile} | facts)


def paid(result):
    return {one.payer: one.amount for one in result.payments}


def han(result):
    return {one.id: one.value for one in result.patterns}


def asked(result):
    return {one.id: {answer.value: answer.total for answer in one.answers} for one in result.questions}


@pytest.fixture(scope="module")
def benchmark():
    return runpy.run_path(str(Path(__file__).parents[1] / "benchmarks" / "riichi.py"))


def test_random_hands_score_as_another_scorer_has_them(benchmark):
    assert [*benchmark["differences"](2000, random.Random(1))] == []


def test_shortcuts_change_no_random_hand(benchmark, monkeypatch):
    monkeypatch.setattr("sikwu.scoring.effort.MOST_STEPS", 10**9)
    rng = random.Random(2)
    for number in range(120):
        case = benchmark["random_case"](rng)
        hidden = min(len(case.melds), number % 3) if number % 4 == 0 else 0
        (hand, _), facts = benchmark["own_call"](case._replace(melds=case.melds[hidden:]))
        may_be_open = ["seat", "round", "self_draw", "winning_tile", "riichi"]
        for name in rng.sample(may_be_open + ([] if hidden else ["dora_indicators"]), 3 - hidden):
            del facts[name]
        hand, house = hand + " (xxxx)" * hidden, facts.pop("house_rules")
        plain = replace(house, system=replace(house.system, shortcuts={}))
        assert score(hand, house_rules=house, **facts) == score(hand, house_rules=plain, **facts), (
            hand,
            facts,
        )


def test_the_breakdown_shows_how_the_fu_add_up():
    result = scored("123m777p55z (1111z) (2222s)", "2m")
    assert [(one.id, one.value, "".join(one.tiles)) for one in result.breakdown] == [
        ("base", 20, ""),
        ("closed_ron", 10, ""),
        ("concealed_pung", 4, "7p7p7p"),
        ("concealed_kong", 16, "2s2s2s2s"),
        ("concealed_kong", 32, "1z1z1z1z"),
        ("value_pair", 2, "5z5z"),
        ("kanchan", 2, "2m"),
        ("rounding", 4, ""),
    ]
    assert (result.total, result.fu) == (3, 90)
    assert [one.text for one in result.notes] == ["90 fu", "Mangan"]


def test_dora_are_no_yaku():
    result = scored("234m067p34588999s", dora_indicators="8s")
    assert (result.reason, result.total, result.payments) == ("below_minimum", 0, ())
    assert "no yaku" in result.message


@pytest.mark.parametrize(
    ("hand", "tile", "facts", "by_book"),
    [
        ("234m067p34588s [777z]", "2m", {}, (2000, 1000, 1000)),
        (
            PINFU,
            "2m",
            {"riichi": True, "dora_indicators": "7s", "ura_indicators": "none"},
            (7700, 7700, 8000),
        ),
        ("22334455667788p", "8p", {"dora_indicators": "1p2p"}, (32000, 24000, 24000)),
        ("11122z [555z] [666z] [777z]", "2z", {}, (64000, 32000, 64000)),
        ("234m567p345999s11z", "2m", {"seat": "east", "last_tile": True}, (2400, 2400, 2000)),
        (PINFU, "2m", {"human": True, "dora_indicators": "1m"}, (2000, 8000, 8000)),
        ("12334556788999m", "1m", {"human": True}, (12000, 12000, 12000)),
    ],
)
def test_the_rule_books_differ(hand, tile, facts, by_book):
    results = [scored(hand, tile, {"preset": book}, **facts) for book in ("tenhou", "ema", "wrc")]
    assert tuple(sum(paid(result).values()) for result in results) == by_book


def test_house_rules_change_values():
    rules = {"values": {"open_honitsu": 3, "renhou": 13, "pinfu": 0}, "own_patterns": {"Daisharin": 13}}
    assert scored("123345567m44z [999m]", "1m", rules).total == 3
    assert paid(scored(PLAIN, rules=rules, human=True)) == {"discarder": 32000}
    assert han(scored(PINFU, rules=rules, own_patterns="daisharin")) == {"own_pattern": 13}
    assert scored(PINFU, rules=rules, self_draw=True).fu == 30


def test_what_changes_the_money_is_asked():
    result = score(PINFU, "riichi")
    assert list(asked(result)) == ["self_draw", "winning_tile", "riichi", "dora_indicators", "seat"]
    assert list(asked(scored(PINFU, seat=None))) == ["seat"]
    assert scored(PINFU, seat=None).needs == ("seat",)
    assert paid(scored(PINFU, seat=None, discarder="east")) == {"east": 1000}


def test_han_that_leave_a_hand_at_the_same_limit_are_not_asked():
    hand = "123345567m44z [111z]"  # 2 han, and another in the East round
    assert list(asked(scored(hand, "1m", round=None, dora_indicators="24m"))) == []  # 6 or 7 han
    assert list(asked(scored(hand, "1m", round=None, dora_indicators="124m"))) == ["round"]  # 7 or 8
    counted = scored(
        "22334455667788m", "2m", riichi=True, self_draw=True, ura_indicators=None, dora_indicators="1z"
    )
    assert (counted.total, counted.questions) == (13, ())


def test_riichi_is_asked_where_only_its_ura_dora_would_pass_a_limit():
    mangan = {"hand": "678m345789p55666z", "tile": "5p", "dora_indicators": "5z"}  # with 4 han, or 5
    assert list(asked(scored(**mangan, riichi=None))) == ["riichi"]
    assert list(asked(scored(**mangan, riichi=True))) == ["ura_indicators"]


def test_the_wait_is_asked_only_while_fu_matter():
    hand = "234m567p88222s [777z]"
    assert list(asked(scored("234m567p88999s [777z]", None, self_draw=True))) == []
    assert list(asked(scored(hand, None, self_draw=True))) == ["winning_tile"]
    assert list(asked(scored(hand, None, self_draw=True, dora_indicators="6z1s"))) == []


def test_indicators_are_asked_in_turn():
    assert "riichi" not in asked(scored("234m567p34588s [777z]", riichi=None))
    answers = asked(scored("234m567p34588s [7777z]", dora_indicators=None))["dora_indicators"]
    assert [answers.get(one) for one in ("none", "7s", "6z", "7z")] == [1, 3, 5, None]
    assert list(asked(scored(PINFU, riichi=None, dora_indicators="1z"))) == ["riichi"]
    assert list(asked(scored(PINFU, riichi=None, ippatsu=True, dora_indicators="1z"))) == ["ura_indicators"]
    assert list(asked(scored(PINFU, riichi=True, dora_indicators=None, ura_indicators="12z"))) == [
        "dora_indicators"
    ]
    assert asked(scored("19m19p19s12345677z", None, riichi=None, dora_indicators=None)) == {}


def test_naming_a_face_down_kong_keeps_its_red_five():
    assert han(scored("234m567p34588s (xxxx)", melds="(0555m)")) == {"tanyao": 1, "aka_dora": 1}


def test_waits_say_which_tiles_need_a_yaku():
    result = score("23m567p34588s [678s]", "riichi", **KNOWN)
    assert [(one.tile, one.valid, one.may_win) for one in result.waits] == [
        ("1m", False, False),
        ("4m", True, True),
    ]


@pytest.mark.parametrize("hand", ["4567888p", "2223444s", "112233p44z", "666s22444z"])
def test_two_face_down_kongs_need_no_facts(hand):
    result = score(f"{hand} (xxxx) (xxxx)", "riichi")
    assert result.waits or "melds" in asked(result)


@pytest.mark.parametrize(
    ("hand", "facts"),
    [
        ("234m567p34588s [777z]", {"riichi": True}),
        ("234m567p34588s [777z]", {"riichi": None, "riichi_players": "south"}),
        (PINFU, {"ippatsu": True}),
        (PINFU, {"riichi_players": "south"}),
        (PINFU, {"riichi": True, "earthly": True, "self_draw": True}),
        (PINFU, {"earthly": True}),
        (PINFU, {"kong_replacement": True, "self_draw": True}),
        ("234m567p34588s (7777z)", {"kong_replacement": True, "self_draw": True, "last_tile": True}),
        (
            "234m567p34588s (7777z)",
            {"kong_replacement": True, "self_draw": True, "riichi": True, "ippatsu": True},
        ),
        (PINFU, {"dora_indicators": "88s", "ura_indicators": "8s", "riichi": True}),
        (PINFU, {"dora_indicators": "2m", "robbing_kong": True}),
        (PINFU, {"norths": 1}),
        (PINFU, {"liable": "west"}),
    ],
)
def test_impossible_facts(hand, facts):
    assert scored(hand, **facts).reason == "bad_context"


@pytest.mark.parametrize("facts", [{"dora_indicators": "123456z"}, {"ura_indicators": "1z"}, {"fu": 30}])
def test_facts_that_are_errors(facts):
    with pytest.raises(InputError) as error:
        scored(PINFU, **facts)
    assert error.value.field in facts


def test_honba_and_deposits_outside_a_game():
    result = scored(PINFU, self_draw=True, honba=2, deposits=1, riichi_players="west")
    assert [(one.payer, one.payee, one.amount) for one in result.payments] == [
        ("east", "south", 900),
        ("west", "south", 600),
        ("north", "south", 600),
        ("pot", "south", 2000),
        ("west", "pot", 1000),
    ]


@pytest.mark.parametrize(
    ("book", "facts", "owed"),
    [
        ("tenhou", {"self_draw": True}, {"west": 64300}),
        ("tenhou", {"discarder": "north"}, {"west": 32300, "north": 32000}),
        ("tenhou", {"discarder": "west"}, {"west": 64300}),
        ("ema", {"discarder": "north"}, {"west": 16000, "north": 16300}),
        ("wrc", {"discarder": "north"}, {"west": 16000, "north": 48300}),
        ("wrc", {"self_draw": True}, {"west": 40300, "east": 16000, "north": 8000}),
    ],
)
def test_liability(book, facts, owed):
    result = scored("11122z [555z] [666z] [777z]", "2z", {"preset": book}, liable="west", honba=1, **facts)
    assert paid(result) == owed


def test_sanma():
    hand = "999m234567p88s [777z]"
    result = scored(hand, "2p", SANMA, dora_indicators="1m3z", norths=1, self_draw=True, honba=1)
    assert han(result) == {"chun": 1, "dora": 4, "nukidora": 1}
    assert paid(result) == {"east": 6100, "west": 3100}
    assert paid(scored(hand, "2p", SANMA, norths=0, honba=1)) == {"discarder": 1500}
    assert asked(scored(hand, "2p", SANMA)) == {"norths": {0: 1, 1: 2, 2: 3, 3: 4, 4: 5}}
    assert "rinshan" in han(scored(hand, "2p", SANMA, norths=1, self_draw=True, kong_replacement=True))
    assert scored(hand, "2p", SANMA, dora_indicators="2m").reason == "bad_context"
    assert scored(PINFU, rules=SANMA).reason == "bad_tiles"
    assert scored("999m234p88s [567p] [777z]", "2p", SANMA).reason == "chow_not_allowed"
    assert house_rules(SANMA | {"starting_points": 30000}, "riichi").setup.starting_points == 30000
