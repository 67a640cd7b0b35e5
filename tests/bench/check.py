"""One submission: check, pack and setup."""

import json
from collections.abc import Iterator
from pathlib import Path

from rig import FIXTURE_SEED, FIXTURES, OLD_LOGS, Rig, copy_over, run
from timing import TARGETS, Target, figure, floor_of, race, race_for, verdict

TARGET = Target(10, memory=4)
INTEGER_ID = "if(user_id LIKE 'bot%', 900000, 0) + regexp_extract(user_id, '[0-9]+')::INT"
LONG_ID = "(user_id || '-' || md5(user_id))[:36]"
KOREAN_ID = "'사용자' || user_id"

ROWS_RUBRIC = """\
format: 1
name: rows
title: Rows
workspace: /nowhere
data: {folder: /nowhere, tables: {users: {file: users.csv, columns: [user_id]}}}
steps:
  - id: rows
    title: Rows
    app: spk-skew-agg
    output: out/per_user
    checks: [{kind: table, points: 1, format: parquet, equals: {file: solution}}]
"""
ROWS = """SELECT range AS id, 'user-' || range % 50000 AS name, DATE '2026-01-01' + (range % 365)::INT AS day,
                 (range * 7919 % 100000 / 100)::DECIMAL(10, 2) AS amount, range / 7 AS share
          FROM range(1000000)"""


def with_plain_logs(rig: Rig) -> Path:
    """As Spark 3 leaves them: one file each, not compressed."""
    workspace = rig.submission("ok", "with-plain-logs")
    for part in list(workspace.glob("events/*/events_1_*")):
        run("zstd", "-dq", part, "-o", workspace / "events" / part.stem.removeprefix("events_1_"))
        run("rm", "-r", part.parent)
    return workspace


def rewritten(rig: Rig, name: str, columns: str, *patterns: str) -> tuple[Path, Path]:
    """The correct submission and the data, with `columns` selected from each file that matches."""
    workspace, data = rig.submission("ok", f"{name}/work"), rig.scratch / name / "data"
    copy_over(rig.data, data)
    for file in [file for pattern in patterns for file in (rig.scratch / name).glob(pattern)]:
        rig.write_query(f"SELECT {columns} FROM '{file}'", file)
    return workspace, data


def with_ids(rig: Rig, name: str, new_id: str) -> tuple[Path, Path]:
    return rewritten(rig, name, f"* REPLACE ({new_id} AS user_id)",
                     "data/[cu]*", "work/out/hot/part-*", "work/out/per_user/part-*")


def with_more_users(rig: Rig) -> tuple[Path, Path]:
    """Each user becomes two or three of the same segment, 12,000 in all. The log of step 5 then fails."""
    workspace, data = with_ids(rig, "more-users", INTEGER_ID)
    clicks, users = data / "clicks.jsonl", data / "users.csv"
    copies = "CASE WHEN user_id <= 2000 THEN 3 WHEN user_id <= 5000 THEN 2 ELSE 1 END"
    rig.write_query(f"SELECT * REPLACE (user_id + ms % {copies} * 5000 AS user_id) FROM '{clicks}'", clicks)
    rig.write_query(f"SELECT user_id + range * 5000 AS user_id, segment FROM '{users}', range(3) "
                    f"WHERE range < {copies}", users)
    counts = f"SELECT user_id, count(*) AS clicks FROM '{clicks}' GROUP BY user_id"
    rig.write_query(f"{counts} ORDER BY clicks DESC, user_id LIMIT 5", min(workspace.glob("out/hot/part-*")))
    parts = sorted(workspace.glob("out/per_user/part-*"))
    for number, part in enumerate(parts):
        rig.write_query(f"{counts} HAVING user_id % {len(parts)} = {number}", part)
    return workspace, data


def as_python_writes(workspace: Path, data: Path) -> tuple[Path, Path]:
    """With a space after each comma and colon, and \\u escapes for what is not ASCII."""
    clicks = data / "clicks.jsonl"
    clicks.write_text("".join(json.dumps(json.loads(line)) + "\n" for line in clicks.open(encoding="utf-8")))
    return workspace, data


def courses(rig: Rig) -> Iterator[tuple[str, Path, Path, int]]:
    """What courses vary: a name, the submission, the data, and the status that `check` ends with."""
    yield "", rig.correct, rig.data, 0
    yield ", a wrong table", rig.submission("salt-both-random", "wrong"), rig.data, 1
    yield ", plain logs", with_plain_logs(rig), rig.data, 0
    if rig.duckdb:
        yield ", the fields reversed", *rewritten(rig, "order", "ms, ts, page, user_id", "data/*.jsonl"), 0
        yield ", integer ids", *with_ids(rig, "integers", INTEGER_ID), 0
        yield ", ids of 36 bytes", *with_ids(rig, "long", LONG_ID), 0
        yield ", Korean ids", *with_ids(rig, "korean", KOREAN_ID), 0
        yield ", Korean ids in `\\u` escapes", *as_python_writes(*with_ids(rig, "escaped", KOREAN_ID)), 0
        yield ", 12,000 users with integer ids", *with_more_users(rig), 1


def bench_check(rig: Rig) -> None:
    worst = min(race_for(TARGET, f"`check`{name}", rig.ours("check", work, "--data", data, status=status),
                         rig.grading_peer(data, work), floor_of([data, work], rig.scratch))
                for name, work, data, status in courses(rig))
    if worst:
        TARGETS.add("**`check`, the worst of these**", "", "", "", "", figure(worst),
                    verdict(f"{TARGET.time}", worst >= TARGET.time), "")
    for name, work, data, status in [("ten times the data", rig.correct, rig.tenfold_data, 1),
                                     ("nothing done yet", rig.blank_workspace, rig.data, 1),
                                     (f"{OLD_LOGS} old logs", rig.with_old_logs, rig.data, 0)]:
        race(f"`check`, {name}", rig.ours("check", work, "--data", data, status=status),
             rig.grading_peer(data, work))


def bench_parquet(rig: Rig) -> None:
    """The output and the solution have the same rows, divided among their parts in different ways."""
    if not rig.duckdb:
        return
    lab = rig.scratch / "rows"
    rubric, solution = lab / "rows.yaml", lab / "solution"
    output = rig.submission("ok", "rows/work") / "out/per_user"  # an output needs the log of its run
    parts = sorted(output.glob("part-*"))
    solution.mkdir()
    for number, part in enumerate(parts):
        rig.write_query(f"FROM ({ROWS}) WHERE hash(id) % {len(parts)} = {number}", part)
        rig.write_query(f"FROM ({ROWS}) WHERE id % {len(parts)} = {number}", solution / part.name)
    rubric.write_text(ROWS_RUBRIC)
    one, other = f"FROM '{solution}/*.parquet'", f"FROM '{output}/*.parquet'"
    query = f"SELECT count(*) FROM (({one} EXCEPT ALL {other}) UNION ALL ({other} EXCEPT ALL {one}))"
    race_for(Target(2), "`check`, a million rows of Parquet",
             rig.ours("check", lab / "work", "--rubric", rubric, "--data", rig.data),
             rig.duckdb_peer("-c", query), floor_of([lab], rig.scratch), runs=7)


def bench_options(rig: Rig) -> None:
    for options in "--format html", "--lang ko", "--step 5":
        race(f"`check {options}`", rig.ours("check", rig.correct, "--data", rig.data, *options.split()))
    packed, tarred = rig.scratch / "packed.zip", rig.scratch / "tarred.tar.gz"
    race("`pack`", rig.ours("pack", rig.correct, "--data", rig.data, "--output", packed, makes=packed))
    run("tar", "-czf", tarred, "-C", rig.correct, ".")
    for kind, archive in ("zip", packed), ("tar.gz", tarred):
        race(f"`check`, a {kind}", rig.ours("check", archive, "--data", rig.data))
    lab = "--rubric", "spark-skew-remedies", "--data", rig.scratch / "orders"
    run(rig.binary, "setup", rig.scratch / "remedies", *lab, "--seed", FIXTURE_SEED, "--no-spark")
    race("`check`, the remedies lab", rig.ours("check", FIXTURES.parent / "remedies/ok", *lab))
    machine = rig.scratch / "machine"
    for work, own in ("`setup`", ""), ("`setup --student`", "--student 20270001"):
        race(work, rig.ours("setup", machine / "lab", "--data", machine / "data", "--no-spark", *own.split(),
                            makes=machine), runs=3)
    race("`--version`", rig.ours("--version"))
