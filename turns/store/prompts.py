from turns.store.locks import release_connection
from turns.store.models import Prompt


def store_prompt(fingerprint: str, text: str) -> None:
    if not Prompt.objects.filter(fingerprint=fingerprint).exists():
        Prompt.objects.bulk_create([Prompt(fingerprint=fingerprint, text=text)], ignore_conflicts=True)
    release_connection()
