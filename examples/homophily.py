#!/usr/bin/env python3
"""Prints θ for each grouping, then the groups with the lowest own θ in each.

Takes the flags of kindred run, which must be on the PATH:

    python3 examples/homophily.py -c examples/quickstart.yaml
"""
import json
import subprocess
import sys

done = subprocess.run(["kindred", "run", "--json", "--select", "snapshot", *sys.argv[1:]], capture_output=True, text=True)
if done.returncode != 0:
    sys.exit(done.stderr)

for line in done.stdout.splitlines():  # One for each run.
    run = json.loads(line)
    if "snapshot" not in run:  # The run on the whole graph has no labels.
        continue
    theta = run["snapshot"]["theta"]
    if theta["value"] is None:
        print(f"{run['graph']}: θ is undefined: {theta['reason']}")
        continue
    print(f"{run['graph']}: θ = {theta['value']:.3f} ({theta['low']:.3f} to {theta['high']:.3f})")
    own = [(group["theta"]["value"], group["name"]) for group in run["snapshot"]["groups"] if group["theta"]["value"] is not None]
    for value, name in sorted(own)[:5]:
        print(f"  {value:.3f}  {name}")
