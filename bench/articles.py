"""Ask a help centre's questions in whole turns with no language model, then with ten times the articles."""

import argparse
import hashlib
import os
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from django.core.management import call_command

from bench.data_files import Json, folder_in, rows_in
from bench.help_centre import MEASURES, Answer, Shares, markdown_of
from bench.measurements import print_table, print_verdict
from bench.scratch_site import scratch_site

COPIES = 10
# The SHA-256 of the questions whose odd rows the weights were fitted on.
FITTED_ON = "b544daaf68b36dddb1a707c734ceda4c4ceb5890a0d6816e80164656401ad343"
PLAYBOOK = """
format: 1
name: bank
language: en
slots:
  ticket: {type: id, label: ticket number, pattern: "T[0-9]{5}", ask: "What is the ticket number?"}
tools:
  get_ticket: {connection: desk, effect: read, arguments: {ticket: {}}}
tasks:
  ticket_status:
    label: ticket lookup
    examples: [check my support ticket, ticket status]
    steps:
      - collect: [ticket]
      - {read: get_ticket, as: found}
      - report: Ticket {ticket} shows as {found.status}.
"""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="help_centre, or the folder that holds it")
    data = folder_in(parser.parse_args().data, "help_centre")
    articles, questions = rows_in(data, "articles"), rows_in(data, "questions")
    os.environ.pop("WARRANT_MODEL", None)
    with scratch_site():
        _load(articles, 1)
        answers, seconds = _ask(questions)
        _load(articles, COPIES)
        _, larger = _ask(questions)
    staff = {article["id"] for article in articles if article["audience"] == "staff"}
    leaks = sum(bool(staff & (each.quoted | each.offered)) for each in answers)
    columns = {"All questions": Shares.of(answers)}
    if hashlib.sha256((data / "questions.jsonl").read_bytes()).hexdigest() == FITTED_ON:
        columns = {
            "Even rows (the test)": Shares.of(answers[1::2]),
            "Odd rows (fitted on)": Shares.of(answers[::2]),
        }
    print_table(
        ("Measure", *columns),
        ((name, *(f"{each[at]:.1%}" for each in columns.values())) for at, name in enumerate(MEASURES)),
    )
    print(f"Staff articles quoted or offered: {leaks}")
    print(f"Median CPU for a turn: {seconds * 1000:.0f} ms")
    print(f"With {COPIES} times the articles: {larger * 1000:.0f} ms")
    name, judged = next(iter(columns.items()))
    return print_verdict(
        f"{name}: a right article quoted for {judged.right:.0%}, a wrong one for {judged.wrong:.0%}",
        judged.meets_targets and not leaks and seconds <= 0.05 and larger <= 3 * seconds,
    )


def _load(articles: list[Json], copies: int) -> None:
    """The copies have other ids and the same texts, so they are not embedded again."""
    from turns.core.playbook.loader import parse_playbook
    from turns.store.playbooks import activate

    activate(parse_playbook(PLAYBOOK), PLAYBOOK)
    with tempfile.TemporaryDirectory() as folder:
        for article in articles:
            for name in (article["id"], *(f"{article['id']}-{copy}" for copy in range(1, copies))):
                Path(folder, f"{name}.md").write_text(markdown_of(article), "utf-8")
        call_command("articles", "load", "bank", folder)


def _ask(questions: list[Json]) -> tuple[list[Answer], float]:
    """The answers, and the median CPU seconds of a turn."""
    from bench.customers import Channel
    from console.site.wiring import ports
    from turns.core.contracts.inputs import CustomerMessage
    from turns.store.models import Conversation
    from turns.store.queries import replies_of

    channel, answers, seconds = Channel(encoder=ports().encoder, articles=ports().articles), [], []
    for question in questions:
        conversation = channel.start("bank")
        started = time.process_time()
        turn = channel.submit(conversation, CustomerMessage(text=question["text"]))
        seconds.append(time.process_time() - started)
        quoted = {source.article for reply in replies_of(turn) for source in reply.sources}
        asked = Conversation.objects.get(id=conversation).state.asked
        offered = {str(choice.subject) for choice in (asked.choices if asked else ())}
        answers.append(Answer(set(question["articles"]), quoted, offered))
    return answers, median(seconds)


if __name__ == "__main__":
    sys.exit(main())
