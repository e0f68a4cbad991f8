from tests.doors import DESK, DIAGNOSERS

ROUTES = {
    "judge/": {"get": DIAGNOSERS},
    "judge/outputs/*/": {"get": DIAGNOSERS, "post": DIAGNOSERS},
    "conversations/*/requests/*/retry/": {"post": DESK},
}
