import re
import subprocess

import pytest

from tests.helpers import COMMAND


class Server:
    """The real command, always reached over loopback."""

    def __init__(self, folder):
        self.folder, self.port, self.process = folder, 0, None

    def start(self, *options):
        command = [*COMMAND, "serve", "--port", str(self.port), "--save", self.folder, *options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", errors="replace")
        for line in self.process.stdout:
            if found := re.search(r"http://127\.0\.0\.1:(\d+)/\S*", line):
                self.url, self.port = found[0], int(found[1])
                return self
        raise AssertionError("the server printed no address")

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()


@pytest.fixture
def server(tmp_path):
    server = Server(tmp_path / "games")
    yield server
    server.kill()
