import os

from turns.adapters.tools.connections import Connection
from turns.core.playbook.model import Playbook


def unset_connections(playbook: Playbook) -> dict[str, str]:
    """Connections with no URL in this process's environment, each with the missing setting's name."""
    names = sorted({tool.connection for tool in playbook.tools.values()})
    settings = {name: Connection(name, os.environ).setting("URL") for name in names}
    return {name: setting for name, setting in settings.items() if not os.environ.get(setting, "").strip()}
