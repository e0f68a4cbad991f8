from tests.route_access import DESK, DIAGNOSERS

ROUTES = {
    "judge/": {"get": DIAGNOSERS},
    "judge/outputs/*/": {"get": DIAGNOSERS, "post": DIAGNOSERS},
    "conversations/*/requests/*/retry/": {"post": DESK},
}
