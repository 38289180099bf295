-- The units that a member holds or has bought under a limit, in the orders from the id first_order on.
-- A row is out of date unless its counting_from is its SKU's or product's.
create table purchase_counts (
  member_id     $ID not null,
  kind          $WORD not null, -- sku or product
  item          $ID not null,
  counting_from $INT not null,
  first_order   $INT not null,
  units         $INT not null check (units >= 0),
  version       $INT not null,
  primary key (member_id, kind, item)
) $HOT;

-- Both are ids. Orders from limit_counting_from on are in purchase_counts. Whoever has ordered or
-- claimed from limit_tightened_at on is within the limit.
alter table skus add column limit_counting_from $INT not null default 0;
alter table skus add column limit_tightened_at $INT not null default 0;
alter table products add column limit_counting_from $INT not null default 0;
alter table products add column limit_tightened_at $INT not null default 0;
alter table coupons add column limit_tightened_at $INT not null default 0;

-- The part of held that sagas have taken.
alter table skus add column reserved $INT not null default 0;

-- It is ends_at, or the largest integer for a claim that never ends.
alter table claims add column usable_until $INT not null default 0;
create index claims_usable on claims (order_id, coupon, member_id, usable_until, id) where order_id = 0;
