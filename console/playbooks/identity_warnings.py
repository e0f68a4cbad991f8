from turns.core.lint.identity import proof_warnings
from turns.core.playbook.model import Playbook
from turns.store.identity_codes import identity_check


def identity_warnings(playbook: Playbook) -> list[str]:
    """Where the playbook could send no code, unless this deployment asks for none."""
    return [] if identity_check() == "trust" else proof_warnings(playbook)
