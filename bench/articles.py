"""Ask a help centre's questions in whole turns with no language model, then with ten times the articles."""

import argparse
import json
import os
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from django.core.management import call_command

from bench.measurements import print_table, print_verdict
from bench.scratch_site import scratch_site

COPIES = 10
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


@dataclass(frozen=True)
class Answer:
    right: set[str]
    quoted: set[str]
    offered: set[str]
    seconds: float


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="help_centre, or the folder that holds it")
    data = parser.parse_args().data
    data = data / "help_centre" if (data / "help_centre").is_dir() else data
    articles, questions = (
        [json.loads(line) for line in (data / f"{name}.jsonl").read_text("utf-8").splitlines()]
        for name in ("articles", "questions")
    )
    os.environ.pop("WARRANT_MODEL", None)
    with scratch_site():
        _load(articles, 1)
        answers = _ask(questions)
        _load(articles, COPIES)
        larger = median(each.seconds for each in _ask(questions))
    staff = {article["id"] for article in articles if article["audience"] == "staff"}
    leaks = sum(bool(staff & (each.quoted | each.offered)) for each in answers)
    seconds, shares = median(each.seconds for each in answers), _shares(answers)
    halves = (_shares(answers[0::2]), _shares(answers[1::2]))
    names = (
        "A right article quoted",
        "A wrong one quoted",
        "A right one quoted or offered",
        "Unanswerable, quoted",
    )
    print_table(
        ("Measure", "All questions", "Rows 1, 3, 5...", "Rows 2, 4, 6..."),
        ((name, *(f"{each[at]:.1%}" for each in (shares, *halves))) for at, name in enumerate(names)),
    )
    print(f"Staff articles quoted or offered: {leaks}")
    print(f"Median CPU for a turn: {seconds * 1000:.0f} ms")
    print(f"With {COPIES} times the articles: {larger * 1000:.0f} ms")
    right, wrong, reached, unanswerable = shares
    is_accurate = right >= 0.6 and wrong <= 0.12 and reached >= 0.85 and unanswerable <= 0.2 and not leaks
    is_fast = seconds <= 0.05 and larger <= 3 * seconds
    return print_verdict(
        f"A right article quoted for {right:.0%}, a wrong one for {wrong:.0%}", is_accurate and is_fast
    )


def _load(articles: list[dict[str, str]], copies: int) -> None:
    """The copies have other ids and the same texts, so they are not embedded again."""
    from turns.core.playbook.loader import parse_playbook
    from turns.store.playbooks import activate

    activate(parse_playbook(PLAYBOOK), PLAYBOOK)
    with tempfile.TemporaryDirectory() as folder:
        for article in articles:
            title = json.dumps(article["title"], ensure_ascii=False)
            head = f"title: {title}\naudience: {article['audience']}\n"
            for name in (article["id"], *(f"{article['id']}-{copy}" for copy in range(1, copies))):
                Path(folder, f"{name}.md").write_text(f"---\n{head}---\n{article['content']}", "utf-8")
        call_command("articles", "load", "bank", folder)


def _ask(questions: list[dict[str, str]]) -> list[Answer]:
    from bench.customers import Channel
    from console.site.wiring import ports
    from turns.core.contracts.inputs import CustomerMessage
    from turns.store.models import Conversation
    from turns.store.queries import replies_of

    channel, answers = Channel(encoder=ports().encoder, articles=ports().articles), []
    for question in questions:
        conversation = channel.start("bank")
        started = time.process_time()
        turn = channel.submit(conversation, CustomerMessage(text=question["text"]))
        seconds = time.process_time() - started
        quoted = {source.article for reply in replies_of(turn) for source in reply.sources}
        asked = Conversation.objects.get(id=conversation).state.asked
        offered = {str(choice.subject) for choice in (asked.choices if asked else ())}
        answers.append(Answer(set(question["articles"]), quoted, offered, seconds))
    return answers


def _shares(answers: list[Answer]) -> tuple[float, float, float, float]:
    answerable = [each for each in answers if each.right]
    others = [each for each in answers if not each.right]
    return (
        sum(bool(each.quoted & each.right) for each in answerable) / len(answerable),
        sum(bool(each.quoted - each.right) for each in answerable) / len(answerable),
        sum(bool((each.quoted | each.offered) & each.right) for each in answerable) / len(answerable),
        sum(bool(each.quoted) for each in others) / max(len(others), 1),
    )


if __name__ == "__main__":
    sys.exit(main())
