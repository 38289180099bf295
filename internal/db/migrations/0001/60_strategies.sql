-- The units that redis-saga has taken for an order that is not placed yet, as a JSON list. They count
-- as held. A row exists only while it has units, and any instance gives them back after its deadline.
create table sagas (
  idempotency_key $NAME primary key,
  taken           $TEXT not null,
  deadline        $INT not null,
  version         $INT not null
) $BY_KEY;

-- A random name that keeps this database's Redis locks apart from another's on the same server.
create table lock_namespace (
  id   $INT primary key check (id = 1),
  name $NAME not null
) $BY_ID;
