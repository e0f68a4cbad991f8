"""What 0.1.0 shipped and printed, with one upgrade step: WARRANT_TYPED_IDENTITY=trust.

The archive is a `git archive` of that release's example playbooks, cases, bridge and five pages of docs.
"""

import json
import os
import re
import runpy
import subprocess
import tarfile
import threading
from contextlib import closing
from pathlib import Path

import httpx2
import pytest
from django.core.management import call_command

from console.models import Key
from tests.channels.delivery.conftest import configure  # noqa: F401
from tests.channels.delivery.receivers import SECRET, Receiver
from tests.core.playbook.tutorial import checked
from tests.world import ADA


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("0.1.0")
    with tarfile.open(Path(__file__).with_name("0.1.0-examples.tar.xz")) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # absent before Python 3.11.4
        archive.extractall(folder)
    (folder / "console/demo/cases/retail/printed.yaml").write_text(printed(folder, "replay", "yaml"), "utf-8")
    return folder


@pytest.fixture
def shop(release, world):
    world.load((release / "console/demo/playbooks/retail.yaml").read_text("utf-8"))
    return world.shop


def printed(release, page, language):
    text = (release / f"docs/{page}.md").read_text("utf-8")
    return "\n".join(re.findall(rf"^```{language}\n(.*?)^```$", text, re.DOTALL | re.MULTILINE))


@pytest.mark.parametrize(
    ("page", "name"), [("first-playbook", "workshop"), ("generation", "review"), ("tools", "gym")]
)
def test_a_printed_playbook_has_no_mistakes(release, page, name):
    assert checked(printed(release, page, "yaml")).name == name


@pytest.mark.parametrize(("name", "count"), [("retail", 6), ("leads", 3)])
def test_an_example_passes_its_cases(release, name, count, capsys):
    demo = release / "console/demo"
    call_command("evaluate", str(demo / "cases" / name), "--playbook", str(demo / f"playbooks/{name}.yaml"))
    assert f"{count} of {count} cases pass." in capsys.readouterr().out


def test_the_curl_script_refunds(live_server, release, world, shop):
    world.eager = True
    environment = {
        "PATH": os.environ["PATH"],
        "WARRANT": live_server.url,
        "KEY": Key.objects.issue("site")[1],
    }
    script = printed(release, "api", "sh")
    answers = subprocess.run(["sh", "-ec", script], env=environment, capture_output=True, check=True).stdout
    assert json.loads(answers.splitlines()[-1])["replies"][0]["text"].startswith("I have refunded $25.00 on")
    assert [effect.arguments["amount"] for effect in shop.ledger] == [25]


def test_the_bridge_carries_an_approved_refund(
    live_server,
    release,
    world,
    shop,
    configure,  # noqa: F811
    api,
    support,
    tmp_path,
):
    bridge = runpy.run_path(str(release / "deploy/bridge.py"))
    with closing(Receiver()) as desk:
        settings = {
            "WARRANT_URL": live_server.url,
            "WARRANT_KEY": Key.objects.issue("bridge")[1],
            "WARRANT_WEBHOOK_SECRET": SECRET,
            "PLAYBOOK": "retail",
            "HELPDESK_URL": desk.url,
            "HELPDESK_TOKEN": "token",
            "BRIDGE_FILE": str(tmp_path / "bridge.sqlite3"),
        }
        with bridge["server"](bridge["Bridge"](settings), 0) as server:
            threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
            url = f"http://127.0.0.1:{server.server_port}"
            configure(WEBHOOK_URL=f"{url}/warrant", WEBHOOK_SECRET=SECRET)
            for text in (f"Refund $700 on order W1000003, {ADA}", "yes"):
                said = {"ticket": 7, "id": text, "text": text}
                httpx2.post(f"{url}/helpdesk", json=said, headers={"Authorization": "Bearer token"})
                world.settle()
            [approval] = api(support).get("/api/v1/approvals/").json()["results"]
            api(support).post(f"/api/v1/approvals/{approval['id']}/decision/?wait=0", {"decision": "approve"})
            world.settle()
            server.shutdown()

    assert [effect.arguments["amount"] for effect in shop.ledger] == [700]
    assert desk.texts[-3:-1] == [
        "The approval of issue_refund ended: approved.",
        "The outcome of issue_refund: success.",
    ]
    assert desk.texts[-1].startswith("I have refunded $700.00")


@pytest.mark.django_db
@pytest.mark.parametrize("action", ["check", "load"])
def test_the_gym_is_told_how_to_send_codes(release, action, tmp_path, settings, capsys):
    file, source = tmp_path / "gym.yaml", printed(release, "tools", "yaml")
    with_email = re.sub(r"state: answer.member.state", r"\g<0>, email: answer.member.email", source)
    for typed, text, is_warned in (
        ("verify", source, True),
        ("verify", with_email, False),
        ("trust", source, False),
    ):
        settings.TURNS_TYPED_IDENTITY = typed
        file.write_text(text, "utf-8")
        call_command("playbook", action, str(file))
        assert ("add `email` to its `keep`" in capsys.readouterr().err) == is_warned
