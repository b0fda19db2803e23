"""Each person's totals over many games. It reads only a small summary of each game.

A person is their name, whatever its case or spacing, so they are the same person on every phone.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache
from math import ceil

from sikwu.api.document.format import Best, Place, Summary, Tally, Typed
from sikwu.scoring import InputError, Unit
from sikwu.scoring.core.hand import Hand
from sikwu.scoring.core.notation import format_hand, tidy
from sikwu.scoring.core.result import without_trailing_zeros
from sikwu.scoring.game.events import Adjustment, Deal, Game, Win
from sikwu.scoring.game.replay import replay
from sikwu.scoring.scorer import parse_layouts
from sikwu.scoring.systems import SYSTEMS

_MOST_POINTS = 40  # on a line of the chart
_NOTHING = Decimal(0)
_UNITS = {system.id: system.unit for system in SYSTEMS}


@dataclass
class Query:
    system: Typed | None = None  # the latest game's, unless this one was played in the span
    # The span in which games started, in ISO 8601 and UTC, without its end. Either may be left open.
    since: Typed = ""
    until: Typed = ""
    listed: Place = 20  # how many of the latest games to list
    person: Typed = ""  # whose `tablemates` to list


@dataclass
class Member:
    name: str
    aliases: list[str]  # other spellings that count as this person


@dataclass
class Ranked(Tally):
    """One person's tallies, added up."""

    rank: int = 1
    games: int = 0
    best_started: str = ""  # the game that their best hand was in
    trend: list[Decimal] = field(default_factory=list)  # their total at each of the chart's points


@dataclass
class ListedGame:
    game: Summary
    is_copy: bool  # another copy of it counts in its place


@dataclass
class Standings:
    roster: list[Member]  # of all time, with those who played last first
    systems: list[str]  # that were played in the span
    system: str | None
    unit: Unit | None
    rows: list[Ranked]
    points: list[str]  # when the game at each of the chart's points started
    games: list[ListedGame]  # of every system, the latest first
    game_count: int
    tablemates: list[str]  # who played in a game with the query's person, so are hardly the same person


def has_begun(game: Game) -> bool:
    """Until then nobody has a result, though placings would give them one."""
    return any(isinstance(event, Deal | Adjustment) for event in game.events)


def hand_of(win: Win) -> str | None:
    """Where nobody had to say which sets were claimed, only those that surely were are written so."""
    if win.layouts[1:]:
        with suppress(InputError):  # a loaded file may hold any text as a hand
            first, *others = parse_layouts(win.layouts)
            sure = [one for one in first.melds if one.is_kong or all(one in other.melds for other in others)]
            rest = [tile for one in first.melds if one not in sure for tile in one.tiles]
            return format_hand(
                Hand([*first.concealed, *rest], sure, first.bonus, first.hidden_kongs, first.red)
            )
    return next(iter(win.layouts), None)


def summary_of(game: Game) -> Summary:
    tables = replay(game)
    system, results = tables[-1].house.system, tables[-1].results() if has_begun(game) else {}
    tallies = {one.id: Tally(one.name, results.get(one.id, _NOTHING)) for one in game.people}
    deals = [(one, table) for one, table in zip(game.events, tables, strict=True) if isinstance(one, Deal)]
    for deal, table in deals:
        for win in deal.wins:
            tally = tallies[win.winner or ""]
            tally.wins += 1
            tally.self_draws += bool(win.facts.get("self_draw"))
            # A game from format 1 may have changed system, and totals in two units cannot be compared.
            if table.house.system is system and win.total is not None:
                _keep_best(tally, Best(win.total, hand_of(win)))
        if deal.discarder and any(not win.facts.get("self_draw") for win in deal.wins):
            tallies[deal.discarder].deal_ins += 1
    return Summary(
        game.id, game.events[0].time, system.id, len(deals), tables[-1].is_over, [*tallies.values()]
    )


def with_alias(aliases: Mapping[str, str], name: str, into: str | None) -> dict[str, str]:
    """Counts `name` as `into`, or with None as a person of its own again."""
    if into is None:
        return {alias: person for alias, person in aliases.items() if alias != tidy(name)}
    alias, person = _person(aliases, name), _person(aliases, into)
    return dict(aliases) if alias == person else {**aliases, alias: person}


def with_aliases(aliases: Mapping[str, str], more: Mapping[str, str]) -> dict[str, str]:
    """A name that already counts as someone stays so."""
    joined = dict(aliases)
    for alias, person in more.items():
        if alias not in joined:
            joined = with_alias(joined, alias, person)
    return joined


def has_results(game: Summary) -> bool:
    return bool(game.hands or any(one.result for one in game.players))


def standings(summaries: Iterable[Summary], aliases: Mapping[str, str], query: Query) -> Standings:
    """Of two copies of a game, the one that is given last counts."""
    games = list(summaries)
    counted = {one.id: one for one in games}
    games.sort(key=lambda one: one.started)
    person = cache(lambda name: _person(aliases, name))
    roster = _roster(games, person)
    tablemates = _tablemates(games, person, person(query.person)) if query.person else set()
    if query.since or query.until:
        games = [one for one in games if one.started and query.since <= one.started < (query.until or "~")]
    played = [one for one in games if counted[one.id] is one and one.system in _UNITS and has_results(one)]
    systems = list(dict.fromkeys(one.system for one in reversed(played) if one.system))
    system = query.system if query.system in systems else next(iter(systems), None)
    rows, points = _ranked([one for one in played if one.system == system], person, roster)
    listed = [ListedGame(one, counted[one.id] is not one) for one in games[::-1][: query.listed]]
    return Standings(
        [*roster.values()],
        sorted(systems),
        system,
        _UNITS.get(system or ""),
        rows,
        points,
        listed,
        len(games),
        [roster[key].name for key in roster if key in tablemates],
    )


def _person(aliases: Mapping[str, str], name: str) -> str:
    person, seen = tidy(name), set()
    while person in aliases and person not in seen:  # only a damaged file holds a loop
        seen.add(person)
        person = aliases[person]
    return person


def _tablemates(games: Sequence[Summary], person: Callable[[str], str], key: str) -> set[str]:
    tables = ({person(one.name) for one in game.players} for game in games)
    return {other for table in tables if key in table for other in table} - {key}


def _roster(games: Sequence[Summary], person: Callable[[str], str]) -> dict[str, Member]:
    """Each is shown as their name was last typed."""
    spellings: dict[str, dict[str, str]] = {}
    for name in dict.fromkeys(one.name for game in reversed(games) for one in game.players):
        spellings.setdefault(person(name), {}).setdefault(tidy(name), name)
    # The spelling that the others were merged into may have gone with a deleted game.
    return {
        key: Member(own.pop(key if key in own else next(iter(own))), [*own.values()])
        for key, own in spellings.items()
    }


def _ranked(
    games: Sequence[Summary], person: Callable[[str], str], roster: Mapping[str, Member]
) -> tuple[list[Ranked], list[str]]:
    rows: dict[str, Ranked] = {}
    points: list[str] = []
    stride = ceil(len(games) / _MOST_POINTS)
    for number, game in enumerate(games, 1):
        for key in dict.fromkeys(person(one.name) for one in game.players):
            if key not in rows:
                rows[key] = Ranked(roster[key].name, trend=[_NOTHING] * len(points))
            rows[key].games += 1
        for tally in game.players:
            row = rows[person(tally.name)]
            row.result += tally.result
            row.wins += tally.wins
            row.self_draws += tally.self_draws
            row.deal_ins += tally.deal_ins
            if tally.best and _keep_best(row, tally.best):
                row.best_started = game.started
        if (len(games) - number) % stride == 0:
            points.append(game.started)
            for row in rows.values():
                row.result = without_trailing_zeros(row.result)
                row.trend.append(row.result)
    ranked = sorted(rows.values(), key=lambda row: -row.result)
    for place, row in enumerate(ranked[1:], 1):
        row.rank = ranked[place - 1].rank if row.result == ranked[place - 1].result else place + 1
    return ranked, points


def _keep_best(tally: Tally, hand: Best) -> bool:
    """Of two that are worth as much, one whose tiles are known is better."""
    best = tally.best
    if is_better := best is None or (hand.total, bool(hand.hand)) > (best.total, bool(best.hand)):
        tally.best = hand
    return is_better
