CREATE TABLE api_keys (
    id text NOT NULL COLLATE pg_catalog."C",
    hash text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    scope text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    revoked_at bigint NOT NULL,
    CONSTRAINT api_keys_scope_check CHECK ((scope = ANY (ARRAY['read'::text, 'checkout'::text, 'admin'::text])))
);
CREATE TABLE claims (
    id bigint NOT NULL,
    coupon text NOT NULL COLLATE pg_catalog."C",
    member_id text NOT NULL COLLATE pg_catalog."C",
    code text NOT NULL COLLATE pg_catalog."C",
    amount_off bigint NOT NULL,
    percent_off bigint NOT NULL,
    max_discount bigint NOT NULL,
    min_subtotal bigint NOT NULL,
    starts_at bigint NOT NULL,
    ends_at bigint NOT NULL,
    on_order smallint NOT NULL,
    status text NOT NULL COLLATE pg_catalog."C",
    order_id bigint NOT NULL,
    version bigint NOT NULL,
    CONSTRAINT used_by_an_order CHECK (((status = 'unused'::text) = (order_id = 0)))
);
CREATE TABLE coupons (
    coupon text NOT NULL COLLATE pg_catalog."C",
    code text NOT NULL COLLATE pg_catalog."C",
    amount_off bigint NOT NULL,
    percent_off bigint NOT NULL,
    max_discount bigint NOT NULL,
    min_subtotal bigint NOT NULL,
    starts_at bigint NOT NULL,
    ends_at bigint NOT NULL,
    quantity bigint NOT NULL,
    limit_per_member bigint NOT NULL,
    claim_ends_at bigint NOT NULL,
    claim_on_order smallint NOT NULL,
    status text NOT NULL COLLATE pg_catalog."C",
    revision bigint NOT NULL,
    claimed bigint NOT NULL,
    used bigint NOT NULL,
    version bigint NOT NULL,
    CONSTRAINT never_overclaimed CHECK (((used >= 0) AND (used <= claimed) AND ((quantity = '-1'::integer) OR (claimed <= quantity))))
)
WITH (fillfactor='60');
CREATE TABLE deliveries (
    webhook bigint NOT NULL,
    seq bigint NOT NULL,
    event_id text NOT NULL COLLATE pg_catalog."C",
    event_type text NOT NULL COLLATE pg_catalog."C",
    holder bigint NOT NULL,
    due_at bigint NOT NULL,
    attempts bigint NOT NULL,
    first_failed_at bigint NOT NULL,
    last_failed_at bigint NOT NULL,
    last_status bigint NOT NULL,
    last_error text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE feed (
    last_seq bigint NOT NULL,
    parcel bigint NOT NULL,
    created_at bigint NOT NULL,
    size bigint NOT NULL,
    bytes bigint NOT NULL
);
CREATE TABLE feed_ends (
    id bigint NOT NULL,
    pruned_seq bigint NOT NULL,
    last_seq bigint NOT NULL,
    CONSTRAINT feed_ends_id_check CHECK ((id = 1))
);
CREATE TABLE like_counts (
    product text NOT NULL COLLATE pg_catalog."C",
    likes bigint NOT NULL,
    CONSTRAINT like_counts_likes_check CHECK ((likes >= 0))
);
CREATE TABLE likes (
    member_id text NOT NULL COLLATE pg_catalog."C",
    product text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL
);
CREATE TABLE lock_namespace (
    id bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    CONSTRAINT lock_namespace_id_check CHECK ((id = 1))
);
CREATE TABLE nats_relay (
    id bigint NOT NULL,
    published_seq bigint NOT NULL,
    holder bigint NOT NULL,
    held_until bigint NOT NULL,
    CONSTRAINT nats_relay_id_check CHECK ((id = 1))
);
CREATE TABLE orders (
    id bigint NOT NULL,
    member_id text NOT NULL COLLATE pg_catalog."C",
    subtotal bigint NOT NULL,
    discount bigint NOT NULL,
    points bigint NOT NULL,
    coupon text NOT NULL COLLATE pg_catalog."C",
    reference text NOT NULL COLLATE pg_catalog."C",
    metadata text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL COLLATE pg_catalog."C",
    expires_at bigint NOT NULL,
    confirmed_at bigint NOT NULL,
    refunded_points bigint NOT NULL,
    refunded_amount bigint NOT NULL,
    claim_id bigint NOT NULL,
    limited smallint NOT NULL,
    payment_reference text NOT NULL COLLATE pg_catalog."C",
    line_items text NOT NULL COLLATE pg_catalog."C",
    version bigint NOT NULL,
    CONSTRAINT never_overpaid CHECK (((discount >= 0) AND (refunded_points >= 0) AND (refunded_amount >= 0) AND (refunded_points <= points) AND (refunded_amount <= ((subtotal - discount) - points))))
);
ALTER TABLE ONLY orders ALTER COLUMN line_items SET COMPRESSION lz4;
CREATE TABLE outbox (
    id bigint NOT NULL,
    created_at bigint NOT NULL,
    size bigint NOT NULL,
    events text NOT NULL COLLATE pg_catalog."C"
);
ALTER TABLE ONLY outbox ALTER COLUMN events SET COMPRESSION lz4;
CREATE TABLE passes (
    hash text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    key_id text NOT NULL COLLATE pg_catalog."C",
    expires_at bigint NOT NULL
);
CREATE TABLE point_pages (
    id bigint NOT NULL,
    created_at bigint NOT NULL,
    mark text NOT NULL COLLATE pg_catalog."C",
    owners text NOT NULL COLLATE pg_catalog."C",
    previous text NOT NULL COLLATE pg_catalog."C",
    sizes text NOT NULL COLLATE pg_catalog."C",
    entries text NOT NULL COLLATE pg_catalog."C"
);
ALTER TABLE ONLY point_pages ALTER COLUMN entries SET COMPRESSION lz4;
CREATE TABLE products (
    id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    folded text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL COLLATE pg_catalog."C",
    limit_per_member bigint NOT NULL,
    limit_since bigint NOT NULL,
    limit_set_at bigint NOT NULL,
    sku_count bigint NOT NULL,
    revision bigint NOT NULL,
    version bigint NOT NULL,
    CONSTRAINT products_sku_count_check CHECK ((sku_count >= 0))
)
WITH (fillfactor='60');
CREATE TABLE profiles (
    member_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    attributes text NOT NULL COLLATE pg_catalog."C",
    revision bigint NOT NULL
);
CREATE TABLE receipts (
    idempotency_key text NOT NULL COLLATE pg_catalog."C",
    fingerprint bigint NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    made text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE refunds (
    id bigint NOT NULL,
    order_id bigint NOT NULL,
    member_id text NOT NULL COLLATE pg_catalog."C",
    cause text NOT NULL COLLATE pg_catalog."C",
    points bigint NOT NULL,
    amount bigint NOT NULL,
    reason text NOT NULL COLLATE pg_catalog."C",
    line_items text NOT NULL COLLATE pg_catalog."C",
    CONSTRAINT refunds_amount_check CHECK ((amount >= 0)),
    CONSTRAINT refunds_points_check CHECK ((points >= 0))
);
CREATE TABLE sagas (
    idempotency_key text NOT NULL COLLATE pg_catalog."C",
    taken text NOT NULL COLLATE pg_catalog."C",
    deadline bigint NOT NULL,
    version bigint NOT NULL
);
CREATE TABLE skus (
    sku text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    folded text NOT NULL COLLATE pg_catalog."C",
    product text NOT NULL COLLATE pg_catalog."C",
    price bigint NOT NULL,
    status text NOT NULL COLLATE pg_catalog."C",
    unlimited smallint NOT NULL,
    discountable smallint NOT NULL,
    sale_starts_at bigint NOT NULL,
    sale_ends_at bigint NOT NULL,
    limit_per_member bigint NOT NULL,
    limit_since bigint NOT NULL,
    limit_set_at bigint NOT NULL,
    product_status text NOT NULL COLLATE pg_catalog."C",
    product_limit_per_member bigint NOT NULL,
    product_limit_since bigint NOT NULL,
    product_limit_set_at bigint NOT NULL,
    revision bigint NOT NULL,
    available bigint NOT NULL,
    held bigint NOT NULL,
    sold bigint NOT NULL,
    sold_unlimited bigint NOT NULL,
    last_page bigint NOT NULL,
    pages bigint NOT NULL,
    version bigint NOT NULL,
    CONSTRAINT never_oversold CHECK (((available >= 0) AND (held >= 0) AND (sold >= 0) AND (sold_unlimited >= 0)))
)
WITH (fillfactor='60');
CREATE TABLE stock_pages (
    id bigint NOT NULL,
    created_at bigint NOT NULL,
    mark text NOT NULL COLLATE pg_catalog."C",
    owners text NOT NULL COLLATE pg_catalog."C",
    previous text NOT NULL COLLATE pg_catalog."C",
    sizes text NOT NULL COLLATE pg_catalog."C",
    entries text NOT NULL COLLATE pg_catalog."C"
);
ALTER TABLE ONLY stock_pages ALTER COLUMN entries SET COMPRESSION lz4;
CREATE TABLE stockade (
    id bigint NOT NULL,
    schema_version bigint NOT NULL,
    currency text NOT NULL COLLATE pg_catalog."C",
    first_key_issued smallint NOT NULL,
    CONSTRAINT stockade_id_check CHECK ((id = 1))
);
CREATE TABLE tallies (
    coupon text NOT NULL COLLATE pg_catalog."C",
    member_id text NOT NULL COLLATE pg_catalog."C",
    claims bigint NOT NULL,
    version bigint NOT NULL,
    CONSTRAINT tallies_claims_check CHECK ((claims >= 0))
)
WITH (fillfactor='60');
CREATE TABLE unnumbered (
    id bigint NOT NULL,
    parcel bigint NOT NULL,
    created_at bigint NOT NULL,
    size bigint NOT NULL,
    bytes bigint NOT NULL
);
ALTER TABLE unnumbered ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME unnumbered_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE wallets (
    member_id text NOT NULL COLLATE pg_catalog."C",
    balance bigint NOT NULL,
    held bigint NOT NULL,
    last_page bigint NOT NULL,
    pages bigint NOT NULL,
    version bigint NOT NULL,
    CONSTRAINT never_overdrawn CHECK (((balance >= 0) AND (held >= 0)))
)
WITH (fillfactor='60');
CREATE TABLE webhooks (
    id bigint NOT NULL,
    made_by_key text NOT NULL COLLATE pg_catalog."C",
    url text NOT NULL COLLATE pg_catalog."C",
    types text NOT NULL COLLATE pg_catalog."C",
    secrets text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL COLLATE pg_catalog."C",
    taken_seq bigint NOT NULL,
    failures bigint NOT NULL,
    failing_since bigint NOT NULL,
    paused_until bigint NOT NULL,
    CONSTRAINT webhooks_status_check CHECK ((status = ANY (ARRAY['active'::text, 'gone'::text, 'unreachable'::text])))
);
ALTER TABLE ONLY api_keys
    ADD CONSTRAINT api_keys_hash_key UNIQUE (hash);
ALTER TABLE ONLY api_keys
    ADD CONSTRAINT api_keys_pkey PRIMARY KEY (id);
ALTER TABLE ONLY claims
    ADD CONSTRAINT claims_pkey PRIMARY KEY (id);
ALTER TABLE ONLY coupons
    ADD CONSTRAINT coupons_pkey PRIMARY KEY (coupon);
ALTER TABLE ONLY deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (webhook, seq);
ALTER TABLE ONLY feed_ends
    ADD CONSTRAINT feed_ends_pkey PRIMARY KEY (id);
ALTER TABLE ONLY feed
    ADD CONSTRAINT feed_pkey PRIMARY KEY (last_seq);
ALTER TABLE ONLY like_counts
    ADD CONSTRAINT like_counts_pkey PRIMARY KEY (product);
ALTER TABLE ONLY likes
    ADD CONSTRAINT likes_pkey PRIMARY KEY (member_id, product);
ALTER TABLE ONLY lock_namespace
    ADD CONSTRAINT lock_namespace_pkey PRIMARY KEY (id);
ALTER TABLE ONLY nats_relay
    ADD CONSTRAINT nats_relay_pkey PRIMARY KEY (id);
ALTER TABLE ONLY orders
    ADD CONSTRAINT orders_pkey PRIMARY KEY (id);
ALTER TABLE ONLY outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY passes
    ADD CONSTRAINT passes_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY point_pages
    ADD CONSTRAINT point_pages_pkey PRIMARY KEY (id);
ALTER TABLE ONLY products
    ADD CONSTRAINT products_pkey PRIMARY KEY (id);
ALTER TABLE ONLY profiles
    ADD CONSTRAINT profiles_pkey PRIMARY KEY (member_id);
ALTER TABLE ONLY receipts
    ADD CONSTRAINT receipts_pkey PRIMARY KEY (idempotency_key);
ALTER TABLE ONLY refunds
    ADD CONSTRAINT refunds_pkey PRIMARY KEY (id);
ALTER TABLE ONLY sagas
    ADD CONSTRAINT sagas_pkey PRIMARY KEY (idempotency_key);
ALTER TABLE ONLY skus
    ADD CONSTRAINT skus_pkey PRIMARY KEY (sku);
ALTER TABLE ONLY stock_pages
    ADD CONSTRAINT stock_pages_pkey PRIMARY KEY (id);
ALTER TABLE ONLY stockade
    ADD CONSTRAINT stockade_pkey PRIMARY KEY (id);
ALTER TABLE ONLY tallies
    ADD CONSTRAINT tallies_pkey PRIMARY KEY (coupon, member_id);
ALTER TABLE ONLY unnumbered
    ADD CONSTRAINT unnumbered_pkey PRIMARY KEY (id);
ALTER TABLE ONLY wallets
    ADD CONSTRAINT wallets_pkey PRIMARY KEY (member_id);
ALTER TABLE ONLY webhooks
    ADD CONSTRAINT webhooks_pkey PRIMARY KEY (id);
CREATE INDEX claims_by_member ON claims USING btree (member_id, id);
CREATE INDEX claims_unused ON claims USING btree (coupon, member_id) WHERE (order_id = 0);
CREATE INDEX deliveries_due ON deliveries USING btree (webhook, due_at);
CREATE INDEX like_counts_by_likes ON like_counts USING btree (likes DESC, product);
CREATE INDEX orders_by_deadline ON orders USING btree (expires_at, id) WHERE (status = 'held'::text);
CREATE INDEX orders_by_member ON orders USING btree (member_id, id);
CREATE INDEX orders_by_reference ON orders USING btree (reference, id) WHERE (reference <> ''::text);
CREATE INDEX orders_by_status ON orders USING btree (status, id) WHERE (status <> 'confirmed'::text);
CREATE INDEX orders_under_limits ON orders USING btree (member_id, id) WHERE (limited = 1);
CREATE INDEX point_pages_by_time ON point_pages USING btree (mark, created_at) WHERE (mark <> ''::text);
CREATE INDEX refunds_by_order ON refunds USING btree (order_id, id);
CREATE INDEX skus_by_product ON skus USING btree (product, sku);
CREATE INDEX stock_pages_by_time ON stock_pages USING btree (mark, created_at) WHERE (mark <> ''::text);
