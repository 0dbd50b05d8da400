"""What was done in a study, as counts. It needs no statistics, so exports can use it cheaply."""

from collections import Counter
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from annotation.models import Dataset, Edit, Page, Study, Vote, Worker
from annotation.studies.scopes import stored
from crowds.models import Submission
from crowds.wages import median_wage
from reports.figures.quotas import items_by_quota, votes_wanted


def study_facts(study: Study) -> dict[str, Any]:
    """The counts and settings that the methods paragraph rests on."""
    by_status: Counter[str] = Counter()
    by_version = {}
    for status, version, votes in (
        crowds_votes(study).values_list("status", "instructions_version").annotate(Count("id"))
    ):
        by_status[status] += votes
        if status == Vote.Status.COUNTED and version:
            by_version[version] = votes
    counted = study.votes.filter(status=Vote.Status.COUNTED)
    voters = study.workers.filter(Exists(counted.filter(worker=OuterRef("id"))))
    crowds = dict(voters.values_list("crowd").annotate(Count("id")))
    simulated = study.workers.filter(simulated=True)
    purposes = set(
        study.round_pages.filter(purpose__in=["check", "practice", "quiz"]).values_list("purpose", flat=True)
    )
    questions, only = study.task.questions, study.task.only
    edits = Edit.objects.filter(worker__study=study).filter(
        Exists(counted.filter(worker=OuterRef("worker"), item=OuterRef("item"), round=OuterRef("round")))
    )
    return {
        "study": study.name,
        "shown_rounds": list(study.round_numbers),
        "title": study.title,
        "question": only.prompt if only else "",
        "kind": study.task.kind,
        "unit": "pair" if study.dataset.kind == Dataset.Kind.PAIRS else "item",
        "labels": only.labels() if only else {},
        "discard_label": only.discard if only else "",
        "question_count": len(questions),
        "conditional_questions": sum(bool(question.when) for question in questions),
        "shuffles_texts": any(question.panes() for question in questions),
        "shuffled_kinds": sorted({panes.noun for question in questions if (panes := question.panes())}),
        "hides_systems": bool(study.dataset.columns.systems),
        "has_labels": any(question.is_categorical() for question in questions),
        "has_spans": any(question.marked_column() for question in questions),
        "discards": list(dict.fromkeys(q.labels()[q.discard] for q in questions if q.discard)),
        "method": study.method,
        "stop_early": study.stop_early,
        "items": study.item_count,
        "items_per_page": study.items_per_page,
        "votes_per_item": study.votes_per_item,
        "votes_wanted": votes_wanted(study, by_status[Vote.Status.COUNTED]),
        "quotas": [{"votes": votes, "items": items} for votes, items in items_by_quota(study).items()],
        "instructions_versions": [{"version": n, "votes": by_version[n]} for n in sorted(by_version)],
        "imported": study.imported,
        "has_imported_votes": study.imported or study.votes.filter(assignment=None).exists(),
        "rejected_elsewhere": study.imported_rejections.count(),
        "set_aside": Submission.objects.filter(publication__study=study).exclude(set_aside="").count(),
        "erased_workers": study.workers.filter(erased=True).count(),
        "workers": sum(crowds.values()),
        "crowds": crowds,
        "votes": by_status.get(Vote.Status.COUNTED, 0),
        "simulated_votes": counted.filter(worker__in=simulated).count() if simulated.exists() else 0,
        **{
            f"{status}_votes": by_status.get(status, 0)
            for status in ("late", "excluded", "rejected", "returned")
        },
        "excluded_workers": _excluded_workers(study),
        "adjudicated": study.rulings.values("item").distinct().count(),
        "edited_votes": edits.values("worker", "item").distinct().count(),
        "consent": bool(study.consent),
        "checks": [purpose for purpose in Page.Purpose.values if purpose in purposes],
        "country": study.country,
        "min_approval": study.min_approval,
        "currency": study.currency,
        "pay": [
            {
                "crowd": p.crowd,
                "reward": p.reward,
                "pages": p.options.get("pages", 1),
                "median_wage": median_wage(p),
            }
            for p in study.publications.all()
            if p.crowd in crowds
        ],
    }


def crowds_votes(study: Study) -> QuerySet[Vote]:
    """Its votes, less those of excluded experts, whose status no longer tells them from the crowd's."""
    experts = list(study.workers.filter(crowd=Worker.EXPERTS, excluded=True).values_list("id", flat=True))
    return study.votes.exclude(worker__in=experts) if experts else study.votes


def _excluded_workers(study: Study) -> int:
    """Those who voted in these rounds. With one round, also those who were excluded before their first vote."""
    took_part = Q(Exists(study.all_votes.filter(worker=OuterRef("id"), round__in=study.round_numbers)))
    if stored(study).round == 1:
        # One whose upload has been removed is kept only in case it comes again.
        took_part |= ~Q(crowd=Worker.FROM_FILES)
    return study.workers.filter(took_part, excluded=True).exclude(crowd=Worker.EXPERTS).count()
