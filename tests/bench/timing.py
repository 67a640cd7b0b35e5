"""Times whole processes side by side, and keeps the rows of the tables in docs/performance.md."""

import os
import shlex
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Table:
    title: str
    headings: Sequence[str]
    rows: list[str] = field(default_factory=list)

    def add(self, *cells: str) -> None:
        self.rows.append(markdown_row(*cells))
        print(self.rows[-1], file=sys.stderr)

    def markdown(self) -> str:
        rule = "|---|" + "--:|" * (len(self.headings) - 1)
        return "\n".join([f"## {self.title}", "", markdown_row(*self.headings), rule, *self.rows])


TARGETS = Table("Targets", ["Work", "ms", "MiB", "Peer ms", "Peer MiB", "Ratio", "Target", "Floor ms"])
OTHERS = Table("Other paths", ["Work", "ms", "MiB", "Peer ms", "Ratio"])
GROWTH = Table("At ten times the size", ["Work", "ms", "MiB", "Tenfold ms", "Tenfold MiB"])
SOAK = Table("Watching for long", ["Work", "Result"])


@dataclass
class Command:
    arguments: Sequence[str | Path]
    status: int = 0  # any other ends the benchmark
    makes: Path | None = None  # which must not be there when it starts

    def prepare(self) -> list[str]:
        if self.makes and self.makes.exists():
            # Not removed, because ext4 is slow to make files where it has just freed some.
            self.makes.rename(Path(tempfile.mkdtemp(dir=self.makes.parent), "earlier"))
            os.sync()
        return [str(argument) for argument in self.arguments]

    def milliseconds(self, *wrapper: str) -> float:
        arguments = [*wrapper, *self.prepare()]
        silence = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
        start = time.perf_counter()
        _, status = os.waitpid(os.posix_spawnp(arguments[0], arguments, os.environ, file_actions=silence), 0)
        elapsed = time.perf_counter() - start
        if os.waitstatus_to_exitcode(status) != self.status:
            raise SystemExit(f"{shlex.join(arguments[:12])} did not end with status {self.status}")
        return 1000 * elapsed

    def first_run(self) -> "Measure":
        """Warms the caches, and takes the memory. A child of Python's own is charged with Python's."""
        if not shutil.which("time"):
            return Measure(self.milliseconds())
        with tempfile.NamedTemporaryFile() as report:
            elapsed = self.milliseconds("time", "-f", "%M", "-o", report.name)
            return Measure(elapsed, int(report.read().split()[-1]) / 1024)


@dataclass
class Measure:
    ms: float = 0
    mib: float = 0  # the peak of the largest process


@dataclass
class Target:
    """How many times less than the peer's each should be."""

    time: float
    memory: float = 0


def floor_of(paths: Sequence[Path], scratch: Path) -> Command:
    """Merely reads the files at or below the paths, on one core, and unpacks those in zstd or gzip."""
    entries = [entry for path in paths for entry in [path, *path.glob("**/[!.]*")]]
    files = [entry for entry in entries if entry.is_file() and entry.stat().st_size]
    if not any(file.suffix in (".zstd", ".gz") for file in files):
        return Command(["cat", *files])
    listing = scratch / "floor.list"
    listing.write_text("".join(f"{file}\n" for file in files))
    # Its threads would hand each of a log's many small frames to one another.
    return Command(["zstd", "-dcfq", "--no-asyncio", "--filelist", listing])


def figure(number: float) -> str:
    if not number:
        return ""
    return f"{number:,.0f}" if number >= 100 else f"{number:.1f}"


def markdown_row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def verdict(target: str, met: bool) -> str:
    return f"{target}, {'met' if met else '**missed**'}"


def measure(runs: int, *commands: Command | None) -> list[Measure]:
    """Medians, or the first run if `runs` is 0. They take turns, so that other load falls on all alike."""
    measures = [command.first_run() if command else Measure() for command in commands]
    rounds = [[command.milliseconds() if command else 0 for command in commands] for _ in range(runs)]
    for each, times in zip(measures, zip(*rounds)):
        each.ms = statistics.median(times)
    return measures


def race(work: str, ours: Command, peer: Command | None = None, runs: int = 7) -> None:
    we, they = measure(runs, ours, peer)
    OTHERS.add(work, figure(we.ms), figure(we.mib), figure(they.ms), figure(they.ms / we.ms))


def race_for(target: Target, work: str, ours: Command, peer: Command | None, floor: Command,
             runs: int = 11) -> float:
    """Returns the ratio, which is 0 without a peer."""
    we, they, least = measure(runs, ours, peer, floor)
    ratio = they.ms / we.ms
    met = ratio >= target.time and we.mib * target.memory <= they.mib
    TARGETS.add(work, figure(we.ms), figure(we.mib), figure(they.ms), figure(they.mib), figure(ratio),
                verdict(f"{target.time}", met) if peer else "", figure(least.ms))
    return ratio


def race_sizes(work: str, usual: Command, tenfold: Command, runs: int = 5) -> None:
    small, large = measure(runs, usual, tenfold)
    GROWTH.add(work, figure(small.ms), figure(small.mib), figure(large.ms), figure(large.mib))
