# Typed tables with DataFrames: one script cleans a shop's orders and writes five outputs, each with
# its own types and layout. The handout is docs/labs/spark-etl.md.

format: 1
name: spark-etl
title: {en: Typed tables with DataFrames, ko: DataFrame으로 타입이 있는 표 만들기}
workspace: /root/spk/etl
app: spk-etl
any_source: true # only step 2 says where its rows must come from
include: spark

templates:
  # An output earns nothing unless a query of the lab's application wrote it.
  output: {kind: table, require: [app-named, written-by-query]}

steps:
  - id: orders
    title: {en: Clean and type the orders, ko: 주문 정제하고 타입 정하기}
    output: out/orders
    checks:
      # A right value of a wrong type is charged once, under `types`.
      - like: output
        points: 12
        format: parquet
        equals: orders
        extra_columns: false
        compare_as: {ordered_at: timestamp, ship_date: date, amount: "decimal(*,2)", weight: float, gift: boolean,
                     product: string, channel: string}
        mistakes: [bad-rows-kept, orders-with-nulls-dropped, order-nulls-filled, order-times-shifted]
      - like: output
        id: types
        title: {en: Column types, ko: 칼럼 타입}
        points: 8
        format: parquet
        types: {order_id: integer, customer_id: integer, ordered_at: timestamp, ship_date: date,
                amount: "decimal(*,2)", weight: float, gift: boolean, product: string}
      - like: output
        id: layout
        title: {en: Partition folders, ko: 파티션 폴더}
        points: 5
        format: parquet
        partition_by: channel

  - id: regions
    title: {en: Join and aggregate, ko: 조인하고 집계하기}
    output: out/regions
    checks:
      - like: output
        points: 10
        format: csv
        equals: regions
        by_position: true
        extra_columns: false
        compare_as: {region: string}
        tolerance: {avg_weight: 0.006}
        mistakes: [inactive-included, null-weights-as-zero, weights-counted, bad-rows-counted]
      - kind: method
        points: 10
        mistakes: rows-from-driver
        require: [app-named, written-by-query, aggregate-in-query, aggregate-of-data]

  - id: ranking
    title: {en: Rank with a window, ko: 윈도로 순위 매기기}
    output: out/ranking
    checks:
      # The header, and with it any further column, is charged under `layout`.
      - like: output
        points: 8
        format: csv
        equals: ranking
        any_names: true
        key_columns: 3
        compare_as: {region: string, total: "decimal(*,2)"}
        mistakes: [bad-rows-summed, inexact-totals, row-number-for-rank, dense-rank-for-rank, active-only, lowest-first]
      - like: output
        id: layout
        title: {en: One sorted file with a header, ko: 머리글이 있고 정렬된 파일 하나}
        points: 8
        format: csv
        part_files: 1
        header: [region, place, customer_id, total]
        types: {region: string}
        sorted_by: [region, place, customer_id]
      - {kind: method, points: 4, require: [app-named, written-by-query, window-in-query]}

  - id: baskets
    title: {en: Arrays and a struct, ko: 배열과 구조체}
    output: out/baskets
    checks:
      - like: output
        points: 20
        format: parquet
        equals: baskets
        extra_columns: false
        any_order: products
        types:
          order_ids: array<integer>
          products: array<string>
          summary: struct<total:decimal, last_shipped:date>
        mistakes: [bad-rows-collected, empty-baskets, products-repeated, ids-unsorted]

  - id: customers
    title: {en: Export as JSON, ko: JSON으로 내보내기}
    output: out/customers
    checks:
      - like: output
        points: 15
        format: json
        equals: export
        extra_columns: false
        types: {customer_id: integer, joined: date, last_seen: timestamp, credit: decimal, active: boolean,
                last_order: timestamp}
        mistakes: [customers-dropped, bad-rows-as-latest, customer-nulls-filled, time-of-day-lost, last-orders-shifted]

# There are 120 customers, numbered i from 0. Customer i is in region i % 5, and has the role i / 5 there:
#   0         no rows at all
#   11        only bad rows
#   5         nothing shipped
#   1 to 4, 14 to 17, 6 to 9, 19 to 22
#             one of each range leads the region, in that order; the second range is inactive
# Each leader has one large order that brings their total to a set figure. So on every seed, one region
# ties for first place, one for second and one for third, each between ids of three digits and of four.
data:
  folder: /data/etl
  tables:
    order_rows:
      file: orders.csv
      separator: ";"
      columns: {order_id: integer, customer_id: integer, ordered_at: string, ship_date: date, amount: string,
                weight: double, gift: boolean, product: string, channel: string}
      generate: |
        WITH RECURSIVE
          numbers(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n < 499),
          -- The first 110 give each customer who orders at least one order.
          picks AS (SELECT n, CASE WHEN n < 110 THEN n ELSE draw(110, 'buyer', n) END AS pick FROM numbers),
          usual AS (
            SELECT n, pick + CASE WHEN pick < 50 THEN 5 ELSE 10 END AS i, 100 + draw(39900, 'cents', n) AS cents
            FROM picks),
          seats(seat, first_role) AS (VALUES (0, 1), (1, 14), (2, 6), (3, 19)),
          leaders AS (
            SELECT n AS region, seat, 5 * (first_role + draw(4, 'leader', n, seat)) + n AS i,
                   seat - (seat = 1 + (n + draw(5, 'ties')) % 5) AS level
            FROM numbers, seats WHERE n < 5),
          large AS (
            SELECT 500 + 4 * region + seat AS n, i,
                   1200000 + draw(300000, 'top', region) - 40000 * level - draw(30000, 'gap', region, level)
                     - (SELECT sum(cents) FROM usual WHERE usual.i = leaders.i) AS cents
            FROM leaders),
          -- Six kinds, for each region's first leader and for its customer with nothing else.
          bad AS (
            SELECT 520 + n AS n, CASE WHEN n < 30 THEN i ELSE 55 + region END AS i,
                   100 + draw(39900, 'bad cents', n) AS cents, 1 + n % 6 AS fault
            FROM numbers JOIN leaders ON region = n % 5 AND seat = 0 WHERE n < 42),
          timed AS (
            SELECT *, 1767225600 + draw(90 * 86400, 'time', n) AS time
            FROM (SELECT *, 0 AS fault FROM usual UNION ALL SELECT *, 0 FROM large UNION ALL SELECT * FROM bad))
        SELECT row_number() OVER (ORDER BY time, n) AS order_id,
               15 * (i + 2) + draw(15, 'id', i) AS customer_id,
               CASE fault WHEN 1 THEN NULL WHEN 2 THEN 'n/a' ELSE datetime(time, 'unixepoch') END AS ordered_at,
               CASE WHEN i / 5 <> 5 AND n % 9 <> 0
                    THEN date(time + 86400 * draw(15, 'wait', n), 'unixepoch') END AS ship_date,
               CASE fault WHEN 3 THEN NULL WHEN 4 THEN 'n/a' WHEN 5 THEN '0.00'
                    ELSE printf('%s%d.%02d', iif(fault = 6, '-', ''), cents / 100, cents % 100) END AS amount,
               CASE WHEN n % 7 <> 0 THEN (5 + draw(2995, 'weight', n)) / 100.0 END AS weight,
               CASE WHEN n % 11 <> 0 THEN draw(3, 'gift', n) = 0 END AS gift,
               json_extract('["chair", "desk", "lamp", "shelf", "vase", "nuts; bolts", "café table", "방석"]',
                            printf('$[%d]', draw(8, 'product', n))) AS product,
               json_extract('["web", "store", "call centre", "fax/post", null]',
                            printf('$[%d]', draw(5, 'channel', n))) AS channel
        FROM timed ORDER BY draw(1000000, 'line', n), n
    customers:
      file: customers/
      columns: {customer_id: int, region: string, joined: date, last_seen: timestamp, credit: "decimal(9,2)",
                active: boolean}
      generate: |
        WITH RECURSIVE numbers(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM numbers WHERE i < 119)
        SELECT printf('part-%d.parquet', i % 2) AS _file,
               15 * (i + 2) + draw(15, 'id', i) AS customer_id,
               json_extract('["centre", "east", "north", "south", "west"]',
                            printf('$[%d]', (i + draw(5, 'regions')) % 5)) AS region,
               date('1970-01-01', printf('%d days', iif(i % 8 = 3, -1 - draw(3000, 'joined', i),
                                                        draw(20000, 'joined', i)))) AS joined,
               CASE WHEN i % 9 <> 4
                    THEN datetime(1759276800 + draw(180 * 86400, 'seen', i), 'unixepoch') END AS last_seen,
               CASE WHEN i % 7 <> 0
                    THEN iif(i % 6 = 1, -1, 1) * (1 + draw(900000, 'credit', i)) / 100.0 END AS credit,
               i / 5 < 5 OR (i / 5 NOT BETWEEN 14 AND 17 AND draw(8, 'active', i) > 0) AS active
        FROM numbers

refuse_data: [ids-repeated, unknown-customer, no-bad-rows, region-without-weights, everyone-orders]

expected:
  # SQLite casts n/a to 0.
  orders: |
    SELECT order_id, customer_id, ordered_at, ship_date, CAST(amount AS REAL) AS amount, weight, gift, product, channel
    FROM order_rows WHERE ordered_at <> 'n/a' AND CAST(amount AS REAL) > 0
  # Sums are exact, because they add cents.
  buyers: |
    SELECT customer_id, region, active, sum(round(amount * 100)) / 100 AS total, max(ordered_at) AS last_order,
           max(ship_date) AS last_shipped, json_group_array(DISTINCT product) AS products
    FROM orders JOIN customers USING (customer_id) GROUP BY customer_id
  regions: |
    SELECT region, count(*) AS orders, avg(weight) AS avg_weight
    FROM orders JOIN customers USING (customer_id) WHERE active GROUP BY region
  ranking: |
    SELECT * FROM (SELECT region, rank() OVER (PARTITION BY region ORDER BY total DESC) AS place, customer_id, total
                   FROM buyers)
    WHERE place <= 3
  # Only in a window does SQLite promise the order of an aggregate's rows.
  baskets: |
    SELECT customer_id, order_ids, products, json_object('total', total, 'last_shipped', last_shipped) AS summary
    FROM buyers JOIN (
      SELECT DISTINCT customer_id, json_group_array(order_id) OVER (
        PARTITION BY customer_id ORDER BY order_id ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) AS order_ids
      FROM orders) USING (customer_id)
  export: |
    SELECT customer_id, joined, last_seen, credit, customers.active, last_order
    FROM customers LEFT JOIN buyers USING (customer_id)

views:
  bad_rows: SELECT * FROM order_rows WHERE order_id NOT IN (SELECT order_id FROM orders)
  sales: SELECT * FROM orders JOIN customers USING (customer_id)
  # What the query that wrote the output computes, also through its caches and RDDs.
  own_nodes: |
    SELECT * FROM nodes AS n
    WHERE NOT EXISTS (SELECT * FROM run JOIN nodes AS t ON t.id = run.top
                      WHERE via IN ('checkpoint', 'files', 'driver') AND n.id BETWEEN t.id AND t.last)
  # A window can aggregate, and so can any function that is handed many rows at once.
  aggregates: |
    SELECT id, last FROM own_nodes
    WHERE kind IN ('aggregate', 'window') OR name REGEXP 'InPandas|InArrow|UDTF|PythonRDD|MapGroups|CoGroup|MapPartitions'
  # Its file scans. One whose path is not in the log, or is a renamed copy's, may be of either table, unless it is as
  # small as the result.
  sources: |
    SELECT id, reads, rdd FROM own_nodes
    WHERE input <> 'driver'
      AND (reads IS NOT NULL OR unplanned OR rows > (SELECT count(*) FROM (SELECT DISTINCT region FROM customers)))
  # `df.rdd` logs no plan. If an earlier action ran its join, as to fill a cache, the side that AQE broadcast then is not
  # among its nodes. So a scan that ran after such a broadcast of a file, for that action, may stand for both tables.
  joined_earlier: |
    SELECT r.rdd FROM graded AS g JOIN rdds AS r ON r.app = g.app AND r.query IS NOT g.query
    WHERE EXISTS (
      SELECT * FROM rdds WHERE app = r.app AND query IS r.query AND job < r.job
      GROUP BY job HAVING max(scope = 'BroadcastExchange') AND max(scope REGEXP '^(Batch)?Scan (?!Existing)'))

rules:
  aggregate-in-query:
    code: not-computed
    holds: SELECT count(*) > 0 FROM aggregates
    say:
      en: The query that wrote `{output}` has no aggregate. It only passes on rows that were made before it.
      ko: '`{output}` 결과를 쓴 쿼리에 집계가 없습니다. 미리 만들어 둔 행을 옮겨 쓰기만 합니다.'
    hint:
      en: Call `write` on the DataFrame that `groupBy(...).agg(...)` gives.
      ko: '`groupBy(...).agg(...)`가 돌려준 DataFrame에서 바로 `write`를 호출하세요.'
  aggregate-of-data:
    code: not-computed
    # It holds if an aggregate has a scan of each table below it, or else one that may stand for both.
    only_if: |
      SELECT count(*) = 0
      FROM aggregates AS above
      JOIN sources AS c ON c.id BETWEEN above.id AND above.last AND ifnull(c.reads = 'customers', true)
      JOIN sources AS o ON o.id BETWEEN above.id AND above.last AND ifnull(o.reads IN ('order_rows', 'out/orders'), true)
      WHERE c.id <> o.id
    holds: |
      SELECT count(*) > 0 FROM aggregates AS above JOIN sources AS s ON s.id BETWEEN above.id AND above.last
      WHERE s.rdd IN joined_earlier
    say:
      en: In the plan of the query that wrote `{output}`, no aggregate takes its rows straight from the files of both the customers and the orders.
      ko: '`{output}` 결과를 쓴 쿼리의 실행 계획에 고객 파일과 주문 파일을 모두 직접 읽는 집계가 없습니다.'
    hint:
      en: Read `customers`, and `orders.csv` or `out/orders`, with `spark.read`. Join them, aggregate and write, with no `collect`, checkpoint or other file in between. A cache is fine.
      ko: '`customers`와 `orders.csv`(또는 `out/orders`)를 `spark.read`로 읽으세요. 중간에 `collect`, 체크포인트, 다른 파일을 거치지 말고 조인하고 집계해서 저장합니다. 캐시는 괜찮습니다.'
  window-in-query:
    code: no-window
    holds: SELECT count(*) > 0 FROM last_plan WHERE kind = 'window'
    say:
      en: The plan of the query that wrote `{output}` has no `Window` node.
      ko: '`{output}` 결과를 쓴 쿼리의 실행 계획에 `Window` 노드가 없습니다.'
    hint:
      en: Work out the places with `rank().over(...)`, and write that DataFrame without collecting it.
      ko: '`rank().over(...)`로 순위를 구하고, 그 DataFrame을 `collect` 없이 그대로 저장하세요.'

mistakes:
  # The data
  ids-repeated:
    code: unfit-data
    when: |
      SELECT (SELECT count(DISTINCT order_id) < count(*) FROM order_rows)
          OR (SELECT count(DISTINCT customer_id) < count(*) FROM customers)
    say:
      en: Each order and each customer needs an id of its own.
      ko: 주문과 고객에는 저마다 다른 id가 있어야 합니다.
  unknown-customer:
    code: unfit-data
    when: SELECT count(*) > 0 FROM orders WHERE customer_id IS NULL OR customer_id NOT IN (SELECT customer_id FROM customers)
    say:
      en: Some order's `customer_id` is not a customer's.
      ko: '`customer_id`가 고객 표에 없는 주문이 있습니다.'
  no-bad-rows:
    code: unfit-data
    when: SELECT (SELECT count(*) FROM orders) = (SELECT count(*) FROM order_rows)
    say:
      en: '`orders.csv` has no bad rows, so there is nothing to clean.'
      ko: '`orders.csv`에 불량 행이 없어서 정제할 것이 없습니다.'
  region-without-weights:
    code: unfit-data
    when: SELECT (SELECT count(avg_weight) FROM regions) < (SELECT count(DISTINCT region) FROM customers)
    say:
      en: In some region, no active customer has an order with a weight.
      ko: 무게가 적힌 활성 고객의 주문이 하나도 없는 지역이 있습니다.
  everyone-orders:
    code: unfit-data
    when: SELECT (SELECT count(*) FROM buyers) = (SELECT count(*) FROM customers)
    say:
      en: Every customer has an order, so an inner join would pass for an outer one.
      ko: 모든 고객에게 주문이 있어서 내부 조인과 외부 조인을 구별할 수 없습니다.

  # Step 1
  bad-rows-kept:
    when: SELECT count(*) > 0, min(order_id) AS id FROM found WHERE order_id IN (SELECT order_id FROM bad_rows)
    say:
      en: Bad rows are still among the orders, such as the one whose `order_id` is {id}.
      ko: '주문에 불량 행이 남아 있습니다(예: `order_id` {id}).'
    hint:
      en: A row is bad if `ordered_at` or `amount` is empty or `n/a`, or `amount` is 0 or less. Look that row up in `orders.csv`.
      ko: '`ordered_at`이나 `amount`가 비었거나 `n/a`인 행, `amount`가 0 이하인 행은 불량입니다. `orders.csv`에서 그 행을 찾아보세요.'
  orders-with-nulls-dropped:
    code: null-rows-dropped
    when: |
      SELECT min(ship_date IS NULL OR weight IS NULL OR gift IS NULL OR channel IS NULL)
      FROM orders WHERE order_id NOT IN (SELECT order_id FROM found)
    say:
      en: Orders are missing, and each of them has a null in `ship_date`, `weight`, `gift` or `channel`.
      ko: 빠진 주문이 있고, 모두 `ship_date`, `weight`, `gift`, `channel` 가운데 하나가 null인 주문입니다.
    hint:
      en: Those nulls don't make a row bad. `dropna()` looks at every column unless it is given a `subset`.
      ko: 이 칼럼들은 null이어도 불량이 아닙니다. `dropna()`는 `subset`을 주지 않으면 모든 칼럼을 봅니다.
  order-nulls-filled:
    code: nulls-filled
    when: |
      SELECT name IS NOT NULL, name FROM (
        SELECT min(CASE WHEN o.ship_date IS NULL AND f.ship_date IS NOT NULL THEN 'ship_date'
                        WHEN o.weight IS NULL AND f.weight IS NOT NULL THEN 'weight'
                        WHEN o.gift IS NULL AND f.gift IS NOT NULL THEN 'gift'
                        WHEN o.channel IS NULL AND f.channel IS NOT NULL THEN 'channel' END) AS name
        FROM found AS f JOIN orders AS o USING (order_id))
    say:
      en: '`{name}` has a value where the data has none.'
      ko: 데이터에서 비어 있는 `{name}` 칼럼에 값이 들어가 있습니다.
    hint:
      en: Keep nulls as they are. Look for `fillna`, `coalesce` or `otherwise`.
      ko: null은 그대로 두세요. `fillna`, `coalesce`, `otherwise`를 쓴 곳을 살펴보세요.
  order-times-shifted:
    code: time-zone
    when: |
      SELECT min(shift <> 0 AND shift % 900 = 0 AND abs(shift) <= 14 * 3600)
      FROM (SELECT strftime('%s', f.ordered_at) - strftime('%s', o.ordered_at) AS shift
            FROM found AS f JOIN orders AS o USING (order_id))
    say:
      en: Every `ordered_at` is off by a time zone's offset. The data's times are in UTC.
      ko: 모든 `ordered_at`이 시간대 차이만큼 어긋나 있습니다. 데이터의 시각은 UTC입니다.
    hint:
      en: Set `spark.sql.session.timeZone` to `UTC` before reading. By default Spark uses the machine's zone.
      ko: 읽기 전에 `spark.sql.session.timeZone`을 `UTC`로 설정하세요. Spark는 기본적으로 컴퓨터의 시간대를 씁니다.

  # Step 2
  rows-from-driver:
    code: not-computed
    only_if: SELECT true FROM nodes WHERE input = 'driver' UNION ALL SELECT true FROM run WHERE via = 'driver'
    when: SELECT NOT EXISTS (SELECT 1 FROM sources)
    say:
      en: The rows of `{output}` came from the driver. They were typed in, or collected and made into a new DataFrame.
      ko: '`{output}`의 행이 드라이버에서 왔습니다. 직접 입력했거나, `collect`한 행으로 DataFrame을 새로 만들었습니다.'
    hint:
      en: Call `write` on the DataFrame that joins and aggregates the files.
      ko: 파일을 조인하고 집계한 DataFrame에서 바로 `write`를 호출하세요.
  inactive-included:
    gives: SELECT region, count(*), avg(weight) FROM sales GROUP BY region
    say:
      en: The figures include the orders of customers who are not active.
      ko: 활성 고객이 아닌 고객의 주문까지 집계했습니다.
    hint:
      en: Filter on `active` before you group.
      ko: 그룹으로 묶기 전에 `active`로 거르세요.
  null-weights-as-zero:
    gives: SELECT region, count(*), total(weight) / count(*) FROM sales WHERE active GROUP BY region
    say:
      en: The means count a null weight as 0.
      ko: 평균을 낼 때 null인 무게를 0으로 쳤습니다.
    hint:
      en: '`avg` leaves nulls out. Don''t fill them, and don''t divide by the number of orders.'
      ko: '`avg`는 null을 빼고 계산합니다. null을 채우거나 주문 수로 나누지 마세요.'
  weights-counted:
    gives: SELECT region, count(weight), avg(weight) FROM sales WHERE active GROUP BY region
    say:
      en: The counts leave out the orders that have no weight.
      ko: 무게가 없는 주문을 빼고 셌습니다.
    hint:
      en: '`count("weight")` skips nulls, and `count("*")` counts every row. Don''t filter those orders out.'
      ko: '`count("weight")`는 null을 건너뛰고, `count("*")`는 모든 행을 셉니다. 무게가 없는 주문을 걸러 내지 마세요.'
  bad-rows-counted:
    code: bad-rows-kept
    when: |
      SELECT max(extra) > 0 AND min(extra BETWEEN 0 AND bad)
      FROM (SELECT found.orders - regions.orders AS extra,
                   (SELECT count(*) FROM bad_rows JOIN customers AS c USING (customer_id)
                    WHERE active AND c.region = regions.region) AS bad
            FROM found JOIN regions USING (region))
    say:
      en: The counts are too high, by no more than the bad rows would add.
      ko: 주문 수가 너무 많고, 그 차이는 불량 행의 수를 넘지 않습니다.
    hint:
      en: Drop every kind of bad row before you count, as in step 1.
      ko: 1단계처럼 모든 종류의 불량 행을 버린 뒤에 세세요.

  # Step 3
  bad-rows-summed:
    code: bad-rows-kept
    when: |
      SELECT min(customer_id IN (SELECT customer_id FROM bad_rows))
      FROM found JOIN buyers USING (customer_id) WHERE abs(found.total - buyers.total) > 0.5
    say:
      en: Some totals are wrong, and only those of customers who have bad rows.
      ko: 합계가 틀린 고객이 있고, 모두 불량 행이 있는 고객입니다.
    hint:
      en: Drop every kind of bad row before you add up, as in step 1.
      ko: 1단계처럼 모든 종류의 불량 행을 버린 뒤에 더하세요.
  inexact-totals:
    when: SELECT max(total <> round(total, 2)) FROM found
    say:
      en: Some totals have more than two decimals, so they were added as FLOAT or DOUBLE. That can also break ties.
      ko: 소수 둘째 자리를 넘는 합계가 있습니다. FLOAT나 DOUBLE로 더하면 오차가 생기고, 동점도 깨질 수 있습니다.
    hint:
      en: Read `amount` as a DECIMAL, which adds exactly.
      ko: '`amount`를 DECIMAL로 읽으세요. DECIMAL은 오차 없이 더합니다.'
  # row_number breaks ties in any order, so this looks at each place's total and not at its customer.
  row-number-for-rank:
    when: |
      WITH numbered AS (
        SELECT * FROM (SELECT region, row_number() OVER (PARTITION BY region ORDER BY total DESC) AS place, total
                       FROM buyers)
        WHERE place <= 3)
      SELECT EXISTS (SELECT 1 FROM ranking GROUP BY region, place HAVING count(*) > 1)
         AND (SELECT count(*) FROM found) = (SELECT count(*) FROM numbered)
         AND NOT EXISTS (SELECT * FROM numbered EXCEPT SELECT region, place, round(total, 2) FROM found)
    say:
      en: Customers with equal totals have different places.
      ko: 합계가 같은 고객에게 서로 다른 순위를 매겼습니다.
    hint:
      en: Use `rank()`, not `row_number()`, and order the window by `total` alone.
      ko: '`row_number()` 대신 `rank()`를 쓰고, 윈도는 `total`로만 정렬하세요.'
  dense-rank-for-rank:
    gives: |
      SELECT * FROM (SELECT region, dense_rank() OVER (PARTITION BY region ORDER BY total DESC) AS place, customer_id, total
                     FROM buyers)
      WHERE place <= 3
    say:
      en: No place is skipped after a tie, as with `dense_rank()`.
      ko: '`dense_rank()`처럼 동점 다음의 순위를 건너뛰지 않았습니다.'
    hint:
      en: With `rank()`, the customer after two in first place is third.
      ko: '`rank()`에서는 1위가 둘이면 그다음은 3위입니다.'
  active-only:
    gives: |
      SELECT * FROM (SELECT region, rank() OVER (PARTITION BY region ORDER BY total DESC) AS place, customer_id, total
                     FROM buyers WHERE active)
      WHERE place <= 3
    say:
      en: Only active customers are ranked.
      ko: 활성 고객만 순위에 넣었습니다.
    hint:
      en: The filter on `active` belongs to step 2 alone.
      ko: '`active`로 거르는 것은 2단계에서만 합니다.'
  lowest-first:
    gives: |
      SELECT * FROM (SELECT region, rank() OVER (PARTITION BY region ORDER BY total) AS place, customer_id, total
                     FROM buyers)
      WHERE place <= 3
    say:
      en: The first places went to the lowest totals.
      ko: 합계가 가장 작은 고객부터 순위를 매겼습니다.
    hint:
      en: Order the window by `desc("total")`.
      ko: 윈도를 `desc("total")`로 정렬하세요.

  # Step 4
  bad-rows-collected:
    code: bad-rows-kept
    when: |
      SELECT count(*) > 0, min(value) AS id FROM found, json_each(order_ids)
      WHERE value IN (SELECT order_id FROM bad_rows)
    say:
      en: '`order_ids` holds the ids of bad rows, such as {id}.'
      ko: '`order_ids`에 불량 행의 id가 들어 있습니다(예: {id}).'
    hint:
      en: Drop every kind of bad row before you group, as in step 1.
      ko: 1단계처럼 모든 종류의 불량 행을 버린 뒤에 그룹으로 묶으세요.
  empty-baskets:
    when: SELECT count(*) > 0 FROM found JOIN export USING (customer_id) WHERE last_order IS NULL
    say:
      en: Customers with no order have a row.
      ko: 주문이 없는 고객의 행이 있습니다.
    hint:
      en: Group the orders themselves. This step needs no outer join with the customers.
      ko: 주문 표를 그대로 그룹으로 묶으세요. 이 단계에서는 고객 표와 외부 조인할 필요가 없습니다.
  products-repeated:
    when: SELECT max((SELECT count(DISTINCT value) < count(value) FROM json_each(products))) FROM found
    say:
      en: A product comes more than once in `products`.
      ko: '`products`에 같은 상품이 여러 번 들어 있습니다.'
    hint:
      en: '`collect_list` keeps repeats, and `collect_set` does not.'
      ko: '`collect_list`는 중복을 남기고, `collect_set`은 남기지 않습니다.'
  ids-unsorted:
    when: |
      SELECT count(*) > 0 FROM found, json_each(order_ids)
      WHERE key > 0 AND value < json_extract(order_ids, printf('$[%d]', key - 1))
    say:
      en: '`order_ids` is not in ascending order.'
      ko: '`order_ids`가 오름차순이 아닙니다.'
    hint:
      en: '`collect_list` promises no order. Put `sort_array` around it, and sort the ids as numbers.'
      ko: '`collect_list`는 순서를 보장하지 않습니다. `sort_array`로 감싸고, id는 숫자로 정렬하세요.'

  # Step 5
  customers-dropped:
    when: SELECT min(last_order IS NULL) FROM export WHERE customer_id NOT IN (SELECT customer_id FROM found)
    say:
      en: Customers with no order are missing.
      ko: 주문이 없는 고객이 빠졌습니다.
    hint:
      en: An inner join drops them, and so does a filter on the orders' columns after a left join. Clean the orders, then left-join the customers to them.
      ko: 내부 조인을 하거나, 왼쪽 조인 뒤에 주문 칼럼으로 거르면 이 고객들이 사라집니다. 주문을 먼저 정제하고, 고객 표를 왼쪽에 두어 왼쪽 조인하세요.
  customer-nulls-filled:
    code: nulls-filled
    when: |
      SELECT name IS NOT NULL, name FROM (
        SELECT min(CASE WHEN e.credit IS NULL AND f.credit IS NOT NULL THEN 'credit'
                        WHEN e.last_seen IS NULL AND f.last_seen IS NOT NULL THEN 'last_seen'
                        WHEN e.last_order IS NULL AND f.last_order IS NOT NULL THEN 'last_order' END) AS name
        FROM found AS f JOIN export AS e USING (customer_id))
    say:
      en: '`{name}` has a value, such as 0, where it should be null.'
      ko: null이어야 할 `{name}` 칼럼에 0 같은 값이 들어가 있습니다.
    hint:
      en: An unknown value is not 0. Leave it null, and Spark leaves the key out.
      ko: 모르는 값은 0이 아닙니다. null로 두면 Spark가 그 키를 빼고 씁니다.
  time-of-day-lost:
    when: SELECT min(time(last_order) = '00:00:00') OR min(time(last_seen) = '00:00:00') FROM found
    say:
      en: '`last_order` or `last_seen` has lost its time of day.'
      ko: '`last_order`나 `last_seen`에 날짜만 있고 시각이 없습니다.'
    hint:
      en: Keep both as TIMESTAMP. Look for `to_date`, a cast to DATE, or a `timestampFormat` without hours.
      ko: 둘 다 TIMESTAMP로 두세요. `to_date`, DATE로 바꾸는 캐스트, 시각이 빠진 `timestampFormat`이 있는지 살펴보세요.
  # Summer time moves an offset by an hour at most.
  last-orders-shifted:
    code: time-zone
    when: |
      SELECT min(ordered <> 0 AND ordered % 900 = 0) AND max(ordered) - min(ordered) <= 3600
          OR min(seen <> 0 AND seen % 900 = 0) AND max(seen) - min(seen) <= 3600
      FROM (SELECT strftime('%s', f.last_order) - strftime('%s', e.last_order) AS ordered,
                   strftime('%s', f.last_seen) - strftime('%s', e.last_seen) AS seen
            FROM found AS f JOIN export AS e USING (customer_id))
    say:
      en: Every `last_order` or every `last_seen` is off by a time zone's offset. All the lab's times are in UTC.
      ko: '`last_order`나 `last_seen`이 모두 시간대 차이만큼 어긋나 있습니다. 이 실습의 시각은 모두 UTC입니다.'
    hint:
      en: Set `spark.sql.session.timeZone` to `UTC` before reading. By default Spark uses the machine's zone.
      ko: 읽기 전에 `spark.sql.session.timeZone`을 `UTC`로 설정하세요. Spark는 기본적으로 컴퓨터의 시간대를 씁니다.
  bad-rows-as-latest:
    code: bad-rows-kept
    when: |
      SELECT count(*) > 0 FROM found JOIN export USING (customer_id) JOIN bad_rows USING (customer_id)
      WHERE found.last_order = ordered_at AND found.last_order IS NOT export.last_order
    say:
      en: Some `last_order` is the time of a bad row.
      ko: '`last_order`에 불량 행의 시각이 들어간 고객이 있습니다.'
    hint:
      en: Drop every kind of bad row before you take the latest, as in step 1.
      ko: 1단계처럼 모든 종류의 불량 행을 버린 뒤에 가장 늦은 시각을 구하세요.
