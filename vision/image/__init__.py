"""Decoding, resampling and drawing.

`crops`, `resize` and `photo` also run in a browser, which has neither OpenCV nor Pillow. They leave the work
on pixels to `backend`.
"""
