from typing import Any

from django.core.management.base import CommandParser

from annotation.models import Worker
from annotation.studies.editing import find_study
from annotation.studies.sharing import Role
from annotation.work.names import known_names
from crowds.review import ON_NAMES, act
from turnout.command import Result, TurnoutCommand
from turnout.crowd_status import after_sync, describe_status


class Command(TurnoutCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        action = parser.add_mutually_exclusive_group()
        action.add_argument(
            "--approve-all", action="store_true", help="approve all work that we have a record of"
        )
        for name, meaning in ON_NAMES.items():
            action.add_argument(f"--{name}", nargs="+", metavar="WORKER", help=meaning)
        action.add_argument(
            "--top-up", metavar="WAGE", help="pay bonuses that lift the median to this hourly wage"
        )
        action.add_argument(
            "--pay-partial", action="store_true", help="pay those who left for the pages they did"
        )
        parser.add_argument("--amount", default="", help="such as 0.50")
        parser.add_argument("--reason", default="", help="the worker will read it")
        parser.add_argument(
            "--real-ids", action="store_true", help="show workers' names, or their ids in their crowds"
        )

    def run(self, study: str, amount: str, reason: str, real_ids: bool, **options: Any) -> Result:
        from operations.reviewing import review_rows

        found = find_study(study)
        action = next(
            (name for name in [*ON_NAMES, "approve_all", "top_up", "pay_partial"] if options[name]), None
        )
        names = options[action] if action in ON_NAMES else []
        changed = act(found, action, names, options["top_up"] or amount, reason) if action else 0
        result = after_sync(list(found.publications.all()), self.progress, sync=bool(action))
        hidden = {"id"} if real_ids else {"id", "outside_id", "name"}
        rows = review_rows(found, known_names(found, Role.COLLABORATOR) if real_ids else {})
        workers = [{key: row[key] for key in row if key not in hidden} for row in rows]
        return {**result, "action": action, "changed": changed, "workers": workers}

    def describe(self, result: Result) -> str:
        if result["action"]:
            return f"{result['action']}: {result['changed']:,} changed.\n{describe_status(result)}".strip()
        lines = [f"{'worker':<26}{'pages':>6}{'gold':>8}{'agrees':>8}{'s/item':>8}  work"]
        for row in result["workers"]:
            gold = f"{row['gold_right']}/{row['gold_seen']}" if row["gold_seen"] else "-"
            agrees, seconds = (
                "-" if row[k] is None else format(row[k], f)
                for k, f in (("agreement", ".0%"), ("seconds", ".1f"))
            )
            state = [f"{n} {status}" for status, n in row["submissions"].items()]
            state += ["expert"] if row["crowd"] == Worker.EXPERTS else []
            state += [word for word in ("blocked", "excluded", "simulated") if row[word]]
            has_name = row.get("name", row["worker"]) != row["worker"]
            name = row["name"] if has_name else row.get("outside_id", row["worker"])
            lines.append(f"{name:<26}{row['pages']:>6}{gold:>8}{agrees:>8}{seconds:>8}  {', '.join(state)}")
            lines += [f"  ! {flag}" for flag in row["flags"]]
        return "\n".join([*lines, describe_status(result)]).strip()
