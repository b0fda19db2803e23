"""Every action, by name. Each is a function that changes a copy of the state, or raises `RefusedError`."""

from sikwu.api.document.actions import facts, game, hand, loading, memory, past_games, settings, sharing
from sikwu.api.document.actions.registry import ACTIONS

__all__ = ["ACTIONS", "facts", "game", "hand", "loading", "memory", "past_games", "settings", "sharing"]
