"""From starting `serve` to a phone on its page."""

import os
import re
import subprocess
import time
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
import zxingcpp

from steamrollers.batch.executor import SerialExecutor
from steamrollers.cli.serve import terminal_code
from steamrollers.store.catalogue import Store
from steamrollers.web import lan_addresses as addresses
from steamrollers.web.app import create_app
from tests.helpers import COMMAND, posix_only

ADDRESS = "http://10.0.0.7:8642/key/"
TABLES = {
    "Linux": "Iface\tDestination\tGateway \tFlags\tRefCnt\tUse\tMetric\tMask\t\tMTU\n"
    "usb0\t00000000\t012AA8C0\t0003\t0\t0\t700\t00000000\t0\n"
    "wlan0\t00000000\t0100000A\t0003\t0\t0\t600\t00000000\t0\n"
    "bridge100\t0040A8C0\t00000000\t0001\t0\t0\t0\t00FFFFFF\t0\n",
    "macOS": "   route to: default\n    gateway: 10.0.0.1\n  interface: wlan0\n      flags: <UP,GATEWAY>\n",
    "Windows": "Netzwerkziel    Netzwerkmaske          Gateway    Schnittstelle Metrik\r\n"
    "          0.0.0.0          0.0.0.0     192.168.42.1    192.168.42.2     75\r\n"
    "          0.0.0.0          0.0.0.0         10.0.0.1        10.0.0.7     35\r\n",
}


@pytest.mark.parametrize("system", TABLES)
def test_the_default_routes_address_comes_first(monkeypatch, system):
    ips = {"lo": "127.0.0.1", "bridge100": "192.168.64.1", "usb0": "192.168.42.2", "wlan0": "10.0.0.7"}
    adapters = [SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in ips.items()]
    monkeypatch.setattr(addresses.ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr(addresses, "_routing_table", lambda: TABLES[system])
    assert addresses.lan_addresses() == ["10.0.0.7", "192.168.42.2", "192.168.64.1"]


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
def test_the_terminals_code_is_black_on_white_whatever_its_colours(encoding):
    rows = []
    for line in terminal_code(ADDRESS, encoding).splitlines():
        assert line.startswith("\x1b[30;107m")
        if encoding == "ascii":
            rows.append([ground == "40" for ground in re.findall(r"\[(40|107)m  ", line)])
        else:
            rows += [[cell in dark for cell in re.sub("\x1b.*?m", "", line)] for dark in ("▀█", "▄█")]
    picture = cv2.resize(
        np.where(rows, 0, 255).astype(np.uint8), None, fx=6, fy=6, interpolation=cv2.INTER_NEAREST
    )
    assert (picture[0, 0], zxingcpp.read_barcode(picture).text) == (255, ADDRESS)


def test_the_home_page_shows_the_code_for_the_phones(tmp_path):
    client = create_app(Store(tmp_path), SerialExecutor(), [ADDRESS]).test_client()
    assert re.search(f'id="invite" open>.*code.svg.*{ADDRESS}', client.get("/").text, re.DOTALL)
    assert client.get("/code.svg").mimetype == "image/svg+xml"


@posix_only
@pytest.mark.parametrize(
    ("has_terminal", "options", "opens"),
    [(True, [], True), (True, ["--no-browser"], False), (False, [], False)],
)
def test_the_browser_opens_only_for_someone_at_a_terminal(tmp_path, has_terminal, options, opens):
    opened, browser = tmp_path / "opened", tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{opened}.part" && mv "{opened}.part" "{opened}"\n')
    browser.chmod(0o755)
    screen, output = os.openpty() if has_terminal else os.pipe()
    command = [*COMMAND, "serve", "--port", "0", "--save", tmp_path / "games", *options]
    with subprocess.Popen(command, stdout=output, env=os.environ | {"BROWSER": str(browser)}) as process:
        try:
            address = re.search(r"http\S+", os.read(screen, 1000).decode())[0]
            for _ in range(300 if opens else 10):
                time.sleep(0 if opened.exists() else 0.1)
        finally:
            process.kill()
    assert (opened.read_text().strip() if opened.exists() else None) == (address if opens else None)
