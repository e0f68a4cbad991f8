"""Has a model read the messages of a stories run, and lists the readings that grounding rejects.

Run it after each step. It first writes the prompts to the run's `grounding` folder. Answers come from
WARRANT_MODEL, or from `answers*.jsonl` there. Then judge the claims of `rejections.txt` in `verdicts.txt`.
"""

import argparse
import os
import sys
from pathlib import Path

from bench.grounding.samples import SAMPLES, read_contexts, write_prompts
from bench.grounding.score import ask_for_the_rest, score
from bench.scratch_site import scratch_site
from bench.stories.run import DATABASE
from turns.adapters.llm.client import ModelClient
from turns.adapters.llm.settings import read_settings
from turns.adapters.llm.transport import Transport

MESSAGES = 200
MAX_REJECTED = 0.03


def _prepare(database: Path, folder: Path) -> None:
    with scratch_site(copy_of=database):
        from bench.grounding.recorded import draw

        write_prompts(folder, *draw(MESSAGES))


def _measure(folder: Path) -> int:
    contexts = read_contexts(folder)
    if settings := read_settings(os.environ):
        ask_for_the_rest(folder, contexts, ModelClient(settings, Transport(settings).post, lambda *_: None))
    result = score(folder, contexts)
    if not result.answered:
        print(f"Give a model {folder}/instructions.txt, and then each file in {folder}/questions.")
        print(f'Put its answers in {folder}/answers.jsonl, one a line: {{"id": "001", "found": [...]}}')
        print(f"0 of {len(contexts)} messages answered")
        return 1
    report = "".join(f"== {name}\n{text}\n\n" for name, text in result.rejections.items())
    (folder / "rejections.txt").write_text(report, "utf-8")
    print(
        f"{result.accepted} claims accepted, and {len(result.rejections)} rejected: {folder}/rejections.txt"
    )
    if result.unjudged:
        print(f"{len(result.unjudged)} count as correct until judged in {folder}/verdicts.txt, one a line:")
        print(f"`{result.unjudged[0]} right` if the model read the message correctly, or else `wrong`.")
    is_met = result.answered >= MESSAGES and result.rate.share <= MAX_REJECTED
    print(
        f"Correct readings rejected, in {result.answered} of {MESSAGES} messages: {result.rate}. "
        f"Target {'met' if is_met else 'missed'}."
    )
    return int(not is_met)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench.grounding", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of a scored stories run")
    run = parser.parse_args().data
    folder = run / "grounding"
    if not (folder / SAMPLES).exists():
        if not (run / DATABASE).exists():
            parser.error(f"{run / DATABASE} is missing. `python -m bench.stories score` saves it.")
        _prepare(run / DATABASE, folder)
    try:
        return _measure(folder)
    except ValueError as error:
        parser.error(str(error))


if __name__ == "__main__":
    sys.exit(main())
