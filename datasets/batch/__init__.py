"""Labels a folder of photos."""
