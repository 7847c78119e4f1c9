"""Times Kindred beside the fastest peer, and prints Markdown tables. Start it with bench/run."""
import argparse
import json
import re
import sys

import features
import lake
import measure
import memory
import postgres
from inputs import PEERS, Inputs, Night

LIBRARIES = {"NumPy": "np", "DuckDB": "duckdb", "Polars": "polars"}
BOTH, SNAPSHOT, HISTORICAL = ("snapshot", "historical"), ("snapshot",), ("historical",)


def file_cases(inputs):
    """Yields a name, the steps to time, a function that makes the files, and the peers' flags."""
    for kind, make in ("CSV", inputs.csv), ("Parquet", inputs.parquet):
        for ids, style in ("ids 0..n", "dense"), ("63-bit ids", "sparse"), ("text ids", "string"):
            yield f"{kind}, {ids}", BOTH, lambda make=make, style=style: make(style), []
    yield "Parquet, 63-bit ids, rows shuffled", HISTORICAL, inputs.shuffled, []
    yield "Parquet, 63-bit ids, a node for every 2 edges", BOTH, lambda: inputs.parquet("sparse", q=0.5), []
    yield "Parquet, 63-bit ids, 1,000 parts", BOTH, inputs.parts, []
    yield "CSV, 1,000 edges", BOTH, lambda: inputs.csv("dense", edges=1000), []
    yield "CSV, UUID ids", BOTH, inputs.uuids, []
    yield "CSV, ISO dates", HISTORICAL, inputs.dated, []
    yield "CSV, quoted fields", BOTH, inputs.quoted, []
    yield "CSV, gzip", BOTH, lambda: inputs.compressed("gz"), []
    yield "CSV, zstd", BOTH, lambda: inputs.compressed("zst"), []
    yield "CSV, mirrored", BOTH, inputs.mirrored, ["--mirrored"]
    yield "CSV, labels on the edge rows", SNAPSHOT, inputs.labelled, ["--labelled"]
    yield "CSV, no labels", SNAPSHOT, lambda: (inputs.csv("dense")[0], None), []
    yield "CSV, 200 groups", SNAPSHOT, inputs.many_groups, []
    yield "CSV, 1,000 distinct times", HISTORICAL, inputs.tied, []


class Bench:
    def __init__(self, options):
        self.options, self.inputs = options, Inputs(options.folder, options.edges)

    def wanted(self, name):
        return re.search(self.options.only, name, re.IGNORECASE)

    def run(self, edges, nodes, *flags):
        return [self.options.kindred, "run", "--json", "--edges", edges, *(["--nodes", nodes] if nodes else []), *flags]

    def fastest(self, name, peers):
        """Races the peers once for each case, and remembers the winner beside the inputs."""
        path = self.inputs.folder / "fastest.json"
        known = json.loads(path.read_text()) if path.exists() else {}
        if name not in known:
            known[name] = measure.fastest(peers)
            path.write_text(json.dumps(known, indent=1))
        return known[name]

    def race(self, name, kindred, peers, check=measure.check_agreement):
        best = self.fastest(name, peers) if len(peers) > 1 else next(iter(peers))
        ours, theirs = measure.medians([kindred, peers[best]], self.options.repeats)
        if check:
            check(ours.output, theirs.output)
        print(f"| {name} | {ours.seconds:.2f} | {ours.megabytes:.0f} | {best} | {theirs.seconds:.2f} | {theirs.megabytes:.0f} "
              f"| {theirs.seconds / ours.seconds:.1f}× |", flush=True)

    def against_peers(self):
        print("| Case | Kindred (s) | MB | Fastest peer | Peer (s) | MB | Ratio |\n|---|--:|--:|---|--:|--:|--:|")
        for name, steps, make, flags in file_cases(self.inputs):
            for step in steps:
                if self.wanted(f"{name}: {step}"):
                    edges, nodes = make()
                    task = step.replace("historical", "history")
                    peers = {label: [sys.executable, PEERS / f"{library}_peer.py", task, edges, nodes, *flags] if nodes else
                             [sys.executable, PEERS / "one_table_peer.py", library, edges, *flags] for label, library in LIBRARIES.items()}
                    self.race(f"{name}: {step}", self.run(edges, nodes, "--select", step), peers)
        for name, style, make in ("CSV, ids 0..n", "dense", Night.csv), ("Parquet, 63-bit ids", "sparse", Night.parquet):
            if self.wanted(name := f"{name}, five groupings: historical"):
                files = make(Night(self.inputs, self.options.edges, style))
                self.race(name, self.run(*files, *features.FIVE, *features.HISTORICAL),
                          {label: [sys.executable, PEERS / "groupings_peer.py", library, *files] for label, library in LIBRARIES.items()})
        if self.wanted(name := "Link model, 5,000 events among 500 nodes"):
            self.against_clogit(name)
        quarter = self.options.edges // 4
        if self.wanted(name := f"Postgres, {quarter:,} edges: snapshot"):
            with postgres.server(*self.inputs.csv("sparse", edges=quarter)) as url:
                self.race(name, self.run(url, url, "--select", "snapshot", "--set", "edges.table=edges", "--set", "nodes.table=nodes"),
                          {"SQL": ["psql", "-qAt", "-f", PEERS / "pg_snapshot.sql", url]})
        if self.wanted(name := "simulate kpa"):
            self.race(name, [self.options.kindred, "simulate", "kpa", "--edges", self.options.edges, "--q", "0.1", "--out", "."],
                      {"C": [self.inputs.generator, self.options.edges, ".", "dense"]}, check=None)

    def against_clogit(self, name):
        files = [self.inputs.folder / "choices" / f"{table}.csv" for table in ("edges", "nodes")]
        measure.once([self.options.kindred, "simulate", "links", "--edges", 5000, "--links-per-node", 10, "--out", files[0].parent])
        ours, = measure.medians([self.run(*files, "--select", "links", "--set", "edges.directed=true",
                                          "--set", "groupings=[{name: country}, {name: language}]")], self.options.repeats)
        theirs = measure.once([lake.program(self.inputs.folder.parent, "Rscript", "r-survival"), PEERS / "clogit_peer.R", *files])
        print(f"| {name} | {ours.seconds:.2f} | {ours.megabytes:.0f} | R's `clogit` | {float(theirs.output):.2f} | {theirs.megabytes:.0f} "
              f"| {float(theirs.output) / ours.seconds:.1f}× |", flush=True)

    def against(self, name, kindred, base_name, base):
        ours, other = measure.medians([kindred, base], self.options.repeats)
        print(f"| {name} | {ours.seconds:.2f} | {ours.megabytes:.0f} | {base_name} | {other.seconds:.2f} | {ours.seconds / other.seconds:.2f} |", flush=True)

    def against_itself(self):
        print("\n| Case | Seconds | MB | Compared with | Seconds | Ratio |\n|---|--:|--:|---|--:|--:|")
        inputs, historical = self.inputs, ("--select", "historical")
        for name, make, flags in [
            ("Change points, CSV", lambda: inputs.csv("dense"), ("--select", "changepoints")),
            ("Change points where θ changed, CSV", self.changed, ("--select", "changepoints")),
            ("Full run, CSV", lambda: inputs.csv("dense"), ()),
            ("Full run, 200 groups", inputs.many_groups, ()),
        ]:
            if self.wanted(name):
                self.against(name, self.run(*make(), *flags), "`--select historical`", self.run(*make(), *historical))
        for step in BOTH:
            if self.wanted(name := f"Gzip beside its inflating: {step}"):
                packed = inputs.compressed("gz")
                self.against(name, self.run(*packed, "--select", step), "inflating alone", [inputs.folder.parent / "inflate", packed[0]])
        if self.wanted(name := "A hub at half of all edges: links and fitness"):
            steps = ("--select", "links,fitness")
            self.against(name, self.run(*inputs.hub(), *steps), "no such hub", self.run(*inputs.csv("dense"), *steps))
        if self.wanted(name := "Backfill of 30 days, ISO dates"):
            self.against(name, self.run(*inputs.dated(), "--as-of", "2025-12-01..2025-12-30"),
                         "one day", self.run(*inputs.dated(), "--as-of", "2025-12-30"))
        if self.wanted(name := "Full run stored in Postgres, 200 groups"):
            with postgres.server(*inputs.csv("dense", edges=1000)) as url:
                self.against(name, self.run(*inputs.many_groups(), "--set", f"results.to={url}"), "SQLite", self.run(*inputs.many_groups()))
        if self.wanted(name := "simulate tree, ten times the nodes"):
            tree, nodes = [self.options.kindred, "simulate", "tree", "--alpha", "0.7", "--out", ".", "--nodes"], self.options.edges // 20
            self.against(name, [*tree, 10 * nodes], f"{nodes:,} nodes", [*tree, nodes])
        for name, flags in ("historical", historical), ("full run", ()):
            if self.wanted(name := f"Ten times the edges, CSV: {name}"):
                self.against(name, self.run(*inputs.csv("dense", edges=10 * self.options.edges), *flags),
                             f"{self.options.edges:,} edges", self.run(*inputs.csv("dense"), *flags))

    def against_earlier(self):
        if not (self.options.earlier and self.wanted(name := "1,000 groups on 1,000,000 edges")):
            return
        print(f"\n| {name} | Processor (s) | MB | Store (MB) |\n|---|--:|--:|--:|")
        now = [word for word in self.run(*self.inputs.thousand_groups()) if word != "--json"]
        runs = {"Default run": now, "Without `links` and `fitness`": [*now, "--select", "tuning,endings,exposure"],
                "The earlier release's default run": [self.options.earlier, *now[1:]]}
        for label, timing in zip(runs, measure.medians(runs.values(), self.options.repeats)):
            print(f"| {label} | {timing.processor_seconds:.2f} | {timing.megabytes:.0f} | {timing.stored_megabytes:.1f} |", flush=True)

    def changed(self):
        folder, edges = self.inputs.folder / "changed", self.options.edges
        if not (folder / "nodes.csv").exists():
            measure.once([self.options.kindred, "simulate", "kpa", "--edges", edges, "--q", "0.1", "--theta", "0.5",
                          "--change", f"{edges * 3 // 4}=0.4", "--out", folder])
        return folder / "edges.csv", folder / "nodes.csv"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("--kindred", required=True, help="the binary")
    parser.add_argument("--folder", required=True, help="where the inputs are kept")
    parser.add_argument("--edges", type=int, default=20_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", default="", help="a regular expression for the cases to run")
    parser.add_argument("--earlier", help="another release's binary, to compare with")
    bench = Bench(parser.parse_args())
    bench.against_peers()
    features.run(bench)
    bench.against_itself()
    bench.against_earlier()
    memory.run(bench)
