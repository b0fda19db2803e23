"""Tiles, notation and rules. Plain Python that knows nothing about images.

`core` holds tiles and shapes, `systems` the rule books and `game` the money. Each imports only those before
it. The modules beside them are `scorer` and its steps, which deal with facts that were not given.
"""

from sikwu.scoring.core.errors import InputError
from sikwu.scoring.core.result import Answer, Payment, Question, Reason, Score, ScoredPattern, Unit, Wait
from sikwu.scoring.game.agreed import Price, prices
from sikwu.scoring.game.results import Result, Table, table
from sikwu.scoring.scorer import score
from sikwu.scoring.systems.house import house_rules, load_house_rules
from sikwu.scoring.systems.system import HouseRules

__all__ = [
    "Answer",
    "HouseRules",
    "InputError",
    "Payment",
    "Price",
    "Question",
    "Reason",
    "Result",
    "Score",
    "ScoredPattern",
    "Table",
    "Unit",
    "Wait",
    "house_rules",
    "load_house_rules",
    "prices",
    "score",
    "table",
]
