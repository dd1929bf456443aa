"""Playwright's private windows may not install anything, so this drives Chromium with a profile of its own."""

import pytest

from benchmarks.chromium import Tab
from benchmarks.phone_app import PAGE, open_the_app, start_a_game


@pytest.mark.usefixtures("browser")  # which skips where there is no Chromium
def test_it_installs_and_then_starts_offline_in_its_own_window_with_its_games(host, tmp_path, monkeypatch):
    for name in ("HOME", "XDG_DATA_HOME"):  # where the shortcut goes
        monkeypatch.setenv(name, str(tmp_path))
    with Tab(tmp_path / "profile") as tab:
        open_the_app(tab, host.url)
        tab.wait_for("site.offline.state === 'ready'")
        start_a_game(tab)
        assert tab.send("Page.getInstallabilityErrors") == {"installabilityErrors": []}
        tab.send("PWA.install", manifestId=host.url, installUrlOrBundleUrl=host.url)
        tab.send("PWA.changeAppUserSettings", manifestId=host.url, displayMode="standalone")

    host.is_reachable = False
    with Tab(tmp_path / "profile") as tab:
        tab.send("PWA.launch", manifestId=host.url)
        targets = tab.send("Target.getTargets")["targetInfos"]
        (window,) = [target for target in targets if target["url"] == host.url]
        tab.turn_to(window["targetId"])
        tab.wait_for(f"{PAGE}.querySelector('body.ready #start') !== null")
        assert tab.value("matchMedia('(display-mode: standalone)').matches")
        assert tab.value(f"{PAGE}.querySelectorAll('a[href*=\"/games/\"]').length") == 1
