"""Messages with all that a reader is given, in a file, so that scoring needs no database."""

from datetime import date
from functools import cache
from pathlib import Path

from turns.adapters.llm.reader.prompt import extraction_prompt, extraction_question
from turns.core.contracts.base import Record
from turns.core.contracts.messages import RecentMessage
from turns.core.contracts.state import State
from turns.core.playbook.loader import parse_playbook
from turns.core.readers.interface import ReaderContext

SAMPLES = "samples.jsonl"

_parsed = cache(parse_playbook)


class Sample(Record):
    text: str
    state: State
    recent: tuple[RecentMessage, ...]
    today: date

    def context(self, playbook_source: str) -> ReaderContext:
        return ReaderContext(self.text, self.state, _parsed(playbook_source), self.today, lambda: self.recent)


def write_prompts(folder: Path, samples: list[Sample], playbook_source: str) -> None:
    """The model gets `instructions.txt`, and then one file of `questions`."""
    (folder / "questions").mkdir(parents=True)
    (folder / "playbook.yaml").write_text(playbook_source, "utf-8")
    (folder / SAMPLES).write_text("".join(f"{sample.model_dump_json()}\n" for sample in samples), "utf-8")
    (folder / "instructions.txt").write_text(extraction_prompt(_parsed(playbook_source)).text + "\n", "utf-8")
    for name, context in read_contexts(folder).items():
        (folder / "questions" / f"{name}.txt").write_text(extraction_question(context) + "\n", "utf-8")


def read_contexts(folder: Path) -> dict[str, ReaderContext]:
    source = (folder / "playbook.yaml").read_text("utf-8")
    with (folder / SAMPLES).open(encoding="utf-8") as lines:
        return {
            f"{number:03}": Sample.model_validate_json(line).context(source)
            for number, line in enumerate(lines, 1)
        }
