from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from annotation.models import Dataset
from console.access import staff_page


@staff_page
def dataset_page(request: HttpRequest, name: str) -> HttpResponse:
    return render(request, "console/dataset.html", {"dataset": get_object_or_404(Dataset, name=name)})
