from ipaddress import IPv6Address, ip_address

from django.conf import settings
from django.http import HttpRequest


def client_address(request: HttpRequest) -> str:
    """The address that the outermost proxy saw. The client wrote whatever comes before it."""
    peer: str = request.META.get("REMOTE_ADDR", "")
    direct = _normalised(peer)
    if direct and ip_address(direct).is_global and not settings.PROXY_MAY_BE_PUBLIC:
        return direct
    hops = [*request.headers.get("X-Forwarded-For", "").split(","), peer]
    return _normalised(hops[-settings.WARRANT_PROXIES - 1 :][0].strip()) or direct or peer


def _normalised(hop: str) -> str | None:
    # Some proxies add the port, as in 192.0.2.1:5050 and [2001:db8::1]:5050.
    host = (
        hop[1:].partition("]")[0]
        if hop.startswith("[")
        else hop.split(":")[0]
        if hop.count(":") == 1
        else hop
    )
    try:
        address = ip_address(host)
    except ValueError:
        return None
    if isinstance(address, IPv6Address):
        # One subscriber has a whole /64 to choose from.
        return str(address.ipv4_mapped or IPv6Address(int(address) >> 64 << 64))
    return str(address)
