alter table receipts rename to idempotency_keys;
alter table tallies rename to claim_counts;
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
