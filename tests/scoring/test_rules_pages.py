"""The tables on each system's page are made from the code. Run this file to write them afresh."""

import re
import tomllib
from pathlib import Path

import pytest

from sikwu.scoring import house_rules, score
from sikwu.scoring.catalogue import system_entry
from sikwu.scoring.core.result import in_english
from sikwu.scoring.rulebook.facts import COMMON_FACTS
from sikwu.scoring.rulebook.options import COMMON_OPTIONS
from sikwu.scoring.systems import SYSTEMS

DOCS = Path(__file__).parents[2] / "docs"
SCOPES = {"hand": "the hand", "agreed": "a total", "deal": "the deal", "draw": "a draw", "game": "the game"}


def page_of(system):
    return DOCS / "rules" / f"{system.id}.md"


def written(value):
    return "not set" if value in (None, {}) else str(value).lower() if isinstance(value, bool) else str(value)


def markdown(headings, rows):
    return "".join(f"| {' | '.join(row)} |\n" for row in (headings, ["---"] * len(headings), *rows))


def facts_text(facts):
    return ", ".join(
        facts_text(value)
        if name == "house_rules"
        else f"`{name}`"
        if value is True
        else f"`{name}={written(value)}`"
        for name, value in facts.items()
    )


def pattern_row(pattern, entry):
    value = "limit" if entry.limit else in_english(entry.value, entry.unit)
    absorbs = f" Absorbs {', '.join(f'`{one}`' for one in pattern.absorbs)}." if pattern.absorbs else ""
    facts = facts_text(pattern.example.facts)
    return (
        f"`{pattern.id}`",
        pattern.name,
        " ".join(dict.fromkeys([entry.name_zh, entry.name_zh_hans, entry.name_ja])),
        value if entry.played else f"{value}, off",
        entry.description + absorbs,
        f"`{pattern.example.hand}`" + (f" with {facts}" if facts else ""),
        str(pattern.example.total),
    )


def fact_row(fact):
    choices = ", ".join(f"`{choice}`" for choice, _ in fact.choices)
    kind = choices if fact.kind == "choice" else fact.kind
    return f"`{fact.id}`", kind, SCOPES[fact.scope], "yes" if fact.question else "", fact.description


def option_row(option, entry):
    choices = [f"`{written(choice)}`" for choice, _ in option.choices if not isinstance(choice, bool | None)]
    words = f"{option.name.en}{': ' if choices else ''}{', '.join(choices)}. {entry.description}"
    return f"`{option.id}`", written(entry.default), words.strip()


def tables(system):
    entry = system_entry(house_rules(None, system.id))
    patterns = map(pattern_row, system.patterns, entry.patterns)
    options = zip(system.options.values(), entry.options, strict=True)
    return {
        "patterns": f"Each example has {facts_text(system.example_facts)}, unless it says otherwise.\n\n"
        + markdown(("id", "Name", "漢字", "Value", "Condition", "Example", "Its total"), patterns),
        "facts": markdown(
            ("Fact", "Kind", "Goes with", "Asked", "Says"),
            [fact_row(fact) for fact in system.facts.values() if fact not in COMMON_FACTS],
        ),
        "options": markdown(
            ("Option", "Default", "Does"),
            [option_row(*pair) for pair in options if pair[0] not in COMMON_OPTIONS],
        ),
    }


def current(system):
    text = page_of(system).read_text("utf-8")
    for name, content in tables(system).items():
        start, _, rest = text.partition(f"<!-- {name} -->")
        text = f"{start}<!-- {name} -->\n\n{content}\n{rest[rest.index('<!-- end -->') :]}"
    return text


@pytest.mark.parametrize("system", SYSTEMS, ids=lambda system: system.id)
def test_a_systems_page_is_current(system):
    assert page_of(system).read_text("utf-8") == current(system), f"Run: python {Path(__file__).name}"
    assert f"(rules/{system.id}.md)" in (DOCS / "rules.md").read_text("utf-8")


def test_the_house_rules_example():
    page = (DOCS / "rules.md").read_text("utf-8")
    house = house_rules(tomllib.loads(re.findall(r"```toml(.*?)```", page, re.DOTALL)[0]))
    hand = "222m555p88s [333s] [999m] 1f"
    assert score(hand, house_rules=house, seat="south").total == 4
    assert score(hand, house_rules=house, seat="south", own_patterns="一條龍").total == 7


if __name__ == "__main__":
    for one in SYSTEMS:
        page_of(one).write_text(current(one), "utf-8")
