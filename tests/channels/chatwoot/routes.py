from tests.route_access import ADMIN, ANYONE

ROUTES = {
    "chatwoot/": {"get": ADMIN, "post": ADMIN},
    "chatwoot/inboxes/*/": {"get": ADMIN, "post": ADMIN},
    "chatwoot/webhook/": {"post": ANYONE},  # it checks a signature instead
}
