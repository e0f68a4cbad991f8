import io
import os
from contextlib import ExitStack, closing
from datetime import datetime
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import CommandError, CommandParser
from django.db import connection
from django.utils import timezone

from console.demo import backends
from console.demo.drills.run import play_demo_drills
from console.demo.examples import EXAMPLES, example_articles, example_cases, example_source
from console.demo.mailbox import Mailbox, serve_mailbox
from console.demo.ports import remembered_port
from console.demo.samples import play_samples
from console.demo.storefront import serve_storefront
from console.demo.users import USERS, SignIns, prepare_sign_ins
from console.destinations import environment
from console.playbooks import demo_mode
from console.site import server
from console.site.home import DATABASE_FILE
from traces.cases.loader import parse_case
from traces.models import KeptCase
from turns.adapters.tools import HttpTools
from turns.core.lint import check_playbook
from turns.management.base import WarrantCommand
from turns.pipeline.ports import Ports
from turns.store import playbooks
from turns.store.articles import active_version
from turns.store.models import Conversation, PlaybookVersion


class Command(WarrantCommand):
    help = "Try Warrant with an example shop, CRM and airline, and sample conversations."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=server.PORT, metavar="N", help="default: %(default)s")

    def handle(self, *args: Any, port: int, **options: Any) -> None:
        _require_own_database()
        _, port = server.free_address(port)
        home: Path = settings.WARRANT_HOME
        demo_mode.turn_on()
        call_command("migrate", verbosity=0)
        _load_examples()
        sign_ins = prepare_sign_ins(home)
        with ExitStack() as running:
            shop = running.enter_context(
                backends.serve(
                    backends.Shop.sample(), remembered_port(home, "shop"), journal=home / "shop.jsonl"
                )
            )
            crm = running.enter_context(backends.serve(backends.Crm(), journal=home / "crm.jsonl"))
            airline = running.enter_context(backends.serve(_airline(home), journal=home / "airline.jsonl"))
            _connect_only(SHOP=shop.url, CRM=crm.url, AIRLINE=airline.url)
            if not settings.TURNS_MAIL_SERVER:
                _send_mail_to(
                    running.enter_context(serve_mailbox(page_port=remembered_port(home, "mailbox")))
                )
            if not Conversation.objects.exists():
                play_demo_drills()
                _play_samples()
            page = running.enter_context(
                serve_storefront(f"http://{server.LOOPBACK}:{port}", remembered_port(home, "storefront"))
            )
            server.serve(port, ready=lambda url: self._announce(url, sign_ins, shop.url, page))

    def _announce(self, url: str, sign_ins: SignIns, shop: str, page: str) -> None:
        self.stdout.write(
            f"Warrant is serving at {url}\n\n"
            f"  Sign in as   {', '.join(USERS)}\n"
            f"  Password     {sign_ins.password}\n"
            f"  API key      {sign_ins.channel_key} (for customers' messages; see {url}api/v1/docs/)\n"
            f"  Shop ledger  {shop}/ledger\n"
            f"  Staff key    {sign_ins.key} (the supervisor's, for approvals and traces)\n"
            f"  Chat widget  {page} (an example shop's page)\n"
            f"  Mailbox      {demo_mode.mailbox_url() or 'that of WARRANT_SMTP_URL'} (customers' codes)\n\n"
            f"Stop with Ctrl+C. To start afresh, delete {settings.WARRANT_HOME}"
        )
        self.stdout.flush()


def _require_own_database() -> None:
    """The demo stores false sentences for good. The `warrant` command gives it a database of its own."""
    home = settings.WARRANT_HOME
    if home.name != "demo" or connection.settings_dict["NAME"] != str(home / DATABASE_FILE):
        raise CommandError("The demo runs only on its own database. Start it with `warrant demo`.")


def _load_examples() -> None:
    """Only a text not seen before, so that a playbook activated in the demo outlives a restart."""
    for name in EXAMPLES:
        source = example_source(name)
        if not PlaybookVersion.objects.filter(source=source).exists():
            playbooks.activate(check_playbook(source, f"example:{name}"), source, by="(demo)")
            for case in example_cases(name).values():
                kept = {"source": case, "kept_by": "(demo)"}
                KeptCase.objects.get_or_create(playbook=name, name=parse_case(case).case.name, defaults=kept)
        if example_articles(name).is_dir() and active_version(name) is None:
            call_command("articles", "load", name, f"example:{name}", stdout=io.StringIO())


def _airline(home: Path) -> backends.Airline:
    """Its data is dated around the demo's first start, since its journal fits no other dates."""
    started = home / "airline.started"
    if not started.exists():
        started.write_text(timezone.now().isoformat())
    return backends.Airline.sample(start=datetime.fromisoformat(started.read_text()))


def _connect_only(**urls: str) -> None:
    """The demo must not reach a real back end that the environment happens to name."""
    for name in [name for name in os.environ if name.startswith("WARRANT_CONNECTION_")]:
        del os.environ[name]
    os.environ.update({f"WARRANT_CONNECTION_{name}_URL": url for name, url in urls.items()})


def _send_mail_to(mailbox: Mailbox) -> None:
    """In the environment too, since the server's process may read the settings afresh."""
    os.environ.update(WARRANT_SMTP_URL=mailbox.smtp_url, WARRANT_EMAIL_FROM="Warrant demo <help@example.com>")
    settings.TURNS_MAIL_SERVER = environment.mail_server()
    settings.TURNS_DESTINATIONS = environment.destinations([code for code, _ in settings.LANGUAGES])
    demo_mode.set_mailbox_url(mailbox.page_url)


def _play_samples() -> None:
    # By rules even when a model is set: the samples should be the same everywhere, and cost nothing.
    with closing(HttpTools(os.environ)) as tools:
        play_samples(Ports(tools=tools, wake=lambda key: None))
