import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("annotation", "0003_fill_states")]

    operations = [
        migrations.RenameModel("Question", "AmaPost"),
        migrations.RenameField("assignment", "shown", "draws"),
        migrations.AddField("assignment", "edits", models.PositiveIntegerField(db_default=0, default=0)),
        migrations.AddField("dataset", "columns_json", models.JSONField(default=dict)),
        migrations.AddField("item", "fields", models.JSONField(default=dict)),
        migrations.AddField("item", "references", models.JSONField(null=True)),
        migrations.AddField("study", "task_json", models.TextField(default=""), preserve_default=False),
        migrations.AddField("vote", "answers", models.JSONField(default=dict)),
        migrations.AddField("vote", "traces", models.JSONField(default=dict)),
        migrations.AddField("worker", "surveys", models.JSONField(default=dict)),
        migrations.AddField("ruling", "question", models.TextField(default="label")),
        migrations.RemoveConstraint("ruling", "one_ruling_per_item"),
        migrations.AddConstraint(
            "ruling", models.UniqueConstraint(fields=("study", "item", "question"), name="one_ruling_per_answer")
        ),
        migrations.CreateModel(
            name="Edit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("answers", models.JSONField()),
                ("traces", models.JSONField()),
                ("replaced_at", models.DateTimeField(auto_now_add=True)),
                ("item", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="edits", to="annotation.item")),
                ("worker", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="edits", to="annotation.worker")),
            ],
        ),
    ]
