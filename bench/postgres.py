"""A throw-away Postgres server, with default settings, that holds a graph."""
import contextlib
import glob
import os
import shutil
import subprocess
import tempfile


@contextlib.contextmanager
def server(edges, nodes):
    """Yields the URL of a database with edges(src, dst, ts) and nodes(id, grp)."""
    programs = os.path.dirname(shutil.which("initdb") or max(glob.glob("/usr/lib/postgresql/*/bin/initdb")))
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def control(program, *arguments):
            subprocess.run([f"{programs}/{program}", "-D", f"{folder}/data", *arguments],
                           user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        control("initdb", "-A", "trust", "-N", "-U", "postgres")
        control("pg_ctl", "-o", f"-k {folder} -c listen_addresses=", "-l", "log", "-w", "start")
        try:
            url = f"postgres:///postgres?host={folder}&user=postgres"
            subprocess.run(["psql", "-q", "-v", "ON_ERROR_STOP=1", url], check=True, text=True, input=f"""
                CREATE TABLE edges (src bigint, dst bigint, ts bigint);
                CREATE TABLE nodes (id bigint PRIMARY KEY, grp text);
                \\copy edges FROM '{edges}' CSV HEADER
                \\copy nodes FROM '{nodes}' CSV HEADER
                VACUUM (FREEZE, ANALYZE);
                CHECKPOINT;""")
            yield url
        finally:
            control("pg_ctl", "-m", "immediate", "stop")
