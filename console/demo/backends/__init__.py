"""The example shop, CRM and airline: real HTTP servers that keep a ledger and honour idempotency keys."""

from console.demo.backends.airline import Airline
from console.demo.backends.backend import Backend, DataError, RefusalError
from console.demo.backends.crm import Crm
from console.demo.backends.ledger import Effect
from console.demo.backends.server import Server, serve
from console.demo.backends.service import Around
from console.demo.backends.shop import Shop
from console.demo.backends.wire import Request, Response

__all__ = [
    "Airline",
    "Around",
    "Backend",
    "Crm",
    "DataError",
    "Effect",
    "RefusalError",
    "Request",
    "Response",
    "Server",
    "Shop",
    "serve",
]
