"""The `warrant` command: Django's manage.py, with mistakes in the set-up told in one line."""

import os
import sys
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import DatabaseError, connection

from console import database, home


def main() -> None:
    arguments = sys.argv[1:]
    command = arguments[0] if arguments else "help"
    os.environ["DJANGO_SETTINGS_MODULE"] = "console.settings"
    if command == "demo":
        _isolate_demo()
    try:
        _prepare(command)
        execute_from_command_line(["warrant", *arguments])
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except DatabaseError:
        # Only a command knows whether it needs the database, so the question is asked once one has failed.
        if obstacle := database.obstacle():
            sys.exit(obstacle)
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
