"""How real customers' messages are answered by playbooks that hold only a few examples of each topic."""

import argparse
import json
import os
import statistics
import sys
import time
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import cycle, islice
from pathlib import Path

from bench.data_files import Json, folder_in, rows_in
from bench.extraction.cases import load_cases
from bench.rates import Rate, held_out
from bench.scratch_site import scratch_site
from turns.adapters import encoder as encoders
from turns.adapters.tools import HttpTools
from turns.core.contracts.encoder import Encoder
from turns.core.contracts.extraction import SignalKind
from turns.core.contracts.state import State
from turns.core.grounding.evidence_check import check
from turns.core.playbook.loader import parse_playbook
from turns.core.playbook.model import Playbook
from turns.core.readers.default_reader import read_without_model
from turns.core.readers.interface import ReaderContext
from turns.core.readers.learned.topics import classifier_of

# Answered rightly or rightly left alone. A set of another name has no target for this.
MIN_RIGHT = {"curekart": 0.76, "clinc": 0.86, "banking77": 0.73, "crosswoz": 0.73}
MIN_ANSWERED_OR_OFFERED = 0.90
MIN_YESES = 0.90
MAX_MILLISECONDS = 8
MAX_FIT_SECONDS = 20
FIT_TOPICS = 60
NOW = datetime(2026, 3, 2, 15, tzinfo=UTC)


@dataclass(frozen=True)
class Result:
    right: Rate
    answered_or_offered: Rate
    wrong_answers: Rate
    milliseconds: list[float]


def playbook_for(language: str, topics: list[list[str]], *, as_tasks: bool) -> Playbook:
    """A playbook needs a task, so there is one that nobody asks for."""
    tasks = {"unused": {"label": "zzyzx", "examples": ["zzyzx"], "steps": [{"report": "Unused."}]}}
    answers = {}
    for number, examples in enumerate(topics):
        name, wording = f"topic_{number}", _wording(number)
        if as_tasks:
            tasks[name] = {"label": "zzyzx", "examples": examples, "steps": [{"report": wording}]}
        else:
            answers[name] = {"examples": examples, "say": wording}
    document = {"format": 1, "name": "bench", "language": language, "tasks": tasks, "answers": answers}
    return parse_playbook(json.dumps(document, ensure_ascii=False))


def _wording(number: int) -> str:
    """In letters, since the validator would ask where a number came from."""
    return "This is about topic " + "".join(chr(ord("k") + int(digit)) for digit in f"{number:03}") + "."


def measure(data: Json, encoder: Encoder | None, *, as_tasks: bool) -> Result:
    """Each message opens a conversation of its own, and the reply is what is marked."""
    # These import models, which need Django set up.
    from turns.pipeline.dry_run.conversation import DryRun
    from turns.pipeline.ports import Ports

    names = list(data["examples"])
    playbook = playbook_for(data["language"], list(data["examples"].values()), as_tasks=as_tasks)
    ports = Ports(tools=HttpTools({}), wake=lambda key: None, now=lambda: NOW, encoder=encoder)
    right, reached, wrong, milliseconds = [], [], [], []
    for row in data["messages"]:
        commit = DryRun(playbook, ports).say(row["text"])
        answered = {name for number, name in enumerate(names) if _wording(number) in commit.text}
        understanding = commit.stages.understanding
        offered = {each.name for each in understanding.candidates} if understanding else set()
        wanted = {row["topic"]} - {None}
        right.append(answered == wanted)
        wrong.append(bool(answered - wanted))
        if wanted:
            reached.append(answered == wanted or f"topic_{names.index(row['topic'])}" in offered)
    for row in data["messages"][::5]:
        started = time.process_time()
        context = ReaderContext(row["text"], State(conversation="c"), playbook, NOW.date(), encoder=encoder)
        check(read_without_model(context), context.message)
        milliseconds.append((time.process_time() - started) * 1000)
    return Result(Rate.of(right), Rate.of(reached), Rate.of(wrong), milliseconds)


def fit_seconds(sets: list[Json], encoder: Encoder | None) -> float:
    """Call this first, while no example has been encoded."""
    english = [each for each in sets if each["language"] == "en"] or sets
    topics = [examples for each in english for examples in each["examples"].values()]
    playbook = playbook_for("en", list(islice(cycle(topics), FIT_TOPICS)), as_tasks=False)
    started = time.process_time()
    classifier_of(playbook, encoder)
    return time.process_time() - started


def measure_yeses(data: Path, encoder: Encoder | None) -> bool:
    is_yes = {row["id"]: row["affirm"] and not row["negate"] for row in rows_in(data, "extraction_en")}
    confirmed = {}
    for case in load_cases(data, "en"):
        if case.state.asked and case.state.asked.kind == "confirm":
            context = replace(case.context, encoder=encoder)
            understanding = check(read_without_model(context), context.message)
            said_yes = any(each.kind is SignalKind.AFFIRM for each in understanding.signals)
            confirmed[case.id] = said_yes and not understanding.unresolved
    yeses = Rate.of([taken for row, taken in confirmed.items() if is_yes[row]])
    unseen = Rate.of([taken for row, taken in confirmed.items() if is_yes[row] and held_out(row)])
    others = Rate.of([taken for row, taken in confirmed.items() if not is_yes[row]])
    print(f"Yeses to a summary              {yeses}")
    print(f"  on held-out rows              {unseen}")
    print(f"Other answers taken as a yes    {others}")
    return yeses.share >= MIN_YESES and not others.hits


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the data folder, or its requests folder")
    parser.add_argument("--as-tasks", action="store_true", help="make each topic a task, not an answer")
    options = parser.parse_args()
    folder = folder_in(options.data, "requests")
    sets = {path.stem: json.loads(path.read_text("utf-8-sig")) for path in sorted(folder.glob("*.json"))}
    if not sets or not all("examples" in each and "messages" in each for each in sets.values()):
        parser.error(f"{folder} does not hold JSON files with `examples` and `messages`")
    try:
        encoders.download(os.environ)
        encoder = encoders.load(os.environ)
    except encoders.EncoderError as error:
        parser.error(f"{error} Set WARRANT_ENCODER=none to measure n-grams alone.")
    seconds = fit_seconds(list(sets.values()), encoder)
    with scratch_site():
        results = {name: measure(data, encoder, as_tasks=options.as_tasks) for name, data in sets.items()}
    met, figures = seconds <= MAX_FIT_SECONDS, []
    for name, result in results.items():
        target = next((share for known, share in MIN_RIGHT.items() if name.startswith(known)), 0)
        mean, longest = statistics.mean(result.milliseconds), max(result.milliseconds)
        met &= result.right.share >= target and result.answered_or_offered.share >= MIN_ANSWERED_OR_OFFERED
        met &= mean <= MAX_MILLISECONDS
        figures.append(f"{name} {result.right.share:.0%} and {result.answered_or_offered.share:.0%}")
        print(name)
        print(f"  right, or rightly left alone  {result.right}")
        print(f"  answered or offered           {result.answered_or_offered}")
        print(f"  wrong answers                 {result.wrong_answers}")
        print(f"  CPU time to read a message    mean {mean:.1f} ms, longest {longest:.1f} ms")
    print(f"Fitting {FIT_TOPICS} topics               {seconds:.1f} s")
    if (folder.parent / "extraction_en.jsonl").exists():
        met &= measure_yeses(folder.parent, encoder)
    print(f"Right, and answered or offered: {'; '.join(figures)}. Target {'met' if met else 'missed'}.")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
