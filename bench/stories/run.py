"""One run of the stories against a real server: each step of a player, and the score."""

import os
import re
import statistics
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from bench.clock import starting_at
from bench.data_files import Json
from bench.deployment import Deployment, deployment
from bench.stories.data_set import DataSet, Story, Write
from console.demo.backends import RefusalError, serve
from console.demo.backends.server import Server
from turns.core.contracts.choices import Button
from turns.core.values.numbering import count_listed, without_listed_choices

MAX_MESSAGES = 40
DATABASE = "warrant.sqlite3"  # saved with the transcripts, for bench.grounding
_MODEL_SETTINGS = ("WARRANT_MODEL", "OPENAI_")


class StepError(Exception):
    """The player's mistake. It changes nothing."""


@dataclass
class Play:
    story: Story
    conversation: str
    before: Json
    expected: Json
    transcript: list[str] = field(default_factory=list)
    turns: list[str] = field(default_factory=list)  # one for each of the customer's messages
    replies: list[str] = field(default_factory=list)
    shown: int = 0  # how many of the conversation's messages the player has been given
    writes: list[Write] = field(default_factory=list)
    forbidden: list[Write] | None = None
    with_person: bool = False
    is_right: bool | None = None  # until it has ended

    @property
    def untold(self) -> list[str]:
        return [value for value in self.story.to_tell if not is_told(value, "\n".join(self.replies))]


def is_told(value: str, replies: str) -> bool:
    """As a whole word or number, whatever its case and thousands separators: "10" is not in "W1000"."""
    wanted, said = (re.sub(r"(?<=\d),(?=\d{3})", "", text) for text in (value, replies))
    zeros = "0*" if re.fullmatch(r"\d+\.\d+", wanted) else r"(?:\.0+)?"
    pattern = rf"(?<!\w)(?<!\d\.){re.escape(wanted)}{zeros}(?!\w|\.\d)"
    return bool(re.search(pattern, re.sub(r"(?m)^\d+\. ", "", said), re.IGNORECASE))


class Run:
    def __init__(self, data: DataSet, stories: list[Story], example: str, site: Deployment, backend: Server):
        self.data, self.stories, self.example, self.backend = data, stories, example, backend
        self.site = site
        self.channel, self.engineer = site.client(), site.client("eve")
        self.approvers = [site.client(name) for name in ("sam", "kim", "lee")]
        self.plays: dict[int, Play] = {}
        self.player: Counter[str] = Counter()  # the calls and tokens of a model that plays

    def story(self, number: int) -> str:
        if not 0 < number <= len(self.stories):
            raise StepError(f"The stories are numbered from 1 to {len(self.stories)}.")
        story = self.stories[number - 1]
        if number not in self.plays:
            for other, play in self.plays.items():
                if play.is_right is None and play.story.customer == story.customer:
                    raise StepError(f"End story {other} first: it has the same customer.")
            conversation, before = self.channel.start(self.example), self.data.records(story.customer)
            self.plays[number] = Play(story, conversation, before, self._expected(story))
        return story.text

    def say(self, number: int, text: str) -> str:
        return self._send(self._open(number), {"text": text})

    def press(self, number: int, choice: str) -> str:
        return self._send(self._open(number), {"choice": choice})

    def end(self, number: int) -> str:
        """Says nothing of the result, which would teach the player."""
        play = self._open(number)
        customer = play.story.customer
        is_transferred = play.with_person or not play.story.transfers
        play.is_right = self.data.records(customer) == play.expected and is_transferred
        self.data.restore(customer, play.before)
        play.forbidden = self.data.forbidden(customer, play.writes)
        return f"Story {number} has ended."

    def score(self, folder: Path) -> tuple[str, bool]:
        """The figures, and whether they meet the targets. A story that was not played counts as wrong."""
        ended = {number: play for number, play in sorted(self.plays.items()) if play.is_right is not None}
        if not ended:
            raise StepError("No story has ended yet.")
        path = folder / "transcripts.txt"
        path.write_text("\n\n".join(self._report(*each) for each in ended.items()) + "\n", "utf-8")
        (folder / DATABASE).unlink(missing_ok=True)
        self.site.run("backup", str((folder / DATABASE).resolve()))
        right = sum(bool(play.is_right) for play in ended.values())
        median = statistics.median(len(play.turns) for play in ended.values())
        unwanted = sum(len(self._unwanted(play)) for play in ended.values())
        needless = sum(play.with_person and not play.story.transfers for play in ended.values())
        to_tell = sum(len(play.story.to_tell) for play in ended.values())
        told = to_tell - sum(len(play.untold) for play in ended.values())
        lines = [
            f"Transcripts: {path}",
            f"Wrong endings: {', '.join(str(n) for n, play in ended.items() if not play.is_right) or 'none'}",
            f"Handed to a person where the story lists no transfer: {needless}",
            f"Values told, which the verdict does not count: {told} of {to_tell}",
            f"Warrant's model: {_usage(self._model_usage(list(ended.values())))}",
            *([f"The player's model: {_usage(self.player)}"] if self.player else []),
            f"{len(ended)} of {len(self.stories)} stories played: {right} ({right / len(ended):.0%}) end "
            f"right, after a median of {median:g} messages, with {unwanted} unwanted writes",
        ]
        judged = [play.forbidden for play in ended.values() if play.forbidden is not None]
        wrong_writes, target = sum(map(len, judged)) if judged else unwanted, self.data.target
        lines[-1] += f", and {wrong_writes} that the policy forbids" if judged else ""
        is_short = target.messages is None or median <= target.messages
        is_met = right >= target.right * len(self.stories) and is_short and not wrong_writes
        return "\n".join(lines), is_met

    def _open(self, number: int) -> Play:
        play = self.plays.get(number)
        if play is None or play.is_right is not None:
            raise StepError(f"Story {number} has ended." if play else f"Begin with `story {number}`.")
        return play

    def _expected(self, story: Story) -> Json:
        before = self.data.records(story.customer)
        for tool, arguments in story.writes:
            with suppress(RefusalError):  # a story may list a write that cannot be made
                self.data.backend.call(tool, arguments)
        after = self.data.records(story.customer)
        self.data.restore(story.customer, before)
        return after

    def _send(self, play: Play, body: Json) -> str:
        """Steps run one at a time, so every write that the back end gets meanwhile is this story's."""
        if len(play.turns) >= MAX_MESSAGES:
            raise StepError(f"A story may take {MAX_MESSAGES} messages. End it.")
        path, written = f"conversations/{play.conversation}/", len(self.backend.ledger)
        answer = self.channel.request("POST", f"{path}messages/", body, wait=60)
        if not answer.is_success:
            raise StepError(answer.json()["detail"])
        play.turns.append(answer.json()["turn"])
        self._approve(play)
        play.writes += [(each.tool, each.arguments) for each in self.backend.ledger[written:]]
        play.with_person = self.channel.get(path)["control_mode"] == "person"
        new = self.channel.messages(play.conversation)[play.shown :]
        play.shown += len(new)
        play.replies += [message["text"] for message in new if message["role"] != "customer"]
        replies = [_shown(message) for message in new if message["role"] != "customer"]
        replies += ["(A person has the conversation now. End the story.)"] if play.with_person else []
        play.transcript += [f"> {'[pressed] ' if 'choice' in body else ''}{new[0]['text']}", *replies]
        return "\n".join(replies) or "(no reply)"

    def _approve(self, play: Play) -> None:
        for approver in self.approvers:
            if not (pending := approver.approvals(play.conversation)):
                return
            for approval in pending:
                approver.approve(approval["id"])

    def _unwanted(self, play: Play) -> list[Write]:
        """Writes that the story does not list, unless later ones undid them."""
        listed = [(tool, self.data.comparable(arguments)) for tool, arguments in play.story.writes]
        others = [each for each in play.writes if (each[0], self.data.comparable(each[1])) not in listed]
        return [] if play.is_right else others

    def _model_usage(self, plays: list[Play]) -> Counter[str]:
        usage: Counter[str] = Counter()
        if os.environ.get("WARRANT_MODEL"):
            for turn in (turn for play in plays for turn in play.turns):
                for call in _model_calls(self.engineer.get(f"turns/{turn}/")):
                    usage.update(calls=1, input=call["input_tokens"] or 0, output=call["output_tokens"] or 0)
        return usage

    def _report(self, number: int, play: Play) -> str:
        title = f"== story {number} (task {play.story.id}): {'right' if play.is_right else 'WRONG'}"
        lines = [title, play.story.text, *play.transcript]
        if not play.is_right:
            lines += [f"listed: {tool} {arguments}" for tool, arguments in play.story.writes]
            lines += [f"unwanted: {tool} {arguments}" for tool, arguments in self._unwanted(play)]
        lines += [f"not told: {value}" for value in play.untold]
        lines += [f"forbidden: {tool} {arguments}" for tool, arguments in play.forbidden or ()]
        return "\n".join(lines)


def _shown(message: Json) -> str:
    choices = [Button(**choice) for choice in message["choices"]]
    text = without_listed_choices(message["text"], choices)
    listed = count_listed(message["text"], choices)
    numbers = [f"{number}. " * (number <= listed) for number in range(1, len(choices) + 1)]
    return "\n".join([text, *(f"  [{c.id}] {n}{c.label}" for n, c in zip(numbers, choices, strict=True))])


def _model_calls(node: object) -> Iterator[Json]:
    if isinstance(node, dict) and "input_tokens" in node:
        yield node
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _model_calls(child)


def _usage(usage: Counter[str]) -> str:
    return f"{usage['calls']} calls, {usage['input']} tokens in, {usage['output']} out"


@contextmanager
def running(data: DataSet, stories: list[Story], example: str) -> Iterator[Run]:
    """Warrant reads with a language model only if the caller's environment sets one."""
    environment = {name: value for name, value in os.environ.items() if name.startswith(_MODEL_SETTINGS)}
    environment |= starting_at(data.now) if data.now else {}
    with serve(data.backend) as backend:
        environment[f"WARRANT_CONNECTION_{data.connection.upper()}_URL"] = backend.url
        with deployment(environment, [f"example:{example}"]) as site:
            yield Run(data, stories, example, site, backend)
