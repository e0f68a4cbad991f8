from django.core.management.base import BaseCommand


class WarrantCommand(BaseCommand):
    # Django's checks are about the code, not the set-up, and load every page. `warrant check` runs them.
    requires_system_checks = []
