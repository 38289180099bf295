-- A parcel: events of one transaction, one JSON object a line. It is written once and never updated.
create table outbox (
  id         $INT primary key,
  created_at $INT not null,
  size       $INT not null,
  events     $TEXT not null
) $BY_ID;

-- Parcels that have no place in the feed yet. The id is drawn after the transaction's locks, so the
-- events of any one order or SKU are in id order. Ids do not commit in order.
create table unnumbered (
  id         $SERIAL,
  parcel     $INT not null,
  created_at $INT not null,
  size       $INT not null,
  bytes      $INT not null
) $BY_ID;

-- Each parcel's place: its events are numbered up to last_seq. The numbers have no gaps.
create table feed (
  last_seq   $INT primary key,
  parcel     $INT not null,
  created_at $INT not null,
  size       $INT not null,
  bytes      $INT not null
) $BY_ID;

-- The feed holds the events after pruned_seq, up to last_seq. Whoever moves either end locks this row.
create table feed_ends (
  id         $INT primary key check (id = 1),
  pruned_seq $INT not null,
  last_seq   $INT not null
) $BY_ID;
insert into feed_ends (id, pruned_seq, last_seq) values (1, 0, 0);
