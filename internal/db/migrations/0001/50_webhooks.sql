-- Events after taken_seq wait in the feed. Those up to it are delivered, unwanted, or in deliveries.
create table webhooks (
  id            $INT primary key,
  made_by_key   $NAME not null,
  url           $TEXT not null,
  types         $TEXT not null,
  secrets       $TEXT not null,
  status        $NAME not null check (status in ('active', 'gone', 'unreachable')),
  taken_seq     $INT not null,
  -- First attempts that have failed since the last success, and when the first of them did.
  failures      $INT not null,
  failing_since $INT not null,
  paused_until  $INT not null
) $BY_ID;

-- An event that a webhook has not accepted yet. The instance that is sending it is its holder, and
-- keeps due_at a little ahead. A due_at of 0 means that it has been given up.
create table deliveries (
  webhook         $INT not null,
  seq             $INT not null,
  event_id        $NAME not null,
  event_type      $NAME not null,
  holder          $INT not null,
  due_at          $INT not null,
  attempts        $INT not null,
  first_failed_at $INT not null,
  last_failed_at  $INT not null,
  last_status     $INT not null,
  last_error      $TEXT not null,
  primary key (webhook, seq)
) $BY_KEY;
create index deliveries_due on deliveries (webhook, due_at);
