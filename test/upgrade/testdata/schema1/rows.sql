insert into api_keys (id, hash, name, scope, created_at, revoked_at) values
('key_6ivunqtm', 'befacfc10e62e8fd2c34423464f98349d8c222b921963da2a83212b8b5b9fdf5', 'Kasse für checkout', 'checkout', 1799082173673771, 0),
('key_bal3zp6d', 'd40cde188458d08cb8fee5a1afdfd23b541665a46171a39fe9e699ae7bf143df', 'Kasse für read', 'read', 1799082173658874, 0),
('key_ddg3obj7', 'da39c358caeb2395616adfda56c4cd68ecfbc54732d9ee77fbde20bf53494310', 'Kasse für revoked', 'admin', 1799082173687985, 1799082173705274),
('key_snfwywiq', '0c3882506bdefa3901c927a713ab27b1c935d11af4ae6a696fefa3a2b65f8bc5', 'supplied at start', 'admin', 1799082172080007, 0);
insert into claims (id, coupon, member_id, code, amount_off, percent_off, max_discount, min_subtotal, starts_at, ends_at, on_order, status, order_id, version) values
(3684520288781654573, 'lapsed', 'Zoë', 'LAPSED', 50, 0, 0, 0, 0, 1799082173255640, 0, 'unused', 0, 1),
(3684520288801181742, 'kiş20', 'Zoë', 'KIŞ20', 0, 20, 0, 0, 0, 0, 0, 'unused', 0, 1),
(3684520288803014783, 'kış20', 'Zoë', 'kış20', 20, 0, 0, 0, 0, 0, 0, 'unused', 0, 1),
(3684520288804325956, 'dated', 'Zoë', 'DATED', 0, 10, 150, 0, 1577836800000000, 7258118400000000, 0, 'unused', 0, 1),
(3684520288808061045, 'welcome', 'Zoë', 'WELCOME', 300, 0, 0, 500, 0, 0, 0, 'used', 3684520288828803635, 2),
(3684520288811106444, 'welcome', 'Zoë', 'WELCOME', 300, 0, 0, 500, 0, 0, 0, 'used', 3684520288844260018, 2),
(3684520288820079352, 'welcome', 'Zoë', 'WELCOME', 300, 0, 0, 500, 0, 0, 0, 'unused', 0, 1),
(3684520288884016122, 'typed', 'anna', 'TYPED', 0, 5, 0, 0, 0, 0, 1, 'withdrawn', 3684520288884016122, 2),
(3684520288942555730, 'typed', 'bo', 'TYPED', 0, 5, 0, 0, 0, 0, 1, 'used', 3684520288942555730, 1);
insert into coupons (coupon, code, amount_off, percent_off, max_discount, min_subtotal, starts_at, ends_at, quantity, limit_per_member, claim_ends_at, claim_on_order, status, revision, claimed, used, version) values
('dated', 'DATED', 0, 10, 150, 0, 1577836800000000, 7258118400000000, -1, 1, 0, 0, 'active', 1, 1, 0, 2),
('kiş20', 'KIŞ20', 0, 20, 0, 0, 0, 0, -1, 1, 0, 0, 'active', 1, 1, 0, 2),
('kış20', 'kış20', 20, 0, 0, 0, 0, 0, -1, 1, 0, 0, 'active', 1, 1, 0, 2),
('lapsed', 'LAPSED', 50, 0, 0, 0, 0, 1799082173255640, -1, 1, 0, 0, 'active', 1, 1, 0, 2),
('typed', 'TYPED', 0, 5, 0, 0, 0, 0, -1, 1, 0, 1, 'active', 1, 1, 1, 4),
('welcome', 'WELCOME', 250, 0, 0, 500, 0, 0, 10, 2, 0, 0, 'active', 2, 3, 2, 7);
insert into deliveries (webhook, seq, event_id, event_type, holder, due_at, attempts, first_failed_at, last_failed_at, last_status, last_error) values
(3684520292671942656, 113, 'evt_gj4pcfcergrsm4opyvio0', 'points.adjusted', 0, 0, 1, 1799082174621127, 1799082174621127, 410, 'answered 410 Gone'),
(3684520292675035136, 113, 'evt_gj4pcfcergrsm4opyvio0', 'points.adjusted', 0, 1799082175431409, 1, 1799082174619304, 1799082174619304, 500, 'answered 500 Internal Server Error');
insert into feed (last_seq, parcel, created_at, size, bytes) values
(2, 3684520288468345224, 1799082172103684, 2, 389),
(4, 3684520288478992368, 1799082172108882, 2, 385),
(6, 3684520288500675536, 1799082172119470, 2, 387),
(8, 3684520288514011720, 1799082172125982, 2, 389),
(9, 3684520288530684456, 1799082172134123, 1, 167),
(11, 3684520288537471824, 1799082172137437, 2, 387),
(13, 3684520288548939968, 1799082172143037, 2, 391),
(15, 3684520288560527040, 1799082172148694, 2, 391),
(16, 3684520288565355592, 1799082172151052, 1, 194),
(17, 3684520288574041344, 1799082172155293, 1, 165),
(19, 3684520288645344584, 1799082172190109, 2, 384),
(21, 3684520288747037952, 1799082172239764, 2, 367),
(22, 3684520288766730456, 1799082172249380, 1, 364),
(23, 3684520288776121704, 1799082172253965, 1, 400),
(24, 3684520288778525144, 1799082172255139, 1, 363),
(25, 3684520288779996912, 1799082172255857, 1, 390),
(26, 3684520288781655776, 1799082172256667, 1, 361),
(27, 3684520288788106984, 1799082172259817, 1, 366),
(28, 3684520288795047496, 1799082172263206, 1, 367),
(29, 3684520288801182064, 1799082172266202, 1, 337),
(30, 3684520288803015496, 1799082172267097, 1, 338),
(31, 3684520288804326040, 1799082172267737, 1, 371),
(32, 3684520288808061592, 1799082172269561, 1, 338),
(33, 3684520288811107320, 1799082172271048, 1, 338),
(34, 3684520288820079752, 1799082172275429, 1, 338),
(35, 3684520288822538800, 1799082172276630, 1, 364),
(36, 3684520288828803096, 1799082172279689, 1, 1002),
(37, 3684520288836605776, 1799082172283498, 1, 1005),
(38, 3684520288844259920, 1799082172287236, 1, 546),
(39, 3684520288848940776, 1799082172289521, 1, 522),
(40, 3684520288852569256, 1799082172291293, 1, 526),
(41, 3684520288863639512, 1799082172296698, 1, 519),
(42, 3684520288866213976, 1799082172297956, 1, 556),
(44, 3684520288884017104, 1799082172306648, 2, 897),
(45, 3684520288893780008, 1799082172311416, 1, 521),
(46, 3684520288901929096, 1799082172315395, 1, 534),
(47, 3684520288910171784, 1799082172319419, 1, 538),
(48, 3684520288918530976, 1799082172323501, 1, 519),
(49, 3684520288926550056, 1799082172327417, 1, 541),
(50, 3684520288934884384, 1799082172331486, 1, 542),
(52, 3684520288942556888, 1799082172335232, 2, 903),
(53, 3684520288948390632, 1799082172338081, 1, 548),
(54, 3684520288951587472, 1799082172339642, 1, 548),
(56, 3684520288968736008, 1799082172348015, 2, 1170),
(58, 3684520288981994672, 1799082172354489, 2, 387),
(59, 3684520288991802200, 1799082172359278, 1, 512),
(61, 3684520291253505752, 1799082173463625, 2, 1043),
(62, 3684520291264517040, 1799082173469002, 1, 522),
(63, 3684520291277745944, 1799082173475461, 1, 512),
(65, 3684520291285547336, 1799082173479271, 2, 393),
(66, 3684520291293973592, 1799082173483385, 1, 521),
(68, 3684520291318112008, 1799082173495171, 2, 397),
(69, 3684520291326259280, 1799082173499150, 1, 520),
(71, 3684520291346430736, 1799082173508999, 2, 399),
(73, 3684520291367757056, 1799082173519412, 2, 399),
(74, 3684520291375909992, 1799082173523393, 1, 528),
(75, 3684520291383726744, 1799082173527210, 1, 525),
(77, 3684520291392054008, 1799082173531276, 2, 393),
(78, 3684520291398859328, 1799082173534599, 1, 528),
(79, 3684520291411934528, 1799082173540983, 1, 521),
(80, 3684520291413527648, 1799082173541761, 1, 521),
(81, 3684520291414899064, 1799082173542431, 1, 521),
(82, 3684520291416914776, 1799082173543415, 1, 521),
(83, 3684520291418385328, 1799082173544133, 1, 521),
(84, 3684520291428168448, 1799082173548910, 1, 518),
(85, 3684520291439415792, 1799082173554402, 1, 521),
(86, 3684520291452399200, 1799082173560741, 1, 521),
(87, 3684520291455325960, 1799082173562170, 1, 518),
(88, 3684520291457719032, 1799082173563339, 1, 523),
(89, 3684520291459556296, 1799082173564236, 1, 523),
(90, 3684520291461541256, 1799082173565205, 1, 523),
(91, 3684520291463357600, 1799082173566092, 1, 523),
(92, 3684520291465139504, 1799082173566962, 1, 523),
(93, 3684520291473796944, 1799082173571189, 1, 523),
(94, 3684520291476733856, 1799082173572623, 1, 523),
(95, 3684520291480050456, 1799082173574243, 1, 523),
(96, 3684520291483824296, 1799082173576086, 1, 523),
(97, 3684520291490296104, 1799082173579246, 1, 523),
(98, 3684520291498342896, 1799082173583175, 1, 523),
(99, 3684520291500485192, 1799082173584221, 1, 523),
(100, 3684520291502168168, 1799082173585043, 1, 523),
(101, 3684520291515139048, 1799082173591376, 1, 523),
(102, 3684520291518159064, 1799082173592851, 1, 523),
(103, 3684520291523144976, 1799082173595285, 1, 523),
(104, 3684520291528457024, 1799082173597879, 1, 523),
(105, 3684520291532310288, 1799082173599760, 1, 520),
(106, 3684520291544184832, 1799082173605558, 1, 523),
(107, 3684520291546879552, 1799082173606874, 1, 523),
(108, 3684520291555343608, 1799082173611007, 1, 523),
(109, 3684520291563650736, 1799082173615063, 1, 523),
(110, 3684520291571547264, 1799082173618919, 1, 523),
(111, 3684520291580466464, 1799082173623274, 1, 523),
(112, 3684520291588139224, 1799082173627021, 1, 523),
(113, 3684520292677838552, 1799082174159100, 1, 175);
insert into feed_ends (id, pruned_seq, last_seq) values
(1, 0, 113);
insert into like_counts (product, likes) values
('shirts', 2),
('sneakers', 1);
insert into likes (member_id, product, created_at) values
('Zoë', 'shirts', 1799082173634230),
('Zoë', 'sneakers', 1799082173639156),
('regular', 'shirts', 1799082173635944);
insert into lock_namespace (id, name) values
(1, 'AJHEF6SHGEYB');
insert into nats_relay (id, published_seq, holder, held_until) values
(1, 112, 2689196399588346117, 1799082173711061);
insert into orders (id, member_id, subtotal, discount, points, coupon, reference, metadata, status, expires_at, confirmed_at, refunded_points, refunded_amount, claim_id, limited, payment_reference, line_items, version) values
(3684520288828803635, 'Zoë', 4199, 300, 1000, 'WELCOME', 'web-1', '{"n":[1,2.5],"note":"für Oma"}', 'confirmed', 0, 1799082172279689, 228, 661, 3684520288808061045, 0, '', '[{"sku":"tee","product":"shirts","name":"T-shirt","quantity":2,"price":1000,"discount":222,"points":456,"refunded":1,"restocked":1,"metadata":{"gift":true}},{"name":"Shipping","quantity":1,"price":500,"points":128},{"sku":"cap","product":"cap","name":"Çap İstanbul","quantity":1,"price":999,"points":256},{"sku":"ebook","product":"ebook","quantity":1,"price":700,"discount":78,"points":160,"unlimited":true}]', 2),
(3684520288844260018, 'Zoë', 2000, 300, 100, 'WELCOME', '', '', 'held', 7258118400000000, 0, 0, 0, 3684520288811106444, 0, '', '[{"sku":"tee","product":"shirts","name":"T-shirt","quantity":2,"price":1000,"discount":300,"points":100}]', 1),
(3684520288848940018, 'anna', 999, 0, 0, '', '', '', 'held', 7258118400000000, 0, 0, 0, 0, 0, '', '[{"sku":"cap","product":"cap","name":"Çap İstanbul","quantity":1,"price":999}]', 2),
(3684520288863637527, 'anna', 1000, 0, 0, '', '', '', 'confirmed', 0, 1799082172297956, 0, 0, 0, 0, 'pi_1', '[{"sku":"tee","product":"shirts","name":"T-shirt","quantity":1,"price":1000}]', 2),
(3684520288884016122, 'anna', 1000, 50, 0, 'TYPED', '', '', 'cancelled', 0, 0, 0, 0, 3684520288884016122, 0, '', '[{"sku":"tee","product":"shirts","name":"T-shirt","quantity":1,"price":1000,"discount":50}]', 2),
(3684520288901929814, 'regular', 3000, 0, 40, '', '', '', 'cancelled', 0, 1799082172315395, 40, 2960, 0, 0, '', '[{"sku":"tee","product":"shirts","name":"T-shirt","quantity":3,"price":1000,"points":40,"refunded":3,"restocked":3}]', 2),
(3684520288918530574, 'anna', 1000, 0, 0, '', '', '', 'expired', 1799082173323501, 0, 0, 0, 0, 0, '', '[{"sku":"tee","product":"shirts","name":"T-shirt","quantity":1,"price":1000}]', 2),
(3684520288926550319, 'regular', 1998, 0, 1998, '', '', '', 'refunded', 0, 1799082172327417, 1998, 0, 0, 0, '', '[{"sku":"cap","product":"cap","name":"Çap İstanbul","quantity":2,"price":999,"points":1998,"refunded":2}]', 2),
(3684520288942555730, 'bo', 1000, 50, 0, 'TYPED', '', '', 'confirmed', 0, 1799082172335232, 0, 0, 3684520288942555730, 0, '', '[{"sku":"tee","product":"shirts","name":"T-shirt","quantity":1,"price":1000,"discount":50}]', 1),
(3684520288948390317, 'bo', 1000, 0, 0, '', 'web-2 ', '', 'confirmed', 0, 1799082172338081, 0, 0, 0, 0, '', '[{"sku":"tee","product":"shirts","name":"T-shirt","quantity":1,"price":1000}]', 1),
(3684520288951587635, 'bo', 1000, 0, 0, '', 'café', '', 'confirmed', 0, 1799082172339642, 0, 0, 0, 0, '', '[{"sku":"tee","product":"shirts","name":"T-shirt","quantity":1,"price":1000}]', 1),
(3684520288968734754, 'bo', 1999, 0, 0, '', '', '', 'confirmed', 0, 1799082172348015, 0, 0, 0, 0, '', '[{"sku":"tee","product":"shirts","name":"T-shirt","quantity":1,"price":1000},{"sku":"cap","product":"cap","name":"Çap İstanbul","quantity":1,"price":999}]', 1),
(3684520288968734755, 'anna', 700, 0, 0, '', '', '', 'confirmed', 0, 1799082172348015, 0, 0, 0, 0, '', '[{"sku":"ebook","product":"ebook","quantity":1,"price":700,"unlimited":true}]', 1),
(3684520288991801739, 'fan', 5000, 0, 0, '', '', '', 'expired', 1799082173359278, 0, 0, 0, 0, 1, '', '[{"sku":"drop","product":"drop","quantity":1,"price":5000}]', 2),
(3684520291264516281, 'fan', 5000, 0, 0, '', '', '', 'confirmed', 0, 1799082173469002, 0, 0, 0, 1, '', '[{"sku":"drop","product":"drop","quantity":1,"price":5000}]', 1),
(3684520291277744466, 'fan', 5000, 0, 0, '', '', '', 'held', 7258118400000000, 0, 0, 0, 0, 1, '', '[{"sku":"drop","product":"drop","quantity":1,"price":5000}]', 1),
(3684520291293973129, 'fan', 300, 0, 0, '', '', '', 'confirmed', 0, 1799082173483385, 0, 0, 0, 1, '', '[{"sku":"lowered","product":"lowered","quantity":3,"price":100}]', 1),
(3684520291326259802, 'fan', 200, 0, 0, '', '', '', 'confirmed', 0, 1799082173499150, 0, 0, 0, 0, '', '[{"sku":"backdated","product":"backdated","quantity":2,"price":100}]', 1),
(3684520291375909013, 'fan', 9000, 0, 0, '', '', '', 'confirmed', 0, 1799082173523393, 0, 0, 0, 1, '', '[{"sku":"sneaker-41","product":"sneakers","quantity":1,"price":9000}]', 1),
(3684520291383726492, 'fan', 9000, 0, 0, '', '', '', 'confirmed', 0, 1799082173527210, 0, 0, 0, 1, '', '[{"sku":"sneaker-42","product":"sneakers","quantity":1,"price":9000}]', 1),
(3684520291398859269, 'fan', 27000, 0, 0, '', '', '', 'confirmed', 0, 1799082173534599, 0, 0, 0, 0, '', '[{"sku":"boot-41","product":"boots","quantity":3,"price":9000}]', 1),
(3684520291411933707, 'regular', 150, 0, 1, '', '', '', 'confirmed', 0, 1799082173540983, 0, 0, 0, 0, '', '[{"sku":"pin","product":"pin","quantity":1,"price":150,"points":1}]', 1),
(3684520291413527045, 'regular', 150, 0, 2, '', '', '', 'confirmed', 0, 1799082173541761, 0, 0, 0, 0, '', '[{"sku":"pin","product":"pin","quantity":1,"price":150,"points":2}]', 1),
(3684520291414899147, 'regular', 150, 0, 3, '', '', '', 'confirmed', 0, 1799082173542431, 0, 0, 0, 0, '', '[{"sku":"pin","product":"pin","quantity":1,"price":150,"points":3}]', 1),
(3684520291416914251, 'regular', 150, 0, 4, '', '', '', 'confirmed', 0, 1799082173543415, 0, 0, 0, 0, '', '[{"sku":"pin","product":"pin","quantity":1,"price":150,"points":4}]', 1),
(3684520291418384618, 'regular', 150, 0, 5, '', '', '', 'confirmed', 0, 1799082173544133, 0, 0, 0, 0, '', '[{"sku":"pin","product":"pin","quantity":1,"price":150,"points":5}]', 1),
(3684520291428168225, 'regular', 150, 0, 6, '', '', '', 'confirmed', 0, 1799082173548910, 0, 0, 0, 0, '', '[{"sku":"pin","product":"pin","quantity":1,"price":150,"points":6}]', 1),
(3684520291439415761, 'regular', 150, 0, 7, '', '', '', 'confirmed', 0, 1799082173554402, 0, 0, 0, 0, '', '[{"sku":"pin","product":"pin","quantity":1,"price":150,"points":7}]', 1),
(3684520291452398339, 'regular', 150, 0, 8, '', '', '', 'confirmed', 0, 1799082173560741, 0, 0, 0, 0, '', '[{"sku":"pin","product":"pin","quantity":1,"price":150,"points":8}]', 1),
(3684520291455325017, 'regular', 150, 0, 9, '', '', '', 'confirmed', 0, 1799082173562170, 0, 0, 0, 0, '', '[{"sku":"pin","product":"pin","quantity":1,"price":150,"points":9}]', 1),
(3684520291457718511, 'regular', 150, 0, 10, '', '', '', 'confirmed', 0, 1799082173563339, 0, 0, 0, 0, '', '[{"sku":"pin","product":"pin","quantity":1,"price":150,"points":10}]', 1),
(3684520291459555655, 'regular', 150, 0, 11, '', '', '', 'confirmed', 0, 1799082173564236, 0, 0, 0, 0, '', '[{"sku":"pin","product":"pin","quantity":1,"price":150,"points":11}]', 1),
(3684520291461540335, 'regular', 150, 0, 12, '', '', '', 'confirmed', 0, 1799082173565205, 0, 0, 0, 0, '', '[{"sku":"pin","product":"pin","quantity":1,"price":150,"points":12}]', 1),
(3684520291463357037, 'regular', 150, 0, 13, '', '', '', 'confirmed', 0, 1799082173566092, 0, 0, 0, 0, '', '[{"sku":"pin","product":"pin","quantity":1,"price":150,"points":13}]', 1),
(3684520291465138516, 'regular', 150, 0, 14, '', '', '', 'confirmed', 0, 1799082173566962, 0, 0, 0, 0, '', '[{"sku":"pin","product":"pin","quantity":1,"price":150,"points":14}]', 1),
(3684520291473795348, 'regular', 150, 0, 15, '', '', '', 'confirmed', 0, 1799082173571189, 0, 0, 0, 0, '', '[{"sku":"pin","product":"pin","quantity":1,"price":150,"points":15}]', 1),
(3684520291476732843, 'regular', 150, 0, 16, '', '', '', 'confirmed', 0, 1799082173572623, 0, 0, 0, 0, '', '[{"sku":"pin","product":"pin","quantity":1,"price":150,"points":16}]', 1),
(3684520291480050477, 'regular', 150, 0, 17, '', '', '', 'confirmed', 0, 1799082173574243, 0, 0, 0, 0, '', '[{"sku":"pin","product":"pin","quantity":1,"price":150,"points":17}]', 1),
(3684520291483824541, 'regular', 150, 0, 18, '', '', '', 'confirmed', 0, 1799082173576086, 0, 0, 0, 0, '', '[{"sku":"pin","product":"pin","quantity":1,"price":150,"points":18}]', 1),
(3684520291490296618, 'regular', 150, 0, 19, '', '', '', 'confirmed', 0, 1799082173579246, 0, 0, 0, 0, '', '[{"sku":"pin","product":"pin","quantity":1,"price":150,"points":19}]', 1),
(3684520291498342840, 'regular', 150, 0, 20, '', '', '', 'confirmed', 0, 1799082173583175, 0, 0, 0, 0, '', '[{"sku":"pin","product":"pin","quantity":1,"price":150,"points":20}]', 1),
(3684520291500485029, 'regular', 150, 0, 21, '', '', '', 'confirmed', 0, 1799082173584221, 0, 0, 0, 0, '', '[{"sku":"pin","product":"pin","quantity":1,"price":150,"points":21}]', 1),
(3684520291502168741, 'regular', 150, 0, 22, '', '', '', 'confirmed', 0, 1799082173585043, 0, 0, 0, 0, '', '[{"sku":"pin","product":"pin","quantity":1,"price":150,"points":22}]', 1),
(3684520291515138241, 'regular', 150, 0, 23, '', '', '', 'confirmed', 0, 1799082173591376, 0, 0, 0, 0, '', '[{"sku":"pin","product":"pin","quantity":1,"price":150,"points":23}]', 1),
(3684520291518159238, 'regular', 150, 0, 24, '', '', '', 'confirmed', 0, 1799082173592851, 0, 0, 0, 0, '', '[{"sku":"pin","product":"pin","quantity":1,"price":150,"points":24}]', 1),
(3684520291523144328, 'regular', 150, 0, 25, '', '', '', 'confirmed', 0, 1799082173595285, 0, 0, 0, 0, '', '[{"sku":"pin","product":"pin","quantity":1,"price":150,"points":25}]', 1),
(3684520291528457181, 'regular', 150, 0, 26, '', '', '', 'confirmed', 0, 1799082173597879, 0, 0, 0, 0, '', '[{"sku":"pin","product":"pin","quantity":1,"price":150,"points":26}]', 1),
(3684520291532309387, 'regular', 150, 0, 27, '', '', '', 'confirmed', 0, 1799082173599760, 0, 0, 0, 0, '', '[{"sku":"pin","product":"pin","quantity":1,"price":150,"points":27}]', 1),
(3684520291544182886, 'regular', 150, 0, 28, '', '', '', 'confirmed', 0, 1799082173605558, 0, 0, 0, 0, '', '[{"sku":"pin","product":"pin","quantity":1,"price":150,"points":28}]', 1),
(3684520291546878692, 'regular', 150, 0, 29, '', '', '', 'confirmed', 0, 1799082173606874, 0, 0, 0, 0, '', '[{"sku":"pin","product":"pin","quantity":1,"price":150,"points":29}]', 1),
(3684520291555342867, 'regular', 150, 0, 30, '', '', '', 'confirmed', 0, 1799082173611007, 0, 0, 0, 0, '', '[{"sku":"pin","product":"pin","quantity":1,"price":150,"points":30}]', 1),
(3684520291563649100, 'regular', 150, 0, 31, '', '', '', 'confirmed', 0, 1799082173615063, 0, 0, 0, 0, '', '[{"sku":"pin","product":"pin","quantity":1,"price":150,"points":31}]', 1),
(3684520291571546978, 'regular', 150, 0, 32, '', '', '', 'confirmed', 0, 1799082173618919, 0, 0, 0, 0, '', '[{"sku":"pin","product":"pin","quantity":1,"price":150,"points":32}]', 1),
(3684520291580465520, 'regular', 150, 0, 33, '', '', '', 'confirmed', 0, 1799082173623274, 0, 0, 0, 0, '', '[{"sku":"pin","product":"pin","quantity":1,"price":150,"points":33}]', 1),
(3684520291588139024, 'regular', 150, 0, 34, '', '', '', 'confirmed', 0, 1799082173627021, 0, 0, 0, 0, '', '[{"sku":"pin","product":"pin","quantity":1,"price":150,"points":34}]', 1);
insert into outbox (id, created_at, size, events) values
(3684520288468345224, 1799082172103684, 2, '{"id":"evt_cjyfyh5ce7nt36mcrkfo0","type":"stock.adjusted","timestamp":"2027-01-04T17:02:52.103684Z","data":{"sku":"tee","delta":100,"available":100,"held":0,"sold":0,"reason":"Anfangsbestand"}}
{"id":"evt_cjyfyh5ce7nt36mcrkfo1","type":"stock.restocked","timestamp":"2027-01-04T17:02:52.103684Z","data":{"sku":"tee","delta":100,"available":100,"held":0,"sold":0,"reason":"Anfangsbestand"}}
'),
(3684520288478992368, 1799082172108882, 2, '{"id":"evt_tz2hm4bbzbinj2yjwp6i0","type":"stock.adjusted","timestamp":"2027-01-04T17:02:52.108882Z","data":{"sku":"cap","delta":50,"available":50,"held":0,"sold":0,"reason":"Anfangsbestand"}}
{"id":"evt_tz2hm4bbzbinj2yjwp6i1","type":"stock.restocked","timestamp":"2027-01-04T17:02:52.108882Z","data":{"sku":"cap","delta":50,"available":50,"held":0,"sold":0,"reason":"Anfangsbestand"}}
'),
(3684520288500675536, 1799082172119470, 2, '{"id":"evt_upnjmgjzxso5ltw4oiqg0","type":"stock.adjusted","timestamp":"2027-01-04T17:02:52.11947Z","data":{"sku":"pin","delta":100,"available":100,"held":0,"sold":0,"reason":"Anfangsbestand"}}
{"id":"evt_upnjmgjzxso5ltw4oiqg1","type":"stock.restocked","timestamp":"2027-01-04T17:02:52.11947Z","data":{"sku":"pin","delta":100,"available":100,"held":0,"sold":0,"reason":"Anfangsbestand"}}
'),
(3684520288514011720, 1799082172125982, 2, '{"id":"evt_mjupkwanesq4noceuqif0","type":"stock.adjusted","timestamp":"2027-01-04T17:02:52.125982Z","data":{"sku":"A/4 50%","delta":9,"available":9,"held":0,"sold":0,"reason":"Anfangsbestand"}}
{"id":"evt_mjupkwanesq4noceuqif1","type":"stock.restocked","timestamp":"2027-01-04T17:02:52.125982Z","data":{"sku":"A/4 50%","delta":9,"available":9,"held":0,"sold":0,"reason":"Anfangsbestand"}}
'),
(3684520288530684456, 1799082172134123, 1, '{"id":"evt_e6uaaxgidpn3qwhlzpdg0","type":"stock.adjusted","timestamp":"2027-01-04T17:02:52.134123Z","data":{"sku":"cap","delta":-10,"available":40,"held":0,"sold":0}}
'),
(3684520288537471824, 1799082172137437, 2, '{"id":"evt_yziomcwylll7zdllzvvn0","type":"stock.adjusted","timestamp":"2027-01-04T17:02:52.137437Z","data":{"sku":"saga-a","delta":3,"available":3,"held":0,"sold":0,"reason":"Anfangsbestand"}}
{"id":"evt_yziomcwylll7zdllzvvn1","type":"stock.restocked","timestamp":"2027-01-04T17:02:52.137437Z","data":{"sku":"saga-a","delta":3,"available":3,"held":0,"sold":0,"reason":"Anfangsbestand"}}
'),
(3684520288548939968, 1799082172143037, 2, '{"id":"evt_lbgnc2eahk4rpiqi4l6r0","type":"stock.adjusted","timestamp":"2027-01-04T17:02:52.143037Z","data":{"sku":"saga-b","delta":10,"available":10,"held":0,"sold":0,"reason":"Anfangsbestand"}}
{"id":"evt_lbgnc2eahk4rpiqi4l6r1","type":"stock.restocked","timestamp":"2027-01-04T17:02:52.143037Z","data":{"sku":"saga-b","delta":10,"available":10,"held":0,"sold":0,"reason":"Anfangsbestand"}}
'),
(3684520288560527040, 1799082172148694, 2, '{"id":"evt_w22lxcujl4nv5uduw5rr0","type":"stock.adjusted","timestamp":"2027-01-04T17:02:52.148694Z","data":{"sku":"saga-z","delta":10,"available":10,"held":0,"sold":0,"reason":"Anfangsbestand"}}
{"id":"evt_w22lxcujl4nv5uduw5rr1","type":"stock.restocked","timestamp":"2027-01-04T17:02:52.148694Z","data":{"sku":"saga-z","delta":10,"available":10,"held":0,"sold":0,"reason":"Anfangsbestand"}}
'),
(3684520288565355592, 1799082172151052, 1, '{"id":"evt_cks565chgtuhm4rc4ppn0","type":"points.adjusted","timestamp":"2027-01-04T17:02:52.151052Z","data":{"member":"regular","balance":5000,"held":0,"delta":5000,"reason":"Geburtstag 🎂"}}
'),
(3684520288574041344, 1799082172155293, 1, '{"id":"evt_qy6ghceoxwwjdkebcze20","type":"points.adjusted","timestamp":"2027-01-04T17:02:52.155293Z","data":{"member":"regular","balance":4995,"held":0,"delta":-5}}
'),
(3684520288645344584, 1799082172190109, 2, '{"id":"evt_yappjdmxsp6nhgvaewti0","type":"points.adjusted","timestamp":"2027-01-04T17:02:52.190109Z","data":{"member":"imported","balance":700,"held":0,"delta":700,"reason":"opening balance"}}
{"id":"evt_yappjdmxsp6nhgvaewti1","type":"points.adjusted","timestamp":"2027-01-04T17:02:52.190109Z","data":{"member":"Zoë","balance":1200,"held":0,"delta":1200,"reason":"opening balance"}}
'),
(3684520288747037952, 1799082172239764, 2, '{"id":"evt_6v3tw6qvbjm3c4vpn5760","type":"stock.adjusted","timestamp":"2027-01-04T17:02:52.239764Z","data":{"sku":"tee","delta":7,"available":107,"held":0,"sold":0,"reason":"import"}}
{"id":"evt_6v3tw6qvbjm3c4vpn5761","type":"stock.adjusted","timestamp":"2027-01-04T17:02:52.239764Z","data":{"sku":"cap","delta":3,"available":43,"held":0,"sold":0,"reason":"import"}}
'),
(3684520288766730456, 1799082172249380, 1, '{"id":"evt_vm76jm56yov474lx6pjm0","type":"coupon.updated","timestamp":"2027-01-04T17:02:52.24938Z","data":{"code":"WELCOME","amount_off":300,"percent_off":null,"max_discount":null,"min_subtotal":500,"starts_at":null,"ends_at":null,"quantity":10,"limit_per_member":3,"claim_ends_at":null,"claim_on_order":false,"status":"active","claimed":0,"used":0,"revision":1}}
'),
(3684520288776121704, 1799082172253965, 1, '{"id":"evt_dhkxicsbsd5zgn5u3tgu0","type":"coupon.updated","timestamp":"2027-01-04T17:02:52.253965Z","data":{"code":"DATED","amount_off":null,"percent_off":10,"max_discount":150,"min_subtotal":null,"starts_at":"2020-01-01T00:00:00Z","ends_at":"2200-01-01T00:00:00Z","quantity":null,"limit_per_member":1,"claim_ends_at":null,"claim_on_order":false,"status":"active","claimed":0,"used":0,"revision":1}}
'),
(3684520288778525144, 1799082172255139, 1, '{"id":"evt_4zu636n6hrhh5sqprgky0","type":"coupon.updated","timestamp":"2027-01-04T17:02:52.255139Z","data":{"code":"TYPED","amount_off":null,"percent_off":5,"max_discount":null,"min_subtotal":null,"starts_at":null,"ends_at":null,"quantity":null,"limit_per_member":1,"claim_ends_at":null,"claim_on_order":true,"status":"active","claimed":0,"used":0,"revision":1}}
'),
(3684520288779996912, 1799082172255857, 1, '{"id":"evt_sj655qpfuli3v7rih3xu0","type":"coupon.updated","timestamp":"2027-01-04T17:02:52.255857Z","data":{"code":"LAPSED","amount_off":50,"percent_off":null,"max_discount":null,"min_subtotal":null,"starts_at":null,"ends_at":"2027-01-04T17:02:53.25564Z","quantity":null,"limit_per_member":1,"claim_ends_at":null,"claim_on_order":false,"status":"active","claimed":0,"used":0,"revision":1}}
'),
(3684520288781655776, 1799082172256667, 1, '{"id":"evt_xe7hgwpo3hwwaf4zv4xm0","type":"coupon.claimed","timestamp":"2027-01-04T17:02:52.256667Z","data":{"id":"clm_368gblpi8pmhd","coupon":"LAPSED","member":"Zoë","status":"unused","amount_off":50,"percent_off":null,"max_discount":null,"min_subtotal":null,"starts_at":null,"ends_at":"2027-01-04T17:02:53.25564Z","created_at":"2027-01-04T17:02:52.256667Z"}}
'),
(3684520288788106984, 1799082172259817, 1, '{"id":"evt_fkfmmy6grs5vjv7now720","type":"coupon.updated","timestamp":"2027-01-04T17:02:52.259817Z","data":{"code":"KIŞ20","amount_off":null,"percent_off":20,"max_discount":null,"min_subtotal":null,"starts_at":null,"ends_at":null,"quantity":null,"limit_per_member":1,"claim_ends_at":null,"claim_on_order":false,"status":"active","claimed":0,"used":0,"revision":1}}
'),
(3684520288795047496, 1799082172263206, 1, '{"id":"evt_cisrn2vuzj5pwq3pbhrv0","type":"coupon.updated","timestamp":"2027-01-04T17:02:52.263206Z","data":{"code":"kış20","amount_off":20,"percent_off":null,"max_discount":null,"min_subtotal":null,"starts_at":null,"ends_at":null,"quantity":null,"limit_per_member":1,"claim_ends_at":null,"claim_on_order":false,"status":"active","claimed":0,"used":0,"revision":1}}
'),
(3684520288801182064, 1799082172266202, 1, '{"id":"evt_7vdo7tgq2t6jno335uja0","type":"coupon.claimed","timestamp":"2027-01-04T17:02:52.266202Z","data":{"id":"clm_368gblpirdk1e","coupon":"KIŞ20","member":"Zoë","status":"unused","amount_off":null,"percent_off":20,"max_discount":null,"min_subtotal":null,"starts_at":null,"ends_at":null,"created_at":"2027-01-04T17:02:52.266202Z"}}
'),
(3684520288803015496, 1799082172267097, 1, '{"id":"evt_xhd7chk35kck2qa6jylv0","type":"coupon.claimed","timestamp":"2027-01-04T17:02:52.267097Z","data":{"id":"clm_368gblpit5i3v","coupon":"kış20","member":"Zoë","status":"unused","amount_off":20,"percent_off":null,"max_discount":null,"min_subtotal":null,"starts_at":null,"ends_at":null,"created_at":"2027-01-04T17:02:52.267097Z"}}
'),
(3684520288804326040, 1799082172267737, 1, '{"id":"evt_nyu66hmniich7xqtvjrh0","type":"coupon.claimed","timestamp":"2027-01-04T17:02:52.267737Z","data":{"id":"clm_368gblpiudii4","coupon":"DATED","member":"Zoë","status":"unused","amount_off":null,"percent_off":10,"max_discount":150,"min_subtotal":null,"starts_at":"2020-01-01T00:00:00Z","ends_at":"2200-01-01T00:00:00Z","created_at":"2027-01-04T17:02:52.267737Z"}}
'),
(3684520288808061592, 1799082172269561, 1, '{"id":"evt_tkspaoe2gbk6h7jikh250","type":"coupon.claimed","timestamp":"2027-01-04T17:02:52.269561Z","data":{"id":"clm_368gblpj1vi3l","coupon":"WELCOME","member":"Zoë","status":"unused","amount_off":300,"percent_off":null,"max_discount":null,"min_subtotal":500,"starts_at":null,"ends_at":null,"created_at":"2027-01-04T17:02:52.269561Z"}}
'),
(3684520288811107320, 1799082172271048, 1, '{"id":"evt_x6ilsg7r5yr4447mvcm30","type":"coupon.claimed","timestamp":"2027-01-04T17:02:52.271048Z","data":{"id":"clm_368gblpj4sg4c","coupon":"WELCOME","member":"Zoë","status":"unused","amount_off":300,"percent_off":null,"max_discount":null,"min_subtotal":500,"starts_at":null,"ends_at":null,"created_at":"2027-01-04T17:02:52.271048Z"}}
'),
(3684520288820079752, 1799082172275429, 1, '{"id":"evt_iu2xrqa5ihujukiwehxi0","type":"coupon.claimed","timestamp":"2027-01-04T17:02:52.275429Z","data":{"id":"clm_368gblpjdeano","coupon":"WELCOME","member":"Zoë","status":"unused","amount_off":300,"percent_off":null,"max_discount":null,"min_subtotal":500,"starts_at":null,"ends_at":null,"created_at":"2027-01-04T17:02:52.275429Z"}}
'),
(3684520288822538800, 1799082172276630, 1, '{"id":"evt_yhbvkaywffpwyohojp660","type":"coupon.updated","timestamp":"2027-01-04T17:02:52.27663Z","data":{"code":"WELCOME","amount_off":250,"percent_off":null,"max_discount":null,"min_subtotal":500,"starts_at":null,"ends_at":null,"quantity":10,"limit_per_member":2,"claim_ends_at":null,"claim_on_order":false,"status":"active","claimed":3,"used":0,"revision":2}}
'),
(3684520288828803096, 1799082172279689, 1, '{"id":"evt_xvqu2akn47xw6isu7qvk0","type":"order.confirmed","timestamp":"2027-01-04T17:02:52.279689Z","data":{"id":"ord_368gblpjloihj","member":"Zoë","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:52.279689Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:52.279689Z","subtotal":4199,"discount":300,"total":3899,"points":1000,"amount_due":2899,"refunded_points":0,"refunded_amount":0,"coupon":"WELCOME","reference":"web-1","metadata":{"n":[1,2.5],"note":"für Oma"},"lines":[{"line":1,"sku":"tee","name":"T-shirt","quantity":2,"unit_price":1000,"discount":222,"points":456,"refunded_quantity":0,"metadata":{"gift":true}},{"line":2,"sku":null,"name":"Shipping","quantity":1,"unit_price":500,"discount":0,"points":128,"refunded_quantity":0},{"line":3,"sku":"cap","name":"Çap İstanbul","quantity":1,"unit_price":999,"discount":0,"points":256,"refunded_quantity":0},{"line":4,"sku":"ebook","name":"","quantity":1,"unit_price":700,"discount":78,"points":160,"refunded_quantity":0}]}}
'),
(3684520288836605776, 1799082172283498, 1, '{"id":"evt_iia6flnyndtaazqpjm3r0","type":"order.refunded","timestamp":"2027-01-04T17:02:52.283498Z","data":{"id":"ord_368gblpjloihj","member":"Zoë","status":"confirmed","version":2,"created_at":"2027-01-04T17:02:52.279689Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:52.279689Z","subtotal":4199,"discount":300,"total":3899,"points":1000,"amount_due":2899,"refunded_points":228,"refunded_amount":661,"coupon":"WELCOME","reference":"web-1","metadata":{"n":[1,2.5],"note":"für Oma"},"lines":[{"line":1,"sku":"tee","name":"T-shirt","quantity":2,"unit_price":1000,"discount":222,"points":456,"refunded_quantity":1,"metadata":{"gift":true}},{"line":2,"sku":null,"name":"Shipping","quantity":1,"unit_price":500,"discount":0,"points":128,"refunded_quantity":0},{"line":3,"sku":"cap","name":"Çap İstanbul","quantity":1,"unit_price":999,"discount":0,"points":256,"refunded_quantity":0},{"line":4,"sku":"ebook","name":"","quantity":1,"unit_price":700,"discount":78,"points":160,"refunded_quantity":0}]}}
'),
(3684520288844259920, 1799082172287236, 1, '{"id":"evt_tuhxlpa4tnsno524dqjp0","type":"order.held","timestamp":"2027-01-04T17:02:52.287236Z","data":{"id":"ord_368gblpk4g8li","member":"Zoë","status":"held","version":1,"created_at":"2027-01-04T17:02:52.287236Z","expires_at":"2027-01-04T17:12:52.287236Z","confirmed_at":null,"subtotal":2000,"discount":300,"total":1700,"points":100,"amount_due":1600,"refunded_points":0,"refunded_amount":0,"coupon":"WELCOME","lines":[{"line":1,"sku":"tee","name":"T-shirt","quantity":2,"unit_price":1000,"discount":300,"points":100,"refunded_quantity":0}]}}
'),
(3684520288848940776, 1799082172289521, 1, '{"id":"evt_wx53jqz36cgblzarlljn0","type":"order.held","timestamp":"2027-01-04T17:02:52.289521Z","data":{"id":"ord_368gblpk8v2vi","member":"anna","status":"held","version":1,"created_at":"2027-01-04T17:02:52.289521Z","expires_at":"2027-01-04T17:12:52.289521Z","confirmed_at":null,"subtotal":999,"discount":0,"total":999,"points":0,"amount_due":999,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"cap","name":"Çap İstanbul","quantity":1,"unit_price":999,"discount":0,"points":0,"refunded_quantity":0}]}}
'),
(3684520288852569256, 1799082172291293, 1, '{"id":"evt_3jxh5z6x4j5osxw4ym2z0","type":"order.extended","timestamp":"2027-01-04T17:02:52.291293Z","data":{"id":"ord_368gblpk8v2vi","member":"anna","status":"held","version":2,"created_at":"2027-01-04T17:02:52.289521Z","expires_at":"2027-01-04T17:17:52.291293Z","confirmed_at":null,"subtotal":999,"discount":0,"total":999,"points":0,"amount_due":999,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"cap","name":"Çap İstanbul","quantity":1,"unit_price":999,"discount":0,"points":0,"refunded_quantity":0}]}}
'),
(3684520288863639512, 1799082172296698, 1, '{"id":"evt_juizky7rrpch77zclv3m0","type":"order.held","timestamp":"2027-01-04T17:02:52.296698Z","data":{"id":"ord_368gblpkmvk0n","member":"anna","status":"held","version":1,"created_at":"2027-01-04T17:02:52.296698Z","expires_at":"2027-01-04T17:12:52.296698Z","confirmed_at":null,"subtotal":1000,"discount":0,"total":1000,"points":0,"amount_due":1000,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"tee","name":"T-shirt","quantity":1,"unit_price":1000,"discount":0,"points":0,"refunded_quantity":0}]}}
'),
(3684520288866213976, 1799082172297956, 1, '{"id":"evt_x6ypetzb6lgvkpa7754v0","type":"order.confirmed","timestamp":"2027-01-04T17:02:52.297956Z","data":{"id":"ord_368gblpkmvk0n","member":"anna","status":"confirmed","version":2,"created_at":"2027-01-04T17:02:52.296698Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:52.297956Z","subtotal":1000,"discount":0,"total":1000,"points":0,"amount_due":1000,"refunded_points":0,"refunded_amount":0,"payment_reference":"pi_1","lines":[{"line":1,"sku":"tee","name":"T-shirt","quantity":1,"unit_price":1000,"discount":0,"points":0,"refunded_quantity":0}]}}
'),
(3684520288884017104, 1799082172306648, 2, '{"id":"evt_oxfe5vs6omgmxa53lf5t0","type":"order.held","timestamp":"2027-01-04T17:02:52.306648Z","data":{"id":"ord_368gblpladgvq","member":"anna","status":"held","version":1,"created_at":"2027-01-04T17:02:52.306648Z","expires_at":"2027-01-04T17:12:52.306648Z","confirmed_at":null,"subtotal":1000,"discount":50,"total":950,"points":0,"amount_due":950,"refunded_points":0,"refunded_amount":0,"coupon":"TYPED","lines":[{"line":1,"sku":"tee","name":"T-shirt","quantity":1,"unit_price":1000,"discount":50,"points":0,"refunded_quantity":0}]}}
{"id":"evt_oxfe5vs6omgmxa53lf5t1","type":"coupon.claimed","timestamp":"2027-01-04T17:02:52.306648Z","data":{"id":"clm_368gblpladgvq","coupon":"TYPED","member":"anna","status":"used","order":"ord_368gblpladgvq","amount_off":null,"percent_off":5,"max_discount":null,"min_subtotal":null,"starts_at":null,"ends_at":null,"created_at":"2027-01-04T17:02:52.306648Z"}}
'),
(3684520288893780008, 1799082172311416, 1, '{"id":"evt_bimll2mbxcgvicdrubit0","type":"order.cancelled","timestamp":"2027-01-04T17:02:52.311416Z","data":{"id":"ord_368gblpladgvq","member":"anna","status":"cancelled","version":2,"created_at":"2027-01-04T17:02:52.306648Z","expires_at":null,"confirmed_at":null,"subtotal":1000,"discount":50,"total":950,"points":0,"amount_due":950,"refunded_points":0,"refunded_amount":0,"coupon":"TYPED","lines":[{"line":1,"sku":"tee","name":"T-shirt","quantity":1,"unit_price":1000,"discount":50,"points":0,"refunded_quantity":0}]}}
'),
(3684520288901929096, 1799082172315395, 1, '{"id":"evt_o2cvflurm6xxtxzvvosb0","type":"order.confirmed","timestamp":"2027-01-04T17:02:52.315395Z","data":{"id":"ord_368gblplrg6qm","member":"regular","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:52.315395Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:52.315395Z","subtotal":3000,"discount":0,"total":3000,"points":40,"amount_due":2960,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"tee","name":"T-shirt","quantity":3,"unit_price":1000,"discount":0,"points":40,"refunded_quantity":0}]}}
'),
(3684520288910171784, 1799082172319419, 1, '{"id":"evt_vzfmcb2wyolgmq22uhfu0","type":"order.cancelled","timestamp":"2027-01-04T17:02:52.319419Z","data":{"id":"ord_368gblplrg6qm","member":"regular","status":"cancelled","version":2,"created_at":"2027-01-04T17:02:52.315395Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:52.315395Z","subtotal":3000,"discount":0,"total":3000,"points":40,"amount_due":2960,"refunded_points":40,"refunded_amount":2960,"lines":[{"line":1,"sku":"tee","name":"T-shirt","quantity":3,"unit_price":1000,"discount":0,"points":40,"refunded_quantity":3}]}}
'),
(3684520288918530976, 1799082172323501, 1, '{"id":"evt_6a4rrrjaainfmbvf5bpe0","type":"order.held","timestamp":"2027-01-04T17:02:52.323501Z","data":{"id":"ord_368gblpmbaqge","member":"anna","status":"held","version":1,"created_at":"2027-01-04T17:02:52.323501Z","expires_at":"2027-01-04T17:02:53.323501Z","confirmed_at":null,"subtotal":1000,"discount":0,"total":1000,"points":0,"amount_due":1000,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"tee","name":"T-shirt","quantity":1,"unit_price":1000,"discount":0,"points":0,"refunded_quantity":0}]}}
'),
(3684520288926550056, 1799082172327417, 1, '{"id":"evt_tvlh4vyq2dor5dior4rz0","type":"order.confirmed","timestamp":"2027-01-04T17:02:52.327417Z","data":{"id":"ord_368gblpmivi9f","member":"regular","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:52.327417Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:52.327417Z","subtotal":1998,"discount":0,"total":1998,"points":1998,"amount_due":0,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"cap","name":"Çap İstanbul","quantity":2,"unit_price":999,"discount":0,"points":1998,"refunded_quantity":0}]}}
'),
(3684520288934884384, 1799082172331486, 1, '{"id":"evt_xfeh77z6kkr4r6f4uq750","type":"order.refunded","timestamp":"2027-01-04T17:02:52.331486Z","data":{"id":"ord_368gblpmivi9f","member":"regular","status":"refunded","version":2,"created_at":"2027-01-04T17:02:52.327417Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:52.327417Z","subtotal":1998,"discount":0,"total":1998,"points":1998,"amount_due":0,"refunded_points":1998,"refunded_amount":0,"lines":[{"line":1,"sku":"cap","name":"Çap İstanbul","quantity":2,"unit_price":999,"discount":0,"points":1998,"refunded_quantity":2}]}}
'),
(3684520288942556888, 1799082172335232, 2, '{"id":"evt_k7mppdfnw6l4myvg4cg70","type":"order.confirmed","timestamp":"2027-01-04T17:02:52.335232Z","data":{"id":"ord_368gblpn280ii","member":"bo","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:52.335232Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:52.335232Z","subtotal":1000,"discount":50,"total":950,"points":0,"amount_due":950,"refunded_points":0,"refunded_amount":0,"coupon":"TYPED","lines":[{"line":1,"sku":"tee","name":"T-shirt","quantity":1,"unit_price":1000,"discount":50,"points":0,"refunded_quantity":0}]}}
{"id":"evt_k7mppdfnw6l4myvg4cg71","type":"coupon.claimed","timestamp":"2027-01-04T17:02:52.335232Z","data":{"id":"clm_368gblpn280ii","coupon":"TYPED","member":"bo","status":"used","order":"ord_368gblpn280ii","amount_off":null,"percent_off":5,"max_discount":null,"min_subtotal":null,"starts_at":null,"ends_at":null,"created_at":"2027-01-04T17:02:52.335232Z"}}
'),
(3684520288948390632, 1799082172338081, 1, '{"id":"evt_7sb75z4f5fyjsqumxxt60","type":"order.confirmed","timestamp":"2027-01-04T17:02:52.338081Z","data":{"id":"ord_368gblpn7q2dd","member":"bo","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:52.338081Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:52.338081Z","subtotal":1000,"discount":0,"total":1000,"points":0,"amount_due":1000,"refunded_points":0,"refunded_amount":0,"reference":"web-2 ","lines":[{"line":1,"sku":"tee","name":"T-shirt","quantity":1,"unit_price":1000,"discount":0,"points":0,"refunded_quantity":0}]}}
'),
(3684520288951587472, 1799082172339642, 1, '{"id":"evt_spve3oeoggxxo3q45mu40","type":"order.confirmed","timestamp":"2027-01-04T17:02:52.339642Z","data":{"id":"ord_368gblpnarkpj","member":"bo","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:52.339642Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:52.339642Z","subtotal":1000,"discount":0,"total":1000,"points":0,"amount_due":1000,"refunded_points":0,"refunded_amount":0,"reference":"café","lines":[{"line":1,"sku":"tee","name":"T-shirt","quantity":1,"unit_price":1000,"discount":0,"points":0,"refunded_quantity":0}]}}
'),
(3684520288968736008, 1799082172348015, 2, '{"id":"evt_roldmzalw2yplyx4ko5v0","type":"order.confirmed","timestamp":"2027-01-04T17:02:52.348015Z","data":{"id":"ord_368gblpnr6u12","member":"bo","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:52.348015Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:52.348015Z","subtotal":1999,"discount":0,"total":1999,"points":0,"amount_due":1999,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"tee","name":"T-shirt","quantity":1,"unit_price":1000,"discount":0,"points":0,"refunded_quantity":0},{"line":2,"sku":"cap","name":"Çap İstanbul","quantity":1,"unit_price":999,"discount":0,"points":0,"refunded_quantity":0}]}}
{"id":"evt_roldmzalw2yplyx4ko5v1","type":"order.confirmed","timestamp":"2027-01-04T17:02:52.348015Z","data":{"id":"ord_368gblpnr6u13","member":"anna","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:52.348015Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:52.348015Z","subtotal":700,"discount":0,"total":700,"points":0,"amount_due":700,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"ebook","name":"","quantity":1,"unit_price":700,"discount":0,"points":0,"refunded_quantity":0}]}}
'),
(3684520288981994672, 1799082172354489, 2, '{"id":"evt_bjezwwlagehndtxfmj5p0","type":"stock.adjusted","timestamp":"2027-01-04T17:02:52.354489Z","data":{"sku":"drop","delta":20,"available":20,"held":0,"sold":0,"reason":"Anfangsbestand"}}
{"id":"evt_bjezwwlagehndtxfmj5p1","type":"stock.restocked","timestamp":"2027-01-04T17:02:52.354489Z","data":{"sku":"drop","delta":20,"available":20,"held":0,"sold":0,"reason":"Anfangsbestand"}}
'),
(3684520288991802200, 1799082172359278, 1, '{"id":"evt_ypfnuarujyc7ehm563cc0","type":"order.held","timestamp":"2027-01-04T17:02:52.359278Z","data":{"id":"ord_368gblpoh6scb","member":"fan","status":"held","version":1,"created_at":"2027-01-04T17:02:52.359278Z","expires_at":"2027-01-04T17:02:53.359278Z","confirmed_at":null,"subtotal":5000,"discount":0,"total":5000,"points":0,"amount_due":5000,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"drop","name":"","quantity":1,"unit_price":5000,"discount":0,"points":0,"refunded_quantity":0}]}}
'),
(3684520291253505752, 1799082173463625, 2, '{"id":"evt_alfawwjd5zaxuzc6zjgx0","type":"order.expired","timestamp":"2027-01-04T17:02:53.463625Z","data":{"id":"ord_368gblpmbaqge","member":"anna","status":"expired","version":2,"created_at":"2027-01-04T17:02:52.323501Z","expires_at":"2027-01-04T17:02:53.323501Z","confirmed_at":null,"subtotal":1000,"discount":0,"total":1000,"points":0,"amount_due":1000,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"tee","name":"T-shirt","quantity":1,"unit_price":1000,"discount":0,"points":0,"refunded_quantity":0}]}}
{"id":"evt_alfawwjd5zaxuzc6zjgx1","type":"order.expired","timestamp":"2027-01-04T17:02:53.463625Z","data":{"id":"ord_368gblpoh6scb","member":"fan","status":"expired","version":2,"created_at":"2027-01-04T17:02:52.359278Z","expires_at":"2027-01-04T17:02:53.359278Z","confirmed_at":null,"subtotal":5000,"discount":0,"total":5000,"points":0,"amount_due":5000,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"drop","name":"","quantity":1,"unit_price":5000,"discount":0,"points":0,"refunded_quantity":0}]}}
'),
(3684520291264517040, 1799082173469002, 1, '{"id":"evt_3tfjmho2tmpsx6i4sjhp0","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.469002Z","data":{"id":"ord_368gblrs8kk5p","member":"fan","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.469002Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.469002Z","subtotal":5000,"discount":0,"total":5000,"points":0,"amount_due":5000,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"drop","name":"","quantity":1,"unit_price":5000,"discount":0,"points":0,"refunded_quantity":0}]}}
'),
(3684520291277745944, 1799082173475461, 1, '{"id":"evt_2rdjhrabgzq4l2odht5z0","type":"order.held","timestamp":"2027-01-04T17:02:53.475461Z","data":{"id":"ord_368gblrsl8aai","member":"fan","status":"held","version":1,"created_at":"2027-01-04T17:02:53.475461Z","expires_at":"2027-01-04T17:12:53.475461Z","confirmed_at":null,"subtotal":5000,"discount":0,"total":5000,"points":0,"amount_due":5000,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"drop","name":"","quantity":1,"unit_price":5000,"discount":0,"points":0,"refunded_quantity":0}]}}
'),
(3684520291285547336, 1799082173479271, 2, '{"id":"evt_bzbmytexkesgmomc3weu0","type":"stock.adjusted","timestamp":"2027-01-04T17:02:53.479271Z","data":{"sku":"lowered","delta":20,"available":20,"held":0,"sold":0,"reason":"Anfangsbestand"}}
{"id":"evt_bzbmytexkesgmomc3weu1","type":"stock.restocked","timestamp":"2027-01-04T17:02:53.479271Z","data":{"sku":"lowered","delta":20,"available":20,"held":0,"sold":0,"reason":"Anfangsbestand"}}
'),
(3684520291293973592, 1799082173483385, 1, '{"id":"evt_lhowuh2p4c7mmxv5o5dy0","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.483385Z","data":{"id":"ord_368gblrt4nik9","member":"fan","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.483385Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.483385Z","subtotal":300,"discount":0,"total":300,"points":0,"amount_due":300,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"lowered","name":"","quantity":3,"unit_price":100,"discount":0,"points":0,"refunded_quantity":0}]}}
'),
(3684520291318112008, 1799082173495171, 2, '{"id":"evt_zpeplch5hen2qxntj4nv0","type":"stock.adjusted","timestamp":"2027-01-04T17:02:53.495171Z","data":{"sku":"backdated","delta":20,"available":20,"held":0,"sold":0,"reason":"Anfangsbestand"}}
{"id":"evt_zpeplch5hen2qxntj4nv1","type":"stock.restocked","timestamp":"2027-01-04T17:02:53.495171Z","data":{"sku":"backdated","delta":20,"available":20,"held":0,"sold":0,"reason":"Anfangsbestand"}}
'),
(3684520291326259280, 1799082173499150, 1, '{"id":"evt_4aaxtc7v2wsbvixm5p5h0","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.49915Z","data":{"id":"ord_368gblru3gsiq","member":"fan","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.49915Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.49915Z","subtotal":200,"discount":0,"total":200,"points":0,"amount_due":200,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"backdated","name":"","quantity":2,"unit_price":100,"discount":0,"points":0,"refunded_quantity":0}]}}
'),
(3684520291346430736, 1799082173508999, 2, '{"id":"evt_w5uw2jkjewsqhehplv2d0","type":"stock.adjusted","timestamp":"2027-01-04T17:02:53.508999Z","data":{"sku":"sneaker-41","delta":20,"available":20,"held":0,"sold":0,"reason":"Anfangsbestand"}}
{"id":"evt_w5uw2jkjewsqhehplv2d1","type":"stock.restocked","timestamp":"2027-01-04T17:02:53.508999Z","data":{"sku":"sneaker-41","delta":20,"available":20,"held":0,"sold":0,"reason":"Anfangsbestand"}}
'),
(3684520291367757056, 1799082173519412, 2, '{"id":"evt_o4j7udsas6kqmyaggrti0","type":"stock.adjusted","timestamp":"2027-01-04T17:02:53.519412Z","data":{"sku":"sneaker-42","delta":20,"available":20,"held":0,"sold":0,"reason":"Anfangsbestand"}}
{"id":"evt_o4j7udsas6kqmyaggrti1","type":"stock.restocked","timestamp":"2027-01-04T17:02:53.519412Z","data":{"sku":"sneaker-42","delta":20,"available":20,"held":0,"sold":0,"reason":"Anfangsbestand"}}
'),
(3684520291375909992, 1799082173523393, 1, '{"id":"evt_4ppr2ap2rak3c6lf4bjr0","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.523393Z","data":{"id":"ord_368gblrvis24l","member":"fan","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.523393Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.523393Z","subtotal":9000,"discount":0,"total":9000,"points":0,"amount_due":9000,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"sneaker-41","name":"","quantity":1,"unit_price":9000,"discount":0,"points":0,"refunded_quantity":0}]}}
'),
(3684520291383726744, 1799082173527210, 1, '{"id":"evt_ezvtp5lsce3jnrmdcoqv0","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.52721Z","data":{"id":"ord_368gblrvqakcs","member":"fan","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.52721Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.52721Z","subtotal":9000,"discount":0,"total":9000,"points":0,"amount_due":9000,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"sneaker-42","name":"","quantity":1,"unit_price":9000,"discount":0,"points":0,"refunded_quantity":0}]}}
'),
(3684520291392054008, 1799082173531276, 2, '{"id":"evt_xoxwlf7fbu4kvicixku20","type":"stock.adjusted","timestamp":"2027-01-04T17:02:53.531276Z","data":{"sku":"boot-41","delta":20,"available":20,"held":0,"sold":0,"reason":"Anfangsbestand"}}
{"id":"evt_xoxwlf7fbu4kvicixku21","type":"stock.restocked","timestamp":"2027-01-04T17:02:53.531276Z","data":{"sku":"boot-41","delta":20,"available":20,"held":0,"sold":0,"reason":"Anfangsbestand"}}
'),
(3684520291398859328, 1799082173534599, 1, '{"id":"evt_ug6kmnybfs5tr4np2scs0","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.534599Z","data":{"id":"ord_368gbls08oeg5","member":"fan","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.534599Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.534599Z","subtotal":27000,"discount":0,"total":27000,"points":0,"amount_due":27000,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"boot-41","name":"","quantity":3,"unit_price":9000,"discount":0,"points":0,"refunded_quantity":0}]}}
'),
(3684520291411934528, 1799082173540983, 1, '{"id":"evt_3syhz7nszcbenvxkqkbz0","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.540983Z","data":{"id":"ord_368gbls0l7egb","member":"regular","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.540983Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.540983Z","subtotal":150,"discount":0,"total":150,"points":1,"amount_due":149,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"pin","name":"","quantity":1,"unit_price":150,"discount":0,"points":1,"refunded_quantity":0}]}}
'),
(3684520291413527648, 1799082173541761, 1, '{"id":"evt_rblp5vthnbxu4xxlc3ef0","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.541761Z","data":{"id":"ord_368gbls0mo2g5","member":"regular","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.541761Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.541761Z","subtotal":150,"discount":0,"total":150,"points":2,"amount_due":148,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"pin","name":"","quantity":1,"unit_price":150,"discount":0,"points":2,"refunded_quantity":0}]}}
'),
(3684520291414899064, 1799082173542431, 1, '{"id":"evt_n7lnrve3vbelby6bn3ku0","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.542431Z","data":{"id":"ord_368gbls0o1ueb","member":"regular","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.542431Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.542431Z","subtotal":150,"discount":0,"total":150,"points":3,"amount_due":147,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"pin","name":"","quantity":1,"unit_price":150,"discount":0,"points":3,"refunded_quantity":0}]}}
'),
(3684520291416914776, 1799082173543415, 1, '{"id":"evt_qxpjzpx2buvue5ikyiw20","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.543415Z","data":{"id":"ord_368gbls0pveab","member":"regular","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.543415Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.543415Z","subtotal":150,"discount":0,"total":150,"points":4,"amount_due":146,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"pin","name":"","quantity":1,"unit_price":150,"discount":0,"points":4,"refunded_quantity":0}]}}
'),
(3684520291418385328, 1799082173544133, 1, '{"id":"evt_5ftkoetb563j7srwq4uw0","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.544133Z","data":{"id":"ord_368gbls0rca7a","member":"regular","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.544133Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.544133Z","subtotal":150,"discount":0,"total":150,"points":5,"amount_due":145,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"pin","name":"","quantity":1,"unit_price":150,"discount":0,"points":5,"refunded_quantity":0}]}}
'),
(3684520291428168448, 1799082173548910, 1, '{"id":"evt_gt6revn7pm4scnhqh2aw0","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.54891Z","data":{"id":"ord_368gbls14msh1","member":"regular","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.54891Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.54891Z","subtotal":150,"discount":0,"total":150,"points":6,"amount_due":144,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"pin","name":"","quantity":1,"unit_price":150,"discount":0,"points":6,"refunded_quantity":0}]}}
'),
(3684520291439415792, 1799082173554402, 1, '{"id":"evt_liyiwqdhmmtzebtozdof0","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.554402Z","data":{"id":"ord_368gbls1fe4eh","member":"regular","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.554402Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.554402Z","subtotal":150,"discount":0,"total":150,"points":7,"amount_due":143,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"pin","name":"","quantity":1,"unit_price":150,"discount":0,"points":7,"refunded_quantity":0}]}}
'),
(3684520291452399200, 1799082173560741, 1, '{"id":"evt_bkud3visxapc4frke6w20","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.560741Z","data":{"id":"ord_368gbls1rqao3","member":"regular","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.560741Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.560741Z","subtotal":150,"discount":0,"total":150,"points":8,"amount_due":142,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"pin","name":"","quantity":1,"unit_price":150,"discount":0,"points":8,"refunded_quantity":0}]}}
'),
(3684520291455325960, 1799082173562170, 1, '{"id":"evt_yuqe5eieenglj3l7bwi40","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.56217Z","data":{"id":"ord_368gbls1ujkqp","member":"regular","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.56217Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.56217Z","subtotal":150,"discount":0,"total":150,"points":9,"amount_due":141,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"pin","name":"","quantity":1,"unit_price":150,"discount":0,"points":9,"refunded_quantity":0}]}}
'),
(3684520291457719032, 1799082173563339, 1, '{"id":"evt_eb4qaywrpmwxb6ic63ff0","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.563339Z","data":{"id":"ord_368gbls20sm7f","member":"regular","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.563339Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.563339Z","subtotal":150,"discount":0,"total":150,"points":10,"amount_due":140,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"pin","name":"","quantity":1,"unit_price":150,"discount":0,"points":10,"refunded_quantity":0}]}}
'),
(3684520291459556296, 1799082173564236, 1, '{"id":"evt_ketf6rvkhieh5wkceheb0","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.564236Z","data":{"id":"ord_368gbls22koa7","member":"regular","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.564236Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.564236Z","subtotal":150,"discount":0,"total":150,"points":11,"amount_due":139,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"pin","name":"","quantity":1,"unit_price":150,"discount":0,"points":11,"refunded_quantity":0}]}}
'),
(3684520291461541256, 1799082173565205, 1, '{"id":"evt_rlwlrp4gt27u3yespdgs0","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.565205Z","data":{"id":"ord_368gbls24haff","member":"regular","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.565205Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.565205Z","subtotal":150,"discount":0,"total":150,"points":12,"amount_due":138,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"pin","name":"","quantity":1,"unit_price":150,"discount":0,"points":12,"refunded_quantity":0}]}}
'),
(3684520291463357600, 1799082173566092, 1, '{"id":"evt_bl2h6a6n4vsxm3dergr70","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.566092Z","data":{"id":"ord_368gbls268ojd","member":"regular","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.566092Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.566092Z","subtotal":150,"discount":0,"total":150,"points":13,"amount_due":137,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"pin","name":"","quantity":1,"unit_price":150,"discount":0,"points":13,"refunded_quantity":0}]}}
'),
(3684520291465139504, 1799082173566962, 1, '{"id":"evt_waigrrc5if5yxz57ep670","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.566962Z","data":{"id":"ord_368gbls27v4ak","member":"regular","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.566962Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.566962Z","subtotal":150,"discount":0,"total":150,"points":14,"amount_due":136,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"pin","name":"","quantity":1,"unit_price":150,"discount":0,"points":14,"refunded_quantity":0}]}}
'),
(3684520291473796944, 1799082173571189, 1, '{"id":"evt_sur26xfzoat74lihobhv0","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.571189Z","data":{"id":"ord_368gbls2g7a8k","member":"regular","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.571189Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.571189Z","subtotal":150,"discount":0,"total":150,"points":15,"amount_due":135,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"pin","name":"","quantity":1,"unit_price":150,"discount":0,"points":15,"refunded_quantity":0}]}}
'),
(3684520291476733856, 1799082173572623, 1, '{"id":"evt_s7s7mrafhhluiljrd2qo0","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.572623Z","data":{"id":"ord_368gbls2j0utb","member":"regular","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.572623Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.572623Z","subtotal":150,"discount":0,"total":150,"points":16,"amount_due":134,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"pin","name":"","quantity":1,"unit_price":150,"discount":0,"points":16,"refunded_quantity":0}]}}
'),
(3684520291480050456, 1799082173574243, 1, '{"id":"evt_acplliaotoksnnzgdbhq0","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.574243Z","data":{"id":"ord_368gbls2m66pd","member":"regular","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.574243Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.574243Z","subtotal":150,"discount":0,"total":150,"points":17,"amount_due":133,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"pin","name":"","quantity":1,"unit_price":150,"discount":0,"points":17,"refunded_quantity":0}]}}
'),
(3684520291483824296, 1799082173576086, 1, '{"id":"evt_oepyc4m6tj2ctn3radxr0","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.576086Z","data":{"id":"ord_368gbls2ppcct","member":"regular","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.576086Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.576086Z","subtotal":150,"discount":0,"total":150,"points":18,"amount_due":132,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"pin","name":"","quantity":1,"unit_price":150,"discount":0,"points":18,"refunded_quantity":0}]}}
'),
(3684520291490296104, 1799082173579246, 1, '{"id":"evt_4nahozkt3bfawmu7vnmt0","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.579246Z","data":{"id":"ord_368gbls2vuspa","member":"regular","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.579246Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.579246Z","subtotal":150,"discount":0,"total":150,"points":19,"amount_due":131,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"pin","name":"","quantity":1,"unit_price":150,"discount":0,"points":19,"refunded_quantity":0}]}}
'),
(3684520291498342896, 1799082173583175, 1, '{"id":"evt_tepjm5v7sc5m4kcg2ths0","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.583175Z","data":{"id":"ord_368gbls37kedo","member":"regular","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.583175Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.583175Z","subtotal":150,"discount":0,"total":150,"points":20,"amount_due":130,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"pin","name":"","quantity":1,"unit_price":150,"discount":0,"points":20,"refunded_quantity":0}]}}
'),
(3684520291500485192, 1799082173584221, 1, '{"id":"evt_b2uaaw4sj6aqabgcvuy20","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.584221Z","data":{"id":"ord_368gbls39lqd5","member":"regular","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.584221Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.584221Z","subtotal":150,"discount":0,"total":150,"points":21,"amount_due":129,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"pin","name":"","quantity":1,"unit_price":150,"discount":0,"points":21,"refunded_quantity":0}]}}
'),
(3684520291502168168, 1799082173585043, 1, '{"id":"evt_6zlyizr2iscnvtcepq4r0","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.585043Z","data":{"id":"ord_368gbls3b96l5","member":"regular","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.585043Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.585043Z","subtotal":150,"discount":0,"total":150,"points":22,"amount_due":128,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"pin","name":"","quantity":1,"unit_price":150,"discount":0,"points":22,"refunded_quantity":0}]}}
'),
(3684520291515139048, 1799082173591376, 1, '{"id":"evt_62kkymg3ga54rw4uyqr60","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.591376Z","data":{"id":"ord_368gbls3nl061","member":"regular","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.591376Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.591376Z","subtotal":150,"discount":0,"total":150,"points":23,"amount_due":127,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"pin","name":"","quantity":1,"unit_price":150,"discount":0,"points":23,"refunded_quantity":0}]}}
'),
(3684520291518159064, 1799082173592851, 1, '{"id":"evt_hjquwxic25f5cwiuhpcf0","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.592851Z","data":{"id":"ord_368gbls3qh6c6","member":"regular","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.592851Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.592851Z","subtotal":150,"discount":0,"total":150,"points":24,"amount_due":126,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"pin","name":"","quantity":1,"unit_price":150,"discount":0,"points":24,"refunded_quantity":0}]}}
'),
(3684520291523144976, 1799082173595285, 1, '{"id":"evt_vt5pkpz557dxzombjme70","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.595285Z","data":{"id":"ord_368gbls3v9ak8","member":"regular","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.595285Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.595285Z","subtotal":150,"discount":0,"total":150,"points":25,"amount_due":125,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"pin","name":"","quantity":1,"unit_price":150,"discount":0,"points":25,"refunded_quantity":0}]}}
'),
(3684520291528457024, 1799082173597879, 1, '{"id":"evt_y7fvapeijzmq2ybvo7nq0","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.597879Z","data":{"id":"ord_368gbls44beut","member":"regular","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.597879Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.597879Z","subtotal":150,"discount":0,"total":150,"points":26,"amount_due":124,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"pin","name":"","quantity":1,"unit_price":150,"discount":0,"points":26,"refunded_quantity":0}]}}
'),
(3684520291532310288, 1799082173599760, 1, '{"id":"evt_bvkaoj5335uyfqksvebj0","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.59976Z","data":{"id":"ord_368gbls4810sb","member":"regular","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.59976Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.59976Z","subtotal":150,"discount":0,"total":150,"points":27,"amount_due":123,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"pin","name":"","quantity":1,"unit_price":150,"discount":0,"points":27,"refunded_quantity":0}]}}
'),
(3684520291544184832, 1799082173605558, 1, '{"id":"evt_vx2pm4ej5gxvjhikzhl30","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.605558Z","data":{"id":"ord_368gbls4jbc36","member":"regular","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.605558Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.605558Z","subtotal":150,"discount":0,"total":150,"points":28,"amount_due":122,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"pin","name":"","quantity":1,"unit_price":150,"discount":0,"points":28,"refunded_quantity":0}]}}
'),
(3684520291546879552, 1799082173606874, 1, '{"id":"evt_7k2ps4irafbaay7hqxyh0","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.606874Z","data":{"id":"ord_368gbls4ltkn4","member":"regular","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.606874Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.606874Z","subtotal":150,"discount":0,"total":150,"points":29,"amount_due":121,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"pin","name":"","quantity":1,"unit_price":150,"discount":0,"points":29,"refunded_quantity":0}]}}
'),
(3684520291555343608, 1799082173611007, 1, '{"id":"evt_7v3xb6osfzjcq4k2pfvt0","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.611007Z","data":{"id":"ord_368gbls4tvugj","member":"regular","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.611007Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.611007Z","subtotal":150,"discount":0,"total":150,"points":30,"amount_due":120,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"pin","name":"","quantity":1,"unit_price":150,"discount":0,"points":30,"refunded_quantity":0}]}}
'),
(3684520291563650736, 1799082173615063, 1, '{"id":"evt_4e2qtubm6c7ahwjn3nby0","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.615063Z","data":{"id":"ord_368gbls55te2c","member":"regular","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.615063Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.615063Z","subtotal":150,"discount":0,"total":150,"points":31,"amount_due":119,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"pin","name":"","quantity":1,"unit_price":150,"discount":0,"points":31,"refunded_quantity":0}]}}
'),
(3684520291571547264, 1799082173618919, 1, '{"id":"evt_nvscytwqpuixgichoy7y0","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.618919Z","data":{"id":"ord_368gbls5deer2","member":"regular","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.618919Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.618919Z","subtotal":150,"discount":0,"total":150,"points":32,"amount_due":118,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"pin","name":"","quantity":1,"unit_price":150,"discount":0,"points":32,"refunded_quantity":0}]}}
'),
(3684520291580466464, 1799082173623274, 1, '{"id":"evt_gruu7k2kkib3zh36divq0","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.623274Z","data":{"id":"ord_368gbls5lukbg","member":"regular","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.623274Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.623274Z","subtotal":150,"discount":0,"total":150,"points":33,"amount_due":117,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"pin","name":"","quantity":1,"unit_price":150,"discount":0,"points":33,"refunded_quantity":0}]}}
'),
(3684520291588139224, 1799082173627021, 1, '{"id":"evt_ldb6om27xjjkwh4axdg50","type":"order.confirmed","timestamp":"2027-01-04T17:02:53.627021Z","data":{"id":"ord_368gbls5t8q0g","member":"regular","status":"confirmed","version":1,"created_at":"2027-01-04T17:02:53.627021Z","expires_at":null,"confirmed_at":"2027-01-04T17:02:53.627021Z","subtotal":150,"discount":0,"total":150,"points":34,"amount_due":116,"refunded_points":0,"refunded_amount":0,"lines":[{"line":1,"sku":"pin","name":"","quantity":1,"unit_price":150,"discount":0,"points":34,"refunded_quantity":0}]}}
'),
(3684520292677838552, 1799082174159100, 1, '{"id":"evt_gj4pcfcergrsm4opyvio0","type":"points.adjusted","timestamp":"2027-01-04T17:02:54.1591Z","data":{"member":"owed","balance":1,"held":0,"delta":1,"reason":"retried"}}
'),
(3684520293684934960, 1799082174650847, 1, '{"id":"evt_2sej4mqxksxhohd4e44n0","type":"stock.sold_out","timestamp":"2027-01-04T17:02:54.650847Z","data":{"sku":"saga-a","delta":-1,"available":0,"held":3,"sold":0}}
'),
(3684520293706594528, 1799082174661423, 1, '{"id":"evt_f3ez2ngrdjnxmi7erq3a0","type":"points.adjusted","timestamp":"2027-01-04T17:02:54.661423Z","data":{"member":"owed","balance":3,"held":0,"delta":2,"reason":"pending"}}
');
insert into passes (hash, kind, key_id, expires_at) values
('94e6a229cd8592b2d8f1b3e9e5c178dfc802f6d4bc14a71bb13ec25af9868844', 'session', 'key_snfwywiq', 7258118400000000);
insert into point_pages (id, created_at, mark, owners, previous, sizes, entries) values
(3684520288565355584, 1799082172151052, '', '["regular"]', '[0]', '[1]', '[{"cause":"adjustment","delta":5000,"after":5000,"reason":"Geburtstag 🎂","actor":"key_snfwywiq"}]'),
(3684520288574041336, 1799082172155293, '', '["regular"]', '[3684520288565355584]', '[1]', '[{"cause":"adjustment","delta":-5,"after":4995,"actor":"key_snfwywiq"}]'),
(3684520288645344576, 1799082172190109, '', '["imported","Zoë"]', '[0,0]', '[1,1]', '[{"cause":"adjustment","delta":700,"after":700,"reason":"opening balance","actor":"import"},{"cause":"adjustment","delta":1200,"after":1200,"reason":"opening balance","actor":"import"}]'),
(3684520288828803088, 1799082172279689, '', '["Zoë"]', '[3684520288645344577]', '[1]', '[{"cause":"order","delta":-1000,"after":200,"order":3684520288828803635,"actor":"key_snfwywiq"}]'),
(3684520288836605768, 1799082172283498, '', '["Zoë"]', '[3684520288828803088]', '[1]', '[{"cause":"refund","delta":228,"after":428,"order":3684520288828803635,"reason":"zu groß","actor":"key_snfwywiq"}]'),
(3684520288844259912, 1799082172287236, '', '["Zoë"]', '[3684520288836605768]', '[1]', '[{"cause":"hold","delta":-100,"after":328,"order":3684520288844260018,"actor":"key_snfwywiq"}]'),
(3684520288901929088, 1799082172315395, '', '["regular"]', '[3684520288574041336]', '[1]', '[{"cause":"order","delta":-40,"after":4955,"order":3684520288901929814,"actor":"key_snfwywiq"}]'),
(3684520288910171776, 1799082172319419, '', '["regular"]', '[3684520288901929088]', '[1]', '[{"cause":"cancel","delta":40,"after":4995,"order":3684520288901929814,"actor":"key_snfwywiq"}]'),
(3684520288926550048, 1799082172327417, '', '["regular"]', '[3684520288910171776]', '[1]', '[{"cause":"order","delta":-1998,"after":2997,"order":3684520288926550319,"actor":"key_snfwywiq"}]'),
(3684520288934884376, 1799082172331486, '', '["regular"]', '[3684520288926550048]', '[1]', '[{"cause":"refund","delta":1998,"after":4995,"order":3684520288926550319,"actor":"key_snfwywiq"}]'),
(3684520291411934520, 1799082173540983, '', '["regular"]', '[3684520288934884376]', '[1]', '[{"cause":"order","delta":-1,"after":4994,"order":3684520291411933707,"actor":"key_snfwywiq"}]'),
(3684520291413527640, 1799082173541761, '', '["regular"]', '[3684520291411934520]', '[1]', '[{"cause":"order","delta":-2,"after":4992,"order":3684520291413527045,"actor":"key_snfwywiq"}]'),
(3684520291414899056, 1799082173542431, '', '["regular"]', '[3684520291413527640]', '[1]', '[{"cause":"order","delta":-3,"after":4989,"order":3684520291414899147,"actor":"key_snfwywiq"}]'),
(3684520291416914768, 1799082173543415, '', '["regular"]', '[3684520291414899056]', '[1]', '[{"cause":"order","delta":-4,"after":4985,"order":3684520291416914251,"actor":"key_snfwywiq"}]'),
(3684520291418385320, 1799082173544133, '', '["regular"]', '[3684520291416914768]', '[1]', '[{"cause":"order","delta":-5,"after":4980,"order":3684520291418384618,"actor":"key_snfwywiq"}]'),
(3684520291428168440, 1799082173548910, '', '["regular"]', '[3684520291418385320]', '[1]', '[{"cause":"order","delta":-6,"after":4974,"order":3684520291428168225,"actor":"key_snfwywiq"}]'),
(3684520291439415784, 1799082173554402, '', '["regular"]', '[3684520291428168440]', '[1]', '[{"cause":"order","delta":-7,"after":4967,"order":3684520291439415761,"actor":"key_snfwywiq"}]'),
(3684520291452399192, 1799082173560741, '', '["regular"]', '[3684520291439415784]', '[1]', '[{"cause":"order","delta":-8,"after":4959,"order":3684520291452398339,"actor":"key_snfwywiq"}]'),
(3684520291455325952, 1799082173562170, '', '["regular"]', '[3684520291452399192]', '[1]', '[{"cause":"order","delta":-9,"after":4950,"order":3684520291455325017,"actor":"key_snfwywiq"}]'),
(3684520291457719024, 1799082173563339, '', '["regular"]', '[3684520291455325952]', '[1]', '[{"cause":"order","delta":-10,"after":4940,"order":3684520291457718511,"actor":"key_snfwywiq"}]'),
(3684520291459556288, 1799082173564236, '', '["regular"]', '[3684520291457719024]', '[1]', '[{"cause":"order","delta":-11,"after":4929,"order":3684520291459555655,"actor":"key_snfwywiq"}]'),
(3684520291461541248, 1799082173565205, '', '["regular"]', '[3684520291459556288]', '[1]', '[{"cause":"order","delta":-12,"after":4917,"order":3684520291461540335,"actor":"key_snfwywiq"}]'),
(3684520291463357592, 1799082173566092, '', '["regular"]', '[3684520291461541248]', '[1]', '[{"cause":"order","delta":-13,"after":4904,"order":3684520291463357037,"actor":"key_snfwywiq"}]'),
(3684520291465139496, 1799082173566962, '', '["regular"]', '[3684520291463357592]', '[1]', '[{"cause":"order","delta":-14,"after":4890,"order":3684520291465138516,"actor":"key_snfwywiq"}]'),
(3684520291473796936, 1799082173571189, '', '["regular"]', '[3684520291465139496]', '[1]', '[{"cause":"order","delta":-15,"after":4875,"order":3684520291473795348,"actor":"key_snfwywiq"}]'),
(3684520291476733848, 1799082173572623, '', '["regular"]', '[3684520291473796936]', '[1]', '[{"cause":"order","delta":-16,"after":4859,"order":3684520291476732843,"actor":"key_snfwywiq"}]'),
(3684520291480050448, 1799082173574243, '', '["regular"]', '[3684520291476733848]', '[1]', '[{"cause":"order","delta":-17,"after":4842,"order":3684520291480050477,"actor":"key_snfwywiq"}]'),
(3684520291483824288, 1799082173576086, '', '["regular"]', '[3684520291480050448]', '[1]', '[{"cause":"order","delta":-18,"after":4824,"order":3684520291483824541,"actor":"key_snfwywiq"}]'),
(3684520291490296096, 1799082173579246, '', '["regular"]', '[3684520291483824288]', '[1]', '[{"cause":"order","delta":-19,"after":4805,"order":3684520291490296618,"actor":"key_snfwywiq"}]'),
(3684520291498342888, 1799082173583175, '', '["regular"]', '[3684520291490296096]', '[1]', '[{"cause":"order","delta":-20,"after":4785,"order":3684520291498342840,"actor":"key_snfwywiq"}]'),
(3684520291500485184, 1799082173584221, '', '["regular"]', '[3684520291498342888]', '[1]', '[{"cause":"order","delta":-21,"after":4764,"order":3684520291500485029,"actor":"key_snfwywiq"}]'),
(3684520291502168160, 1799082173585043, '', '["regular"]', '[3684520291500485184]', '[1]', '[{"cause":"order","delta":-22,"after":4742,"order":3684520291502168741,"actor":"key_snfwywiq"}]'),
(3684520291515139040, 1799082173591376, '', '["regular"]', '[3684520291502168160]', '[1]', '[{"cause":"order","delta":-23,"after":4719,"order":3684520291515138241,"actor":"key_snfwywiq"}]'),
(3684520291518159056, 1799082173592851, '', '["regular"]', '[3684520291515139040]', '[1]', '[{"cause":"order","delta":-24,"after":4695,"order":3684520291518159238,"actor":"key_snfwywiq"}]'),
(3684520291523144968, 1799082173595285, '', '["regular"]', '[3684520291518159056]', '[1]', '[{"cause":"order","delta":-25,"after":4670,"order":3684520291523144328,"actor":"key_snfwywiq"}]'),
(3684520291528457016, 1799082173597879, 'regular', '["regular"]', '[3684520291523144968]', '[1]', '[{"cause":"order","delta":-26,"after":4644,"order":3684520291528457181,"actor":"key_snfwywiq"}]'),
(3684520291532310280, 1799082173599760, '', '["regular"]', '[3684520291528457016]', '[1]', '[{"cause":"order","delta":-27,"after":4617,"order":3684520291532309387,"actor":"key_snfwywiq"}]'),
(3684520291544184824, 1799082173605558, '', '["regular"]', '[3684520291532310280]', '[1]', '[{"cause":"order","delta":-28,"after":4589,"order":3684520291544182886,"actor":"key_snfwywiq"}]'),
(3684520291546879544, 1799082173606874, '', '["regular"]', '[3684520291544184824]', '[1]', '[{"cause":"order","delta":-29,"after":4560,"order":3684520291546878692,"actor":"key_snfwywiq"}]'),
(3684520291555343600, 1799082173611007, '', '["regular"]', '[3684520291546879544]', '[1]', '[{"cause":"order","delta":-30,"after":4530,"order":3684520291555342867,"actor":"key_snfwywiq"}]'),
(3684520291563650728, 1799082173615063, '', '["regular"]', '[3684520291555343600]', '[1]', '[{"cause":"order","delta":-31,"after":4499,"order":3684520291563649100,"actor":"key_snfwywiq"}]'),
(3684520291571547256, 1799082173618919, '', '["regular"]', '[3684520291563650728]', '[1]', '[{"cause":"order","delta":-32,"after":4467,"order":3684520291571546978,"actor":"key_snfwywiq"}]'),
(3684520291580466456, 1799082173623274, '', '["regular"]', '[3684520291571547256]', '[1]', '[{"cause":"order","delta":-33,"after":4434,"order":3684520291580465520,"actor":"key_snfwywiq"}]'),
(3684520291588139216, 1799082173627021, '', '["regular"]', '[3684520291580466456]', '[1]', '[{"cause":"order","delta":-34,"after":4400,"order":3684520291588139024,"actor":"key_snfwywiq"}]'),
(3684520292677838544, 1799082174159100, '', '["owed"]', '[0]', '[1]', '[{"cause":"adjustment","delta":1,"after":1,"reason":"retried","actor":"key_snfwywiq"}]'),
(3684520293706594520, 1799082174661423, '', '["owed"]', '[3684520292677838544]', '[1]', '[{"cause":"adjustment","delta":2,"after":3,"reason":"pending","actor":"key_snfwywiq"}]');
insert into products (id, name, folded, status, limit_per_member, limit_since, limit_set_at, sku_count, revision, version) values
('A/4 50%', '머그컵 ☕', 'a/4 50%
머그컵 ☕', 'active', 0, 0, 0, 1, 0, 1),
('backdated', 'backdated', 'backdated
backdated', 'active', 0, 0, 0, 1, 0, 1),
('boots', 'boots', 'boots
boots', 'active', 2, 1577836800000000, 1799082173539032, 1, 2, 3),
('cap', 'Çap İstanbul', 'cap
çap i̇stanbul', 'active', 0, 0, 0, 1, 0, 1),
('drop', 'drop', 'drop
drop', 'active', 0, 0, 0, 1, 0, 1),
('ebook', 'ebook', 'ebook
ebook', 'active', 0, 0, 0, 1, 0, 1),
('lowered', 'lowered', 'lowered
lowered', 'active', 0, 0, 0, 1, 0, 1),
('pin', 'pin', 'pin
pin', 'active', 0, 0, 0, 1, 0, 1),
('saga-a', 'saga-a', 'saga-a
saga-a', 'active', 0, 0, 0, 1, 0, 1),
('saga-b', 'saga-b', 'saga-b
saga-b', 'active', 0, 0, 0, 1, 0, 1),
('saga-z', 'saga-z', 'saga-z
saga-z', 'active', 0, 0, 0, 1, 0, 1),
('shirts', 'Hemden für Größen', 'shirts
hemden für grössen', 'active', 0, 0, 0, 1, 1, 2),
('sneakers', 'Sneakers', 'sneakers
sneakers', 'active', 2, 1799082173505550, 1799082173505550, 2, 1, 5);
insert into profiles (member_id, name, attributes, revision) values
('Zoë', 'Zoë Ünal 김', '{"note":"it''s \\ \"so\"","tier":"gold"}', 1);
insert into receipts (idempotency_key, fingerprint, kind, made) values
('47SMWW6VU4Y462ZMB7R34PSNCO', 8780850232735137667, 'ord', 'ord_368gbls4jbc36'),
('4S7QO5KMDDFBIUJK4L2XT5O5OX', 1458641700409288685, 'ord', 'ord_368gbls1ujkqp'),
('5QR4NWS3IAYFPWLM5BKEHH2RRH', 793731663212342899, 'ord', 'ord_368gbls2m66pd'),
('6SN4S6LZDGFW4CIWLVMT3YQCTU', 662597247673697318, 'ord', 'ord_368gbls4tvugj'),
('7IUSFSWMU2MNATB6WVVLUH2X7Y', -3677151842801378356, 'ord', 'ord_368gbls14msh1'),
('7PZ57BLFMP544GTT5DJGNEYEJI', 2089760946448999184, 'ord', 'ord_368gbls20sm7f'),
('BRE4Z5Z6ZSYAXSKSKAJV6O44TL', -710090118476268755, 'ord', 'ord_368gbls0l7egb'),
('CCHR2A754XQWJUUEWVGMFQFKL4', -3493199258520638209, 'ord', 'ord_368gbls24haff'),
('D7FWA6JOF64CEHP53FRXFWEZ3J', -2665230167735513567, 'ord', 'ord_368gbls0rca7a'),
('DFZ2SRQ6TKFP2YGDZJUG7L3B27', -7701959539297588711, 'ord', 'ord_368gbls44beut'),
('DL6ACTJRWVE7HMIVLGNOD5IFZS', 8624741691725672207, 'ord', 'ord_368gbls2j0utb'),
('F4HVD7J4HULYN4IEY2OSJ6USVV', 3629080017170500379, 'ord', 'ord_368gbls268ojd'),
('F6CTDMT5NG55L5ZBIGEMZN2GBB', 3845401259127241641, 'ord', 'ord_368gbls5lukbg'),
('GKTX5B4RWR6LKJKKJORDKWRYP4', 819383708380917650, 'ord', 'ord_368gbls3b96l5'),
('GOSZPTDFETNXBAFIRCROY6DG2W', -3802320196278222514, 'ord', 'ord_368gbls1rqao3'),
('H2CCNINWP6JJ4ZVANWYRY6SVKV', 4265854864177559563, 'ord', 'ord_368gbls0mo2g5'),
('HCNC6BWNMLX5VDXUPEITQC5HVH', -3047325740589317942, 'ord', 'ord_368gbls27v4ak'),
('KT4TH2OQIVGPVYT2624IXOBORA', 8906791536559691518, 'ord', 'ord_368gbls2g7a8k'),
('LTRFTBDPQPQTDWSC762BZBLDTU', 3051338729109088199, 'ord', 'ord_368gbls37kedo'),
('LZ2HPGP6VI2TGX3NUHEP4EV2A6', 1689044203091911275, 'ord', 'ord_368gbls22koa7'),
('MESGJH3POT3KK6FJ3UUR45NXNS', 8337451054308079606, 'ord', 'ord_368gbls0pveab'),
('MFEJPTRT4LF3C3O7VLGY6YTS25', 6490263285262224281, 'ord', 'ord_368gbls5t8q0g'),
('NHGVBJNDTMTNI3QL4T7X4PXABJ', 3247664971861533504, 'ord', 'ord_368gbls2vuspa'),
('PMXDZCVDW6TVQSDZRK6VNA5KQD', -283580012275578462, 'ord', 'ord_368gbls39lqd5'),
('S66QOJHLNK6RIVFRLY4MXJWAYC', 5186887796233721557, 'ord', 'ord_368gbls3v9ak8'),
('SCVYAKTMDC37UVVWRRBA4TWQJP', -970321231434438781, 'ord', 'ord_368gbls55te2c'),
('SZDW3L6W7OC7DR3Y3YOXW3XE2S', -5434841907517380403, 'ord', 'ord_368gbls5deer2'),
('UUI3AOLBM47SMDBNMZVBOOWVNI', -2442832666646259230, 'ord', 'ord_368gbls3qh6c6'),
('V2O2VFBINWN5CVDGHZ2GIWR5IC', -2095015401072243257, 'ord', 'ord_368gbls3nl061'),
('VURDRYOM267FW574FUPF2GTYIL', -7650182877448913936, 'ord', 'ord_368gbls0o1ueb'),
('W2IRQEN7RY4E5LVORK43B6MNPT', 3745499149024767947, 'ord', 'ord_368gbls4ltkn4'),
('WDT2JZIHNPX7UE7QJYJ4RKLQJ6', -5324371313047740496, 'ord', 'ord_368gbls1fe4eh'),
('XWZCNNIFGPTAERF55Q5GI6A65X', 4464456146684328365, 'ord', 'ord_368gbls2ppcct'),
('ZRK6B2PQSAT7VG7ISS2TELNVDO', 8499588857466890326, 'ord', 'ord_368gbls4810sb'),
('backdated', -6959586912318680287, 'ord', 'ord_368gblru3gsiq'),
('boots', -372998384517131530, 'ord', 'ord_368gbls08oeg5'),
('bulk-1', 3807733952837327584, 'ord', 'ord_368gblpnr6u12'),
('bulk-2', -125100808976944349, 'ord', 'ord_368gblpnr6u13'),
('cancelled', -4312561856209298934, 'ord', 'ord_368gblplrg6qm'),
('claim-0', 2333077175844645414, 'clm', 'clm_368gblpj1vi3l'),
('claim-1', 2333077175844645414, 'clm', 'clm_368gblpj4sg4c'),
('claim-2', 2333077175844645414, 'clm', 'clm_368gblpjdeano'),
('claim-dated', 5549695989614263954, 'clm', 'clm_368gblpiudii4'),
('claim-lapsed', -6763247423304545337, 'clm', 'clm_368gblpi8pmhd'),
('claim-lower', 5477931433746324025, 'clm', 'clm_368gblpit5i3v'),
('claim-upper', 40997565069202887, 'clm', 'clm_368gblpirdk1e'),
('count', -4395729968866655621, 'sku', 'cap'),
('decomposed', -3734350373640398123, 'ord', 'ord_368gblpnarkpj'),
('drop-bought', -1819080581809942589, 'ord', 'ord_368gblrs8kk5p'),
('drop-expired', 6484212296655486399, 'ord', 'ord_368gblpoh6scb'),
('drop-held', 8198362831462522932, 'ord', 'ord_368gblrsl8aai'),
('expired', -8214636307640307507, 'ord', 'ord_368gblpmbaqge'),
('extended', 4506587644706570399, 'ord', 'ord_368gblpk8v2vi'),
('full', 7129571496414258742, 'ord', 'ord_368gblpjloihj'),
('given-up', 0, 'void', ''),
('held', -5277373667087935299, 'ord', 'ord_368gblpk4g8li'),
('import-2bfe05d87bdef4c45dd0d8eb95f0f961', 0, 'sku', 'cap'),
('import-5641b5dfaa1e6ef08a665b15ff7cb9c9', 1200, 'pts', 'Zoë'),
('import-7293fcfc22f7ca35cfe7d4dac8085618', 700, 'pts', 'imported'),
('import-f84110986e1263b970ae7bd128998b4b', 0, 'sku', 'tee'),
('lowered', -4080893526742108600, 'ord', 'ord_368gblrt4nik9'),
('owed-1', 7326906296065304074, 'pts', 'owed'),
('owed-2', -2936992722890032854, 'pts', 'owed'),
('paid', -6540442290832134162, 'ord', 'ord_368gblpkmvk0n'),
('points-regular', 4606726612352626329, 'pts', 'regular'),
('points-taken', 6494975968498398979, 'pts', 'regular'),
('refund-all', -5758562527287911527, 'ref', 'ref_368gblpmqtsbo'),
('refund-part', 747724716299176876, 'ref', 'ref_368gblpjt6kma'),
('refunded', 3474239782757995589, 'ord', 'ord_368gblpmivi9f'),
('released', -8920098208721038110, 'ord', 'ord_368gblpladgvq'),
('sneaker-41', -5890145089610954308, 'ord', 'ord_368gblrvis24l'),
('sneaker-42', -8332974098032525988, 'ord', 'ord_368gblrvqakcs'),
('spaced', -4070292384676439163, 'ord', 'ord_368gblpn7q2dd'),
('stock-A%2F4%2050%25', 728036308027172362, 'sku', 'A/4 50%'),
('stock-backdated', 308447590444764514, 'sku', 'backdated'),
('stock-boot-41', -5178814408502242046, 'sku', 'boot-41'),
('stock-cap', -8260636016783406734, 'sku', 'cap'),
('stock-drop', -5987991130731352758, 'sku', 'drop'),
('stock-lowered', 7248827510982359518, 'sku', 'lowered'),
('stock-pin', -3735826560255550716, 'sku', 'pin'),
('stock-saga-a', -3922383790220653173, 'sku', 'saga-a'),
('stock-saga-b', 8617531746722548337, 'sku', 'saga-b'),
('stock-saga-z', -1590679518737713319, 'sku', 'saga-z'),
('stock-sneaker-41', -6564629258160547385, 'sku', 'sneaker-41'),
('stock-sneaker-42', -1545793046917695343, 'sku', 'sneaker-42'),
('stock-tee', -7281813577711111200, 'sku', 'tee'),
('typed', -7138732131967849747, 'ord', 'ord_368gblpn280ii');
insert into refunds (id, order_id, member_id, cause, points, amount, reason, line_items) values
(3684520288836604618, 3684520288828803635, 'Zoë', 'refund', 228, 661, 'zu groß', '[{"line":1,"quantity":1,"restock":true,"points":228,"amount":661}]'),
(3684520288910170392, 3684520288901929814, 'regular', 'cancel', 40, 2960, '', '[{"line":1,"quantity":3,"restock":true,"points":40,"amount":2960}]'),
(3684520288934883704, 3684520288926550319, 'regular', 'refund', 1998, 0, '', '[{"line":1,"quantity":2,"restock":false,"points":1998,"amount":0}]');
insert into sagas (idempotency_key, taken, deadline, version) values
('saga-abandoned', '[{"sku":"saga-a","units":1},{"sku":"saga-b","units":4}]', 7258118400000000, 2),
('saga-retried', '[{"sku":"saga-a","units":2},{"sku":"saga-b","units":1}]', 7258118400000000, 2);
insert into skus (sku, name, folded, product, price, status, unlimited, discountable, sale_starts_at, sale_ends_at, limit_per_member, limit_since, limit_set_at, product_status, product_limit_per_member, product_limit_since, product_limit_set_at, revision, available, held, sold, sold_unlimited, last_page, pages, version) values
('A/4 50%', '머그컵 ☕', 'a/4 50%
머그컵 ☕', 'A/4 50%', 1, 'paused', 0, 1, 1577836800000000, 7258118400000000, 0, 0, 0, 'active', 0, 0, 0, 1, 9, 0, 0, 0, 3684520288514011712, 1, 2),
('backdated', '', 'backdated
', 'backdated', 100, 'active', 0, 1, 0, 0, 2, 1577836800000000, 1799082173503075, 'active', 0, 0, 0, 2, 18, 0, 2, 0, 3684520291326259272, 2, 4),
('boot-41', '', 'boot-41
', 'boots', 9000, 'active', 0, 1, 0, 0, 0, 0, 0, 'active', 2, 1577836800000000, 1799082173539032, 1, 17, 0, 3, 0, 3684520291398859320, 2, 5),
('cap', 'Çap İstanbul', 'cap
çap i̇stanbul', 'cap', 999, 'active', 0, 0, 0, 0, 0, 0, 0, 'active', 0, 0, 0, 1, 38, 1, 4, 0, 3684520288968736002, 7, 8),
('drop', '', 'drop
', 'drop', 5000, 'active', 0, 1, 0, 0, 2, 1799082172352378, 1799082172352378, 'active', 0, 0, 0, 1, 18, 1, 1, 0, 3684520291277745936, 5, 6),
('ebook', '', 'ebook
', 'ebook', 700, 'active', 1, 1, 0, 0, 0, 0, 0, 'active', 0, 0, 0, 1, 0, 0, 0, 2, 3684520288968736001, 2, 3),
('lowered', '', 'lowered
', 'lowered', 100, 'active', 0, 1, 0, 0, 1, 1799082173477862, 1799082173477862, 'active', 0, 0, 0, 2, 17, 0, 3, 0, 3684520291293973584, 2, 4),
('pin', '', 'pin
', 'pin', 150, 'active', 0, 1, 0, 0, 0, 0, 0, 'active', 0, 0, 0, 1, 66, 0, 34, 0, 3684520291588139208, 35, 36),
('saga-a', '', 'saga-a
', 'saga-a', 10, 'active', 0, 1, 0, 0, 0, 0, 0, 'active', 0, 0, 0, 1, 0, 3, 0, 0, 3684520293684934952, 3, 4),
('saga-b', '', 'saga-b
', 'saga-b', 10, 'active', 0, 1, 0, 0, 0, 0, 0, 'active', 0, 0, 0, 1, 5, 5, 0, 0, 3684520293693754864, 3, 4),
('saga-z', '', 'saga-z
', 'saga-z', 10, 'active', 0, 1, 0, 0, 0, 0, 0, 'active', 0, 0, 0, 1, 10, 0, 0, 0, 3684520288560527032, 1, 2),
('sneaker-41', '', 'sneaker-41
', 'sneakers', 9000, 'active', 0, 1, 0, 0, 0, 0, 0, 'active', 2, 1799082173505550, 1799082173505550, 1, 19, 0, 1, 0, 3684520291375909984, 2, 3),
('sneaker-42', '', 'sneaker-42
', 'sneakers', 9000, 'active', 0, 1, 0, 0, 0, 0, 0, 'active', 2, 1799082173505550, 1799082173505550, 1, 19, 0, 1, 0, 3684520291383726736, 2, 3),
('tee', 'T-shirt', 'tee
t-shirt', 'shirts', 1000, 'active', 0, 1, 0, 0, 0, 0, 0, 'active', 0, 0, 0, 1, 99, 2, 6, 0, 3684520291253505744, 17, 18);
insert into stock_pages (id, created_at, mark, owners, previous, sizes, entries) values
(3684520288468345216, 1799082172103684, '', '["tee"]', '[0]', '[1]', '[{"cause":"adjustment","available":100,"after":100,"reason":"Anfangsbestand","actor":"key_snfwywiq"}]'),
(3684520288478992360, 1799082172108882, '', '["cap"]', '[0]', '[1]', '[{"cause":"adjustment","available":50,"after":50,"reason":"Anfangsbestand","actor":"key_snfwywiq"}]'),
(3684520288500675528, 1799082172119470, '', '["pin"]', '[0]', '[1]', '[{"cause":"adjustment","available":100,"after":100,"reason":"Anfangsbestand","actor":"key_snfwywiq"}]'),
(3684520288514011712, 1799082172125982, '', '["A/4 50%"]', '[0]', '[1]', '[{"cause":"adjustment","available":9,"after":9,"reason":"Anfangsbestand","actor":"key_snfwywiq"}]'),
(3684520288530684448, 1799082172134123, '', '["cap"]', '[3684520288478992360]', '[1]', '[{"cause":"adjustment","available":-10,"after":40,"actor":"key_snfwywiq"}]'),
(3684520288537471816, 1799082172137437, '', '["saga-a"]', '[0]', '[1]', '[{"cause":"adjustment","available":3,"after":3,"reason":"Anfangsbestand","actor":"key_snfwywiq"}]'),
(3684520288548939960, 1799082172143037, '', '["saga-b"]', '[0]', '[1]', '[{"cause":"adjustment","available":10,"after":10,"reason":"Anfangsbestand","actor":"key_snfwywiq"}]'),
(3684520288560527032, 1799082172148694, '', '["saga-z"]', '[0]', '[1]', '[{"cause":"adjustment","available":10,"after":10,"reason":"Anfangsbestand","actor":"key_snfwywiq"}]'),
(3684520288747037944, 1799082172239764, '', '["tee","cap"]', '[3684520288468345216,3684520288530684448]', '[1,1]', '[{"cause":"adjustment","available":7,"after":107,"reason":"import","actor":"import"},{"cause":"adjustment","available":3,"after":43,"reason":"import","actor":"import"}]'),
(3684520288828803080, 1799082172279689, '', '["tee","cap","ebook"]', '[3684520288747037944,3684520288747037945,0]', '[1,1,1]', '[{"cause":"order","available":-2,"sold":2,"after":105,"order":3684520288828803635},{"cause":"order","available":-1,"sold":1,"after":42,"order":3684520288828803635},{"cause":"order","unlimited":1,"after":0,"order":3684520288828803635}]'),
(3684520288836605760, 1799082172283498, '', '["tee"]', '[3684520288828803080]', '[1]', '[{"cause":"refund","available":1,"sold":-1,"after":106,"order":3684520288828803635}]'),
(3684520288844259904, 1799082172287236, '', '["tee"]', '[3684520288836605760]', '[1]', '[{"cause":"hold","available":-2,"held":2,"after":104,"order":3684520288844260018}]'),
(3684520288848940768, 1799082172289521, '', '["cap"]', '[3684520288828803081]', '[1]', '[{"cause":"hold","available":-1,"held":1,"after":41,"order":3684520288848940018}]'),
(3684520288863639504, 1799082172296698, '', '["tee"]', '[3684520288844259904]', '[1]', '[{"cause":"hold","available":-1,"held":1,"after":103,"order":3684520288863637527}]'),
(3684520288866213968, 1799082172297956, '', '["tee"]', '[3684520288863639504]', '[1]', '[{"cause":"confirm","held":-1,"sold":1,"after":103,"order":3684520288863637527}]'),
(3684520288884017096, 1799082172306648, '', '["tee"]', '[3684520288866213968]', '[1]', '[{"cause":"hold","available":-1,"held":1,"after":102,"order":3684520288884016122}]'),
(3684520288893780000, 1799082172311416, '', '["tee"]', '[3684520288884017096]', '[1]', '[{"cause":"release","available":1,"held":-1,"after":103,"order":3684520288884016122}]'),
(3684520288901929080, 1799082172315395, '', '["tee"]', '[3684520288893780000]', '[1]', '[{"cause":"order","available":-3,"sold":3,"after":100,"order":3684520288901929814}]'),
(3684520288910171768, 1799082172319419, '', '["tee"]', '[3684520288901929080]', '[1]', '[{"cause":"cancel","available":3,"sold":-3,"after":103,"order":3684520288901929814}]'),
(3684520288918530968, 1799082172323501, '', '["tee"]', '[3684520288910171768]', '[1]', '[{"cause":"hold","available":-1,"held":1,"after":102,"order":3684520288918530574}]'),
(3684520288926550040, 1799082172327417, '', '["cap"]', '[3684520288848940768]', '[1]', '[{"cause":"order","available":-2,"sold":2,"after":39,"order":3684520288926550319}]'),
(3684520288942556880, 1799082172335232, '', '["tee"]', '[3684520288918530968]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":101,"order":3684520288942555730}]'),
(3684520288948390624, 1799082172338081, '', '["tee"]', '[3684520288942556880]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":100,"order":3684520288948390317}]'),
(3684520288951587464, 1799082172339642, '', '["tee"]', '[3684520288948390624]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":99,"order":3684520288951587635}]'),
(3684520288968736000, 1799082172348015, '', '["tee","ebook","cap"]', '[3684520288951587464,3684520288828803082,3684520288926550040]', '[1,1,1]', '[{"cause":"order","available":-1,"sold":1,"after":98,"order":3684520288968734754},{"cause":"order","unlimited":1,"after":0,"order":3684520288968734755},{"cause":"order","available":-1,"sold":1,"after":38,"order":3684520288968734754}]'),
(3684520288981994664, 1799082172354489, '', '["drop"]', '[0]', '[1]', '[{"cause":"adjustment","available":20,"after":20,"reason":"Anfangsbestand","actor":"key_snfwywiq"}]'),
(3684520288991802192, 1799082172359278, '', '["drop"]', '[3684520288981994664]', '[1]', '[{"cause":"hold","available":-1,"held":1,"after":19,"order":3684520288991801739}]'),
(3684520291253505744, 1799082173463625, '', '["tee","drop"]', '[3684520288968736000,3684520288991802192]', '[1,1]', '[{"cause":"expiry","available":1,"held":-1,"after":99,"order":3684520288918530574},{"cause":"expiry","available":1,"held":-1,"after":20,"order":3684520288991801739}]'),
(3684520291264517032, 1799082173469002, '', '["drop"]', '[3684520291253505745]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":19,"order":3684520291264516281}]'),
(3684520291277745936, 1799082173475461, '', '["drop"]', '[3684520291264517032]', '[1]', '[{"cause":"hold","available":-1,"held":1,"after":18,"order":3684520291277744466}]'),
(3684520291285547328, 1799082173479271, '', '["lowered"]', '[0]', '[1]', '[{"cause":"adjustment","available":20,"after":20,"reason":"Anfangsbestand","actor":"key_snfwywiq"}]'),
(3684520291293973584, 1799082173483385, '', '["lowered"]', '[3684520291285547328]', '[1]', '[{"cause":"order","available":-3,"sold":3,"after":17,"order":3684520291293973129}]'),
(3684520291318112000, 1799082173495171, '', '["backdated"]', '[0]', '[1]', '[{"cause":"adjustment","available":20,"after":20,"reason":"Anfangsbestand","actor":"key_snfwywiq"}]'),
(3684520291326259272, 1799082173499150, '', '["backdated"]', '[3684520291318112000]', '[1]', '[{"cause":"order","available":-2,"sold":2,"after":18,"order":3684520291326259802}]'),
(3684520291346430728, 1799082173508999, '', '["sneaker-41"]', '[0]', '[1]', '[{"cause":"adjustment","available":20,"after":20,"reason":"Anfangsbestand","actor":"key_snfwywiq"}]'),
(3684520291367757048, 1799082173519412, '', '["sneaker-42"]', '[0]', '[1]', '[{"cause":"adjustment","available":20,"after":20,"reason":"Anfangsbestand","actor":"key_snfwywiq"}]'),
(3684520291375909984, 1799082173523393, '', '["sneaker-41"]', '[3684520291346430728]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":19,"order":3684520291375909013}]'),
(3684520291383726736, 1799082173527210, '', '["sneaker-42"]', '[3684520291367757048]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":19,"order":3684520291383726492}]'),
(3684520291392054000, 1799082173531276, '', '["boot-41"]', '[0]', '[1]', '[{"cause":"adjustment","available":20,"after":20,"reason":"Anfangsbestand","actor":"key_snfwywiq"}]'),
(3684520291398859320, 1799082173534599, '', '["boot-41"]', '[3684520291392054000]', '[1]', '[{"cause":"order","available":-3,"sold":3,"after":17,"order":3684520291398859269}]'),
(3684520291411934512, 1799082173540983, '', '["pin"]', '[3684520288500675528]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":99,"order":3684520291411933707}]'),
(3684520291413527632, 1799082173541761, '', '["pin"]', '[3684520291411934512]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":98,"order":3684520291413527045}]'),
(3684520291414899048, 1799082173542431, '', '["pin"]', '[3684520291413527632]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":97,"order":3684520291414899147}]'),
(3684520291416914760, 1799082173543415, '', '["pin"]', '[3684520291414899048]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":96,"order":3684520291416914251}]'),
(3684520291418385312, 1799082173544133, '', '["pin"]', '[3684520291416914760]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":95,"order":3684520291418384618}]'),
(3684520291428168432, 1799082173548910, '', '["pin"]', '[3684520291418385312]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":94,"order":3684520291428168225}]'),
(3684520291439415776, 1799082173554402, '', '["pin"]', '[3684520291428168432]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":93,"order":3684520291439415761}]'),
(3684520291452399184, 1799082173560741, '', '["pin"]', '[3684520291439415776]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":92,"order":3684520291452398339}]'),
(3684520291455325944, 1799082173562170, '', '["pin"]', '[3684520291452399184]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":91,"order":3684520291455325017}]'),
(3684520291457719016, 1799082173563339, '', '["pin"]', '[3684520291455325944]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":90,"order":3684520291457718511}]'),
(3684520291459556280, 1799082173564236, '', '["pin"]', '[3684520291457719016]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":89,"order":3684520291459555655}]'),
(3684520291461541240, 1799082173565205, '', '["pin"]', '[3684520291459556280]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":88,"order":3684520291461540335}]'),
(3684520291463357584, 1799082173566092, '', '["pin"]', '[3684520291461541240]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":87,"order":3684520291463357037}]'),
(3684520291465139488, 1799082173566962, '', '["pin"]', '[3684520291463357584]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":86,"order":3684520291465138516}]'),
(3684520291473796928, 1799082173571189, '', '["pin"]', '[3684520291465139488]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":85,"order":3684520291473795348}]'),
(3684520291476733840, 1799082173572623, '', '["pin"]', '[3684520291473796928]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":84,"order":3684520291476732843}]'),
(3684520291480050440, 1799082173574243, '', '["pin"]', '[3684520291476733840]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":83,"order":3684520291480050477}]'),
(3684520291483824280, 1799082173576086, '', '["pin"]', '[3684520291480050440]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":82,"order":3684520291483824541}]'),
(3684520291490296088, 1799082173579246, '', '["pin"]', '[3684520291483824280]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":81,"order":3684520291490296618}]'),
(3684520291498342880, 1799082173583175, '', '["pin"]', '[3684520291490296088]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":80,"order":3684520291498342840}]'),
(3684520291500485176, 1799082173584221, '', '["pin"]', '[3684520291498342880]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":79,"order":3684520291500485029}]'),
(3684520291502168152, 1799082173585043, '', '["pin"]', '[3684520291500485176]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":78,"order":3684520291502168741}]'),
(3684520291515139032, 1799082173591376, '', '["pin"]', '[3684520291502168152]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":77,"order":3684520291515138241}]'),
(3684520291518159048, 1799082173592851, '', '["pin"]', '[3684520291515139032]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":76,"order":3684520291518159238}]'),
(3684520291523144960, 1799082173595285, '', '["pin"]', '[3684520291518159048]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":75,"order":3684520291523144328}]'),
(3684520291528457008, 1799082173597879, '', '["pin"]', '[3684520291523144960]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":74,"order":3684520291528457181}]'),
(3684520291532310272, 1799082173599760, '', '["pin"]', '[3684520291528457008]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":73,"order":3684520291532309387}]'),
(3684520291544184816, 1799082173605558, '', '["pin"]', '[3684520291532310272]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":72,"order":3684520291544182886}]'),
(3684520291546879536, 1799082173606874, '', '["pin"]', '[3684520291544184816]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":71,"order":3684520291546878692}]'),
(3684520291555343592, 1799082173611007, '', '["pin"]', '[3684520291546879536]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":70,"order":3684520291555342867}]'),
(3684520291563650720, 1799082173615063, 'pin', '["pin"]', '[3684520291555343592]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":69,"order":3684520291563649100}]'),
(3684520291571547248, 1799082173618919, '', '["pin"]', '[3684520291563650720]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":68,"order":3684520291571546978}]'),
(3684520291580466448, 1799082173623274, '', '["pin"]', '[3684520291571547248]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":67,"order":3684520291580465520}]'),
(3684520291588139208, 1799082173627021, '', '["pin"]', '[3684520291580466448]', '[1]', '[{"cause":"order","available":-1,"sold":1,"after":66,"order":3684520291588139024}]'),
(3684520293664134784, 1799082174640690, '', '["saga-a"]', '[3684520288537471816]', '[1]', '[{"cause":"reserve","available":-2,"held":2,"after":1}]'),
(3684520293678633784, 1799082174647770, '', '["saga-b"]', '[3684520288548939960]', '[1]', '[{"cause":"reserve","available":-1,"held":1,"after":9}]'),
(3684520293684934952, 1799082174650847, '', '["saga-a"]', '[3684520293664134784]', '[1]', '[{"cause":"reserve","available":-1,"held":1,"after":0}]'),
(3684520293693754864, 1799082174655153, '', '["saga-b"]', '[3684520293678633784]', '[1]', '[{"cause":"reserve","available":-4,"held":4,"after":5}]');
insert into stockade (id, schema_version, currency, first_key_issued) values
(1, 1, 'EUR', 1);
insert into tallies (coupon, member_id, claims, version) values
('dated', 'Zoë', 1, 1),
('kiş20', 'Zoë', 1, 1),
('kış20', 'Zoë', 1, 1),
('lapsed', 'Zoë', 1, 1),
('typed', 'anna', 0, 2),
('typed', 'bo', 1, 1),
('welcome', 'Zoë', 3, 3);
insert into unnumbered (parcel, created_at, size, bytes) values
(3684520293684934960, 1799082174650847, 1, 168),
(3684520293706594528, 1799082174661423, 1, 177);
insert into wallets (member_id, balance, held, last_page, pages, version) values
('Zoë', 328, 100, 3684520288844259912, 4, 4),
('imported', 700, 0, 3684520288645344576, 1, 1),
('owed', 3, 0, 3684520293706594520, 2, 2),
('regular', 4400, 0, 3684520291588139216, 40, 40);
insert into webhooks (id, made_by_key, url, types, secrets, status, taken_seq, failures, failing_since, paused_until) values
(3684520292671942656, 'HQ5NQG5S4RXHKCJ66VM6Z3C2EC', 'http://127.0.0.1:38247/gone', '[]', '[{"text":"whsec_SdCCu0Ihgpk+6CmkZOLG7t+WHfgeXKOLztYzeIUxvGE="}]', 'gone', 113, 0, 0, 0),
(3684520292675035136, 'ANNQHRWCUDTY6L5NSQ4X4DFWLF', 'http://127.0.0.1:38247/owed', '["points.adjusted"]', '[{"text":"whsec_+CiDfz18DcwxT3PQgjAtqxZWU0G4yk6wncLYfUDN5EM="}]', 'active', 113, 1, 1799082174619304, 0);
