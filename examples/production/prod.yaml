# yaml-language-server: $schema=../../schemas/config.schema.json
# A nightly job over a follow graph in Postgres:
#   kindred run -c prod.yaml --as-of yesterday --publish
# It publishes the graphs follows, follows_country and follows_age as one set. A ranker
# applies the tables of one grouping, or the link model's terms, and never two sets of
# tables multiplied: see docs/recommender.md.
graph: follows
edges:
  from: ${SOCIAL_DB}            # a read replica will do
  table: public.follows
  source: follower_id
  target: followee_id
  time: created_at
  ended: deleted_at             # keep unfollows in: reading only the survivors invents changes
  directed: true
nodes:
  from: ${SOCIAL_DB}
  table: public.users
  id: id
  exclude: is_bot
groupings:
  - {name: country, min_nodes: 100}       # smaller countries are pooled into "other"
  - {name: age, bands: [18, 25, 35, 50]}
slices:
  - {name: origin, edge: origin, baseline: search}    # where the member found the other
tuning:
  organic: {slice: origin, values: [search, import]}  # links that the recommender did not cause
window:
  last: 90d                     # older edges build up degrees, but are not scored
timezone: UTC
history:
  period: week
results:
  to: ${RESULTS_DB}
  schema: kindred
timeout: 2h
metrics: ${METRICS_FILE:-}
