-- Codes that differ only in a language's own letter case, as KIŞ20 and kış20 do, share a key. A coupon
-- from schema 1 whose key is the shared one has no row here.
create table coupon_aliases (
  shared_key $ID primary key,
  coupon     $ID not null
) $BY_KEY;

-- The references of orders that were sent with space around them, or not in NFC.
create table reference_spellings (
  clean    $NAME not null,
  sent     $NAME not null,
  field    $WORD not null, -- reference or payment_reference
  order_id $INT not null,
  primary key (clean, sent, field, order_id)
) $BY_KEY;
