"""`sikwu site`: the page as a static site, which scores on the phone alone.

`build` writes it. `web/` is the JavaScript that it adds to the page, and `phone` the Python that this calls.
"""
