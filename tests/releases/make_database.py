"""Writes this release's database beside the earlier ones: `python -m tests.releases.make_database`.

Run it once for a release that stores anything new. A released file is never made again.
"""

import lzma
import os
import tempfile
from importlib.metadata import version
from pathlib import Path

from django.core.management import call_command

from bench.scratch_site import scratch_site


def fill():
    from console.demo.backends import Crm, Shop, serve
    from console.demo.samples import play_samples
    from console.demo.scripted_conversation import ScriptedConversation
    from console.demo.users import USERS
    from console.models import User
    from console.site.wiring import ports
    from turns.core.contracts.inputs import Identification
    from turns.pipeline.retry_step import retry_of
    from turns.pipeline.submit import operator_of

    with serve(Shop.sample()) as shop, serve(Crm()) as crm:
        os.environ.update(WARRANT_CONNECTION_SHOP_URL=shop.url, WARRANT_CONNECTION_CRM_URL=crm.url)
        for name in ("retail", "leads"):
            call_command("playbook", "load", f"example:{name}")
        for name, role in USERS.items():
            User.objects.create_user(name, role=role)
        play_samples(ports())
        ScriptedConversation("retail", ports()).say(
            "I'm Ada Park, zip 94110. Change the lamp in order #W1000002 to a blue one"
        )
        # It is left waiting for its second approval, which the test gives.
        chat = ScriptedConversation("retail", ports()).act(
            Identification(values={"email": "ada.park@example.com"}, voucher="site")
        )
        chat.say("Cancel W1000001, I ordered it by mistake", "yes").decide("support", approve=False)
        chat.act(retry_of(chat.conversation, "r1", operator_of(User.objects.get(username="support")))).say(
            "yes"
        )


if __name__ == "__main__":
    with scratch_site(), tempfile.TemporaryDirectory() as folder:
        fill()
        call_command("backup", copy := Path(folder, "copy"))
        with Path(__file__).with_name(f"{version('warrant-console')}.sqlite3.xz").open("xb") as kept:
            kept.write(lzma.compress(copy.read_bytes()))
