"""What every benchmark starts from: the programs, the lab's data and the recorded submissions."""

import os
import shutil
import subprocess
import sys
from functools import cached_property
from pathlib import Path

from timing import Command

SOURCE = Path(__file__).resolve().parents[2]
FIXTURES = SOURCE / "tests/fixtures/lab"
FIXTURE_SEED = "90216"
OLD_LOGS = 500


def run(*arguments: str | Path, feed: bytes | None = None) -> bytes:
    return subprocess.run(arguments, input=feed, stdout=subprocess.PIPE, check=True).stdout


def find_folder(variable: str, default: str, loss: str) -> Path | None:
    folder = Path(os.environ.get(variable) or SOURCE.parent / "shared" / default)
    if folder.is_dir():
        return folder.resolve()
    print(f"{variable}: there is no {folder}, so {loss}.", file=sys.stderr)
    return None


def find_program(variable: str, default: str, *trial: str) -> str | None:
    name = os.environ.get(variable) or default
    if shutil.which(name) and subprocess.run([name, *trial], capture_output=True).returncode == 0:
        return name
    print(f"{variable}: {name} {' '.join(trial)} fails, so what needs it is skipped.", file=sys.stderr)
    return None


def copy_over(source: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    run("cp", "-R", "--no-preserve=mode", f"{source}/.", folder)


def copy_tenfold(source: Path, folder: Path, pattern: str) -> Path:
    """A copy of a lab's data, in which the files that match the pattern have each row ten times."""
    copy_over(source, folder)
    for file in [path for path in folder.glob(pattern) if path.is_file()]:
        rows = file.read_bytes()
        if file.suffix == ".parquet":
            for number in range(9):
                file.with_stem(f"{file.stem}-{number}").write_bytes(rows)
        elif file.suffix == ".csv":  # a prefix for each copy keeps the ids in the first column apart
            lines = rows.splitlines(keepends=True)[1:]
            copies = (b"%d000" % digit + line for digit in range(1, 10) for line in lines)
            file.write_bytes(rows + b"".join(copies))
        else:
            file.write_bytes(10 * rows)
    return folder


class Rig:
    def __init__(self, binary: Path, scratch: Path) -> None:
        self.binary = binary
        self.scratch = scratch
        self.peers = find_folder("PEERS", "peers", "grade.py and stages.sql are skipped")
        self.logs = find_folder("LOGS", "public/logs", "a recorded log is repeated in place of a large one")
        self.python = find_program("PEER_PYTHON", "python3", "-c", "import duckdb, orjson, zstandard")
        self.duckdb = find_program("DUCKDB", "duckdb", "-version")
        self.data = scratch / "data"
        self.blank_workspace = scratch / "blank"
        run(binary, "setup", self.blank_workspace, "--data", self.data, "--seed", FIXTURE_SEED, "--no-spark")

    def ours(self, *arguments: str | Path, status: int = 0, makes: Path | None = None) -> Command:
        return Command([self.binary, *arguments], status, makes)

    def grading_peer(self, data: Path, *submissions: Path) -> Command | None:
        if not self.peers or not self.python:
            return None
        return Command([self.python, self.peers / "grade.py", data, *submissions])

    def duckdb_peer(self, *arguments: str | Path) -> Command | None:
        return Command([self.duckdb, *arguments]) if self.duckdb else None

    def write_query(self, query: str, file: Path, options: str = "") -> None:
        """In the format that the file's name says. It needs DuckDB."""
        assert self.duckdb
        run(self.duckdb, "-c", f"COPY ({query}) TO '{file}' {options}")

    def submission(self, case: str, name: str) -> Path:
        """A new, whole submission. A case's folder holds only what differs from the correct one."""
        folder = self.scratch / name
        copy_over(FIXTURES / "ok", folder)
        if case != "ok":
            run("rm", "-rf", *(folder / path for path in (FIXTURES / case / "removed").read_text().split()))
            copy_over(FIXTURES / case, folder)
            (folder / "removed").unlink()
        return folder

    @cached_property
    def correct(self) -> Path:
        return self.submission("ok", "correct")

    @cached_property
    def tenfold_data(self) -> Path:
        return copy_tenfold(self.data, self.scratch / "tenfold", "clicks.jsonl")

    @cached_property
    def with_old_logs(self) -> Path:
        """Has earlier runs of the same scripts too, each a rolling log with an id of its own."""
        workspace = self.submission("ok", "with-old-logs")
        parts = sorted(workspace.glob("events/*/events_1_*"))
        texts = [run("zstd", "-dc", part) for part in parts]
        for number in range(OLD_LOGS):
            part, text = parts[number % len(parts)], texts[number % len(parts)]
            name = f"local-{10**12 + number}"
            text = text.replace(part.stem.removeprefix("events_1_").encode(), name.encode())
            for key in b'"Timestamp":', b'"time":':
                text = text.replace(key + b"1", key)  # thirty years earlier
            folder = workspace / "events" / f"eventlog_v2_{name}"
            folder.mkdir()
            (folder / f"appstatus_{name}").touch()
            run("zstd", "-1qo", folder / f"events_1_{name}.zstd", feed=text)
        return workspace
