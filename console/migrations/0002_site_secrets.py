from typing import Any

from django.db import migrations, models
from django.utils.crypto import salted_hmac

from console.widget.models import new_secret
from turns.store.models.encrypted import encrypt


def store_derived_secrets(apps: Any, schema_editor: Any) -> None:
    """Release 0.1.0 derived each site's secret from the secret key, and the site's server has a copy."""
    for site in apps.get_model("console", "Site").objects.all():
        derived = salted_hmac("widget identity", site.salt, algorithm="sha256").hexdigest()
        site.secret = encrypt(f"wis_{derived}")
        site.save()


class Migration(migrations.Migration):
    dependencies = [("console", "0001_initial")]

    operations = [
        migrations.AddField("site", "secret", models.TextField(default=new_secret, editable=False)),
        migrations.AddField("site", "old_secret", models.TextField(blank=True, default="")),
        migrations.AddField("site", "old_secret_until", models.DateTimeField(null=True)),
        migrations.RunPython(store_derived_secrets),
    ]
