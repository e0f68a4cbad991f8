"""From format 1, which release 0.1.0 wrote, to format 2."""

from turns.core.reasons.field import ReasonText
from turns.store.upgrades.format_1_reasons import AuditDetail, upgrade_audit_detail, upgrade_reason
from turns.store.upgrades.traversal import Upgrades

UPGRADES: Upgrades = {
    ReasonText: upgrade_reason,
    AuditDetail: upgrade_audit_detail,
}
