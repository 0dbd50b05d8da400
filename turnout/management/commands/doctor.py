from typing import Any

from errors import UserError
from operations.doctor import examine
from turnout.command import Result, TurnoutCommand


class Command(TurnoutCommand):
    def run(self, **options: Any) -> Result:
        found = examine()
        if not found["ok"]:
            self.show(found)
            raise UserError(f"Problems found: {len(found['problems'])}.")
        return found

    def describe(self, result: Result) -> str:
        lines = [
            f"{kind.capitalize()}: {line}" for kind in ("problem", "warning") for line in result[f"{kind}s"]
        ]
        return "\n".join(lines + ["Votes, quotas, payments and jobs are in order."] * result["ok"])
