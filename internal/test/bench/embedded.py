"""Time the embedded library beside Oxigraph in memory, on BSBM, and compare the answers: embedded.py

BASE_BSBM names the folder with data.nt.xz and queries.rq; docs/architecture.md says how to make them.
"""
import json
import lzma
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from itertools import cycle
from pathlib import Path

from measure import HERE, header, row

try:
    import pyoxigraph as ox
except ImportError:
    ox = None

BSBM = Path(os.environ.get("BASE_BSBM", HERE.parents[3] / "shared" / "bench" / "bsbm"))
DATE = "http://purl.org/dc/elements/1.1/date"
EDITS = 2000
# Turns are short, so that most pass undisturbed on a busy machine.
TURN_SECONDS = 0.002

Turn = Callable[[int], float]  # runs a job so many times, and gives the seconds of one


class Library:
    """The Go program in embedded/, which holds the stores."""

    def __init__(self, folder: Path, data: Path) -> None:
        subprocess.run(["go", "build", "-o", folder / "embedded", "./embedded"], cwd=HERE, check=True)
        self.process = subprocess.Popen([folder / "embedded", folder / "store", data],
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def ask(self, job: str, text: str = "", times: int = 1, **options: int) -> str:
        assert self.process.stdin and self.process.stdout
        print(json.dumps({"job": job, "text": text, "times": times, **options}), file=self.process.stdin, flush=True)
        return str(self.process.stdout.readline()) or sys.exit("the library failed")

    def turn(self, job: str, text: str = "", **options: int) -> Turn:
        return lambda times: float(json.loads(self.ask(job, text, times, **options))["seconds"])

    def answer(self, query: str) -> list[list[str]]:
        return json.loads(self.ask("answer", query))["rows"] or []


def timed(job: Callable[[], object]) -> Turn:
    def turn(times: int) -> float:
        start = time.perf_counter()
        for _ in range(times):
            job()
        return (time.perf_counter() - start) / times
    return turn


def medians(rounds: int, *turns: Turn, least: int = 1) -> list[float]:
    sizes = [max(least, int(TURN_SECONDS / turn(1))) for turn in turns]
    results = [[turn(size) for turn, size in zip(turns, sizes)] for _ in range(rounds)]
    return [statistics.median(seconds) for seconds in zip(*results)]


def comparable(rows: Iterable[Iterable[str]]) -> Counter[tuple[str, ...]]:
    """Oxigraph respells numbers, and the two round a quotient differently."""
    def value(text: str) -> str:
        try:
            return f"{float(text):.4g}"
        except ValueError:
            return text
    return Counter(tuple(map(value, cells)) for cells in rows)


def serialised(peer: "ox.Store", query: str) -> object:
    """In Rust, which spares the peer Python's cost for each term."""
    result = peer.query(query)
    return result.serialize(format=ox.QueryResultsFormat.TSV if isinstance(result, ox.QuerySolutions) else ox.RdfFormat.N_TRIPLES)


def report(name: str, ours: float, theirs: float) -> None:
    row([name, f"{ours * 1e6:,.1f}", f"{theirs * 1e6:,.1f}", f"{theirs / ours:.1f}×"])


def queries(library: Library, peer: "ox.Store") -> bool:
    """Gives whether every answer was the same."""
    times: dict[str, list[list[float]]] = defaultdict(list)
    agreed = True
    for entry in (BSBM / "queries.rq").read_text().split("### ")[1:]:
        name, query = entry.split("\n", 1)
        theirs = ([term.value if term else "" for term in solution] for solution in peer.query(query))
        if comparable(library.answer(query)) != comparable(theirs):
            agreed = False
            print(f"the answers to {name} differ", file=sys.stderr)
        times[name[:3]].append(medians(7 if name.startswith("E") else 1, library.turn("query", query), timed(partial(serialised, peer, query))))
    means = {name: [statistics.geometric_mean(side) for side in zip(*pairs)] for name, pairs in sorted(times.items())}
    header("BSBM", "base, µs", "Oxigraph, µs", "Ahead by")
    for name, pair in means.items():
        report(name, *pair)
    explore = [pair for name, pair in means.items() if name.startswith("E")]
    report("explore, geometric mean", *(statistics.geometric_mean(side) for side in zip(*explore)))
    return agreed


def small_jobs(library: Library, peer: "ox.Store") -> None:
    date = ox.NamedNode(DATE)
    subjects = [quad.subject for quad in peer.quads_for_pattern(None, date, None)]
    library.ask("select", DATE)
    header("Job", "base, µs", "Oxigraph, µs", "Ahead by")
    scattered = cycle([subjects[n * 7919 % len(subjects)] for n in range(len(subjects))])
    lookups = library.turn("lookup"), timed(lambda: list(peer.quads_for_pattern(next(scattered), date, None)))
    report("one lookup in its own transaction", *medians(101, *lookups, least=500))

    def edits(number: int) -> str:
        return "".join(f"DELETE {{ {s} {date} ?d }} INSERT {{ {s} {date} {number} }} WHERE {{ {s} {date} ?d }};\n" for s in subjects[:EDITS])
    rounds = [(library.turn("update", text)(1), timed(partial(peer.update, text))(1)) for text in map(edits, range(9))]
    report(f"a DELETE/INSERT, of {EDITS:,} in one request", *(statistics.median(side) / EDITS for side in zip(*rounds)))
    library.ask("select", DATE, inMemory=True)
    row(["`Remove` then `Add`, in a long run", f"{medians(5, library.turn('alternate', inMemory=True))[0] / len(subjects) * 1e6:.1f}", "", ""])


def commits(library: Library, folder: Path) -> None:
    os.sync()
    with (folder / "appended").open("wb", buffering=0) as file:
        def synced_append() -> None:
            file.write(bytes(4096))
            os.fsync(file.fileno())
        append, one, eight, in_memory = medians(
            41, timed(synced_append),
            library.turn("commit"), library.turn("commit", writers=8), library.turn("commit", inMemory=True), least=8)
    header("A commit of one quad", "µs", "Compared")
    row(["4 KB appended to a file and synced", f"{append * 1e6:,.0f}", ""])
    row(["one goroutine", f"{one * 1e6:,.0f}", f"{one / append:.1f} such appends"])
    row(["eight goroutines", f"{eight * 1e6:,.0f}", f"{one / eight:.1f}× the rate of one"])
    row(["`InMemory`", f"{in_memory * 1e6:,.0f}", ""])


def main(folder: Path) -> bool:
    data = folder / "data.nt"
    data.write_bytes(lzma.decompress((BSBM / "data.nt.xz").read_bytes()))
    library, peer = Library(folder, data), ox.Store()
    peer.bulk_load(path=data)
    with library.process:
        agreed = queries(library, peer)
        small_jobs(library, peer)
        commits(library, folder)
    return agreed


if __name__ == "__main__":
    if ox is None or not BSBM.is_dir():
        print(f"skipped: the embedded benchmark needs pyoxigraph, and BSBM in {BSBM} or BASE_BSBM", file=sys.stderr)
        sys.exit(1 if os.environ.get("CI") else 0)
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(0 if main(Path(temporary)) else 1)
