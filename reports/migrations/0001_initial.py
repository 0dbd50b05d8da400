import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("annotation", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Summary",
            fields=[
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="summary",
                        serialize=False,
                        to="annotation.study",
                    ),
                ),
                ("stamp", models.TextField()),
                ("made_at", models.DateTimeField(auto_now=True)),
                ("last_vote", models.BigIntegerField()),
                ("votes", models.PositiveIntegerField()),
                ("simulated", models.BooleanField()),
                ("kappa", models.FloatField(null=True)),
                ("report", models.TextField()),
                ("workers", models.TextField()),
            ],
        ),
    ]
