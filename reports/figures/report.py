"""A study's report, for the page, the command and the files."""

from collections.abc import Mapping
from typing import Any

import msgspec

from annotation.models import Study
from annotation.questions.ranked import NOTHING_RANKED, mixes_systems
from annotation.questions.systems import Systems
from annotation.studies.frames import Answers
from annotation.studies.scopes import final_scopes, stored, systems_of, within
from reports.exports.final import final_counts
from reports.figures.evidence import Evidence, StudyEvidence
from reports.figures.facts import study_facts
from reports.figures.rounds import Numbers, by_round, chosen_report, gist, main_scope, reported_scopes
from reports.figures.surveys import survey_figures
from reports.figures.unmatched import unmatched_figures
from reports.questions import figures_class, sections_of
from reports.questions.base import Section
from reports.render import narrative
from reports.render.conclusions import least_agreement, who_voted
from reports.render.rounds import caution

Report = dict[str, Any]


def build_report(study: Study, rounds: str | int | None = None) -> Report:
    """Work out a study's figures from its votes, as JSON has them: of its main pool, or of `rounds`, as "2" or "1,2".

    `questions` has a `Section` for each key. That of a study's only question stands at the top level too.
    """
    return chosen_report(build_reports(study), rounds)


def build_reports(study: Study) -> list[Report]:
    """The report of each round, and of each pool of several. The one that stands for the study is first."""
    study = stored(study)
    reports, gists, read = {}, {}, {}
    for numbers in reported_scopes(study):
        facts, whole = _evidence(within(study, numbers))
        report = reports[numbers] = _figures(facts, whole)
        gists[numbers] = gist(facts, {section.key: section.lead() for section in sections_of(report)})
        read[numbers] = whole.answers
    overview: Report = by_round(study, gists) | {"final_labels": _final_labels(study, read)}
    for row in [*overview["rounds"], *overview["pools"]]:
        report = reports[tuple(row["rounds"])]
        report |= overview | {"selection": row["selection"]}
        report["headline"] = f"{report['headline']} {caution(report)}".strip()
        report["methods"] = narrative.methods(report, sections_of(report))
    return [reports.pop(main_scope(overview)), *reports.values()]


def agreement_by_round(study: Study) -> Report:
    """Just a report's `rounds`, `pools` and `unit`, for less work."""
    study, gists = stored(study), {}
    for numbers in reported_scopes(study):
        facts, whole = _evidence(within(study, numbers))
        leads = {
            question.key: figures_class(question.FIGURES).lead_of(Evidence(whole, question, facts["unit"]))
            for question in whole.study.task.questions
        }
        gists[numbers] = gist(facts, leads)
    return by_round(study, gists) | {"unit": facts["unit"]}


def _evidence(study: Study) -> tuple[Report, StudyEvidence]:
    facts = study_facts(study)
    return facts, StudyEvidence(study, facts["simulated_votes"] > 0)


def _final_labels(study: Study, read: Mapping[Numbers, Answers]) -> Report:
    """By question, the counts. `read` has the votes of some rounds, which need not be read again."""
    asked = {question.key: question for _, questions in final_scopes(study) for question in questions}
    found = final_counts(study, read)
    # Remarks are no labels, unless they are all that was asked, or an adjudicator chose among them.
    labelled = {
        key: counts for key, counts in found.items() if counts.adjudicated or not asked[key].is_written()
    }
    systems = systems_of(study)
    return {
        key: _plain(counts)
        | {"names": asked[key].labels()}
        | ({"labels": {}} if systems and mixes_systems(asked[key], systems) else {})
        for key, counts in (labelled or found).items()
    }


def _figures(facts: Report, whole: StudyEvidence) -> Report:
    """All that rests on one round or pool, and on no other."""
    study = whole.study
    systems, sections, kept = systems_of(study), [], {}
    for question in study.task.questions:
        evidence = Evidence(whole, question, facts["unit"])
        sections.append(_section(evidence, facts))
        if systems:
            kept[question.key] = evidence
    if systems:
        _add_rankings(sections, whole, systems, kept)
    questions = {section.key: _plain(section) for section in sections}
    report = facts | {"complete_items": whole.complete_items()}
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
    return report | {"questions": questions, "surveys": _plain(survey_figures(study))}


def _section(evidence: Evidence, facts: Report) -> Section:
    section = figures_class(evidence.question.FIGURES).of(evidence)
    section = msgspec.structs.replace(section, **unmatched_figures(evidence))
    if section.resampled_by == "thread" and evidence.study.dataset.columns.systems:
        section.resampled_by = "prompt"
    section.headline = section.verdict(who_voted(facts))
    section.conclusions = [*section.waiting(), *section.findings()]
    section.methods = section.for_methods()
    return section


def _add_rankings(
    sections: list[Section], whole: StudyEvidence, systems: Systems, evidence: Mapping[str, Evidence]
) -> None:
    from reports.systems.rankings import rankings_in

    analyses, unranked = rankings_in(whole, systems, lambda question: evidence[question.key])
    if not (analyses or unranked):
        unranked = {sections[0].key: NOTHING_RANKED}
    for section in sections:
        if section.key in analyses:
            section.ranking = _plain(analyses[section.key])
        elif section.key in unranked:
            section.not_ranked = unranked[section.key]
        if mixes_systems(evidence[section.key].question, systems):
            section.mixes_systems = True


def _plain(figures: object) -> Any:
    return msgspec.to_builtins(figures, enc_hook=lambda numpy_scalar: numpy_scalar.item())
