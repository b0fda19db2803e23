"""The two networks: their definitions, their shipped weights and the runtime that serves them."""
