-- Each view says cross join so that SQLite always starts from the published run.

create table settings (
    run_id text not null, setting text not null, value text not null, defining integer not null,
    primary key (run_id, setting)
) without rowid;
create view current_settings as
    select p.graph, p.as_of, t.* from published p cross join settings t on t.run_id = p.run_id;

create table warnings (
    run_id text not null, warning integer not null, message text not null, primary key (run_id, warning)
) without rowid;
create view current_warnings as
    select p.graph, p.as_of, t.* from published p cross join warnings t on t.run_id = p.run_id;

create table checks (
    run_id text not null, name text not null, outcome text not null, value real, allowed real, detail text
);
create index checks_by_run on checks (run_id, name);
create view current_checks as
    select p.graph, p.as_of, t.* from published p cross join checks t on t.run_id = p.run_id;

create table sources (
    run_id text not null, source text not null, name text not null, format text not null, notes text
);
create index sources_by_run on sources (run_id, source);
create view current_sources as
    select p.graph, p.as_of, t.* from published p cross join sources t on t.run_id = p.run_id;

create table source_columns (
    run_id text not null, source text not null, column_name text not null, setting text,
    inferred integer not null
);
create index source_columns_by_run on source_columns (run_id, source);
create view current_source_columns as
    select p.graph, p.as_of, t.* from published p cross join source_columns t on t.run_id = p.run_id;

create table dropped (
    run_id text not null, reason text not null, input_rows integer not null, primary key (run_id, reason)
) without rowid;
create view current_dropped as
    select p.graph, p.as_of, t.* from published p cross join dropped t on t.run_id = p.run_id;

create table groups (
    run_id text not null, group_name text not null, nodes integer not null, isolated_nodes integer not null,
    degree integer not null, same_edges integer not null, primary key (run_id, group_name)
) without rowid;
create view current_groups as
    select p.graph, p.as_of, t.* from published p cross join groups t on t.run_id = p.run_id;

create table degrees (
    run_id text not null, group_name text not null, degree integer not null, nodes integer not null,
    primary key (run_id, group_name, degree)
) without rowid;
create view current_degrees as
    select p.graph, p.as_of, t.* from published p cross join degrees t on t.run_id = p.run_id;

create table mixing (
    run_id text not null, source_group text not null, target_group text not null, edges integer not null,
    primary key (run_id, source_group, target_group)
) without rowid;
create view current_mixing as
    select p.graph, p.as_of, t.* from published p cross join mixing t on t.run_id = p.run_id;

create table estimates (
    run_id text not null, method text not null, parameter text not null, group_name text, value real, low real,
    high real, status text not null, std_error real, robust_std_error real, reason text
);
create index estimates_by_run on estimates (run_id, method, parameter, group_name);
create view current_estimates as
    select p.graph, p.as_of, t.* from published p cross join estimates t on t.run_id = p.run_id;

create table verdicts (
    run_id text not null, subject text not null, verdict text not null, reason text,
    primary key (run_id, subject)
) without rowid;
create view current_verdicts as
    select p.graph, p.as_of, t.* from published p cross join verdicts t on t.run_id = p.run_id;

create table predictions (
    run_id text not null, model text not null, quantity text not null, group_name text, degree_from integer,
    degree_to integer, predicted real, observed real
);
create index predictions_by_run on predictions (run_id, model, quantity, group_name);
create view current_predictions as
    select p.graph, p.as_of, t.* from published p cross join predictions t on t.run_id = p.run_id;

create table periods (
    run_id text not null, period integer not null, time_from text, time_to text, edges_before integer not null,
    edges integer not null, value real, low real, high real, status text not null, std_error real,
    robust_std_error real, reason text, primary key (run_id, period)
) without rowid;
create view current_periods as
    select p.graph, p.as_of, t.* from published p cross join periods t on t.run_id = p.run_id;

create table change_points (
    run_id text not null, kind text not null, edges_before integer, time text, theta_before real,
    theta_after real, likelihood_ratio real, p_value real, accepted integer not null, status text not null,
    reason text
);
create index change_points_by_run on change_points (run_id, kind);
create view current_change_points as
    select p.graph, p.as_of, t.* from published p cross join change_points t on t.run_id = p.run_id;

create table segments (
    run_id text not null, segment integer not null, time_from text, time_to text, edges_before integer not null,
    edges integer not null, value real, low real, high real, status text not null, std_error real,
    robust_std_error real, reason text, primary key (run_id, segment)
) without rowid;
create view current_segments as
    select p.graph, p.as_of, t.* from published p cross join segments t on t.run_id = p.run_id;

create table segment_shares (
    run_id text not null, segment integer not null, group_name text not null, share real not null,
    primary key (run_id, segment, group_name)
) without rowid;
create view current_segment_shares as
    select p.graph, p.as_of, t.* from published p cross join segment_shares t on t.run_id = p.run_id;

create table attachment_ratios (
    run_id text not null, group_name text, degree integer not null, nodes integer not null,
    nodes_above integer not null, ratio real not null, relative real, low real, high real
);
create index attachment_ratios_by_run on attachment_ratios (run_id, group_name, degree);
create view current_attachment_ratios as
    select p.graph, p.as_of, t.* from published p cross join attachment_ratios t on t.run_id = p.run_id;

create table attachment_bins (
    run_id text not null, degree_from integer not null, degree_to integer not null, mean_degree real not null,
    nodes integer not null, nodes_above integer not null, ratio real not null, relative real, low real,
    high real, primary key (run_id, degree_from)
) without rowid;
create view current_attachment_bins as
    select p.graph, p.as_of, t.* from published p cross join attachment_bins t on t.run_id = p.run_id;

create table attachment_history (
    run_id text not null, degree_from integer not null, degree_to integer not null, mean_degree real not null,
    gained integer not null, value real, low real, high real, status text not null, std_error real,
    robust_std_error real, reason text, primary key (run_id, degree_from)
) without rowid;
create view current_attachment_history as
    select p.graph, p.as_of, t.* from published p cross join attachment_history t on t.run_id = p.run_id;

create table tuning (
    run_id text not null, time_from text, edges integer not null, value real, low real, high real,
    status text not null, std_error real, robust_std_error real, reason text, concentration real, alpha real,
    alpha_reason text, backtest_status text not null, backtest_reason text, train_edges integer not null,
    test_edges integer not null, popularity_loss real, model_loss real, table_loss real, primary key (run_id)
) without rowid;
create view current_tuning as
    select p.graph, p.as_of, t.* from published p cross join tuning t on t.run_id = p.run_id;

create table tuning_groups (
    run_id text not null, label text not null, group_name text not null, primary key (run_id, label)
) without rowid;
create view current_tuning_groups as
    select p.graph, p.as_of, t.* from published p cross join tuning_groups t on t.run_id = p.run_id;

create table tuning_pairs (
    run_id text not null, source_group text not null, target_group text not null, share real not null,
    multiplier real not null, primary key (run_id, source_group, target_group)
) without rowid;
create view current_tuning_pairs as
    select p.graph, p.as_of, t.* from published p cross join tuning_pairs t on t.run_id = p.run_id;

create table tuning_degrees (
    run_id text not null, degree_from integer not null, degree_to integer, preference real not null,
    weight real not null, primary key (run_id, degree_from)
) without rowid;
create view current_tuning_degrees as
    select p.graph, p.as_of, t.* from published p cross join tuning_degrees t on t.run_id = p.run_id;
