"""This computer's addresses, in the order that a phone should try them."""

import ipaddress
import re
import subprocess
import sys
from pathlib import Path

import ifaddr

ROUTE_TIMEOUT_S = 3
_VIRTUAL_ADAPTERS = re.compile(
    r"docker|^br-|veth|virbr|vmnet|vmware|vbox|virtual|hyper-v|^u?tun", re.IGNORECASE
)

# A default route in each system's table, with its adapter's name or address, and its cost.
_DEFAULT_ROUTES = (
    r"^(?P<way>\S+)\s+0{8}\s+[0-9A-F]{8}\s+\w+\s+\d+\s+\d+\s+(?P<cost>\d+)\s+0{8}\s",  # Linux
    r"^\s*interface: (?P<way>\S+)(?P<cost>)",  # macOS
    r"^\s*0\.0\.0\.0\s+0\.0\.0\.0\s+.+?\s(?P<way>\d+\.[\d.]+)\s+(?P<cost>\d+)\s*$",  # Windows
)


def lan_addresses() -> list[str]:
    """The default route's first, then the likeliest home network. Nothing is sent to find out."""
    ways, found = default_routes(_routing_table()), []
    for adapter in ifaddr.get_adapters():
        for address in (ip.ip for ip in adapter.ips if isinstance(ip.ip, str)):
            rank = next((n for n, way in enumerate(ways) if way in (adapter.nice_name, address)), len(ways))
            is_virtual = bool(_VIRTUAL_ADAPTERS.search(adapter.nice_name))
            found.append((rank, is_virtual, not address.startswith("192.168."), address))
    parsed = (ipaddress.ip_address(address) for *_, address in sorted(found))
    return [str(address) for address in parsed if not (address.is_loopback or address.is_link_local)]


def default_routes(table: str) -> list[str]:
    """Each one's adapter, by name or by address, the cheapest first."""
    routes = [route for pattern in _DEFAULT_ROUTES for route in re.finditer(pattern, table, re.MULTILINE)]
    return [route["way"] for route in sorted(routes, key=lambda route: int(route["cost"] or 0))]


def _routing_table() -> str:
    command = ["route", "print", "-4"] if sys.platform == "win32" else ["/sbin/route", "-n", "get", "default"]
    try:
        if sys.platform == "linux":
            return Path("/proc/net/route").read_text()
        output = subprocess.run(command, capture_output=True, timeout=ROUTE_TIMEOUT_S).stdout
        return output.decode(errors="replace")
    except (OSError, subprocess.TimeoutExpired):
        return ""
