from tests.route_access import ANYONE, DIAGNOSERS, STAFF, SUPERVISOR

ROUTES = {
    "playbooks/": {"get": STAFF},
    "playbooks/schema.json": {"get": ANYONE},
    "drafts/": {"post": DIAGNOSERS},
    "playbooks/*/": {"get": STAFF},
    "playbooks/*/compare/": {"get": STAFF},
    "playbooks/*/draft/": {"get": DIAGNOSERS, "post": DIAGNOSERS},
    "playbooks/*/draft/mistakes/": {"post": DIAGNOSERS},
    "playbooks/*/go-back/": {"post": SUPERVISOR},
    "playbooks/*/hand-over/": {"post": SUPERVISOR},
    "playbooks/*/*/": {"get": STAFF},
    "playbooks/*/*/download/": {"get": STAFF},
    "playbooks/*/*/discard/": {"post": DIAGNOSERS},
    "playbooks/*/*/dry-run/": {"get": STAFF, "post": STAFF},
    "playbooks/*/*/review/": {"get": STAFF, "post": STAFF},
    "playbooks/*/*/activate/": {"post": SUPERVISOR},
}
