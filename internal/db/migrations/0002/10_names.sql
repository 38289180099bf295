-- The release of schema 1 reads receipts and tallies before it reads the schema's version. With empty
-- tables under those names it gets that far, and answers 503. They refuse every row, so a batch that it
-- had already decided cannot commit. Every other batch fails on one of the renamings below.
alter table receipts rename to idempotency_keys;
create table receipts (
  idempotency_key $NAME primary key,
  fingerprint     $INT not null,
  kind            $NAME not null,
  made            $ID not null,
  constraint schema_1_has_no_keys check (fingerprint <> fingerprint)
) $BY_KEY;

alter table tallies rename to claim_counts;
create table tallies (
  coupon    $ID not null,
  member_id $ID not null,
  claims    $INT not null,
  version   $INT not null,
  primary key (coupon, member_id),
  constraint schema_1_has_no_claims check (claims <> claims)
) $BY_KEY;

alter table passes rename to browser_tokens;

-- A segment is one transaction's entries in the history of one SKU or wallet. In skus and wallets,
-- last_page is the newest segment, and pages is how many there are.
alter table stock_pages rename to stock_history;
alter table stock_history rename column mark to indexed_owner;
alter table point_pages rename to point_history;
alter table point_history rename column mark to indexed_owner;

alter table unnumbered rename to pending_events;
alter table pending_events rename column parcel to outbox_id;
alter table feed rename column parcel to outbox_id;
alter table deliveries rename column holder to leased_by;
alter table nats_relay rename column holder to leased_by;
alter table nats_relay rename column held_until to leased_until;

alter table skus rename column folded to search_text;
alter table products rename column folded to search_text;
