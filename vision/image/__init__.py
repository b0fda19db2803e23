"""Decoding, resampling and drawing."""
