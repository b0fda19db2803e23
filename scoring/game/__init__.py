"""Payments, and the ledger of a game."""
