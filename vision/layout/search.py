"""Chooses which runs are the player's hand: one scored search, by geometry and by what makes a legal hand."""

import math
from collections import defaultdict

from sikwu.vision.layout.parts import Part, parts_of
from sikwu.vision.layout.play import Play
from sikwu.vision.layout.runs import Run
from sikwu.vision.layout.selection import Selection, select, size_cost

CLOSE_CALL = 2.0  # a choice that costs less than this over the best is worth a doubt

_MOST_ANCHORS, _MOST_RUNS, _KEPT_PER_SIZE, _MOST_WEIGHED = 3, 14, 6, 24

Choice = tuple[float, tuple[Part, ...]]


def search(runs: list[Run], play: Play) -> list[Selection]:
    """The best selection, then those that come close to it. Empty if no run can be part of a hand."""
    parts = {run: found for run in runs if (found := parts_of(run))}
    anchors = sorted(parts, key=lambda run: run.prominence, reverse=True)[:_MOST_ANCHORS]
    anchors = [run for run in anchors if run.prominence > 0.4 * anchors[0].prominence]
    choices = [choice for anchor in anchors for choice in _choices(anchor, parts, anchors[0].side)]
    bounded = [
        (cost + size_cost(sum(part.size for part in chosen)), cost, chosen) for cost, chosen in choices
    ]
    selections: list[Selection] = []
    best = math.inf
    for least, cost, chosen in sorted(bounded, key=lambda entry: entry[0])[:_MOST_WEIGHED]:
        if least < best + CLOSE_CALL:
            selections.append(select(chosen, cost, play))
            best = min(best, selections[-1].cost)
    return sorted((one for one in selections if one.cost < best + CLOSE_CALL), key=lambda one: one.cost)


def _choices(anchor: Run, parts: dict[Run, list[Part]], usual_side: float) -> list[Choice]:
    """Takes the anchor and decides each nearby run in turn, keeping the cheapest few choices of each size."""
    gaps = _gaps(anchor, parts)
    nearby = sorted(gaps, key=lambda run: gaps[run] / (3 if _is_tidy(parts[run]) else 1))[:_MOST_RUNS]
    strays = [run for run in gaps if not _is_tidy(parts[run])]
    # Costs count from leaving every run out, so that different anchors compare.
    choices: list[Choice] = [(part.cost - _claim(part, usual_side), (part,)) for part in parts[anchor]]
    for run in nearby:
        crowded = len(run.tiles) < 5 and any(
            other is not run and not anchor.is_in_line(other) and run.gap_to(other) < 1.2 for other in strays
        )
        options = [
            (part.cost + _placement(part, anchor, gaps[run], crowded) - _claim(part, usual_side), part)
            for part in parts[run]
        ]
        grown = [(cost + extra, (*chosen, part)) for cost, chosen in choices for extra, part in options]
        choices = _cheapest(choices + grown)
    return choices


def _cheapest(choices: list[Choice]) -> list[Choice]:
    by_size = defaultdict(list)
    for choice in sorted(choices, key=lambda choice: choice[0]):
        by_size[min(sum(part.size for part in choice[1]), 15)].append(choice)
    return [choice for kept in by_size.values() for choice in kept[:_KEPT_PER_SIZE]]


def _is_tidy(parts: list[Part]) -> bool:
    """Melds or several bonus tiles, which discards seldom are by chance."""
    return any(not part.loose and len(part.tiles) > 1 for part in parts)


def _gaps(anchor: Run, parts: dict[Run, list[Part]]) -> dict[Run, float]:
    """How far each run is from the anchor. Melds, and the rest of its line, serve as stepping stones."""
    gaps = {run: anchor.gap_to(run) for run in parts if run is not anchor}
    stones = [run for run in gaps if _is_tidy(parts[run]) or (len(run.tiles) > 1 and anchor.is_in_line(run))]
    for stone in sorted(stones, key=gaps.__getitem__)[:_MOST_RUNS]:
        for run in gaps:
            gaps[run] = min(gaps[run], max(gaps[stone], stone.gap_to(run)) + 0.2)
    return gaps


def _claim(part: Part, usual_side: float) -> float:
    """The gain from explaining these tiles: much for a meld or a flower, little for a faint speck."""
    tidy = len(part.tiles) - len(part.loose)
    weight = (
        min(part.run.side / usual_side, 1.1) * sum(tile.presence for tile in part.tiles) / len(part.tiles)
    )
    shown = any(tile.faces for tile in part.tiles)
    return weight * shown * (0.5 * len(part.tiles) + (2 + 0.2 * tidy if not part.loose else 0))


def _placement(part: Part, anchor: Run, gap: float, crowded: bool) -> float:
    """How odd it would be for this part of the hand to lie where it does."""
    run = part.run
    mine, theirs = anchor.nearest(run)
    cost = 8 * max(abs(math.log(theirs.side / mine.side)) - 0.25 - 0.02 * gap, 0)
    cost += -2 * math.log(max(tile.belief or tile.presence for tile in run.tiles))
    if len(run.tiles) > 2 and len(anchor.tiles) > 2 and not anchor.is_parallel(run):
        cost += 2 if part.loose else 0.7
    if not part.loose:
        lone = len(part.tiles) == 1
        # Nothing but its looks vouches for a lone flower, as it does not count towards the 14.
        cost += 7 * lone * (1 - part.tiles[0].presence)
        return cost + 0.5 * max(gap - (3 if lone else 5), 0) + crowded * (4 if lone else 1.5)
    if len(part.loose) > 1 and not anchor.is_in_line(run):
        cost += 1 + 0.4 * len(part.loose)
    return cost + 0.5 * max(gap - 2, 0) + 4 * crowded
