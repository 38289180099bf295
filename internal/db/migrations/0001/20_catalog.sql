create table products (
  id               $ID primary key,
  name             $TEXT not null,
  folded           $TEXT not null, -- the id and name without letter case, for search
  status           $NAME not null,
  limit_per_member $INT not null,
  limit_since      $INT not null,
  limit_set_at     $INT not null,
  sku_count        $INT not null check (sku_count >= 0),
  revision         $INT not null,
  version          $INT not null
) $HOT;

create table skus (
  sku                      $ID primary key,
  name                     $TEXT not null,
  folded                   $TEXT not null,
  product                  $ID not null,
  price                    $INT not null,
  status                   $NAME not null,
  unlimited                $FLAG not null,
  discountable             $FLAG not null,
  sale_starts_at           $INT not null,
  sale_ends_at             $INT not null,
  limit_per_member         $INT not null,
  limit_since              $INT not null,
  limit_set_at             $INT not null,
  product_status           $NAME not null, -- copies of the product's columns
  product_limit_per_member $INT not null,
  product_limit_since      $INT not null,
  product_limit_set_at     $INT not null,
  revision                 $INT not null,
  available                $INT not null,
  held                     $INT not null,
  sold                     $INT not null,
  sold_unlimited           $INT not null,
  last_page                $INT not null,
  pages                    $INT not null,
  version                  $INT not null,
  constraint never_oversold check (available >= 0 and held >= 0 and sold >= 0 and sold_unlimited >= 0)
) $HOT;
create index skus_by_product on skus (product, sku);

-- A page is one transaction's movements of one SKU. Each points to the SKU's previous page, so writing
-- it touches only the end of the table. Up to 8 pages share a row, whose id is the first one's and a
-- multiple of 8. The JSON lists owners, previous and sizes have an element a page. Every 32nd page of
-- a SKU begins a row with the SKU as its mark, to seek by time.
create table stock_pages (
  id         $INT primary key,
  created_at $INT not null,
  mark       $ID not null,
  owners     $TEXT not null,
  previous   $TEXT not null,
  sizes      $TEXT not null,
  entries    $TEXT not null
) $BY_ID;
create index stock_pages_by_time on stock_pages (mark, created_at) where mark <> '';

-- Likes are apart from their product, whose row an order may lock.
create table like_counts (
  product $ID primary key,
  likes   $INT not null check (likes >= 0)
) $BY_KEY;
create index like_counts_by_likes on like_counts (likes desc, product);

create table likes (
  member_id  $ID not null,
  product    $ID not null,
  created_at $INT not null,
  primary key (member_id, product)
) $BY_KEY;
