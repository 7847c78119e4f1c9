# yaml-language-server: $schema=../../schemas/config.schema.json
# A nightly job over a follow graph in Postgres, grouped by country:
#   kindred run -c prod.yaml --as-of yesterday --publish
graph: follows_country
edges:
  from: ${SOCIAL_DB}            # a read replica will do
  table: public.follows
  where: deleted_at is null
  source: follower_id
  target: followee_id
  time: created_at
  directed: true
nodes:
  from: ${SOCIAL_DB}
  query: select id, country from users
  id: id
  group: country
groups:
  min_nodes: 100                # smaller countries are pooled into "other"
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
