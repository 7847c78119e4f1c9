"""Times each feature through the binary, on a small graph and a large one, beside a run without it."""
import contextlib
import functools
import tempfile

import lake
import measure
from inputs import Night

SMALL = 1000
HISTORICAL = ("--select", "historical")
ONE = ("--set", "nodes.group=country")
FIVE = ("--set", "groupings=[{name: country}, {name: language}, {name: age}, {name: gender}, {name: plan}]")
SLICES = ("--set", "slices=[{name: origin, edge: origin}, {name: arm, node: gender}]")
EVERYTHING = (*FIVE, *SLICES, "--set", "edges.ended=ended", "--set", "tuning.organic={slice: origin, values: [search]}")

STEPS = [
    ("Five groupings, historical", (*FIVE, *HISTORICAL)),
    ("Two slices", (*ONE, *SLICES, "--select", "slices")),
    ("Endings", (*ONE, "--set", "edges.ended=ended", "--select", "historical,endings")),
    ("Weights", (*ONE, "--set", "edges.weight=messages", *HISTORICAL)),
    ("First links", (*ONE, "--select", "first_links")),
    ("Link model", (*ONE, "--select", "links")),
    ("Fitness", (*ONE, "--select", "fitness")),
    ("Default run, one grouping", ONE),
    ("Default run, five groupings", FIVE),
    ("The same with slices, endings and `organic`", EVERYTHING),
]


def cases(bench, upload, store):
    """Yields a name, what it is compared with, and a function from a graph to the two commands."""
    def historical(edges, nodes):
        return bench.run(edges, nodes, *ONE, *HISTORICAL)

    def stored(night, *command):
        to = ("--set", f"results.to={store}/{night.edges}.db")
        measure.once(bench.run(*night.parquet(), *FIVE, *to, "--set", "edges.time_unit=s"))
        return [bench.options.kindred, *command, *to], historical(*night.parquet())

    one = "one grouping, historical"
    for name, flags in STEPS:
        yield name, one, lambda night, flags=flags: (bench.run(*night.parquet(), *flags), historical(*night.parquet()))
    yield "Forecast, five groupings", one, lambda night: stored(night, "forecast", "--recommender-share", "0.6")
    yield "Report, five groupings", one, lambda night: stored(night, "report", "-o", "report.html")
    yield "Parquet on S3", "local files", lambda night: (historical(*map(upload, night.parquet())), historical(*night.parquet()))
    for kind in "Delta", "Iceberg":
        yield kind, "Parquet", lambda night, kind=kind: (
            historical(lake.table(bench.inputs.folder.parent, kind.lower(), night.parquet()[0]), night.parquet()[1]), historical(*night.parquet()))
    yield "GraphML, a tenth of the edges", "Parquet", lambda night: (
        historical(night.tenth().graphml(), None), historical(*night.tenth().parquet()))


def run(bench):
    print(f"\n| Feature | {SMALL:,} edges (s) | {bench.options.edges:,} edges (s) | MB | Compared with | Seconds | Ratio |\n|---|--:|--:|--:|---|--:|--:|")
    with contextlib.ExitStack() as servers, tempfile.TemporaryDirectory() as store:
        s3 = functools.cache(lambda: servers.enter_context(lake.s3(bench.inputs.folder.parent)))
        for name, base_name, commands in cases(bench, lambda path: s3()(path), store):
            if bench.wanted(name):
                small, = measure.medians(commands(Night(bench.inputs, SMALL))[:1], bench.options.repeats)
                large, base = measure.medians(commands(Night(bench.inputs, bench.options.edges)), bench.options.repeats)
                print(f"| {name} | {small.seconds:.2f} | {large.seconds:.2f} | {large.megabytes:.0f} | {base_name} | {base.seconds:.2f} "
                      f"| {large.seconds / base.seconds:.2f} |", flush=True)
