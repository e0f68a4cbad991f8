from turns.playbook.fields import Section


class Http(Section):
    """How a tool maps onto an HTTP API. The defaults are the protocol of the example back ends."""
