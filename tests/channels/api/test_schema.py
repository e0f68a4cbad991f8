from django.core.management import call_command


def test_the_schema_is_valid_and_describes_every_route_without_guessing(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    schema = (tmp_path / "schema.yaml").read_text()
    for route in (
        "conversations/{id}/corrections/",
        "approvals/{id}/decision/",
        "turns/{id}/",
        "messages/{id}/why/",
    ):
        assert f"/api/v1/{route}" in schema
