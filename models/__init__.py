"""The networks: their definitions, their training and their shipped weights."""
