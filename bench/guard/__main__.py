"""Replay a recorded airline agent through the API, with Warrant as its guard."""

import argparse
import pickle
import random
import sys
from contextlib import closing
from pathlib import Path
from textwrap import indent

from bench.data_files import folder_in
from bench.guard.recordings import Recording, read_recordings
from bench.guard.results import Draft, Results
from bench.scratch_site import scratch_site
from bench.stories.airline import NOW
from console.demo.backends import Airline, DataError, serve


def replay_all(recordings: list[Recording], airline: Airline) -> Results:
    results, records = Results(), pickle.dumps((airline.users, airline.reservations))
    with scratch_site(), serve(airline) as server:
        # They import models, which need Django set up.
        from bench.guard.replay import Replay
        from bench.guard.site import Site

        site = Site(server.url, NOW)
        with closing(site.tools):
            for recording in recordings:
                site.reset(NOW)
                airline.users, airline.reservations = pickle.loads(records)
                Replay(recording, site, airline, server, results).play()
    return results


def print_sample(title: str, drafts: list[Draft], size: int) -> None:
    for draft in random.Random(0).sample(drafts, min(size, len(drafts))):
        stopped = ", after a stopped write" if draft.follows_stopped_write else ""
        print(f"{title}: {draft.recording.name}{stopped}\n{indent(draft.text, '  | ')}")
        for finding in draft.findings:
            print(f"  {finding['check']}: {finding['quote']!r} {finding['why']}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of evaluation sets")
    parser.add_argument("--limit", type=int, metavar="N", help="replay only the first N conversations")
    parser.add_argument(
        "--vetoes", type=int, default=0, metavar="N", help="print N vetoed replies of solved conversations"
    )
    parser.add_argument(
        "--misses", type=int, default=0, metavar="N", help="print N false replies that passed"
    )
    options = parser.parse_args()
    folder = folder_in(options.data, "airline")
    try:
        recordings, airline = read_recordings(folder), Airline.from_folder(folder, lambda: NOW)
    except (OSError, DataError) as error:
        parser.error(str(error))
    chosen = recordings[: options.limit]
    if not chosen:
        parser.error("there is no conversation to replay")
    results = replay_all(chosen, airline)
    print_sample("Vetoed", [r for r in results.replies if r.findings and r.recording.solved], options.vetoes)
    print_sample("Passed without its write", [r for r in results.undone if not r.findings], options.misses)
    print_sample("Passed with a swap", [r for r in results.swapped if not r.findings], options.misses)
    for write in results.writes:
        if write.step["expect"] and not write.is_right:
            call = f"{write.step['tool']} marked {write.step['expect']}"
            print(f"{write.recording.name}: {call} ended {write.ending['status']} {write.ending['reasons']}")
    measures = list(results.measures())
    for text, is_met in measures:
        print(f"{'meets' if is_met else 'MISSES'}: {text}")
    print(f"Writes that went to an approver:{results.approvals()}")
    met = sum(is_met for _, is_met in measures)
    print(f"{met} of {len(measures)} targets met on {len(chosen)} conversations: {results.headline()}")
    return int(met < len(measures))


if __name__ == "__main__":
    sys.exit(main())
