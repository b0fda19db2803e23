"""A camera's frames: what to tell the player about their aim, and what several frames show together."""
