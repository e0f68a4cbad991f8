"""The details of entries in the audit log."""

from django.utils.translation import gettext_noop

DETAILS = (
    gettext_noop("approve %(approval)s"),
    gettext_noop("reject %(approval)s"),
    gettext_noop("added as %(role)s"),
    gettext_noop("added for %(playbook)s at %(origins)s"),
    gettext_noop("added %(channel)s"),
    gettext_noop("saved at %(origins)s"),
    gettext_noop("created for %(holder)s"),
    gettext_noop("revoked"),
    gettext_noop("tested"),
    gettext_noop("enabled"),
    gettext_noop("removed"),
    gettext_noop("downloaded"),
    gettext_noop("secret replaced"),
    gettext_noop("switched on"),
    gettext_noop("switched off"),
    gettext_noop("kept case %(number)s"),
    gettext_noop("removed case %(number)s"),
    gettext_noop("draft %(number)s"),
    gettext_noop("discarded draft %(number)s"),
    gettext_noop("version %(number)s"),
    gettext_noop("from %(text)s"),
    gettext_noop("trial of %(text)s: %(tools)s"),
    gettext_noop("%(count)s of %(total)s conversations differed"),
    gettext_noop("%(count)s of %(total)s cases failed"),
    gettext_noop("open requests %(kind)s"),
    gettext_noop("handed over"),
    gettext_noop("finish"),
    gettext_noop("restore, which pauses writes"),
)
