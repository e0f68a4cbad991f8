from tests.route_access import DIAGNOSERS, STAFF

ROUTES = {
    "not-understood/": {"get": STAFF},
    "not-understood/*/": {"get": DIAGNOSERS, "post": DIAGNOSERS},
}
