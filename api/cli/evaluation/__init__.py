"""`sikwu evaluate`."""
