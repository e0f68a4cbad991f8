from typing import Any

from django.db import migrations, models

from turns.store.models.encrypted import encrypt


def encrypt_destinations(apps: Any, schema_editor: Any) -> None:
    for destination in apps.get_model("turns", "Destination").objects.all():
        destination.address, destination.secret = encrypt(destination.address), encrypt(destination.secret)
        destination.save()


class Migration(migrations.Migration):
    dependencies = [("turns", "0007_harmless_values_and_audit_acts")]

    operations = [
        migrations.AlterField("destination", "secret", models.TextField(blank=True)),
        migrations.AddField("destination", "old_secret", models.TextField(blank=True, default="")),
        migrations.AddField("destination", "old_secret_until", models.DateTimeField(null=True)),
        migrations.CreateModel(
            "DestinationPace",
            [
                ("destination", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("next_at", models.DateTimeField()),
            ],
            options={"default_permissions": ()},
        ),
        migrations.RunPython(encrypt_destinations),
    ]
