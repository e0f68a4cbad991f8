from tests.route_access import ADMIN, ANYONE

ROUTES = {
    "sites/": {"get": ADMIN, "post": ADMIN},
    "sites/*/": {"get": ADMIN, "post": ADMIN},
    "sites/*/old-secret/": {"post": ADMIN},
    "sites/*/secret/": {"post": ADMIN},
    "sites/*/switch/": {"post": ADMIN},
    "widget/*/session/": {"post": ANYONE},
    "widget/*/news/": {"post": ANYONE},
    "widget/*/rate/": {"post": ANYONE},
    "widget/*/send/": {"post": ANYONE},
}
