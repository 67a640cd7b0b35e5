"""Classes, made by repeating recorded submissions."""

import csv
import json
import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from pathlib import Path

from rig import FIXTURES, Rig, run
from timing import Command, Target, floor_of, race, race_for, race_sizes

MOODLE_NAME = "Student {0}_{0}_assignsubmission_file"
STUDENTS = 30


def mixed_work(rig: Rig, name: str) -> list[Path]:
    """The submissions, right and wrong, whose logs the peer can read."""
    cases = [case.name for case in sorted(FIXTURES.iterdir()) if any(case.glob("events/*/*.zstd"))]
    return [rig.submission(case, f"{name}-{case}") for case in cases]


def make_class(folder: Path, originals: Sequence[Path], size: int, name: str = "s{:05}") -> Path:
    """Of hard links, which take no room."""
    folder.mkdir()
    for number in range(size):
        run("cp", "-al", originals[number % len(originals)], folder / name.format(number + 1))
    return folder


def batch(rig: Rig, folder: Path, *options: str | Path) -> Command:
    out = folder.with_suffix(".out")
    return rig.ours("batch", folder, "--out", out, *(options or ("--data", rig.data)), makes=out)


def expect_all_graded(*folders: Path) -> None:
    for folder in folders:
        with open(folder.with_suffix(".out") / "grades.csv", encoding="utf-8-sig", newline="") as grades:
            if any(row["status"] != "graded" for row in csv.DictReader(grades)):
                raise SystemExit(f"not every submission in {folder.name} was graded")


def bench_batch(rig: Rig) -> None:
    folder = make_class(rig.scratch / "class", mixed_work(rig, "class"), 1000)
    race_for(Target(5), "`batch`, 1,000 submissions", batch(rig, folder),
             rig.grading_peer(rig.data, *sorted(folder.iterdir())), floor_of([rig.data, folder], rig.scratch),
             runs=3)
    expect_all_graded(folder)


def bench_large_batch(rig: Rig) -> None:
    folder = make_class(rig.scratch / "large-class", mixed_work(rig, "large-class"), 10_000)
    race("`batch`, 10,000 submissions", batch(rig, folder), runs=0)
    expect_all_graded(folder)


def own_manifest(rig: Rig, student: str) -> str:
    """What `pack` writes for a student who has data of their own."""
    command = rig.ours("check", rig.blank_workspace, "--student", student, "--format", "json").prepare()
    result = json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)
    return json.dumps({"student": student, **{key: result[key] for key in ("format", "rubric", "data_hash")}})


def bench_classes(rig: Rig) -> None:
    sizes = STUDENTS, 10 * STUDENTS
    mixed = mixed_work(rig, "classes")
    moodle = [make_class(rig.scratch / f"moodle-{size}", mixed, size, MOODLE_NAME) for size in sizes]
    race_sizes(f"`batch`, {STUDENTS} from Moodle, with a feedback zip", batch(rig, moodle[0]),
               batch(rig, moodle[1]), runs=3)
    copies = [make_class(rig.scratch / f"copies-{size}", [rig.correct], size) for size in sizes]
    race_sizes(f"`batch`, {STUDENTS} who all copied", batch(rig, copies[0]), batch(rig, copies[1]), runs=3)

    students = sorted(folder.name for folder in copies[1].iterdir())
    with ThreadPoolExecutor(cpu_count()) as pool:
        for student, manifest in zip(students, pool.map(lambda each: own_manifest(rig, each), students)):
            for folder in copies:
                if (folder / student).exists():
                    (folder / student / "skewgrade-pack.json").write_text(manifest)
    small, large = (batch(rig, folder, "--per-student") for folder in copies)
    race_sizes(f"`batch --per-student`, {STUDENTS} who all used another's data", small, large, runs=0)
    expect_all_graded(*moodle, *copies)
    # No recording fits a student's own data. Work without outputs costs about what right work does.
    run("rm", "-r", *(outputs for folder in copies for outputs in folder.glob("*/out")))
    race_sizes(f"`batch --per-student`, {STUDENTS} students", small, large, runs=0)
    expect_all_graded(*copies)
