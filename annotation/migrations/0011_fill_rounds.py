"""What a study has so far becomes its first round, under the first version of its instructions."""

from typing import Any

from django.db import migrations


def fill_rounds(apps: Any, editor: Any) -> None:
    for study in apps.get_model("annotation", "Study").objects.all():
        study.rounds.create(number=1, pool=1)
        study.rounds.update(started_at=study.created_at)
        study.instructions_versions.create(number=1, text=study.instructions)
        study.instructions_versions.update(at=study.created_at)
        study.pages.update(votes_wanted=study.votes_per_item)
        # Instructions could not change after the first vote.
        study.all_votes.exclude(assignment=None).update(instructions_version=1)
        study.workers.exclude(crowd="import").exclude(stage="instructions").update(instructions_version=1)
        if study.workers.exists():
            # It is under way, and goes on handing its pages to whoever comes first.
            apps.get_model("annotation", "Team").objects.create(study=study, shares_equally=False)
    apps.get_model("annotation", "Edit").objects.update(instructions_version=1)
    for ruling in apps.get_model("annotation", "Ruling").objects.all():
        ruling.answer = ruling.label
        ruling.save(update_fields=["answer"])


class Migration(migrations.Migration):
    dependencies = [("annotation", "0010_rounds")]

    operations = [migrations.RunPython(fill_rounds)]
