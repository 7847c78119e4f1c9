"""Writes one small graph as NetworkX and igraph save it. Run with either library installed."""
import importlib.util

NODES = [("ann", "red", 31), ("b&b", "red", 17), ("Åse", "blue", None), ("7", "blue", 64), ('d "x"', "red", 20)]
EDGES = [("b&b", "ann", 1700000001), ("Åse", "ann", 1700000002), ("7", "Åse", 1700000003), ("b&b", "ann", 1700000004)]

if importlib.util.find_spec("networkx"):
    import networkx

    graph = networkx.MultiDiGraph(title="made up")
    for name, team, age in NODES:
        graph.add_node(name, team=team, staff=team == "red", **({"age": float(age)} if age else {}))
    for source, target, time in EDGES:
        graph.add_edge(source, target, time=time)
    networkx.write_graphml(graph, "networkx.graphml")
    networkx.write_gml(graph, "networkx.gml")

if importlib.util.find_spec("igraph"):
    import igraph

    graph = igraph.Graph(directed=True)
    names, teams, ages = zip(*NODES)
    graph.add_vertices(list(names), {"team": teams, "staff": [team == "red" for team in teams], "age": ages})
    graph.add_edges([edge[:2] for edge in EDGES], {"time": [edge[2] for edge in EDGES]})
    graph.write_graphml("igraph.graphml")
    graph.write_gml("igraph.gml")
