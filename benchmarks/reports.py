"""The report, the export and the statistics of a file, from the command line, start-up included."""

from benchmarks.harness import new_home, turnout, write_votes


def main() -> None:
    home = new_home()
    for votes, workers in ((15_000, 50), (1_000_000, 5000)):
        file, study = write_votes(home / "votes.csv", votes, workers), f"votes-{votes}"
        commands = {
            "import_votes": ["import_votes", study, file],
            "report as HTML": ["report", study, "--out", home / "report.html"],
            "export as CSV": ["export", study, "--out", home / "out.csv"],
            "agreement": ["agreement", file],
        }
        for name, command in commands.items():
            runs = [turnout(*command) for _ in range(3 if votes < 100_000 and name != "import_votes" else 1)]
            seconds, megabytes = (min(run[figure] for run in runs) for figure in ("seconds", "megabytes"))
            print(f"{votes:>9,} votes  {name:<15} {seconds:6.2f} s {megabytes:6.0f} MB", flush=True)


if __name__ == "__main__":
    main()
