"""A study's report, for the page, the command and the files."""

from typing import Any

import msgspec

from annotation.models import Study
from reports.figures.evidence import Evidence, StudyEvidence
from reports.figures.facts import study_facts
from reports.figures.surveys import survey_figures
from reports.figures.unmatched import unmatched_figures
from reports.questions import figures_class
from reports.questions.base import Section
from reports.render import narrative
from reports.render.conclusions import least_agreement, who_voted


def build_report(study: Study) -> dict[str, Any]:
    """Work out all of a study's figures from its votes, as JSON has them.

    `questions` has a `Section` for each key. That of a study's only question stands at the top level too.
    """
    facts = study_facts(study)
    whole = StudyEvidence(study, facts["simulated_votes"] > 0)
    sections = [
        _section(Evidence(whole, question, facts["unit"]), facts) for question in study.task.questions
    ]
    questions = {section.key: _plain(section) for section in sections}
    report = facts | {"complete_items": int((whole.votes_by_item >= study.votes_per_item).sum())}
    if only := study.task.only:
        report |= questions[only.key]
    else:
        if (main := study.task.main) and all(q.is_written() for q in study.task.questions if q is not main):
            report |= questions[main.key]  # Boxes for remarks do not move it from where scripts look.
        least = least_agreement(sections, facts)
        report |= {
            "headline": least.sentence,
            "least_agreement": {"question": least.key, "overlaps": least.overlaps},
            "conclusions": [f"{each.key}: {said}" for each in sections for said in each.conclusions],
        }
    return report | {
        "methods": narrative.methods(facts, sections),
        "questions": questions,
        "surveys": _plain(survey_figures(study)),
    }


def _section(evidence: Evidence, facts: dict[str, Any]) -> Section:
    section = figures_class(evidence.question.FIGURES).of(evidence)
    section = msgspec.structs.replace(section, **unmatched_figures(evidence))
    section.headline = section.verdict(who_voted(facts))
    section.conclusions = [*section.waiting(), *section.findings()]
    section.methods = section.for_methods()
    return section


def _plain(figures: object) -> Any:
    return msgspec.to_builtins(figures, enc_hook=lambda numpy_scalar: numpy_scalar.item())
