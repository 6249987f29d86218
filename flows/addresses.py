"""Addresses as they may be shown or logged."""

from urllib.parse import urlsplit

LOOPBACK = ("127.0.0.1", "localhost", "::1")


def is_web_address(location: str) -> bool:
    return location.lower().startswith(("http://", "https://"))


def without_credentials(address: str) -> str:
    """Drop the user name, password and query, any of which may hold a secret."""
    parts = urlsplit(address)
    if not parts.netloc:
        return address
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], query="").geturl()
