-- Times are microseconds since 1970 in UTC, and 0 is none. Money and points are minor units.

create table stockade (
  id               $INT primary key check (id = 1),
  schema_version   $INT not null,
  currency         $NAME not null,
  first_key_issued $FLAG not null
) $BY_ID;
insert into stockade (id, schema_version, currency, first_key_issued) values (1, 0, '', 0);

create table api_keys (
  id         $NAME primary key,
  hash       $NAME not null unique,
  name       $TEXT not null,
  scope      $NAME not null check (scope in ('read', 'checkout', 'admin')),
  created_at $INT not null,
  revoked_at $INT not null
) $BY_KEY;

-- What each idempotency key made.
create table receipts (
  idempotency_key $NAME primary key,
  fingerprint     $INT not null,
  kind            $NAME not null,
  made            $ID not null
) $BY_KEY;
