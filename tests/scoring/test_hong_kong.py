import re
from pathlib import Path

import pytest

from sikwu.scoring import score
from sikwu.scoring.hong_kong import CHICKEN_HAND, LIMIT_HANDS, PATTERNS

KNOWN = {"seat": "south", "round": "east", "self_draw": False}
RULES_PAGE = (Path(__file__).parents[2] / "docs" / "rules.md").read_text("utf-8")
ROW = re.compile(r"^\| `(\w+)` \| (.+?) \| (.+?) \| (\d+).*?\| `([^`]+)`([^|]*)\| (\d+) \|$", re.MULTILINE)


def ids(result):
    return sorted(pattern.id for pattern in result.patterns)


def test_the_rules_page_lists_every_pattern():
    listed = {(id_, name, chinese, int(fan)) for id_, name, chinese, fan, *_ in ROW.findall(RULES_PAGE)}
    assert listed == {(p.id, p.name, p.name_zh, p.value) for p in (CHICKEN_HAND, *PATTERNS, *LIMIT_HANDS)}


@pytest.mark.parametrize("row", ROW.findall(RULES_PAGE), ids=lambda row: row[0])
def test_the_rules_page_examples(row):
    pattern, *_, hand, extras, total = row
    facts = {fact: value or True for fact, value in re.findall(r"`(\w+)=?(\w*)`", extras)}
    result = score(hand, **KNOWN | facts)
    assert pattern in ids(result)
    assert result.total == int(total)


def test_the_best_split_wins():
    assert ids(score("222333444p678s99s 1f", **KNOWN)) == ["all_chows", "concealed_hand"]
    assert ids(score("222333444p666s99s 1f", **KNOWN)) == ["all_pungs", "concealed_hand"]


def test_a_series_absorbs_only_its_own_seat_flower():
    assert ids(score("234m567p88s [345s] [999m] 25678f", **KNOWN)) == ["flower_set", "seat_flower"]


def test_a_sum_is_capped_but_listed_whole():
    result = score("222444666888p99p", **KNOWN | {"self_draw": True}, last_tile=True)
    assert (result.total, sum(pattern.value for pattern in result.patterns)) == (13, 14)


@pytest.mark.parametrize(
    ("hand", "facts", "reason", "words"),
    [
        ("234m567p88s [345s]", {}, "bad_tiles", "has 11"),
        ("222m567p88s [234m] [234m]", {}, "bad_tiles", "2m"),
        ("234m567p88s [345s] [999m] 33f", {}, "bad_tiles", "3f"),
        ("234m567p88s [346s] [999m]", {}, "bad_tiles", "[346s]"),
        ("234m567p88s [123z] [999m]", {}, "bad_tiles", "[123z]"),
        ("234m567p88s [89m1p] [999p]", {}, "bad_tiles", "[89m1p]"),
        ("234m567p88s [345s] (999m)", {}, "bad_tiles", "(999m)"),
        ("234m567p88s [345s] [111f]", {}, "bad_tiles", "[111f]"),
        ("234m567p88s [345s] [999m] 1f", {"flowers": False}, "bad_tiles", "without flowers"),
        ("234m567p88s [345s] [999m]", {"winning_tile": "9m"}, "bad_context", "9m"),
        ("234m567p88s [345s] [999m]", {"robbing_kong": True, "self_draw": True}, "bad_context", "self-drawn"),
        ("234m567p88s [345s] [999m]", {"robbing_kong": True, "last_tile": True}, "bad_context", "last tile"),
        ("234m567p88s [345s] [999m]", {"robbing_kong": True, "winning_tile": "8s"}, "bad_context", "fourth"),
        ("234m567p88s [345s] [999m]", {"kong_replacement": True}, "bad_context", "needs a kong"),
        ("234m567p88s [345s] [9999m]", {"kong_replacement": True}, "bad_context", "self-drawn"),
        ("234m567p34588s999m", {"heavenly": True, "self_draw": True}, "bad_context", "East"),
        ("234m567p34588s (9999m)", {"earthly": True}, "bad_context", "no melds"),
        ("235m567p88s [345s] [999m]", {"heavenly": True}, "bad_context", "heavenly"),  # before not_winning
        ("235m567p88s [345s] [999m]", {}, "not_winning", "four sets"),
        ("2255m3377p4488s66z", {}, "not_winning", "four sets"),
        ("234m567p88s [345s] [999m]", {}, "below_minimum", "1 fan of the 3"),
    ],
)
def test_rejections_name_their_cause(hand, facts, reason, words):
    result = score(hand, **KNOWN | facts)
    assert (result.valid, result.reason) == (False, reason)
    assert words in result.message
