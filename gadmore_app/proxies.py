"""Traffic to this machine never goes through a proxy, and all other traffic follows the user's."""

import os
from ipaddress import ip_address
from urllib.parse import urlsplit
from urllib.request import getproxies, getproxies_environment

from data_contracts.errors import UserError
from flows.addresses import LOOPBACK

_SERVERS = ("PREFECT_API_URL", "MLFLOW_TRACKING_URI", "GADMORE_DATA_MIRROR")


def bypass_proxy_on_loopback() -> None:
    """Add loopback to the hosts that this process and its children reach without a proxy.

    Prefect and MLflow make their own HTTP and WebSocket clients, which only the environment can
    configure. The program that owns the process therefore calls this before it does any work.
    """
    if not uses_proxy():
        return
    if not getproxies_environment():
        # On macOS and Windows, Python ignores the system's proxy once no_proxy is set.
        os.environ.update({f"{scheme}_proxy": url for scheme, url in getproxies().items()})
    # Clients differ in which spelling they read, so both are set, and each keeps its own hosts.
    lower, upper = (os.environ.get(name, "").strip() for name in ("no_proxy", "NO_PROXY"))
    os.environ.update(
        no_proxy=_with_loopback(lower or upper), NO_PROXY=_with_loopback(upper or lower)
    )


def uses_proxy() -> bool:
    """Whether the environment or the system names a proxy for any kind of traffic."""
    return bool(getproxies().keys() - {"no"})


def check_proxy() -> None:
    """Refuse a proxy that Prefect's client would crash on, even for a host that is exempt."""
    import httpx

    try:
        httpx.Client(verify=False).close()  # It sends nothing, so it needs no certificates.
    except (ValueError, httpx.InvalidURL):
        raise UserError(
            "cannot use the proxy in HTTP_PROXY, HTTPS_PROXY or ALL_PROXY (in either letter "
            "case); write it as http://HOST:PORT or socks5://HOST:PORT, or unset it"
        ) from None


def _with_loopback(exempt: str) -> str:
    if exempt == "*":  # Some clients understand the star only when it stands alone.
        return exempt
    hosts = [host.strip() for host in exempt.split(",") if host.strip()]
    # Clients take no range of addresses, so one such as 127.0.1.1 has to be listed by itself.
    hosts += [*LOOPBACK, *filter(None, map(_loopback_address_in, _SERVERS))]
    return ",".join(dict.fromkeys(hosts))


def _loopback_address_in(variable: str) -> str | None:
    try:
        address = ip_address(urlsplit(os.environ.get(variable, "")).hostname or "")
    except ValueError:
        return None
    return str(address) if address.is_loopback or address.is_unspecified else None
