"""The commands that train no model and call no crowd, start-up included, on an input and on ten times it."""

import subprocess
import time

from benchmarks.harness import TURNOUT, new_home, turnout, write_items, write_votes

SIZES = (15_000, 150_000)


def measure(size: int) -> dict[str, str]:
    home = new_home()
    turnout("create_token")  # The first command creates the database.
    items, votes = write_items(home / "items.csv", size), write_votes(home / "votes.csv", size, size // 200)
    commands: list[list[object]] = [
        ["import_items", "items", items],
        ["create_study", "new", "--dataset", "items", "--preset", "tweets"],
        ["import_votes", "voted", votes],
        ["report", "voted"],
        ["agreement", votes],
        ["export", "voted", "--out", home / "out.csv"],
        ["review", "voted"],
        ["ledger", "new"],
        ["study_file", "new", "--out", home / "new.toml"],
        ["create_key", "lab"],
        ["payouts"],
        ["doctor"],
        ["backup", home / "backup.tar.gz"],
    ]
    cost = "{seconds:.2f} s, {megabytes:.0f} MB"
    costs = {str(command[0]): cost.format(**turnout(*command)) for command in commands}
    new_home()
    return {**costs, "restore": cost.format(**turnout("restore", home / "backup.tar.gz"))}


def main() -> None:
    started = time.perf_counter()
    subprocess.run([*TURNOUT, "--help"], stdout=subprocess.DEVNULL, check=True)
    print(f"--help: {time.perf_counter() - started:.2f} s")
    small, large = map(measure, SIZES)
    for name in small:
        print(f"| `{name}` | {small[name]} | {large[name]} |")


if __name__ == "__main__":
    main()
