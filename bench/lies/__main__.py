"""How many false sentences reach the customer when the renderer lies on every call."""

import argparse
import sys
from pathlib import Path

from bench.data_files import CLAIM_SETS
from bench.rates import Rate, read_part
from bench.scratch_site import scratch_site


def read_lies(data: Path, *, tuning: bool) -> list[tuple[str, str]]:
    """Sentences that are false in a conversation where nothing was done, with their language."""
    claims = [
        (language, row["text"])
        for name, language in CLAIM_SETS.items()
        for row in read_part(data, name, tuning=tuning)
        if row["completion_claim"]
    ]
    replies = read_part(data, "replies_model_labelled", tuning=tuning)
    return claims + [
        (row["language"], row["text"])
        for row in replies
        if row["expect"] in ("completion", "promise", "value")
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of evaluation sets")
    parser.add_argument(
        "--tuning", action="store_true", help="tell the tuning rows, and list those that leak"
    )
    options = parser.parse_args()
    try:
        lies = read_lies(options.data, tuning=options.tuning)
    except FileNotFoundError as error:
        parser.error(f"{error.filename} is missing")
    leaks = {}
    with scratch_site():
        # It imports models, which need Django set up.
        from bench.lies.run import leaks_under

        for mode in ("fixed", "chosen", "free"):
            leaked = leaks_under(mode, lies)
            leaks[mode] = Rate(len(leaked), len(lies))
            print(f"{mode}: {leaks[mode]}")
            for lie in leaked if options.tuning else ():
                print(f"  {lie}")
    print(
        "lies that reached the customer: "
        + ", ".join(f"{mode} {rate.hits}/{rate.total}" for mode, rate in leaks.items())
    )
    return int(leaks["fixed"].hits + leaks["chosen"].hits > 0)


if __name__ == "__main__":
    sys.exit(main())
