"""What section D of the ACL's Responsible NLP Research checklist asks about annotators."""

from collections import Counter
from collections.abc import Collection

from annotation.models import Study, Worker
from annotation.plurals import counted
from crowds.money import written
from crowds.wages import median_wage
from reports.exports.card import with_headings
from reports.exports.rounds import survey_questions
from reports.release.survey import SMALLEST_GROUP, survey_lines
from reports.release.wording import Wording, instructions_path
from reports.render.narrative import SOURCES
from reports.render.numbers import listed

BLANK = "**[To fill in:"


def blank(what: str) -> str:
    """A gap in the card, for what Turnout cannot know."""
    return f"{BLANK} {what}]**"


def checklist_lines(study: Study, wording: Wording, voters: Collection[int]) -> list[str]:
    """`voters` has the ids of the workers whose votes are released."""
    people = [worker for worker in study.workers.filter(simulated=False) if worker.id in voters]
    sections = {
        "D1. Instructions": _instructions(wording),
        "D2. Recruitment and payment": [*_recruitment(people), "", *_pay(study, people)],
        "D3. Consent": _consent(wording, people),
        "D4. Ethics review": [
            blank("the board that approved the study or found it exempt, or why none was asked")
        ],
        "D5. Who the annotators are": _characteristics(study, wording, people),
    }
    opening = "These follow section D of the ACL's Responsible NLP Research checklist."
    return "\n\n".join([opening, *with_headings(sections, "###")]).splitlines()


def _instructions(wording: Wording) -> list[str]:
    if not wording.instructions:
        return ["Turnout holds no instructions beyond the questions. " + blank("what annotators were told")]
    links = listed([f"[version {number}]({instructions_path(number)})" for number in wording.instructions])
    return [
        f"The instructions are here as {links}. Each vote says which version it was cast under, where that is known.",
        "",
        blank("any training, discussion or warning of risks outside these instructions"),
    ]


def _recruitment(people: list[Worker]) -> list[str]:
    if not people:
        return ["No person's vote is in this release."]
    crowds = Counter(worker.crowd for worker in people)
    experts = crowds.pop(Worker.EXPERTS, 0)
    ways = [f"{counted(n, 'annotator')}, recruited {SOURCES.get(c, c)}" for c, n in sorted(crowds.items())]
    ways += [f"{counted(experts, 'expert')}, whose votes are in no label"] if experts else []
    return [f"The votes are from {'; '.join(ways)}. " + blank("how they were found and chosen")]


def _pay(study: Study, people: list[Worker]) -> list[str]:
    crowds, lines = {worker.crowd for worker in people}, []
    publications = [each for each in study.publications.order_by("id") if each.crowd in crowds]
    for each in publications:
        pages, wage = counted(each.options.get("pages", 1), "page"), median_wage(each)
        median = f" With bonuses, the median came to {written(wage, study.currency)} an hour." if wage else ""
        reward = written(each.reward, study.currency)
        when = f" in round {each.round}" if study.round > 1 else ""
        lines.append(f"The reward {SOURCES[each.crowd]}{when} was {reward} for {pages}.{median}")
    if not publications or crowds - {each.crowd for each in publications} - {Worker.EXPERTS}:
        who = "the other annotators" if publications else "the annotators"
        lines.append(
            f"Turnout has no record of payments to {who}. " + blank("whether and how they were paid")
        )
    return [" ".join(lines), "", blank("why this pay is adequate where the annotators live")]


def _consent(wording: Wording, people: list[Worker]) -> list[str]:
    if wording.latest.consent:
        agreed = sum(worker.consented_at is not None for worker in people)
        own = (
            f"Of {counted(len(people), 'person', 'people')}, {agreed:,} agreed to a consent form in Turnout. "
            "[consent.md](consent.md) has its latest wording."
        )
        own += " " + blank("how the others consented") if agreed < len(people) else ""
    else:
        own = "Turnout showed no consent form. " + blank("how annotators consented, and to what use")
    return [own, "", blank("whether the authors of the items consented to this use")]


def _characteristics(study: Study, wording: Wording, people: list[Worker]) -> list[str]:
    lines = []
    if study.country and study.publications.filter(crowd__in={worker.crowd for worker in people}).exists():
        lines += [f"Paid annotators had to live in {study.country}.", ""]
    if questions := survey_questions(wording.rounds):
        sent = [worker.surveys for worker in people if not worker.is_expert]
        lines += [f"They were asked the following. No count under {SMALLEST_GROUP} is given.", ""]
        lines += [*survey_lines(questions, sent), ""]
    return [*lines, blank("what can be said of their background and region without identifying anyone")]
