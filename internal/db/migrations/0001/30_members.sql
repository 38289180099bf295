create table profiles (
  member_id  $ID primary key,
  name       $TEXT not null,
  attributes $TEXT not null,
  revision   $INT not null
) $BY_KEY;

create table wallets (
  member_id $ID primary key,
  balance   $INT not null,
  held      $INT not null,
  last_page $INT not null,
  pages     $INT not null,
  version   $INT not null,
  constraint never_overdrawn check (balance >= 0 and held >= 0)
) $HOT;

-- The points ledger, in the form of stock_pages.
create table point_pages (
  id         $INT primary key,
  created_at $INT not null,
  mark       $ID not null,
  owners     $TEXT not null,
  previous   $TEXT not null,
  sizes      $TEXT not null,
  entries    $TEXT not null
) $BY_ID;
create index point_pages_by_time on point_pages (mark, created_at) where mark <> '';

create table coupons (
  coupon           $ID primary key, -- the code without letter case
  code             $ID not null,
  amount_off       $INT not null,
  percent_off      $INT not null,
  max_discount     $INT not null,
  min_subtotal     $INT not null,
  starts_at        $INT not null,
  ends_at          $INT not null,
  quantity         $INT not null, -- -1 is no limit
  limit_per_member $INT not null,
  claim_ends_at    $INT not null,
  claim_on_order   $FLAG not null,
  status           $NAME not null,
  revision         $INT not null,
  claimed          $INT not null,
  used             $INT not null,
  version          $INT not null,
  constraint never_overclaimed check (used >= 0 and used <= claimed and (quantity = -1 or claimed <= quantity))
) $HOT;

create table claims (
  id           $INT primary key,
  coupon       $ID not null,
  member_id    $ID not null,
  code         $ID not null,
  amount_off   $INT not null,
  percent_off  $INT not null,
  max_discount $INT not null,
  min_subtotal $INT not null,
  starts_at    $INT not null,
  ends_at      $INT not null,
  on_order     $FLAG not null,
  status       $NAME not null,
  order_id     $INT not null,
  version      $INT not null,
  constraint used_by_an_order check ((status = 'unused') = (order_id = 0))
) $BY_ID;
create index claims_by_member on claims (member_id, id);
create index claims_unused on claims (order_id, coupon, member_id) where order_id = 0;

-- How many claims of a coupon a member has, withdrawn ones aside.
create table tallies (
  coupon    $ID not null,
  member_id $ID not null,
  claims    $INT not null check (claims >= 0),
  version   $INT not null,
  primary key (coupon, member_id)
) $HOT;
