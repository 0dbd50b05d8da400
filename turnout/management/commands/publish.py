import sys
from textwrap import shorten
from typing import Any

from django.core.management.base import CommandParser

from annotation.models import Study
from annotation.studies.editing import find_study
from annotation.work.items import load_items, showing
from annotation.work.wording import item_in_words
from crowds.base import Quote
from crowds.catalogue import CROWDS, crowd_class
from crowds.money import from_decimal, written
from crowds.publishing import propose, publish
from errors import UserError
from turnout.command import Result, TurnoutCommand
from turnout.crowd_status import after_sync, describe_status

OPTIONS = {name: (crowd, option) for crowd in CROWDS for name, option in crowd_class(crowd).OPTIONS.items()}


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("--crowd", required=True, choices=list(CROWDS))
        parser.add_argument("--draft", action="store_true", help="prolific: create it there, unpublished")
        parser.add_argument("--yes", action="store_true", help="publish without asking")
        parser.add_argument(
            "--endpoint", help="a URL; for mturk also marketplace (default), aws or aws-sandbox"
        )
        parser.add_argument(
            "--budget", metavar="AMOUNT", help="a cap, such as 40.00, that leaves room for replacements"
        )
        for name, (crowd, (default, meaning, choices)) in OPTIONS.items():
            purpose = f"{crowd}: {meaning}" + (f" (default: {default})" if default else "")
            parser.add_argument(
                f"--{name.replace('_', '-')}", type=type(default), choices=choices or None, help=purpose
            )

    def run(
        self, study: str, crowd: str, yes: bool, endpoint: str | None, budget: str | None, **options: Any
    ) -> Result:
        found, cap = find_study(study), from_decimal(budget) if budget else None
        publication, quote = propose(found, crowd, endpoint, **{name: options[name] for name in OPTIONS})
        self.stderr.write(preview(found, quote, publication.endpoint), style_func=str)
        quoted = {
            "cost": quote.cost,
            "fees": quote.fees,
            "reward": quote.reward,
            "places": quote.places,
            "notes": quote.notes,
            "balance": quote.balance,
            "currency": found.currency,
        }
        if not (yes or options["draft"] or confirmed()):
            return {"published": 0, **quoted, "confirmed": False}
        before = publication.entries.filter(action="publish", state="done").count() if publication.pk else 0
        publish(publication, quote, cap, options["draft"])
        result = after_sync([publication], self.progress)
        if result["failed"] and not result["published"]:
            raise UserError(f"Nothing was published. {result['crowds'][0]['problems'][0]}")
        return {**result, **quoted, "published": result["published"] - before, "confirmed": True}

    def describe(self, result: Result) -> str:
        return describe_status(result) if result["confirmed"] else "Nothing was published. --yes confirms."


def preview(study: Study, quote: Quote, endpoint: str) -> str:
    lines = [f"{study.title}\n"]
    for item in load_items(study.work_pages.earliest("id").item_ids[:3]):
        shown = showing(study, item)
        for number, question in enumerate(q for q in study.task.questions if q.is_about(shown)):
            parts = item_in_words(study, item, shown, question)
            lines += [f"  {shorten(part, 300)}" for part in (parts[-1:] if number else parts)]
            choices = (
                question.in_words(value, shown) for value in question.labels() if question.is_categorical()
            )
            lines += [f"    ( ) {shorten(text, 100)}" for text in dict.fromkeys(choices)][:12]
        lines.append("")
    reward, fees, cost, balance = (
        written(amount, study.currency) for amount in (quote.reward, quote.fees, quote.cost, quote.balance)
    )
    lines += [
        f"{quote.summary} at {reward} each, to {endpoint}",
        f"Cost: {cost}, of which fees {fees}. Balance: {balance}.",
    ]
    # A post may hold a terminal's control codes.
    return "".join(c if c.isprintable() or c == "\n" else " " for c in "\n".join([*lines, *quote.notes]))


def confirmed() -> bool:
    sys.stderr.write("Publish? [y/N] ")
    sys.stderr.flush()
    return sys.stdin.isatty() and sys.stdin.readline().strip().lower() in ("y", "yes")
