-- Dates are text such as 2027-01-02, and times are RFC 3339 text in UTC.

create table runs (
    graph text not null, as_of text, run_id text not null, status text not null, reason text,
    started_at text not null, read_at text, finished_at text, version text not null, selected text,
    config text not null, timings text not null, input_rows integer, edges integer, scored_edges integer,
    nodes integer, directed integer, repeats text, newest_edge text, primary key (run_id)
);
create index runs_by_start on runs (started_at);
create index runs_by_graph on runs (graph, as_of);

create table published (
    graph text not null, as_of text, run_id text not null references runs, published_at text not null,
    primary key (graph)
) without rowid;
create view current_runs as
    select t.* from published p cross join runs t on t.run_id = p.run_id and t.graph = p.graph;

create table publications (
    graph text not null, publication integer not null, as_of text, run_id text not null references runs,
    published_at text not null, accepted integer not null, primary key (graph, publication)
) without rowid;
create index publications_by_run on publications (run_id);

create table documents (
    run_id text not null references runs, run text not null, result blob, outline blob, primary key (run_id)
);

create table leases (
    run_id text not null references runs, holder text not null, host text not null, pid integer not null,
    renewed_at text not null, primary key (run_id)
) without rowid;
