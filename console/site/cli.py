"""The `warrant` command: Django's manage.py, reporting configuration errors in one line."""

import gc
import os
import signal
import sys
from importlib.metadata import version
from pathlib import Path

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import DatabaseError, connection

from console.site import database, home

USAGE = """\
usage: warrant COMMAND [--help]

  demo            try Warrant with an example shop and sample conversations
  migrate         prepare the database
  serve           serve the console and the API
  worker          run jobs from the broker
  playbook        check or load a playbook
  articles        load a playbook's help articles
  replay          run recorded conversations under another playbook
  evaluate        run regression cases
  calibrate       measure the judging model on your own labels
  tool            try one of a playbook's tools
  mcp             serve an agent's tools over MCP
  mailbox         show e-mail on a page instead of delivering it
  add_user        add a user
  add_key         create an API key
  check_reply     run the validator on JSON Lines
  verify_history  check all stored history
  erase           erase a conversation, or a customer's
  purge           erase conversations that have long been idle
  reindex         rebuild the search index and the overview's totals
  writes          show, pause or resume writes to other systems
  backup          copy the database to a file
  restore         bring a backup back, with writes paused

`warrant help --commands` lists Django's own commands too."""

_STORING_COMMANDS = ("add_key", "add_user", "calibrate", "changepassword", "erase", "purge", "writes")


def main() -> None:
    # Start-up makes objects that last. At the default of 700, scanning them takes a quarter of its time.
    gc.set_threshold(20_000)
    arguments = sys.argv[1:]
    command = arguments[0] if arguments else "help"
    if command == "--version":
        print(version("warrant-console"))
        return
    # Turns run in parallel already, and idle BLAS threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ["DJANGO_SETTINGS_MODULE"] = "console.site.settings"
    if command in ("help", "--help", "-h") and len(arguments) <= 1:
        print(USAGE)
        return
    if command == "demo":
        _isolate_demo()
    try:
        _prepare(command)
        _require_finished_restore(arguments)
        _prepare_encoder(arguments)
        execute_from_command_line(["warrant", *arguments])
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except DatabaseError:
        # Only a command knows whether it needs the database, so the question is asked once one has failed.
        # A migration that fails leaves the database unmigrated, and its own error is the one to read.
        if command != "migrate" and (problem := database.problem()):
            sys.exit(problem)
        raise


def _isolate_demo() -> None:
    """Done in the environment, so that the demo's child processes keep to its database too."""
    os.environ["WARRANT_HOME"] = str(home.locate() / "demo")
    # With a deployment's key, the demo's sessions would be signed as the deployment's.
    for name in ("DATABASE_URL", "CELERY_BROKER_URL", "WARRANT_SECRET_KEY"):
        os.environ.pop(name, None)


def _prepare(command: str) -> None:
    # Reading a setting raises its mistakes here; Django would hold them back and fail further on.
    name = settings.DATABASES["default"]["NAME"]
    if command in ("demo", "migrate") and connection.vendor == "sqlite":
        try:
            home.create_database_file(Path(str(name)))
        except OSError as error:
            sys.exit(f"WARRANT_HOME cannot be used: {error}")
    if command in ("demo", "serve", "worker") and os.environ.get("WARRANT_MODEL"):
        _check_model_settings()
    if command == "migrate":
        django.setup()
        if (problem := database.problem()) not in (None, database.UNMIGRATED):
            sys.exit(problem)


def _require_finished_restore(arguments: list[str]) -> None:
    """Repeating an interrupted restore would undo whatever was stored in the meantime."""
    stores = arguments[0] in _STORING_COMMANDS or arguments[1:2] == ["load"]
    if stores and {"-h", "--help"}.isdisjoint(arguments):
        django.setup()
        if database.has_table(database.RESTORE_TABLE):
            sys.exit(database.RESTORE_INTERRUPTED)


def _prepare_encoder(arguments: list[str]) -> None:
    reads = arguments[0] in ("demo", "serve", "worker", "replay", "evaluate") or arguments[1:2] == ["load"]
    if reads and {"-h", "--help"}.isdisjoint(arguments):
        # Imported late, as below.
        from console.site import encoder

        encoder.prepare()


def _check_model_settings() -> None:
    # Imported late: the commands that never call a model should start quickly.
    from turns.adapters.llm.settings import read_settings

    try:
        read_settings(os.environ)
    except ValueError as mistake:
        sys.exit(str(mistake))
