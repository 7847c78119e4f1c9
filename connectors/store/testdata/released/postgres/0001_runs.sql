create table runs (
    graph text not null, as_of date, run_id text not null, status text not null, reason text,
    started_at timestamptz not null, read_at timestamptz, finished_at timestamptz, version text not null,
    selected text, config text not null, timings jsonb not null, input_rows bigint, edges bigint,
    scored_edges bigint, nodes bigint, directed boolean, repeats text, newest_edge text, primary key (run_id)
);
create index runs_by_start on runs (started_at);
create index runs_by_graph on runs (graph, as_of);
comment on table runs is 'Every run, whatever its outcome.';
comment on column runs.graph is 'The name of the graph.';
comment on column runs.as_of is 'The last day whose edges count; NULL for a run without --as-of.';
comment on column runs.run_id is 'The id of the run.';
comment on column runs.status is 'running, complete, rejected, failed or interrupted.';
comment on column runs.reason is 'Why the run was rejected, failed or was interrupted.';
comment on column runs.started_at is 'When the run started.';
comment on column runs.read_at is 'When the source was read.';
comment on column runs.finished_at is 'When the run ended; NULL if it is running or was killed.';
comment on column runs.version is 'The version of Kindred.';
comment on column runs.selected is 'The value of --select.';
comment on column runs.config is 'YAML that repeats the run, with variables unexpanded and no secrets.';
comment on column runs.timings is 'Seconds by step.';
comment on column runs.input_rows is 'Rows read: edges plus all that were dropped.';
comment on column runs.edges is 'Edges kept.';
comment on column runs.scored_edges is 'Edges inside the window.';
comment on column runs.nodes is 'Nodes that have an edge.';
comment on column runs.directed is 'Whether the graph is directed.';
comment on column runs.repeats is 'What was done with repeated pairs: keep or collapse.';
comment on column runs.newest_edge is 'The time of the last edge: RFC 3339, or a plain number if times are not dates.';

create table published (
    graph text not null, as_of date, run_id text not null references runs, published_at timestamptz not null,
    primary key (graph)
);
create view current_runs as
    select t.* from published p join runs t on t.run_id = p.run_id and t.graph = p.graph;
comment on table published is 'The run that the current_ views show for each graph.';
comment on column published.graph is 'The name of the graph.';
comment on column published.as_of is 'The last day whose edges count.';
comment on column published.run_id is 'The published run.';
comment on column published.published_at is 'When it was published.';

create table publications (
    graph text not null, publication bigint not null, as_of date, run_id text not null references runs,
    published_at timestamptz not null, accepted boolean not null, primary key (graph, publication)
);
create index publications_by_run on publications (run_id);
comment on table publications is 'Every switch of the published run.';
comment on column publications.graph is 'The name of the graph.';
comment on column publications.publication is 'Counts the publications of the graph, from 1.';
comment on column publications.as_of is 'The last day whose edges count.';
comment on column publications.run_id is 'The run that was published.';
comment on column publications.published_at is 'When it was published.';
comment on column publications.accepted is 'Whether --accept overruled a rejection.';

create table documents (
    run_id text not null references runs, run text not null, result bytea, outline bytea, primary key (run_id)
);
comment on table documents is 'Each run as Kindred reads it back. Internal.';
comment on column documents.run_id is 'The id of the run.';
comment on column documents.run is 'The record of the run, as JSON.';
comment on column documents.result is 'What --json printed, compressed with zstd; NULL if the run found nothing.';
comment on column documents.outline is 'The same without its long lists, for the data checks of later runs.';

create table leases (
    run_id text not null references runs, holder text not null, host text not null, pid bigint not null,
    renewed_at timestamptz not null, primary key (run_id)
);
comment on table leases is 'Signs of life from unfinished runs. Internal.';
comment on column leases.run_id is 'The id of the run.';
comment on column leases.holder is 'A token of the process that renews the lease.';
comment on column leases.host is 'The machine that it runs on.';
comment on column leases.pid is 'Its process id there.';
comment on column leases.renewed_at is 'When it last gave a sign of life.';
