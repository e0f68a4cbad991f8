from tests.route_access import AGENT, DESK

ROUTES = {
    # Only a key that vouches, and nobody in the cast has one.
    "api/v1/conversations/*/identity/": {"post": set()},
    "api/v1/conversations/*/replies/": {"post": DESK | AGENT},
    "api/v1/conversations/*/control/": {"post": DESK},
}
