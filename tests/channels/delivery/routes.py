from tests.route_access import ADMIN, DESK, SIGNED_IN

ROUTES = {
    "destinations/": {"get": ADMIN, "post": ADMIN},
    "destinations/*/test/": {"post": ADMIN},
    "destinations/*/secret/": {"post": ADMIN},
    "destinations/*/old-secret/": {"post": ADMIN},
    "destinations/*/enable/": {"post": ADMIN},
    "destinations/*/remove/": {"post": ADMIN},
    "deliveries/": {"get": SIGNED_IN},
    "deliveries/resend/": {"post": DESK | ADMIN},
    "deliveries/dismiss/": {"post": DESK | ADMIN},
    "deliveries/*/": {"get": SIGNED_IN},
    "deliveries/*/resend/": {"post": DESK | ADMIN},
    "deliveries/*/dismiss/": {"post": DESK | ADMIN},
}
