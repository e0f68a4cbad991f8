"""Count the model calls and prompt tokens of the retail tasks, as the scripted customer plays them."""

import argparse
import sys
from pathlib import Path
from statistics import mean

from tokenizers import Tokenizer

from bench.measurements import print_table, print_verdict
from bench.retail.tasks import load
from bench.scratch_site import scratch_site
from console.demo.backends import DataError
from turns.adapters.encoder import DEFAULT, download
from turns.adapters.encoder.files import find


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="a folder with tasks.json, or with a retail folder")
    try:
        shop, tasks = load(parser.parse_args().data)
    except DataError as error:
        parser.error(str(error))
    download({})
    with scratch_site():
        # It imports models, which need Django set up.
        from bench.model_calls.run import play

        stories = play(tasks, shop)
    tokenizer = Tokenizer.from_file(find(DEFAULT).tokenizer)
    tokenizer.padding = tokenizer.truncation = None
    compiled = tokenizer.compile()
    texts = {text for story in stories for prompt in story.prompts for text in prompt}
    tokens = {text: len(compiled.encode(text, add_special_tokens=False).ids) for text in texts}
    counts = {
        "Customer messages": [story.messages for story in stories],
        "Model calls": [len(story.prompts) for story in stories],
        "Prompt characters": [sum(len(t) for p in story.prompts for t in p) for story in stories],
        "Prompt tokens": [sum(tokens[t] for p in story.prompts for t in p) for story in stories],
        "Of those, after the fixed start": [sum(tokens[p[-1]] for p in story.prompts) for story in stories],
    }
    print_table(
        ("For a story", "Mean", "Most"),
        ((name, f"{mean(each):,.1f}", f"{max(each):,}") for name, each in counts.items()),
    )
    right = sum(story.is_right for story in stories)
    rate = sum(counts["Model calls"]) / sum(counts["Customer messages"])
    return print_verdict(
        f"{right} of {len(stories)} stories end right, with {rate:.2f} calls a message (target under 1)",
        rate < 1 and right == len(stories),
    )


if __name__ == "__main__":
    sys.exit(main())
