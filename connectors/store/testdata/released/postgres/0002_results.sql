-- These tables have no foreign key to runs, which COPY would check row by row.
-- A run is written, and pruned, in one transaction.

create table settings (
    run_id text not null, setting text not null, value text not null, defining boolean not null,
    primary key (run_id, setting)
);
create view current_settings as
    select p.graph, p.as_of, t.* from published p join settings t on t.run_id = p.run_id;
comment on table settings is 'The settings in force.';
comment on column settings.setting is 'The config key.';
comment on column settings.value is 'Its value, with no secret in it.';
comment on column settings.defining is 'Whether a change in it changes what the figures mean.';

create table warnings (
    run_id text not null, warning bigint not null, message text not null, primary key (run_id, warning)
);
create view current_warnings as
    select p.graph, p.as_of, t.* from published p join warnings t on t.run_id = p.run_id;
comment on table warnings is 'What the run warned of.';
comment on column warnings.warning is 'Its place in the list, from 1.';
comment on column warnings.message is 'The warning.';

create table checks (
    run_id text not null, name text not null, outcome text not null, value double precision,
    allowed double precision, detail text
);
create index checks_by_run on checks (run_id, name);
create view current_checks as
    select p.graph, p.as_of, t.* from published p join checks t on t.run_id = p.run_id;
comment on table checks is 'The outcomes of the data checks.';
comment on column checks.name is 'The key under checks in the config, or as_of or settings.';
comment on column checks.outcome is 'passed, skipped, warned or failed.';
comment on column checks.value is 'What was measured.';
comment on column checks.allowed is 'The limit.';
comment on column checks.detail is 'The outcome in words.';

create table sources (
    run_id text not null, source text not null, name text not null, format text not null, notes text
);
create index sources_by_run on sources (run_id, source);
create view current_sources as
    select p.graph, p.as_of, t.* from published p join sources t on t.run_id = p.run_id;
comment on table sources is 'How each source was read.';
comment on column sources.source is 'edges or nodes.';
comment on column sources.name is 'The file, folder or table.';
comment on column sources.format is 'The format that was found.';
comment on column sources.notes is 'Remarks, one to a line.';

create table source_columns (
    run_id text not null, source text not null, column_name text not null, setting text,
    inferred boolean not null
);
create index source_columns_by_run on source_columns (run_id, source);
create view current_source_columns as
    select p.graph, p.as_of, t.* from published p join source_columns t on t.run_id = p.run_id;
comment on table source_columns is 'What became of each column of a source.';
comment on column source_columns.source is 'edges or nodes.';
comment on column source_columns.column_name is 'The name or position of the column.';
comment on column source_columns.setting is 'The config key that it filled; NULL if it went unused.';
comment on column source_columns.inferred is 'Whether Kindred chose it.';

create table dropped (
    run_id text not null, reason text not null, input_rows bigint not null, primary key (run_id, reason)
);
create view current_dropped as
    select p.graph, p.as_of, t.* from published p join dropped t on t.run_id = p.run_id;
comment on table dropped is 'Rows that became no edge.';
comment on column dropped.reason is 'The first cleaning rule that applied.';
comment on column dropped.input_rows is 'Rows dropped.';

create table groups (
    run_id text not null, group_name text not null, nodes bigint not null, isolated_nodes bigint not null,
    degree bigint not null, same_edges bigint not null, primary key (run_id, group_name)
);
create view current_groups as
    select p.graph, p.as_of, t.* from published p join groups t on t.run_id = p.run_id;
comment on table groups is 'The totals of each group.';
comment on column groups.group_name is 'The group.';
comment on column groups.nodes is 'Members that have an edge.';
comment on column groups.isolated_nodes is 'Members without one.';
comment on column groups.degree is 'The total degree of the members.';
comment on column groups.same_edges is 'Edges with both ends in the group.';

create table degrees (
    run_id text not null, group_name text not null, degree bigint not null, nodes bigint not null,
    primary key (run_id, group_name, degree)
);
create view current_degrees as
    select p.graph, p.as_of, t.* from published p join degrees t on t.run_id = p.run_id;
comment on table degrees is 'The histogram of total degree in each group.';
comment on column degrees.group_name is 'The group.';
comment on column degrees.degree is 'A degree that some member has.';
comment on column degrees.nodes is 'Members with that degree.';

create table mixing (
    run_id text not null, source_group text not null, target_group text not null, edges bigint not null,
    primary key (run_id, source_group, target_group)
);
create view current_mixing as
    select p.graph, p.as_of, t.* from published p join mixing t on t.run_id = p.run_id;
comment on table mixing is 'Edges between groups. An undirected edge counts once; a pair without edges has no row.';
comment on column mixing.source_group is 'The group at the source, or the earlier name if undirected.';
comment on column mixing.target_group is 'The group at the other end.';
comment on column mixing.edges is 'Edges between them.';

create table estimates (
    run_id text not null, method text not null, parameter text not null, group_name text, value double precision,
    low double precision, high double precision, status text not null, std_error double precision,
    robust_std_error double precision, reason text
);
create index estimates_by_run on estimates (run_id, method, parameter, group_name);
create view current_estimates as
    select p.graph, p.as_of, t.* from published p join estimates t on t.run_id = p.run_id;
comment on table estimates is 'The estimates of the model parameters.';
comment on column estimates.method is 'snapshot or historical.';
comment on column estimates.parameter is 'theta, q, p, alpha, offset, lambda, assortativity, dispersion or homophily_p_value.';
comment on column estimates.group_name is 'The group; NULL for the whole graph.';
comment on column estimates.value is 'The estimate; NULL if undefined.';
comment on column estimates.low is 'The lower end of the 95% interval.';
comment on column estimates.high is 'The upper end of the 95% interval.';
comment on column estimates.status is 'ok, at_bound, outside_model or undefined.';
comment on column estimates.std_error is 'The standard error if all members of a group behave alike.';
comment on column estimates.robust_std_error is 'The standard error without that assumption.';
comment on column estimates.reason is 'Why the status is not ok.';

create table verdicts (
    run_id text not null, subject text not null, verdict text not null, reason text,
    primary key (run_id, subject)
);
create view current_verdicts as
    select p.graph, p.as_of, t.* from published p join verdicts t on t.run_id = p.run_id;
comment on table verdicts is 'Findings that are not numbers.';
comment on column verdicts.subject is 'model_check, shares_settle_fast or better_fit.';
comment on column verdicts.verdict is 'A status, true or false, and power or affine, in that order.';
comment on column verdicts.reason is 'Why the status is not ok.';

create table predictions (
    run_id text not null, model text not null, quantity text not null, group_name text, degree_from bigint,
    degree_to bigint, predicted double precision, observed double precision
);
create index predictions_by_run on predictions (run_id, model, quantity, group_name);
create view current_predictions as
    select p.graph, p.as_of, t.* from published p join predictions t on t.run_id = p.run_id;
comment on table predictions is 'What a fitted model predicts, beside what was observed.';
comment on column predictions.model is 'kpa, or tree for the limiting degree law of a tree.';
comment on column predictions.quantity is 'same_group_share, exponent, degree_share or nodes.';
comment on column predictions.group_name is 'The group; NULL for the whole graph.';
comment on column predictions.degree_from is 'For nodes, the least degree counted.';
comment on column predictions.degree_to is 'For nodes, the first degree not counted.';
comment on column predictions.predicted is 'The value in the model.';
comment on column predictions.observed is 'The value in the graph.';

create table periods (
    run_id text not null, period bigint not null, time_from text, time_to text, edges_before bigint not null,
    edges bigint not null, value double precision, low double precision, high double precision,
    status text not null, std_error double precision, robust_std_error double precision, reason text,
    primary key (run_id, period)
);
create view current_periods as
    select p.graph, p.as_of, t.* from published p join periods t on t.run_id = p.run_id;
comment on table periods is 'Theta in each period that has an edge.';
comment on column periods.period is 'Its place in time, from 1.';
comment on column periods.time_from is 'When it starts: RFC 3339, or a plain number if times are not dates.';
comment on column periods.time_to is 'The time of its last edge.';
comment on column periods.edges_before is 'Scored edges before it.';
comment on column periods.edges is 'Scored edges in it.';
comment on column periods.value is 'Theta; NULL if undefined.';
comment on column periods.low is 'The lower end of the 95% interval.';
comment on column periods.high is 'The upper end of the 95% interval.';
comment on column periods.status is 'ok, at_bound, outside_model or undefined.';
comment on column periods.std_error is 'The standard error if all members of a group behave alike.';
comment on column periods.robust_std_error is 'The standard error without that assumption.';
comment on column periods.reason is 'Why the status is not ok.';

create table change_points (
    run_id text not null, kind text not null, edges_before bigint, time text, theta_before double precision,
    theta_after double precision, likelihood_ratio double precision, p_value double precision,
    accepted boolean not null, status text not null, reason text
);
create index change_points_by_run on change_points (run_id, kind);
create view current_change_points as
    select p.graph, p.as_of, t.* from published p join change_points t on t.run_id = p.run_id;
comment on table change_points is 'Times at which theta may have changed.';
comment on column change_points.kind is 'best for the best single split, accepted or not; change for each accepted change.';
comment on column change_points.edges_before is 'Scored edges before it.';
comment on column change_points.time is 'The time of the first edge after it: RFC 3339, or a plain number if times are not dates.';
comment on column change_points.theta_before is 'Theta before it.';
comment on column change_points.theta_after is 'Theta after it.';
comment on column change_points.likelihood_ratio is 'The test statistic.';
comment on column change_points.p_value is 'The chance of so large a statistic without a change.';
comment on column change_points.accepted is 'Whether it counts as a change.';
comment on column change_points.status is 'ok, at_bound, outside_model or undefined.';
comment on column change_points.reason is 'Why the status is not ok.';

create table segments (
    run_id text not null, segment bigint not null, time_from text, time_to text, edges_before bigint not null,
    edges bigint not null, value double precision, low double precision, high double precision,
    status text not null, std_error double precision, robust_std_error double precision, reason text,
    primary key (run_id, segment)
);
create view current_segments as
    select p.graph, p.as_of, t.* from published p join segments t on t.run_id = p.run_id;
comment on table segments is 'Theta in each stretch between accepted changes.';
comment on column segments.segment is 'Its place in time, from 1.';
comment on column segments.time_from is 'When it starts: RFC 3339, or a plain number if times are not dates.';
comment on column segments.time_to is 'The time of its last edge.';
comment on column segments.edges_before is 'Scored edges before it.';
comment on column segments.edges is 'Scored edges in it.';
comment on column segments.value is 'Theta; NULL if undefined.';
comment on column segments.low is 'The lower end of the 95% interval.';
comment on column segments.high is 'The upper end of the 95% interval.';
comment on column segments.status is 'ok, at_bound, outside_model or undefined.';
comment on column segments.std_error is 'The standard error if all members of a group behave alike.';
comment on column segments.robust_std_error is 'The standard error without that assumption.';
comment on column segments.reason is 'Why the status is not ok.';

create table segment_shares (
    run_id text not null, segment bigint not null, group_name text not null, share double precision not null,
    primary key (run_id, segment, group_name)
);
create view current_segment_shares as
    select p.graph, p.as_of, t.* from published p join segment_shares t on t.run_id = p.run_id;
comment on table segment_shares is 'The make-up of each segment.';
comment on column segment_shares.segment is 'The segment.';
comment on column segment_shares.group_name is 'The group.';
comment on column segment_shares.share is 'Its share of the edge ends of the segment.';

create table attachment_ratios (
    run_id text not null, group_name text, degree bigint not null, nodes bigint not null,
    nodes_above bigint not null, ratio double precision not null, relative double precision,
    low double precision, high double precision
);
create index attachment_ratios_by_run on attachment_ratios (run_id, group_name, degree);
create view current_attachment_ratios as
    select p.graph, p.as_of, t.* from published p join attachment_ratios t on t.run_id = p.run_id;
comment on table attachment_ratios is 'The snapshot estimate of the attachment function. Degree is in-degree if directed.';
comment on column attachment_ratios.group_name is 'The group; NULL for the whole graph.';
comment on column attachment_ratios.degree is 'A degree that some node has.';
comment on column attachment_ratios.nodes is 'Nodes with that degree.';
comment on column attachment_ratios.nodes_above is 'Nodes with a higher degree.';
comment on column attachment_ratios.ratio is 'nodes_above / nodes, which estimates the attachment function up to scale.';
comment on column attachment_ratios.relative is 'The ratio over that of the lowest degree present.';
comment on column attachment_ratios.low is 'The lower end of the 95% interval of relative.';
comment on column attachment_ratios.high is 'The upper end of the 95% interval of relative.';

create table attachment_bins (
    run_id text not null, degree_from bigint not null, degree_to bigint not null,
    mean_degree double precision not null, nodes bigint not null, nodes_above bigint not null,
    ratio double precision not null, relative double precision, low double precision, high double precision,
    primary key (run_id, degree_from)
);
create view current_attachment_bins as
    select p.graph, p.as_of, t.* from published p join attachment_bins t on t.run_id = p.run_id;
comment on table attachment_bins is 'The attachment ratios pooled over bins of degree.';
comment on column attachment_bins.degree_from is 'The least degree in the bin.';
comment on column attachment_bins.degree_to is 'The first degree past the bin.';
comment on column attachment_bins.mean_degree is 'The mean degree in the bin.';
comment on column attachment_bins.nodes is 'Nodes in the bin.';
comment on column attachment_bins.nodes_above is 'The sum over the degrees in the bin of the nodes with a higher one.';
comment on column attachment_bins.ratio is 'nodes_above / nodes, which estimates the attachment function up to scale.';
comment on column attachment_bins.relative is 'The ratio over that of the lowest degree present.';
comment on column attachment_bins.low is 'The lower end of the 95% interval of relative.';
comment on column attachment_bins.high is 'The upper end of the 95% interval of relative.';

create table attachment_history (
    run_id text not null, degree_from bigint not null, degree_to bigint not null,
    mean_degree double precision not null, gained bigint not null, value double precision, low double precision,
    high double precision, status text not null, std_error double precision, robust_std_error double precision,
    reason text, primary key (run_id, degree_from)
);
create view current_attachment_history as
    select p.graph, p.as_of, t.* from published p join attachment_history t on t.run_id = p.run_id;
comment on table attachment_history is 'The attachment function fitted to the order of the edges.';
comment on column attachment_history.degree_from is 'The least degree in the bin.';
comment on column attachment_history.degree_to is 'The first degree past the bin.';
comment on column attachment_history.mean_degree is 'The mean degree in the bin.';
comment on column attachment_history.gained is 'Edge ends that nodes gained while in the bin.';
comment on column attachment_history.value is 'The preference, relative to the lowest bin that gained an edge; NULL if undefined.';
comment on column attachment_history.low is 'The lower end of the 95% interval.';
comment on column attachment_history.high is 'The upper end of the 95% interval.';
comment on column attachment_history.status is 'ok, at_bound, outside_model or undefined.';
comment on column attachment_history.std_error is 'The standard error if all members of a group behave alike.';
comment on column attachment_history.robust_std_error is 'The standard error without that assumption.';
comment on column attachment_history.reason is 'Why the status is not ok.';

create table tuning (
    run_id text not null, time_from text, edges bigint not null, value double precision, low double precision,
    high double precision, status text not null, std_error double precision, robust_std_error double precision,
    reason text, concentration double precision, alpha double precision, alpha_reason text,
    backtest_status text not null, backtest_reason text, train_edges bigint not null, test_edges bigint not null,
    popularity_loss double precision, model_loss double precision, table_loss double precision,
    primary key (run_id)
);
create view current_tuning as
    select p.graph, p.as_of, t.* from published p join tuning t on t.run_id = p.run_id;
comment on table tuning is 'The fit behind the tuning tables, and its backtest.';
comment on column tuning.time_from is 'The time of the first edge of the span: RFC 3339, or a plain number if times are not dates.';
comment on column tuning.edges is 'Edges in the span.';
comment on column tuning.value is 'Theta over the span; NULL if undefined.';
comment on column tuning.low is 'The lower end of the 95% interval.';
comment on column tuning.high is 'The upper end of the 95% interval.';
comment on column tuning.status is 'ok, at_bound, outside_model or undefined.';
comment on column tuning.std_error is 'The standard error if all members of a group behave alike.';
comment on column tuning.robust_std_error is 'The standard error without that assumption.';
comment on column tuning.reason is 'Why the status is not ok.';
comment on column tuning.concentration is 'The weight of the model against the data, in edges.';
comment on column tuning.alpha is 'The exponent behind tuning_degrees; NULL if every weight is 1.';
comment on column tuning.alpha_reason is 'Why alpha is NULL.';
comment on column tuning.backtest_status is 'ok or undefined.';
comment on column tuning.backtest_reason is 'Why the backtest is undefined.';
comment on column tuning.train_edges is 'Edges that the backtest fitted.';
comment on column tuning.test_edges is 'Edges that it predicted.';
comment on column tuning.popularity_loss is 'The log-loss of popularity alone; lower is better.';
comment on column tuning.model_loss is 'The log-loss of the model.';
comment on column tuning.table_loss is 'The log-loss of tuning_pairs.';

create table tuning_groups (
    run_id text not null, label text not null, group_name text not null, primary key (run_id, label)
);
create view current_tuning_groups as
    select p.graph, p.as_of, t.* from published p join tuning_groups t on t.run_id = p.run_id;
comment on table tuning_groups is 'The group of every label seen.';
comment on column tuning_groups.label is 'The label as the source spells it.';
comment on column tuning_groups.group_name is 'Its group.';

create table tuning_pairs (
    run_id text not null, source_group text not null, target_group text not null,
    share double precision not null, multiplier double precision not null,
    primary key (run_id, source_group, target_group)
);
create view current_tuning_pairs as
    select p.graph, p.as_of, t.* from published p join tuning_pairs t on t.run_id = p.run_id;
comment on table tuning_pairs is 'How much each group favours each other one. Every ordered pair has a row.';
comment on column tuning_pairs.source_group is 'The group of the user who is shown candidates.';
comment on column tuning_pairs.target_group is 'The group of the candidate.';
comment on column tuning_pairs.share is 'The part of the links of the source group that go to the target group.';
comment on column tuning_pairs.multiplier is 'share over what popularity alone would give, within tuning.bounds.';

create table tuning_degrees (
    run_id text not null, degree_from bigint not null, degree_to bigint, preference double precision not null,
    weight double precision not null, primary key (run_id, degree_from)
);
create view current_tuning_degrees as
    select p.graph, p.as_of, t.* from published p join tuning_degrees t on t.run_id = p.run_id;
comment on table tuning_degrees is 'Weights that take rich-get-richer out of a score. Degree is in-degree if directed.';
comment on column tuning_degrees.degree_from is 'The least degree in the bin; the first is 0.';
comment on column tuning_degrees.degree_to is 'The first degree past the bin; NULL for the last, which has no end.';
comment on column tuning_degrees.preference is 'How strongly such a node attracts edges; 1 at the median degree.';
comment on column tuning_degrees.weight is 'The factor for the score of such a node, within tuning.bounds.';

comment on table kindred_migrations is 'The migrations that this schema has had. Internal.';
comment on column kindred_migrations.version is 'The number of the migration.';
comment on column kindred_migrations.applied_at is 'When it was applied, in RFC 3339.';

-- Each view takes its comments from its table, and the key columns theirs from runs.
do $$
declare
    base text;
    field record;
begin
    foreach base in array array[
        'runs', 'settings', 'warnings', 'checks', 'sources', 'source_columns', 'dropped', 'groups', 'degrees',
        'mixing', 'estimates', 'verdicts', 'predictions', 'periods', 'change_points', 'segments', 'segment_shares',
        'attachment_ratios', 'attachment_bins', 'attachment_history', 'tuning', 'tuning_groups', 'tuning_pairs',
        'tuning_degrees'
    ] loop
        execute format('comment on column %I.run_id is %L', base, 'The id of the run.');
        execute format('comment on view %I is %L', 'current_' || base,
            format('The rows of %s for the published run of each graph.', base));
        for field in
            select attname, col_description(attrelid, attnum) as description from pg_attribute
            where attnum > 0 and (attrelid = base::regclass or attrelid = 'runs'::regclass and attname in ('graph', 'as_of'))
        loop
            execute format('comment on column %I.%I is %L', 'current_' || base, field.attname, field.description);
        end loop;
    end loop;
end $$;
