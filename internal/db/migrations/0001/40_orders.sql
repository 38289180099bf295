-- An id shifted right by 11 bits is its creation time.
create table orders (
  id                $INT primary key,
  member_id         $ID not null,
  subtotal          $INT not null,
  discount          $INT not null,
  points            $INT not null,
  coupon            $ID not null,
  reference         $NAME not null,
  metadata          $TEXT not null,
  status            $NAME not null,
  expires_at        $INT not null,
  confirmed_at      $INT not null,
  refunded_points   $INT not null,
  refunded_amount   $INT not null,
  claim_id          $INT not null,
  limited           $FLAG not null, -- it has a SKU under a limit per member
  payment_reference $NAME not null,
  line_items        $TEXT not null,
  version           $INT not null,
  constraint never_overpaid check (
    discount >= 0 and refunded_points >= 0 and refunded_amount >= 0
    and refunded_points <= points and refunded_amount <= subtotal - discount - points
  )
) $BY_ID;
-- A plain confirmed order enters only the first of these.
create index orders_by_member on orders (member_id, id);
create index orders_by_reference on orders (reference, id) where reference <> '';
create index orders_by_status on orders (status, id) where status <> 'confirmed';
create index orders_by_deadline on orders (status, expires_at, id) where status = 'held';
create index orders_under_limits on orders (limited, member_id, id) where limited = 1;

create table refunds (
  id         $INT primary key,
  order_id   $INT not null,
  member_id  $ID not null,
  cause      $NAME not null,
  points     $INT not null check (points >= 0),
  amount     $INT not null check (amount >= 0),
  reason     $TEXT not null,
  line_items $TEXT not null
) $BY_ID;
create index refunds_by_order on refunds (order_id, id);
