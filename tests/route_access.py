"""Who a route may admit. Each area of the tests lists its routes in a `routes.py`."""

SUPERVISOR, ADMIN = {"supervisor"}, {"admin"}
DESK = SUPERVISOR | {"support"}
DIAGNOSERS = SUPERVISOR | {"engineer"}
STAFF = DESK | DIAGNOSERS
SIGNED_IN = STAFF | ADMIN
CHANNEL = {"a key without a user"}
AGENT = {"an agent's key"}
ANYONE = SIGNED_IN | CHANNEL | AGENT | {"signed out"}
