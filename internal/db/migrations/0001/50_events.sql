-- Events of one transaction, one JSON object a line. The id is drawn after the transaction's locks,
-- so the events of any one order or SKU are in id order.
create table outbox (
  id         $SERIAL,
  created_at $INT not null,
  size       $INT not null,
  events     $TEXT not null
) $BY_ID;
