from tests.route_access import DIAGNOSERS

ROUTES = {
    "turns/*/case/": {"get": DIAGNOSERS, "post": DIAGNOSERS},
    "cases/": {"get": DIAGNOSERS},
    "cases/*/": {"get": DIAGNOSERS, "post": DIAGNOSERS},
    "cases/*/remove/": {"post": DIAGNOSERS},
}
