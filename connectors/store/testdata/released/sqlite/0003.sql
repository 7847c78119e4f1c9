alter table runs add column set_id text;
alter table runs add column grouping_name text;
alter table runs add column live_edges integer;
create index runs_by_set on runs (set_id);
alter table documents add column format integer;
alter table sources add column version integer;
create table packed_mixing_groups (run_id text not null, group_name text not null, number integer not null unique,
			position integer not null, primary key (run_id, group_name)) without rowid;
create table packed_mixing (block integer primary key, edges_0 integer, edges_1 integer, edges_2 integer, edges_3 integer, edges_4 integer, edges_5 integer, edges_6 integer, edges_7 integer);
create trigger packed_mixing_groups_removed after delete on packed_mixing_groups
			begin delete from packed_mixing where block >= old.number * 128 and block < (old.number + 1) * 128; end;
insert into packed_mixing_groups select run_id, name, row_number() over (order by run_id, name), row_number() over (partition by run_id order by name) - 1
			from (select run_id, source_group as name from mixing union select run_id, target_group from mixing);
insert into packed_mixing select s.number * 128 + t.position / 8, max(edges) filter (where t.position % 8 = 0), max(edges) filter (where t.position % 8 = 1), max(edges) filter (where t.position % 8 = 2), max(edges) filter (where t.position % 8 = 3), max(edges) filter (where t.position % 8 = 4), max(edges) filter (where t.position % 8 = 5), max(edges) filter (where t.position % 8 = 6), max(edges) filter (where t.position % 8 = 7) from mixing old
			cross join packed_mixing_groups s on s.run_id = old.run_id and s.group_name = source_group
			cross join packed_mixing_groups t on t.run_id = old.run_id and t.group_name = target_group group by 1;
drop table mixing;
create view mixing as select s.run_id, s.group_name as source_group, t.group_name as target_group, cast(case t.position % 8 when 0 then edges_0 when 1 then edges_1 when 2 then edges_2 when 3 then edges_3 when 4 then edges_4 when 5 then edges_5 when 6 then edges_6 when 7 then edges_7 end as integer) as edges
		from packed_mixing_groups s cross join packed_mixing_groups t on t.run_id = s.run_id cross join packed_mixing on block = s.number * 128 + t.position / 8 where edges is not null;
alter table periods add column cross_edges integer;
create table recent (run_id text not null, time_from text, time_to text, edges_before integer not null, edges integer not null, value real, low real, high real, status text not null, std_error real, robust_std_error real, reason text, cross_edges integer, primary key (run_id)) without rowid;
alter table segments add column cross_edges integer;
create table first_links (run_id text not null, edges integer not null, value real, low real, high real, status text not null, std_error real, robust_std_error real, reason text, primary key (run_id)) without rowid;
create table endings (run_id text not null, same_rate real, cross_rate real, value real, low real, high real, status text not null, std_error real, robust_std_error real, reason text, primary key (run_id)) without rowid;
create table slices (run_id text not null, slice text not null, value text not null, edges integer not null, cross_edges integer not null, sources integer not null, theta real, low real, high real, status text not null, std_error real, robust_std_error real, reason text, primary key (run_id, slice, value)) without rowid;
create table contrasts (run_id text not null, slice text not null, value text not null, baseline text not null, difference real, low real, high real, status text not null, std_error real, robust_std_error real, reason text, p_value real, primary key (run_id, slice, value)) without rowid;
create table exposure (run_id text not null, group_name text not null, member_share real not null, link_share real not null, top_share real not null, links integer not null, outward_links integer not null, outward_theta real, low real, high real, status text not null, std_error real, robust_std_error real, reason text, primary key (run_id, group_name)) without rowid;
create table fitness (run_id text not null, parameter text not null, value real, low real, high real, status text not null, std_error real, robust_std_error real, reason text, primary key (run_id, parameter)) without rowid;
create table link_model (run_id text not null, status text not null, reason text, choices integer not null, backtest_choices integer not null, backtest_reason text, primary key (run_id)) without rowid;
create table link_terms (run_id text not null, name text not null, weight real not null, value real, low real, high real, status text not null, std_error real, robust_std_error real, reason text, apparent real, primary key (run_id, name)) without rowid;
create table link_apparent (run_id text not null, name text not null, value real, low real, high real, status text not null, std_error real, robust_std_error real, reason text, primary key (run_id, name)) without rowid;
create table link_backtest (run_id text not null, ranker text not null, mrr real not null, hits_at_10 real not null, top_share real not null, primary key (run_id, ranker)) without rowid;
alter table tuning add column effective_edges real;
alter table tuning add column affinity real;
alter table tuning add column recent_theta real;
alter table tuning add column clipped integer;
alter table tuning add column own_concentration real;
alter table tuning_groups add column own_multiplier real;
create table packed_tuning_pairs_groups (run_id text not null, group_name text not null, number integer not null unique,
			position integer not null, primary key (run_id, group_name)) without rowid;
create table packed_tuning_pairs (block integer primary key, share_0 real, multiplier_0 real, share_1 real, multiplier_1 real, share_2 real, multiplier_2 real, share_3 real, multiplier_3 real, share_4 real, multiplier_4 real, share_5 real, multiplier_5 real, share_6 real, multiplier_6 real, share_7 real, multiplier_7 real);
create trigger packed_tuning_pairs_groups_removed after delete on packed_tuning_pairs_groups
			begin delete from packed_tuning_pairs where block >= old.number * 128 and block < (old.number + 1) * 128; end;
insert into packed_tuning_pairs_groups select run_id, name, row_number() over (order by run_id, name), row_number() over (partition by run_id order by name) - 1
			from (select run_id, source_group as name from tuning_pairs union select run_id, target_group from tuning_pairs);
insert into packed_tuning_pairs select s.number * 128 + t.position / 8, max(share) filter (where t.position % 8 = 0), max(multiplier) filter (where t.position % 8 = 0), max(share) filter (where t.position % 8 = 1), max(multiplier) filter (where t.position % 8 = 1), max(share) filter (where t.position % 8 = 2), max(multiplier) filter (where t.position % 8 = 2), max(share) filter (where t.position % 8 = 3), max(multiplier) filter (where t.position % 8 = 3), max(share) filter (where t.position % 8 = 4), max(multiplier) filter (where t.position % 8 = 4), max(share) filter (where t.position % 8 = 5), max(multiplier) filter (where t.position % 8 = 5), max(share) filter (where t.position % 8 = 6), max(multiplier) filter (where t.position % 8 = 6), max(share) filter (where t.position % 8 = 7), max(multiplier) filter (where t.position % 8 = 7) from tuning_pairs old
			cross join packed_tuning_pairs_groups s on s.run_id = old.run_id and s.group_name = source_group
			cross join packed_tuning_pairs_groups t on t.run_id = old.run_id and t.group_name = target_group group by 1;
drop table tuning_pairs;
create view tuning_pairs as select s.run_id, s.group_name as source_group, t.group_name as target_group, cast(case t.position % 8 when 0 then share_0 when 1 then share_1 when 2 then share_2 when 3 then share_3 when 4 then share_4 when 5 then share_5 when 6 then share_6 when 7 then share_7 end as real) as share, cast(case t.position % 8 when 0 then multiplier_0 when 1 then multiplier_1 when 2 then multiplier_2 when 3 then multiplier_3 when 4 then multiplier_4 when 5 then multiplier_5 when 6 then multiplier_6 when 7 then multiplier_7 end as real) as multiplier
		from packed_tuning_pairs_groups s cross join packed_tuning_pairs_groups t on t.run_id = s.run_id cross join packed_tuning_pairs on block = s.number * 128 + t.position / 8 where share is not null;
create view history_estimates as select p.graph, p.as_of, t.* from (select graph, as_of, run_id from publications where (graph, publication) in (
	select graph, max(publication) from publications where as_of is not null group by graph, as_of)) p cross join estimates t on t.run_id = p.run_id;
create view current_recent as select p.graph, p.as_of, t.* from published p cross join recent t on t.run_id = p.run_id;
create view history_recent as select p.graph, p.as_of, t.* from (select graph, as_of, run_id from publications where (graph, publication) in (
	select graph, max(publication) from publications where as_of is not null group by graph, as_of)) p cross join recent t on t.run_id = p.run_id;
create view current_first_links as select p.graph, p.as_of, t.* from published p cross join first_links t on t.run_id = p.run_id;
create view current_endings as select p.graph, p.as_of, t.* from published p cross join endings t on t.run_id = p.run_id;
create view current_slices as select p.graph, p.as_of, t.* from published p cross join slices t on t.run_id = p.run_id;
create view current_contrasts as select p.graph, p.as_of, t.* from published p cross join contrasts t on t.run_id = p.run_id;
create view history_contrasts as select p.graph, p.as_of, t.* from (select graph, as_of, run_id from publications where (graph, publication) in (
	select graph, max(publication) from publications where as_of is not null group by graph, as_of)) p cross join contrasts t on t.run_id = p.run_id;
create view current_exposure as select p.graph, p.as_of, t.* from published p cross join exposure t on t.run_id = p.run_id;
create view history_exposure as select p.graph, p.as_of, t.* from (select graph, as_of, run_id from publications where (graph, publication) in (
	select graph, max(publication) from publications where as_of is not null group by graph, as_of)) p cross join exposure t on t.run_id = p.run_id;
create view current_fitness as select p.graph, p.as_of, t.* from published p cross join fitness t on t.run_id = p.run_id;
create view current_link_model as select p.graph, p.as_of, t.* from published p cross join link_model t on t.run_id = p.run_id;
create view current_link_terms as select p.graph, p.as_of, t.* from published p cross join link_terms t on t.run_id = p.run_id;
create view current_link_apparent as select p.graph, p.as_of, t.* from published p cross join link_apparent t on t.run_id = p.run_id;
create view current_link_backtest as select p.graph, p.as_of, t.* from published p cross join link_backtest t on t.run_id = p.run_id;
