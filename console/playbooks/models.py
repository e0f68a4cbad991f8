from django.db import models

from turns.store.models import PlaybookVersion


class DraftSave(models.Model):
    """One save of a playbook's draft. Immutable, so the reviewed text is the one that is activated.

    The draft is a playbook's last save, until that is activated or discarded.
    """

    name = models.CharField(max_length=64)
    number = models.PositiveIntegerField()
    source = models.TextField()
    digest = models.CharField(max_length=32, db_index=True)  # the id that it would have as a version
    # The version that was active when the draft was begun.
    base = models.ForeignKey(PlaybookVersion, models.PROTECT, related_name="+", null=True, db_index=False)
    by = models.CharField(max_length=150)
    at = models.DateTimeField(auto_now_add=True)
    is_closed = models.BooleanField(default=False)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["name", "number"], name="draft_saves_are_numbered")]

    @property
    def ref(self) -> str:
        return f"d{self.number}"
