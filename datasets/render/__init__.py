"""Seeded scenes of tiles on a table, with exact labels, for what real photos lack."""
