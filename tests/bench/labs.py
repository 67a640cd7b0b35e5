"""The other built-in labs, and the tools of a rubric's author."""

from rig import FIXTURE_SEED, FIXTURES, Rig, copy_tenfold, run
from timing import Command, race_sizes

# Each lab's recorded submissions, and the files of its largest table.
LABS = {"words": "books/*", "etl": "orders.csv", "plans": "trips/*/*"}
CASES = 20


def bench_labs(rig: Rig) -> None:
    for lab, largest in LABS.items():
        folder, rubric = rig.scratch / lab, f"spark-{lab}"
        run(rig.binary, "setup", folder / "blank", "--rubric", rubric, "--data", folder / "data",
            "--seed", FIXTURE_SEED, "--no-spark")
        tenfold = copy_tenfold(folder / "data", folder / "tenfold", largest)
        check = "check", FIXTURES.parent / lab / "ok", "--rubric", rubric, "--data"
        race_sizes(f"`check`, {rubric}", rig.ours(*check, folder / "data"),
                   rig.ours(*check, tenfold, status=1))


def test_cases(rig: Rig, count: int) -> Command:
    """`rubric test`, on the first recorded submissions, repeated."""
    header, *rows = (FIXTURES / "cases.tsv").read_text().splitlines()
    folder = rig.scratch / f"cases-{count}"
    (folder / "cases").mkdir(parents=True)
    for row in rows[:CASES]:
        case = row.split("\t")[0]
        rig.submission(case, f"{folder.name}/cases/{case}")
    (folder / "cases.tsv").write_text("\n".join([header, *rows[:CASES] * (count // CASES)]))
    return rig.ours("rubric", "test", "spark-skew", folder, "--data", rig.data)


def bench_authoring(rig: Rig) -> None:
    out = rig.scratch / "authored/rubric.yaml"
    out.parent.mkdir()
    for action, operand in ("draft", str(rig.correct)), ("student", "spark-skew"):
        usual, tenfold = (rig.ours("rubric", action, operand, "--data", data, "--output", out, makes=out)
                          for data in (rig.data, rig.tenfold_data))
        race_sizes(f"`rubric {action}`", usual, tenfold)
    race_sizes(f"`rubric test`, {CASES} cases", test_cases(rig, CASES), test_cases(rig, 10 * CASES), runs=3)
