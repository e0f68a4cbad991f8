from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("turns", "0005_rename_models")]

    operations = [
        migrations.AddField(model_name="message", name="choices_json", field=models.TextField(default="[]")),
    ]
