"""The code blocks of the tutorial, as a reader would copy them."""

import re
from pathlib import Path

_BLOCKS = dict(
    re.findall(r"```(\w+)\n(.*?)```", Path("docs/start/connect-an-api.md").read_text("utf-8"), re.DOTALL)
)
PLAYBOOK = _BLOCKS["yaml"]


def settings(server):
    return dict(
        re.findall(r"export (\w+)=(\S+)", _BLOCKS["sh"].replace("https://billing.example", server.url))
    )


def printed_write(server):
    text = _BLOCKS["text"].replace("https://billing.example", server.url)
    return text.replace("billing.example", server.url.removeprefix("http://"))
