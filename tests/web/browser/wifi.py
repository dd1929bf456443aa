"""One phone's own poor connection to the test's server."""

import threading
import time
from contextlib import suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

USUAL_DELAY_S = 0.06


class Wifi(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, server):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.target, self.delay_s, self.is_down = server, USUAL_DELAY_S, False
        self.replies_to_drop = 0  # of the next changes, which do arrive
        self.holds_pages = False  # then the phone goes on showing what it has
        self.posts, self.bytes_a_second = 0, None
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def address(self, url):
        return url.replace(f":{self.target.port}/", f":{self.server_port}/")


class _Relay(BaseHTTPRequestHandler):
    def relay(self):
        wifi, is_change = self.server, self.command == "POST"
        with suppress(OSError):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if wifi.is_down or (wifi.holds_pages and not is_change):
                return
            connection = HTTPConnection("127.0.0.1", wifi.target.port, timeout=60)
            connection.request(self.command, self.path, body, dict(self.headers))
            reply = connection.getresponse()
            content = reply.read()
            wifi.posts += is_change
            if is_change and wifi.replies_to_drop:
                wifi.replies_to_drop -= 1
                return
            time.sleep(wifi.delay_s)
            self.send_response_only(reply.status)
            for name, value in reply.getheaders():
                self.send_header(name, value)
            self.end_headers()
            step = wifi.bytes_a_second // 10 if wifi.bytes_a_second else len(content) or 1
            for start in range(0, len(content), step):
                time.sleep(0.1 if start else 0)
                self.wfile.write(content[start : start + step])

    do_GET = do_POST = relay

    def log_message(self, *_):
        pass
