"""What the benchmarks share: timing whole processes, making graphs, printing tables."""
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Cost:
    ms: float
    peak_mb: float = 0
    cpu_ms: float = 0


def run(*command: str | Path, env: Mapping[str, str] | None = None, output: str | Path = os.devnull,
        stdin: str | Path = os.devnull) -> Cost:
    """Time a process from spawn to exit. Its peak is never below this process's own."""
    files = [(os.POSIX_SPAWN_OPEN, 0, str(stdin), os.O_RDONLY, 0),
             (os.POSIX_SPAWN_OPEN, 1, str(output), os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)]
    start = time.perf_counter()
    pid = os.posix_spawn(command[0], [str(word) for word in command], env or os.environ, file_actions=files)
    _, status, usage = os.wait4(pid, 0)
    elapsed = time.perf_counter() - start
    if status != 0:
        sys.exit(f"{command} ended with {os.waitstatus_to_exitcode(status)}")
    return Cost(elapsed * 1e3, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), (usage.ru_utime + usage.ru_stime) * 1e3)


def in_turn(rounds: int, *cases: Callable[[], Cost]) -> list[Cost]:
    """Alternate the cases, so that noise falls on all alike. Gives median times and highest peaks."""
    results = [[case() for case in cases] for _ in range(rounds)]
    return [Cost(statistics.median(c.ms for c in costs), max(c.peak_mb for c in costs), statistics.median(c.cpu_ms for c in costs))
            for costs in zip(*results)]


def generate(path: Path, quads: int) -> Path:
    with path.open("wb") as out:
        subprocess.run([sys.executable, HERE / "gen.py", str(quads)], stdout=out, check=True)
    return path


def disk_mb(folder: Path) -> float:
    return sum(f.stat().st_blocks * 512 for f in folder.rglob("*") if f.is_file()) / 1e6


def read_queries(path: Path) -> dict[str, str]:
    prefixes = "PREFIX ops: <http://ops-sys.local/ontology#>\nPREFIX xsd: <http://www.w3.org/2001/XMLSchema#>\n"
    entries = (entry.split("\n", 1) for entry in path.read_text().split("### ")[1:])
    return {name: prefixes + body for name, body in entries}


def row(cells: Iterable[str]) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def header(*names: str) -> None:
    print()
    row(names)
    row(["---"] + ["--:"] * (len(names) - 1))
