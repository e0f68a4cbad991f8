from turns.store import statements
from turns.store.locks import release_connection
from turns.store.models import Prompt


def store_prompt(fingerprint: str, text: str) -> None:
    if not statements.run("SELECT 1 FROM turns_prompt WHERE fingerprint = %s", fingerprint):
        Prompt.objects.bulk_create([Prompt(fingerprint=fingerprint, text=text)], ignore_conflicts=True)
    release_connection()
