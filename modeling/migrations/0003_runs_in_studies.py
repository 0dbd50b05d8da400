import re
from typing import Any

from django.db import migrations


def give_runs_their_studies(apps: Any, editor: Any) -> None:
    Run, Prediction = (apps.get_model("modeling", name) for name in ("Run", "Prediction"))
    for run in list(Run.objects.select_related("dataset", "job").order_by("id")):
        studies = list(run.dataset.studies.order_by("id"))
        if run.job:
            taught = re.match(r"the crowd's labels in ([\w-]+)", run.taught_by)
            own = [s for s in studies if s.id == run.job.arguments.get("study_id") or (taught and s.name == taught[1])]
            Run.objects.filter(id=run.id).update(study=own[0] if own else None)
            continue
        # Nothing says which study these predictions were sent to, so each keeps a copy.
        predictions = list(run.predictions.values("item_id", "label", "confidence"))
        for number, study in enumerate(studies):
            run.study = study
            if number:
                run.pk, run._state.adding = None, True
            run.save()
            if number:
                Prediction.objects.bulk_create((Prediction(run=run, **row) for row in predictions), batch_size=2000)


class Migration(migrations.Migration):
    dependencies = [("modeling", "0002_one_owner")]

    operations = [migrations.RunPython(give_runs_their_studies)]
