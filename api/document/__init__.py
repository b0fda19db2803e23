"""All that the page knows is one JSON document, which the phone keeps. It changes only through `apply`.

This package needs only the standard library and `sikwu.scoring`, so it runs in a browser as well as a server.
"""

from sikwu.api.document.applying import Applied, apply
from sikwu.api.document.format import Document, new_document
from sikwu.api.document.requests import answer
from sikwu.api.document.views import view

__all__ = ["Applied", "Document", "answer", "apply", "new_document", "view"]
