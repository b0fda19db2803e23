"""Tiles, notation and rules. Plain Python that knows nothing about images."""

from sikwu.scoring.errors import InputError
from sikwu.scoring.result import Answer, Question, Reason, Score, ScoredPattern
from sikwu.scoring.scorer import score

__all__ = ["Answer", "InputError", "Question", "Reason", "Score", "ScoredPattern", "score"]
