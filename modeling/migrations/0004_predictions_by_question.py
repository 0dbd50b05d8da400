from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("modeling", "0003_runs_in_studies")]

    operations = [
        migrations.AddField("prediction", "question", models.TextField(blank=True, db_default="", default="")),
        migrations.RemoveConstraint("prediction", "one_prediction_per_item"),
        migrations.AddConstraint(
            "prediction", models.UniqueConstraint(fields=("run", "item", "question"), name="one_prediction_per_answer")
        ),
    ]
