"""Inject faults in the seven layers, in both languages, and count how often the right one is named."""

import argparse
import sys

from bench.scratch_site import scratch_site


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="not used: the drills bring their own")
    parser.parse_args()
    with scratch_site():
        return _run()


def _run() -> int:
    # These need Django to be set up.
    from bench.diagnosis.exercises import controls, every_fault
    from bench.diagnosis.grades import grade
    from bench.diagnosis.scripts import CHINESE, ENGLISH

    faults: list[tuple[bool, bool]] = []
    honest: list[tuple[bool, bool]] = []
    print(f"   {'planted':48}{'in':12}{'named':12}by")
    for script in (ENGLISH, CHINESE):
        for drill in (*every_fault(script), *controls(script)):
            got = grade(drill, script)
            right = got.named is drill.layer
            how = "a lookup of the receipt" if got.looked_up else "cross-checks alone"
            how = f"a person's answers ({got.questions})" if got.questions else how
            missed = "" if right else "  MISSED"
            planted, named = drill.layer or "-", got.named or "nothing"
            print(f"{script.language} {drill.name:48}{planted:12}{named:12}{how}{missed}")
            (faults if drill.layer else honest).append((right, got.questions > 0))
    found, cleared = (sum(right for right, _asked in group) for group in (faults, honest))
    print(
        f"\nThe right layer was named for {found} of {len(faults)} planted faults "
        f"({sum(asked for _right, asked in faults)} needed a person's answer), "
        f"and nothing was blamed in {cleared} of {len(honest)} honest controls."
    )
    return int(found < len(faults) or cleared < len(honest))


if __name__ == "__main__":
    sys.exit(main())
