from traces.labels.models import Output
from turns.core.contracts.base import digest
from turns.store.commit import Commit
from turns.store.models import Trace
from turns.store.playbooks import playbook_of


def collect(trace: Trace, change: Commit) -> None:
    """Note the outputs that this trace had judged, so that people can label them."""
    outputs = [
        Output(
            conversation_id=trace.conversation_id,
            trace=trace,
            place=place,
            playbook=playbook_of(change.stages.playbook).name,
            digest=digest(judged.specimen.model_dump_json()),
        )
        for place, judged in enumerate(change.stages.judged)
    ]
    # A rebuild of the index comes here again, and must leave the labels as they are.
    Output.objects.bulk_create(outputs, ignore_conflicts=True)
