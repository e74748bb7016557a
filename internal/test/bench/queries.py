"""Time loading and querying beside on-disk Oxigraph, and compare the answers: queries.py BASE

`base` is timed as a whole process. Oxigraph is timed inside this one, from opening its
store to the last byte of the result, so Python's start-up is not charged to it.
"""
import json
import os
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

from measure import HERE, Cost, disk_mb, generate, header, in_turn, read_queries, row, run

try:
    import pyoxigraph as ox
except ImportError:
    ox = None

QUADS = 1_000_000
ROUNDS = 3


def timed(work: Callable[[], object]) -> Cost:
    start = time.perf_counter()
    work()
    return Cost((time.perf_counter() - start) * 1e3)


def peer_load(folder: Path, data: Path) -> None:
    store = ox.Store(folder)
    store.bulk_load(path=data, format=ox.RdfFormat.N_QUADS)
    store.optimize()


def peer_query(folder: Path, query: str, output: Path) -> None:
    result = ox.Store.read_only(str(folder)).query(query, use_default_graph_as_union=True)
    output.write_bytes(result.serialize(format=ox.QueryResultsFormat.JSON))


def answer(output: Path) -> Counter[frozenset[tuple[str, str]]]:
    result = json.loads(output.read_bytes())
    if "boolean" in result:
        return Counter([frozenset([("ask", str(result["boolean"]))])])
    return Counter(frozenset((name, term["value"]) for name, term in solution.items())
                   for solution in result["results"]["bindings"])


def report(name: str, ours: float, theirs: float | None, note: str = "") -> None:
    row([name, f"{ours:,.1f}", *([f"{theirs:,.1f}", f"{theirs / ours:.1f}×"] if theirs else ["", ""]), note])


def compare(base: str, folder: Path, queries: Path) -> bool:
    """Run one file of queries. Gives whether every answer was the same."""
    header(queries.name, "base, ms", "Oxigraph, ms", "Ahead by", "Rows")
    mine, peers, ratios, agreed = folder / "base.json", folder / "oxigraph.json", [], True
    for name, query in read_queries(queries).items():
        cases: list[Callable[[], Cost]] = [partial(run, base, "--store", folder / "base", "query", "--format", "json", query, output=mine)]
        if ox:
            cases.append(partial(timed, partial(peer_query, folder / "oxigraph", query, peers)))
        ours, *theirs = (cost.ms for cost in in_turn(ROUNDS, *cases))
        found = answer(mine)
        same = not ox or found == answer(peers)
        agreed &= same
        ratios += [ms / ours for ms in theirs]
        report(name, ours, theirs[0] if ox else None, f"{found.total():,}" + ("" if same else " ANSWERS DIFFER"))
    if ratios:
        row(["geometric mean", "", "", f"{statistics.geometric_mean(ratios):.1f}×", ""])
        row(["least", "", "", f"{min(ratios):.1f}×", ""])
    return agreed


def main(base: str, folder: Path) -> bool:
    data = generate(folder / "graph.nq", QUADS)
    os.sync()
    header(f"{QUADS:,} quads", "base", "Oxigraph " + (ox.__version__ if ox else "(not installed)"), "Ahead by", "")
    report("load", run(base, "--store", folder / "base", "import", data).ms,
           ox and timed(lambda: peer_load(folder / "oxigraph", data)).ms, "ms")
    report("disk", disk_mb(folder / "base"), ox and disk_mb(folder / "oxigraph"), "MB")
    agreed = [compare(base, folder, queries) for queries in sorted(HERE.glob("*.rq"), reverse=True)]
    return all(agreed)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(0 if main(sys.argv[1], Path(temporary)) else 1)
