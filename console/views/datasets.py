from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.models import Dataset
from console.access import staff_page
from modeling.catalogue import MODELS
from modeling.runs import start_run


@staff_page
def dataset_page(request: HttpRequest, name: str) -> HttpResponse:
    dataset = get_object_or_404(Dataset, name=name)
    context = {
        "dataset": dataset,
        "runs": dataset.runs.select_related("job").order_by("-id"),
        "models": MODELS,
        "usual_model": "logreg" if dataset.kind == Dataset.Kind.PAIRS else "svm",
    }
    return render(request, "console/dataset.html", context)


@staff_page
@require_POST
def train(request: HttpRequest, name: str) -> HttpResponse:
    run = start_run(get_object_or_404(Dataset, name=name), request.POST.get("model", ""))
    return redirect("job", number=run.job_id)
