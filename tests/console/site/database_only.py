"""A pytest plugin that keeps only the tests which a change of database or broker could affect."""

FIXTURES = {"db", "transactional_db", "django_db_setup", "database_url"}
# Logic and pages that read stored records by key. The masking crawl opens each page on both databases.
ONE_DATABASE = (
    "tests/approvals/test_card",
    "tests/approvals/test_what_the_customer_knows",
    "tests/channels/agent/test_mcp",
    "tests/channels/delivery/test_late_outcome_mail",
    "tests/console/conversations/test_chat",
    "tests/console/conversations/test_conversation_page",
    "tests/console/conversations/test_operator_",
    "tests/console/demo/",
    "tests/console/playbooks/test_dry_run",
    "tests/console/production/test_single_process",  # the tests with a broker serve from PostgreSQL
    "tests/console/safety/test_costly_input",
    "tests/console/test_agent_conversations",
    "tests/manual/",
    "tests/pipeline/agent/",
    "tests/pipeline/conversations/",
    "tests/pipeline/staff/test_approver_questions",
    "tests/pipeline/test_conversations",
    "tests/pipeline/test_step_retries",
    "tests/pipeline/test_write_outcomes",
    "tests/traces/cases/",
    "tests/traces/diagnosis/",
    "tests/traces/labels/",
    "tests/traces/replay/",
    "tests/traces/test_",
)


def pytest_collection_modifyitems(config, items):
    def is_affected(item):
        # A browser adds scripts and layout to pages whose queries other tests run.
        if item.get_closest_marker("browser") or item.get_closest_marker("any_database"):
            return False
        if item.nodeid.startswith(ONE_DATABASE):
            return False
        return FIXTURES & set(item.fixturenames) or item.get_closest_marker("django_db")

    config.hook.pytest_deselected(items=[item for item in items if not is_affected(item)])
    items[:] = filter(is_affected, items)
