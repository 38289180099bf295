create table locations (
  id       $ID primary key,
  name     $TEXT not null,
  priority $INT not null,
  status   $WORD not null,
  revision $INT not null,
  version  $INT not null
) $BY_KEY;
create index locations_by_status on locations (status, priority, id);
insert into locations (id, name, priority, status, revision, version) values ('default', 'Default', 0, 'active', 0, 1);

create table shipments (
  id         $INT primary key,
  order_id   $INT not null,
  location   $ID not null,
  reference  $NAME not null,
  line_items $TEXT not null
) $BY_ID;
create index shipments_by_order on shipments (order_id, id);

alter table skus add column shipped $INT not null default 0;
alter table skus add column short $INT not null default 0;
alter table skus add column backorder_limit $INT not null default 0;
-- How many bundles have the SKU as a component.
alter table skus add column in_bundles $INT not null default 0;

-- These are JSON lists. Null or no text is an empty one.
alter table skus add column components $TEXT;
-- The units at every location but the default one, which has the rest.
alter table skus add column locations $TEXT;
-- The last count at each location.
alter table skus add column counts $TEXT;
-- The locations that the order may take from, if it named them.
alter table orders add column locations $TEXT;

-- The running totals of the indexed owner after its segment, as JSON, so that a count need not add up the history.
alter table stock_history add column totals $TEXT;
alter table point_history add column totals $TEXT;
