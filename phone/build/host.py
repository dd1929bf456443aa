"""A static host on loopback, for tests and the benchmark. It serves the site under a sub-path, and no more."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from mimetypes import guess_type
from urllib.parse import quote, unquote, urlsplit

from phone.build.packages import Files

SUB_PATH = "/a club/steamrollers/"


class Host(ThreadingHTTPServer):
    def __init__(self, files: Files) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files, self.is_reachable = files, True
        self.asked: list[str] = []
        self.url = f"http://127.0.0.1:{self.server_port}{quote(SUB_PATH)}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: Host

    def do_GET(self) -> None:
        if not self.server.is_reachable:
            return
        path = unquote(urlsplit(self.path).path).removeprefix(SUB_PATH) or "index.html"
        self.server.asked.append(path)
        if path not in self.server.files:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Type", guess_type(path)[0] or "application/octet-stream")
        self.send_header("Content-Length", str(len(self.server.files[path])))
        self.end_headers()
        self.wfile.write(self.server.files[path])

    def log_message(self, *_: object) -> None:
        pass
