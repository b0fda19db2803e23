"""Tiles, notation, splitting, and the facts and results of a win."""
