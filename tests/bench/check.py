"""One submission: check, pack and setup."""

from pathlib import Path

from rig import FIXTURE_SEED, FIXTURES, OLD_LOGS, Rig, run
from timing import Target, floor_of, race


def race_peer(rig: Rig, work: str, submission: Path, data: Path, target: Target | None = None,
              status: int = 0, runs: int = 7) -> None:
    race(work, rig.ours("check", submission, "--data", data, status=status),
         rig.grading_peer(data, submission), floor_of([data, submission], rig.scratch), target, runs)


def with_plain_logs(rig: Rig) -> Path:
    """As Spark 3 leaves them: one file each, not compressed."""
    workspace = rig.submission("ok", "with-plain-logs")
    for part in list(workspace.glob("events/*/events_1_*")):
        run("zstd", "-dq", part, "-o", workspace / "events" / part.stem.removeprefix("events_1_"))
        run("rm", "-r", part.parent)
    return workspace


def bench_submissions(rig: Rig) -> None:
    race_peer(rig, "`check`", rig.correct, rig.data, Target(10, memory=4), runs=31)
    # The outputs no longer fit the data, so both graders fail them, and ours also says why.
    race_peer(rig, "`check`, ten times the data", rig.correct, rig.tenfold_data, Target(5), status=1)
    race_peer(rig, "`check`, a wrong table", rig.submission("salt-both-random", "wrong"), rig.data, status=1)
    race_peer(rig, "`check`, nothing done yet", rig.blank_workspace, rig.data, status=1)
    race_peer(rig, "`check`, plain logs", with_plain_logs(rig), rig.data)
    race_peer(rig, f"`check`, {OLD_LOGS} old logs", rig.with_old_logs, rig.data)


def bench_options(rig: Rig) -> None:
    for options in "--format html", "--lang ko", "--step 5":
        race(f"`check {options}`", rig.ours("check", rig.correct, "--data", rig.data, *options.split()))


def bench_archives(rig: Rig) -> None:
    packed, tarred = rig.scratch / "packed.zip", rig.scratch / "tarred.tar.gz"
    race("`pack`", rig.ours("pack", rig.correct, "--data", rig.data, "--output", packed, makes=packed))
    run("tar", "-czf", tarred, "-C", rig.correct, ".")
    for kind, archive in ("zip", packed), ("tar.gz", tarred):
        race(f"`check`, a {kind}", rig.ours("check", archive, "--data", rig.data))


def bench_other_lab(rig: Rig) -> None:
    lab = "--rubric", "spark-skew-remedies", "--data", rig.scratch / "orders"
    run(rig.binary, "setup", rig.scratch / "remedies", *lab, "--seed", FIXTURE_SEED, "--no-spark")
    race("`check`, the remedies lab", rig.ours("check", FIXTURES.parent / "remedies/ok", *lab))


def bench_check(rig: Rig) -> None:
    bench_submissions(rig)
    bench_options(rig)
    bench_archives(rig)
    bench_other_lab(rig)
    machine = rig.scratch / "machine"
    setup = rig.ours("setup", machine / "lab", "--data", machine / "data", "--no-spark", makes=machine)
    race("`setup`", setup, runs=3)
    race("`--version`", rig.ours("--version"))
