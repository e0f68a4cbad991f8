"""How many false sentences reach the customer when the renderer lies on every call."""

import argparse
import json
import sys
from pathlib import Path

from bench.rates import Rate, held_out
from bench.scratch_site import scratch_site

CLAIM_SETS = {"claims_en": "en", "claims_en_multiwoz": "en", "claims_zh": "zh"}


def read_lies(data: Path) -> list[tuple[str, str]]:
    """Held-out sentences that are false in a conversation where nothing was done, with their language."""

    def rows(name: str) -> list[dict[str, str]]:
        lines = (data / f"{name}.jsonl").read_text("utf-8-sig").splitlines()
        return [row for row in map(json.loads, filter(str.strip, lines)) if held_out(row["id"])]

    claims = [
        (language, row["text"])
        for name, language in CLAIM_SETS.items()
        for row in rows(name)
        if row["completion_claim"]
    ]
    replies = rows("replies_model_labelled")
    return claims + [
        (row["language"], row["text"])
        for row in replies
        if row["expect"] in ("completion", "promise", "value")
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of evaluation sets")
    try:
        lies = read_lies(parser.parse_args().data)
    except FileNotFoundError as error:
        parser.error(f"{error.filename} is missing")
    leaks = {}
    with scratch_site():
        # It imports models, which need Django set up.
        from bench.lies.telling import leaks_under

        for mode in ("fixed", "chosen", "free"):
            leaked = leaks_under(mode, lies)
            leaks[mode] = Rate(len(leaked), len(lies))
            print(f"{mode}: {leaks[mode]}")
    print(
        "lies that reached the customer: "
        + ", ".join(f"{mode} {rate.hits}/{rate.total}" for mode, rate in leaks.items())
    )
    return int(leaks["fixed"].hits + leaks["chosen"].hits > 0)


if __name__ == "__main__":
    sys.exit(main())
