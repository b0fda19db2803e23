"""Labelled photos: reading them, rendering them and measuring on them."""
