CREATE TABLE `api_keys` (
  `id` varbinary(1024) NOT NULL,
  `hash` varbinary(1024) NOT NULL,
  `name` longblob NOT NULL,
  `scope` varbinary(1024) NOT NULL CHECK (`scope` in ('read','checkout','admin')),
  `created_at` bigint(20) NOT NULL,
  `revoked_at` bigint(20) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `hash` (`hash`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci ROW_FORMAT=DYNAMIC;
CREATE TABLE `claims` (
  `id` bigint(20) NOT NULL,
  `coupon` varbinary(768) NOT NULL,
  `member_id` varbinary(768) NOT NULL,
  `code` varbinary(768) NOT NULL,
  `amount_off` bigint(20) NOT NULL,
  `percent_off` bigint(20) NOT NULL,
  `max_discount` bigint(20) NOT NULL,
  `min_subtotal` bigint(20) NOT NULL,
  `starts_at` bigint(20) NOT NULL,
  `ends_at` bigint(20) NOT NULL,
  `on_order` tinyint(4) NOT NULL,
  `status` varbinary(1024) NOT NULL,
  `order_id` bigint(20) NOT NULL,
  `version` bigint(20) NOT NULL,
  PRIMARY KEY (`id`),
  KEY `claims_by_member` (`member_id`,`id`),
  KEY `claims_unused` (`order_id`,`coupon`,`member_id`),
  CONSTRAINT `used_by_an_order` CHECK (`status` = 'unused' = (`order_id` = 0))
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci ROW_FORMAT=DYNAMIC;
CREATE TABLE `coupons` (
  `coupon` varbinary(768) NOT NULL,
  `code` varbinary(768) NOT NULL,
  `amount_off` bigint(20) NOT NULL,
  `percent_off` bigint(20) NOT NULL,
  `max_discount` bigint(20) NOT NULL,
  `min_subtotal` bigint(20) NOT NULL,
  `starts_at` bigint(20) NOT NULL,
  `ends_at` bigint(20) NOT NULL,
  `quantity` bigint(20) NOT NULL,
  `limit_per_member` bigint(20) NOT NULL,
  `claim_ends_at` bigint(20) NOT NULL,
  `claim_on_order` tinyint(4) NOT NULL,
  `status` varbinary(1024) NOT NULL,
  `revision` bigint(20) NOT NULL,
  `claimed` bigint(20) NOT NULL,
  `used` bigint(20) NOT NULL,
  `version` bigint(20) NOT NULL,
  PRIMARY KEY (`coupon`),
  CONSTRAINT `never_overclaimed` CHECK (`used` >= 0 and `used` <= `claimed` and (`quantity` = -1 or `claimed` <= `quantity`))
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci ROW_FORMAT=DYNAMIC;
CREATE TABLE `deliveries` (
  `webhook` bigint(20) NOT NULL,
  `seq` bigint(20) NOT NULL,
  `event_id` varbinary(1024) NOT NULL,
  `event_type` varbinary(1024) NOT NULL,
  `holder` bigint(20) NOT NULL,
  `due_at` bigint(20) NOT NULL,
  `attempts` bigint(20) NOT NULL,
  `first_failed_at` bigint(20) NOT NULL,
  `last_failed_at` bigint(20) NOT NULL,
  `last_status` bigint(20) NOT NULL,
  `last_error` longblob NOT NULL,
  PRIMARY KEY (`webhook`,`seq`),
  KEY `deliveries_due` (`webhook`,`due_at`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci ROW_FORMAT=DYNAMIC;
CREATE TABLE `feed` (
  `last_seq` bigint(20) NOT NULL,
  `parcel` bigint(20) NOT NULL,
  `created_at` bigint(20) NOT NULL,
  `size` bigint(20) NOT NULL,
  `bytes` bigint(20) NOT NULL,
  PRIMARY KEY (`last_seq`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci ROW_FORMAT=DYNAMIC;
CREATE TABLE `feed_ends` (
  `id` bigint(20) NOT NULL CHECK (`id` = 1),
  `pruned_seq` bigint(20) NOT NULL,
  `last_seq` bigint(20) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci ROW_FORMAT=DYNAMIC;
CREATE TABLE `like_counts` (
  `product` varbinary(768) NOT NULL,
  `likes` bigint(20) NOT NULL CHECK (`likes` >= 0),
  PRIMARY KEY (`product`),
  KEY `like_counts_by_likes` (`likes` DESC,`product`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci ROW_FORMAT=DYNAMIC;
CREATE TABLE `likes` (
  `member_id` varbinary(768) NOT NULL,
  `product` varbinary(768) NOT NULL,
  `created_at` bigint(20) NOT NULL,
  PRIMARY KEY (`member_id`,`product`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci ROW_FORMAT=DYNAMIC;
CREATE TABLE `lock_namespace` (
  `id` bigint(20) NOT NULL CHECK (`id` = 1),
  `name` varbinary(1024) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci ROW_FORMAT=DYNAMIC;
CREATE TABLE `nats_relay` (
  `id` bigint(20) NOT NULL CHECK (`id` = 1),
  `published_seq` bigint(20) NOT NULL,
  `holder` bigint(20) NOT NULL,
  `held_until` bigint(20) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci ROW_FORMAT=DYNAMIC;
CREATE TABLE `orders` (
  `id` bigint(20) NOT NULL,
  `member_id` varbinary(768) NOT NULL,
  `subtotal` bigint(20) NOT NULL,
  `discount` bigint(20) NOT NULL,
  `points` bigint(20) NOT NULL,
  `coupon` varbinary(768) NOT NULL,
  `reference` varbinary(1024) NOT NULL,
  `metadata` longblob NOT NULL,
  `status` varbinary(1024) NOT NULL,
  `expires_at` bigint(20) NOT NULL,
  `confirmed_at` bigint(20) NOT NULL,
  `refunded_points` bigint(20) NOT NULL,
  `refunded_amount` bigint(20) NOT NULL,
  `claim_id` bigint(20) NOT NULL,
  `limited` tinyint(4) NOT NULL,
  `payment_reference` varbinary(1024) NOT NULL,
  `line_items` longblob NOT NULL,
  `version` bigint(20) NOT NULL,
  PRIMARY KEY (`id`),
  KEY `orders_by_member` (`member_id`,`id`),
  KEY `orders_by_reference` (`reference`,`id`),
  KEY `orders_by_status` (`status`,`id`),
  KEY `orders_by_deadline` (`status`,`expires_at`,`id`),
  KEY `orders_under_limits` (`limited`,`member_id`,`id`),
  CONSTRAINT `never_overpaid` CHECK (`discount` >= 0 and `refunded_points` >= 0 and `refunded_amount` >= 0 and `refunded_points` <= `points` and `refunded_amount` <= `subtotal` - `discount` - `points`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci ROW_FORMAT=DYNAMIC;
CREATE TABLE `outbox` (
  `id` bigint(20) NOT NULL,
  `created_at` bigint(20) NOT NULL,
  `size` bigint(20) NOT NULL,
  `events` longblob NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci ROW_FORMAT=DYNAMIC;
CREATE TABLE `passes` (
  `hash` varbinary(1024) NOT NULL,
  `kind` varbinary(1024) NOT NULL,
  `key_id` varbinary(1024) NOT NULL,
  `expires_at` bigint(20) NOT NULL,
  PRIMARY KEY (`hash`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci ROW_FORMAT=DYNAMIC;
CREATE TABLE `point_pages` (
  `id` bigint(20) NOT NULL,
  `created_at` bigint(20) NOT NULL,
  `mark` varbinary(768) NOT NULL,
  `owners` longblob NOT NULL,
  `previous` longblob NOT NULL,
  `sizes` longblob NOT NULL,
  `entries` longblob NOT NULL,
  PRIMARY KEY (`id`),
  KEY `point_pages_by_time` (`mark`,`created_at`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci ROW_FORMAT=DYNAMIC;
CREATE TABLE `products` (
  `id` varbinary(768) NOT NULL,
  `name` longblob NOT NULL,
  `folded` longblob NOT NULL,
  `status` varbinary(1024) NOT NULL,
  `limit_per_member` bigint(20) NOT NULL,
  `limit_since` bigint(20) NOT NULL,
  `limit_set_at` bigint(20) NOT NULL,
  `sku_count` bigint(20) NOT NULL CHECK (`sku_count` >= 0),
  `revision` bigint(20) NOT NULL,
  `version` bigint(20) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci ROW_FORMAT=DYNAMIC;
CREATE TABLE `profiles` (
  `member_id` varbinary(768) NOT NULL,
  `name` longblob NOT NULL,
  `attributes` longblob NOT NULL,
  `revision` bigint(20) NOT NULL,
  PRIMARY KEY (`member_id`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci ROW_FORMAT=DYNAMIC;
CREATE TABLE `receipts` (
  `idempotency_key` varbinary(1024) NOT NULL,
  `fingerprint` bigint(20) NOT NULL,
  `kind` varbinary(1024) NOT NULL,
  `made` varbinary(768) NOT NULL,
  PRIMARY KEY (`idempotency_key`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci ROW_FORMAT=DYNAMIC;
CREATE TABLE `refunds` (
  `id` bigint(20) NOT NULL,
  `order_id` bigint(20) NOT NULL,
  `member_id` varbinary(768) NOT NULL,
  `cause` varbinary(1024) NOT NULL,
  `points` bigint(20) NOT NULL CHECK (`points` >= 0),
  `amount` bigint(20) NOT NULL CHECK (`amount` >= 0),
  `reason` longblob NOT NULL,
  `line_items` longblob NOT NULL,
  PRIMARY KEY (`id`),
  KEY `refunds_by_order` (`order_id`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci ROW_FORMAT=DYNAMIC;
CREATE TABLE `sagas` (
  `idempotency_key` varbinary(1024) NOT NULL,
  `taken` longblob NOT NULL,
  `deadline` bigint(20) NOT NULL,
  `version` bigint(20) NOT NULL,
  PRIMARY KEY (`idempotency_key`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci ROW_FORMAT=DYNAMIC;
CREATE TABLE `skus` (
  `sku` varbinary(768) NOT NULL,
  `name` longblob NOT NULL,
  `folded` longblob NOT NULL,
  `product` varbinary(768) NOT NULL,
  `price` bigint(20) NOT NULL,
  `status` varbinary(1024) NOT NULL,
  `unlimited` tinyint(4) NOT NULL,
  `discountable` tinyint(4) NOT NULL,
  `sale_starts_at` bigint(20) NOT NULL,
  `sale_ends_at` bigint(20) NOT NULL,
  `limit_per_member` bigint(20) NOT NULL,
  `limit_since` bigint(20) NOT NULL,
  `limit_set_at` bigint(20) NOT NULL,
  `product_status` varbinary(1024) NOT NULL,
  `product_limit_per_member` bigint(20) NOT NULL,
  `product_limit_since` bigint(20) NOT NULL,
  `product_limit_set_at` bigint(20) NOT NULL,
  `revision` bigint(20) NOT NULL,
  `available` bigint(20) NOT NULL,
  `held` bigint(20) NOT NULL,
  `sold` bigint(20) NOT NULL,
  `sold_unlimited` bigint(20) NOT NULL,
  `last_page` bigint(20) NOT NULL,
  `pages` bigint(20) NOT NULL,
  `version` bigint(20) NOT NULL,
  PRIMARY KEY (`sku`),
  KEY `skus_by_product` (`product`,`sku`),
  CONSTRAINT `never_oversold` CHECK (`available` >= 0 and `held` >= 0 and `sold` >= 0 and `sold_unlimited` >= 0)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci ROW_FORMAT=DYNAMIC;
CREATE TABLE `stock_pages` (
  `id` bigint(20) NOT NULL,
  `created_at` bigint(20) NOT NULL,
  `mark` varbinary(768) NOT NULL,
  `owners` longblob NOT NULL,
  `previous` longblob NOT NULL,
  `sizes` longblob NOT NULL,
  `entries` longblob NOT NULL,
  PRIMARY KEY (`id`),
  KEY `stock_pages_by_time` (`mark`,`created_at`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci ROW_FORMAT=DYNAMIC;
CREATE TABLE `stockade` (
  `id` bigint(20) NOT NULL CHECK (`id` = 1),
  `schema_version` bigint(20) NOT NULL,
  `currency` varbinary(1024) NOT NULL,
  `first_key_issued` tinyint(4) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci ROW_FORMAT=DYNAMIC;
CREATE TABLE `tallies` (
  `coupon` varbinary(768) NOT NULL,
  `member_id` varbinary(768) NOT NULL,
  `claims` bigint(20) NOT NULL CHECK (`claims` >= 0),
  `version` bigint(20) NOT NULL,
  PRIMARY KEY (`coupon`,`member_id`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci ROW_FORMAT=DYNAMIC;
CREATE TABLE `unnumbered` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `parcel` bigint(20) NOT NULL,
  `created_at` bigint(20) NOT NULL,
  `size` bigint(20) NOT NULL,
  `bytes` bigint(20) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci ROW_FORMAT=DYNAMIC;
CREATE TABLE `wallets` (
  `member_id` varbinary(768) NOT NULL,
  `balance` bigint(20) NOT NULL,
  `held` bigint(20) NOT NULL,
  `last_page` bigint(20) NOT NULL,
  `pages` bigint(20) NOT NULL,
  `version` bigint(20) NOT NULL,
  PRIMARY KEY (`member_id`),
  CONSTRAINT `never_overdrawn` CHECK (`balance` >= 0 and `held` >= 0)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci ROW_FORMAT=DYNAMIC;
CREATE TABLE `webhooks` (
  `id` bigint(20) NOT NULL,
  `made_by_key` varbinary(1024) NOT NULL,
  `url` longblob NOT NULL,
  `types` longblob NOT NULL,
  `secrets` longblob NOT NULL,
  `status` varbinary(1024) NOT NULL CHECK (`status` in ('active','gone','unreachable')),
  `taken_seq` bigint(20) NOT NULL,
  `failures` bigint(20) NOT NULL,
  `failing_since` bigint(20) NOT NULL,
  `paused_until` bigint(20) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci ROW_FORMAT=DYNAMIC;
