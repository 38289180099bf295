-- How far the feed has been published to NATS, and which instance is at it. The row exists once an
-- instance has run with --nats.
create table nats_relay (
  id            $INT primary key check (id = 1),
  published_seq $INT not null,
  holder        $INT not null,
  held_until    $INT not null
) $BY_ID;
