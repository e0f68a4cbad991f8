from tests.route_access import AGENT, STAFF

ROUTES = {
    "api/v1/conversations/*/tools/": {"get": AGENT},
    "api/v1/conversations/*/calls/": {"post": AGENT},
    "api/v1/conversations/*/calls/*/": {"get": AGENT | STAFF},
}
