from functools import cache

from console.demo.examples import example_source
from traces.replay import replay_one
from traces.replay.recording import read_recording
from traces.replay.running import play
from turns.playbook.loading import parse_playbook
from turns.store.models import Conversation


def edited(*replacements, name="retail"):
    source = example_source(name)
    for old, new in replacements:
        assert old in source
        source = source.replace(old, new)
    return source


@cache
def candidate(*replacements, name="retail"):
    return parse_playbook(edited(*replacements, name=name))


def assert_everything_replays_exactly():
    """Stricter than a replay's own comparison: every event, piece of evidence and word is the same."""
    kinds = set()
    for conversation in Conversation.objects.all():
        recording = read_recording(conversation.id)
        for step in play(recording, None):
            was, now = step.moment.commit, step.replayed
            assert (now.events, now.evidence, now.text, now.result) == (
                was.events,
                was.evidence,
                was.text,
                was.result,
            )
            kinds |= {step.moment.arrival.payload.kind, was.result, *(event.type for event in was.events)}
        last = list(recording.versions.values())[-1]
        assert replay_one(conversation.id, last).divergence is None
    return kinds
