"""A static host on loopback, with no special headers, that can be stopped, changed and made to fail."""

import gzip
import mimetypes
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SUB_PATH = "/club/mahjong%20night/"


class StaticHost:
    """`tamper(path, body)` may return another body, or None to drop the connection."""

    def __init__(self, folder):
        self.folder, self.sent, self.port, self.tamper = folder, [], 0, lambda path, body: body
        self.missing = lambda path: None  # is told of each 404
        self._server = None

    @property
    def address(self):
        return f"http://127.0.0.1:{self.port}{SUB_PATH}"

    def start(self):
        handler = type("Handler", (_Handler,), {"host": self})
        self._server = ThreadingHTTPServer(("127.0.0.1", self.port), handler)
        self._server.handle_error = lambda *_: None  # a browser may hang up
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def stop(self):
        if self._server:
            self._server.shutdown()
            self._server.server_close()
            self._server = None


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.partition("?")[0].removeprefix(SUB_PATH) or "index.html"
        if not self.path.startswith(SUB_PATH) or not (self.host.folder / name).is_file():
            self.host.missing(name)
            return self.send_error(404)
        body = self.host.tamper(name, (self.host.folder / name).read_bytes())
        if body is None:
            return None
        self.send_response(200)
        self.send_header("Content-Type", mimetypes.guess_type(name)[0] or "application/octet-stream")
        if name.endswith((".html", ".css", ".js", ".svg")):  # as every common host does
            body = gzip.compress(body, 6)
            self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.host.sent.append((name, len(body)))
        return self.wfile.write(body)

    def log_message(self, *_):
        pass
