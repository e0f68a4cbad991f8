"""Grounds the model's answers, and counts the rejections that were not judged to be deserved."""

import json
from dataclasses import dataclass
from pathlib import Path

from bench.rates import Rate
from turns.adapters.llm.client import ModelClient
from turns.adapters.llm.output import UnusableOutputError, read_answer
from turns.adapters.llm.prompt import as_json
from turns.adapters.llm.reader.findings import as_extraction
from turns.adapters.llm.reader.prompt import extraction_prompt, extraction_question
from turns.core.contracts.base import digest
from turns.core.grounding.evidence_check import check
from turns.core.readers.interface import ReaderContext

SECONDS = 600.0  # generous, since this measures reading and not speed


@dataclass(frozen=True)
class Score:
    answered: int
    accepted: int
    rejections: dict[str, str]  # a description, by an id that lasts while the claim is the same
    verdicts: dict[str, str]

    @property
    def unjudged(self) -> list[str]:
        return [name for name in self.rejections if name not in self.verdicts]

    @property
    def rate(self) -> Rate:
        """A reading counts as correct unless it was rejected and then judged wrong."""
        correct = sum(self.verdicts.get(name) != "wrong" for name in self.rejections)
        return Rate(correct, self.accepted + correct)


def read_answers(folder: Path) -> dict[str, str]:
    """From every `answers*.jsonl`. A line is the model's JSON object with the question's `id` added."""
    answers: dict[str, str] = {}
    for path in sorted(folder.glob("answers*.jsonl")):
        for number, line in enumerate(path.read_text("utf-8-sig").split("\n"), 1):
            try:
                answers |= {f"{int(json.loads(line)['id']):03}": line} if line.strip() else {}
            except (ValueError, KeyError, TypeError):
                raise ValueError(f"{path}:{number} is not a JSON object with an id.") from None
    return answers


def ask_for_the_rest(folder: Path, contexts: dict[str, ReaderContext], client: ModelClient) -> None:
    for name in sorted(contexts.keys() - read_answers(folder).keys()):
        context = contexts[name]
        result = client.ask(extraction_prompt(context.playbook), extraction_question(context), SECONDS)
        if result.answer:
            with (folder / "answers-model.jsonl").open("a", encoding="utf-8") as file:
                file.write(as_json({"id": name, **result.answer.model_dump()}) + "\n")


def score(folder: Path, contexts: dict[str, ReaderContext]) -> Score:
    answers = {name: line for name, line in read_answers(folder).items() if name in contexts}
    accepted, rejections = 0, {}
    for name, line in sorted(answers.items()):
        context = contexts[name]
        try:
            extraction = as_extraction(
                read_answer(line, extraction_prompt(context.playbook).shape).found, context
            )
        except UnusableOutputError as error:
            raise ValueError(f"Answer {name}: {error}.") from None
        understanding = check(extraction, context.message)
        accepted += len(extraction.events) - len(understanding.rejections)
        quotes = {quote.id: quote.text for quote in extraction.quotes}
        for rejection in understanding.rejections:
            event = rejection.candidate
            claim = as_json([event.kind, event.subject, event.value, quotes[event.quote]])
            rejections[f"{name}-{digest(claim)[:4]}"] = (
                f"{extraction_question(context)}\nClaim: {claim}\n"
                f"Rejected: {rejection.reason}, {rejection.why}"
            )
    return Score(len(answers), accepted, rejections, _verdicts(folder / "verdicts.txt"))


def _verdicts(path: Path) -> dict[str, str]:
    verdicts = {}
    for line in filter(str.strip, path.read_text("utf-8-sig").splitlines() if path.exists() else ()):
        name, verdict, *_comment = *line.split(), ""
        if verdict not in ("right", "wrong"):
            raise ValueError(f"Each line of {path} is a rejection's id, then `right` or `wrong`: {line}")
        verdicts[name] = verdict
    return verdicts
