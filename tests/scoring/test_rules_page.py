"""The rules page must list what the catalogue does, and its examples must score as it says."""

import re
import tomllib
from pathlib import Path

import pytest

from sikwu.scoring import house_rules, score
from sikwu.scoring.systems.catalogue import catalogue

PAGE = (Path(__file__).parents[2] / "docs" / "rules.md").read_text("utf-8")
SECTIONS = {part.split("\n")[0].lower().replace(" ", "-"): part for part in PAGE.split("\n## ")}
SYSTEMS = {system.id: system for system in catalogue(house_rules()).systems}
ROW = re.compile(
    r"^\| `(\w+)` \| (.+?) \| (.+?) \| ×?(\d+|limit) \|.*\| `([^`]+)`([^|]*)\| (\d+) \|$", re.MULTILINE
)
EXAMPLES = [(rules, row) for rules in SYSTEMS for row in ROW.findall(SECTIONS[rules])]


@pytest.mark.parametrize("rules", SYSTEMS)
def test_every_pattern_is_listed(rules):
    listed = {
        (id_, name, frozenset(zh.split()), value) for id_, name, zh, value, *_ in ROW.findall(SECTIONS[rules])
    }
    assert listed == {
        (
            one.id,
            one.name,
            frozenset([one.name_zh, one.name_zh_hans]),
            "limit" if one.limit else str(one.value),
        )
        for one in SYSTEMS[rules].patterns
    }


@pytest.mark.parametrize("rules", SYSTEMS)
def test_every_option_is_listed(rules):
    extras = {pattern.id for pattern in SYSTEMS[rules].patterns if not pattern.played}
    for option in SYSTEMS[rules].options:
        default = "not set" if option.default is None else str(option.default).lower()
        assert option.id in {"stake", *extras} or f"| `{option.id}` | {default} |" in SECTIONS[rules]


@pytest.mark.parametrize(("rules", "row"), EXAMPLES, ids=[f"{rules}-{row[0]}" for rules, row in EXAMPLES])
def test_each_example(rules, row):
    pattern, *_, hand, extras, total = row
    facts = {"seat": "south", "round": "east", "self_draw": rules == "guangdong"}
    facts |= {
        fact: {"": True, "false": False}.get(value, value)
        for fact, value in re.findall(r"`(\w+)=?(\w*)`", extras)
    }
    house = {one.id: True for one in SYSTEMS[rules].options if one.id == pattern and one.default is False}
    result = score(hand, rules, house_rules=house, **facts)
    assert pattern in [one.id for one in result.patterns]
    assert result.total == int(total)


def test_the_house_rules_example():
    house = house_rules(tomllib.loads(PAGE.split("```toml")[1].split("```")[0]))
    assert score("222m555p88s [333s] [999m] 1f", house_rules=house, seat="south").total == 4
