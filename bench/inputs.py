"""Makes the benchmark's inputs, each once, in a work folder."""
import shutil
import subprocess
from pathlib import Path

import duckdb

PEERS = Path(__file__).parent / "peers"

UUID = "md5({}::VARCHAR)::UUID"
THREE_YEARS = "TIMESTAMP '2023-01-01' + to_microseconds((ts - 1600000000) * (94608000000000 // {edges}))"


class Inputs:
    def __init__(self, folder, edges):
        self.folder, self.edges = Path(folder) / str(edges), edges
        self.folder.mkdir(parents=True, exist_ok=True)
        self.generator = self.folder / "gen_kpa"
        subprocess.run(["cc", "-O2", "-o", self.generator, PEERS / "gen_kpa.c"], check=True)

    def generate(self, style, edges=None, q=0.1, seed=1):
        """A folder with edges.csv (src, dst, ts) and nodes.csv (id, group)."""
        edges = edges or self.edges
        folder = self.folder / f"{style}-{edges}-{q}-{seed}"
        if not folder.exists():
            partial = self.folder / f"partial-{folder.name}"
            partial.mkdir(exist_ok=True)
            subprocess.run([self.generator, str(edges), partial, style, str(seed), "0.5", str(q)], check=True)
            partial.rename(folder)
        return folder

    def copy(self, name, query, options=""):
        path, partial = self.folder / name, self.folder / f"partial-{name}"
        if not path.exists():
            shutil.rmtree(partial, ignore_errors=True)
            with duckdb.connect() as db:
                db.execute(f"SET enable_progress_bar = false; COPY ({query}) TO '{partial}' {options}")
            partial.rename(path)
        return path

    def csv(self, style, **options):
        folder = self.generate(style, **options)
        return folder / "edges.csv", folder / "nodes.csv"

    def parquet(self, style, **options):
        return tuple(self.copy(f"{path.parent.name}-{path.stem}.parquet", f"FROM '{path}'") for path in self.csv(style, **options))

    def variant(self, name, query, options="", style="dense", nodes_query=None):
        """Edges rewritten by a query over the tables e and n, with their nodes."""
        edges, nodes = self.csv(style)
        tables = f"WITH e AS (FROM '{edges}'), n AS (FROM '{nodes}') "
        if nodes_query:
            nodes = self.copy(f"nodes-{name}", tables + nodes_query, options)
        return self.copy(name, tables + query.format(edges=self.edges), options), nodes

    def shuffled(self):
        return self.variant("shuffled.parquet", "FROM e ORDER BY hash(ts)", style="sparse")[0], self.parquet("sparse")[1]

    def uuids(self):
        return self.variant("uuid.csv", f"SELECT {UUID.format('src')} src, {UUID.format('dst')} dst, ts FROM e",
                            nodes_query=f'SELECT {UUID.format("id")} id, "group" FROM n')

    def dated(self):
        return self.variant("dated.csv", f"SELECT src, dst, {THREE_YEARS} ts FROM e")

    def quoted(self):
        return self.variant("quoted.csv", "FROM e", "(FORCE_QUOTE *)")

    def compressed(self, extension):
        return self.variant(f"edges.csv.{extension}", "FROM e")

    def mirrored(self):
        """As many rows as the other inputs, each pair once in each direction."""
        return self.variant("mirrored.csv", """, p AS (
            SELECT least(src, dst) a, greatest(src, dst) b, min(ts) ts FROM e WHERE src <> dst GROUP BY ALL
            ORDER BY ts LIMIT {edges} // 2)
            SELECT unnest([a, b]) src, unnest([b, a]) dst, ts FROM p""")

    def labelled(self):
        return self.variant("labelled.csv", """SELECT src, dst, ts, a."group" src_group, b."group" dst_group
            FROM e JOIN n a ON a.id = src JOIN n b ON b.id = dst ORDER BY ts""")[0], None

    def many_groups(self):
        edges, nodes = self.csv("dense")
        return edges, self.copy("nodes-200.csv", f"""SELECT id, "group" || hash(id) % if("group" = 'A', 66, 67) "group" FROM '{nodes}'""")

    def thousand_groups(self):
        edges, nodes = self.csv("dense", edges=1_000_000)
        return edges, self.copy("nodes-1000.csv", f"""SELECT id, "group" || hash(id) % if("group" = 'A', 334, 333) "group" FROM '{nodes}'""")

    def hub(self):
        """Node 0 is the target of every other edge. Each node in turn links to it, so a pair repeats only once all have."""
        return self.variant("hub.csv", """SELECT if(ts % 2 = 0, 1 + ts // 2 % (SELECT count(*) - 1 FROM n), src) src,
            if(ts % 2 = 0, 0, dst) dst, ts FROM e""")

    def tied(self):
        return self.variant("tied.csv", "SELECT src, dst, 1600000000 + (ts - 1600000000) * 1000 // {edges} ts FROM e")

    def parts(self):
        """1,000 Parquet files."""
        folder, partial = self.folder / "parts.parquet", self.folder / "partial-parts"
        edges, nodes = self.parquet("sparse")
        if not folder.exists():
            from pyarrow import parquet
            partial.mkdir(exist_ok=True)
            table, rows = parquet.read_table(edges), -(-self.edges // 1000)
            for part, first in enumerate(range(0, self.edges, rows)):
                parquet.write_table(table.slice(first, rows), partial / f"part-{part:05}.parquet")
            partial.rename(folder)
        return folder, nodes


class Night:
    """A graph as a nightly job has it: five attributes, and edges with an origin, an end and a weight.

    It has another seed than the other inputs. Country is the group that it grew by, and language follows that for most members.
    """

    NODES = """SELECT id, "group" country, if(hash(id, 1) % 5 > 0, "group", 'L' || hash(id, 2) % 3) AS language,
        'age' || hash(id, 3) % 5 age, ['f', 'm'][1 + (hash(id, 4) % 2)::INT] gender, ['free', 'free', 'plus', 'team'][1 + (hash(id, 5) % 4)::INT] plan"""
    EDGES = """SELECT src, dst, ts, ['search', 'feed', 'import'][1 + (hash(ts, 1) % 3)::INT] origin,
        if(hash(ts, 2) % 10 = 0, ts + (hash(ts, 3) % 1000000)::BIGINT, NULL) ended, 1 + (hash(ts, 4) % 4)::INT messages"""

    def __init__(self, inputs, edges, style="sparse"):
        self.inputs, self.edges, self.style = inputs, edges, style

    def files(self, extension, edge_columns):
        edges, nodes = self.inputs.csv(self.style, edges=self.edges, seed=2)
        return tuple(self.inputs.copy(f"night-{self.style}-{self.edges}-{path.stem}.{extension}", f"{columns} FROM '{path}'")
                     for path, columns in ((edges, edge_columns), (nodes, self.NODES)))

    def parquet(self):
        return self.files("parquet", self.EDGES)

    def csv(self):
        """Without the edges' further columns, which a peer would only have to skip."""
        return self.files("csv", "SELECT src, dst, ts")

    def tenth(self):
        return Night(self.inputs, max(self.edges // 10, 1000))

    def graphml(self):
        edges, nodes = self.parquet()
        return self.inputs.copy(f"night-{self.edges}.graphml", f"""
            SELECT '<graphml><key id="c" for="node" attr.name="country" attr.type="string"/>
                <key id="t" for="edge" attr.name="ts" attr.type="long"/><graph edgedefault="undirected">'
            UNION ALL SELECT format('<node id="{{}}"><data key="c">{{}}</data></node>', id, country) FROM '{nodes}'
            UNION ALL SELECT format('<edge source="{{}}" target="{{}}"><data key="t">{{}}</data></edge>', src, dst, ts) FROM '{edges}'
            UNION ALL SELECT '</graph></graphml>'""", "(FORMAT csv, HEADER false, QUOTE '', ESCAPE '')")
