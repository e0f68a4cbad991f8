from tests.route_access import STAFF, SUPERVISOR

ROUTES = {
    "articles/": {"get": STAFF},
    "articles/*/": {"get": STAFF},
    "articles/*/progress/": {"get": STAFF},
    "articles/*/text/*/": {"get": STAFF},
    "articles/*/upload/": {"post": SUPERVISOR},
    "articles/*/load/*/*/": {"post": SUPERVISOR},
}
