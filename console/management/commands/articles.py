from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from console.articles.loading import changes_from_active
from console.demo.examples import EXAMPLE, example_articles
from turns.adapters.articles.files import ArticleError, File, check_size, files_in_folder, read_articles
from turns.adapters.articles.index import texts_to_embed
from turns.management.base import WarrantCommand
from turns.pipeline.ports import site_ports
from turns.store import articles as store
from turns.store import playbooks
from turns.store.audit_log import COMMAND_LINE

_SKIPPED_SHOWN = 5
_PROGRESS_STEPS = 10


class Command(WarrantCommand):
    help = "Load a folder of help articles for a playbook, in place of those that it has."

    def add_arguments(self, parser: ArgumentParser) -> None:
        load = parser.add_subparsers(dest="action", required=True).add_parser("load", help=self.help)
        load.add_argument("playbook", metavar="PLAYBOOK", help="the name of a loaded playbook")
        load.add_argument("folder", metavar="FOLDER", help="Markdown, HTML and text files, or example:retail")

    def handle(self, *args: str, playbook: str, folder: str, **options: Any) -> None:
        try:
            language = playbooks.active(playbook).playbook.language
            files = _files(folder)
            articles = read_articles(files, language)
            check_size(articles)
        except LookupError as error:
            raise CommandError(error) from None
        except OSError as error:
            raise CommandError(f"{error.filename} cannot be read: {error.strerror}.") from None
        except ArticleError as error:
            raise CommandError(f"Nothing was loaded from {folder}.\n{error}") from None
        if skipped := [ascii(str(file.path))[1:-1] for file in files if not file.is_article]:
            named = ", ".join(skipped[:_SKIPPED_SHOWN]) + (", ..." if skipped[_SKIPPED_SHOWN:] else "")
            self.stderr.write(
                f"Skipped {len(skipped)} not in Markdown, HTML or text: {named}", self.style.WARNING
            )
        changes, for_staff = (
            changes_from_active(playbook, articles),
            sum(a.audience == "staff" for a in articles),
        )
        self.stdout.write(
            f"Articles: {len(articles):,} ({for_staff:,} for staff only). "
            f"New: {changes.added:,}. Changed: {changes.changed:,}. Removed: {changes.removed:,}."
        )
        encoder = site_ports().encoder
        if encoder and (texts := store.unembedded(texts_to_embed(articles), encoder)):
            shown = -1
            for done in store.embed(texts, encoder):
                if (step := done * _PROGRESS_STEPS // len(texts)) > shown:
                    shown = step
                    self.stdout.write(f"Texts embedded: {done:,} of {len(texts):,}")
                    self.stdout.flush()
        version = store.activate_articles(store.store_articles(playbook, articles), encoder, COMMAND_LINE)
        self.stdout.write(f"Version {version.number} of {playbook}'s articles is active.")


def _files(folder: str) -> list[File]:
    if folder.startswith(EXAMPLE):
        return list(files_in_folder(example_articles(folder.removeprefix(EXAMPLE))))
    return list(files_in_folder(Path(folder)))
