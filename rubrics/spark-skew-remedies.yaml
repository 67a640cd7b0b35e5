# The second data-skew lab: a shop's orders, of which guests place a large share and one wholesaler
# another. Students try what helps and what doesn't.
# docs/labs/spark-skew-remedies.md is the handout.

format: 1
name: spark-skew-remedies
title: {en: Which remedy for which skew, ko: 쏠림에 맞는 처방 고르기}
workspace: /root/spk/remedies
include: [spark-hot-keys, spark-stages]

steps:
  - id: outer
    title: {en: Null keys pile up, ko: 한곳에 쌓이는 null 키}
    app: spk-remedies-outer
    output: out/outer
    chart: {en: outer join, ko: 외부 조인}
    checks:
      - {kind: files, points: 1, paths: outer.py}
      - {kind: app, points: 1}
      - {like: plain-settings, points: 2}
      - kind: method
        points: 3
        mistakes: [broadcast-instead, join-borrowed, no-shuffle-join, not-outer, no-pile]
      - {kind: table, points: 4, format: csv, equals: regions, mistakes: [no-null-region, guests-missing, keys-counted]}
      - {like: largest-stage, id: stage-answer, points: 4, file: out/outer.json, run: outer}

  - id: nulls
    title: {en: Split off the nulls, ko: null 떼어 내기}
    app: spk-remedies-nulls
    output: out/nulls
    chart: {en: nulls split off, ko: null 떼어 내기}
    checks:
      - {kind: files, points: 1, paths: nulls.py}
      - {kind: app, points: 1}
      - {like: plain-settings, points: 2}
      - kind: method
        points: 6
        mistakes: [broadcast-instead, join-borrowed, no-shuffle-join, nulls-still-joined, no-union, wrong-rest,
                   nulls-shuffled, rows-grouped]
      - kind: table
        points: 4
        format: csv
        equals: regions
        mistakes: [no-null-region, guests-missing, former-customers-missing, keys-counted]

  - id: wider
    title: {en: "What doesn't help: more partitions", ko: "듣지 않는 처방: 파티션 늘리기"}
    app: spk-remedies-wider
    output: out/wider
    chart: {en: 32 partitions, ko: 파티션 32개}
    checks:
      - {kind: files, points: 1, paths: wider.py}
      - {kind: app, points: 1}
      - {like: plain-settings, points: 2, values: {spark.sql.shuffle.partitions: 32}}
      - kind: method
        points: 3
        mistakes: [broadcast-instead, join-borrowed, no-shuffle-join, not-outer, no-pile, no-repartition,
                   not-by-key, other-partition-count, repartition-not-logged]
      - {kind: table, points: 2, format: csv, equals: regions, mistakes: [no-null-region, guests-missing, keys-counted]}
      - {like: largest-stage, id: stage-answer, points: 4, file: out/wider.json, run: wider}

  # The threshold is free here: raising it is as good as a hint.
  - id: broadcast
    title: {en: A join with no shuffle, ko: 셔플 없는 조인}
    app: spk-remedies-broadcast
    output: out/broadcast
    checks:
      - {kind: files, points: 1, paths: broadcast.py}
      - {kind: app, points: 1}
      - {kind: settings, points: 1, values: {spark.sql.adaptive.enabled: false}}
      - kind: method
        points: 6
        mistakes: [still-shuffle-join, no-broadcast, orders-broadcast, shuffled-before-join, broadcast-not-logged]
      - {kind: table, points: 3, format: csv, equals: regions, mistakes: [no-null-region, guests-missing, keys-counted]}

  - id: count
    title: {en: count hides the hot key, ko: count가 가리는 뜨거운 키}
    app: spk-remedies-count
    output: out/counts
    chart: count
    checks:
      - {kind: files, points: 1, paths: count.py}
      - {kind: app, points: 1}
      - kind: settings
        points: 1
        values: {spark.sql.adaptive.enabled: false, spark.sql.shuffle.partitions: 8}
      - {kind: method, points: 2, mistakes: [no-partial-aggregate, count-joined]}
      - {kind: table, points: 2, format: csv, equals: per_customer, mistakes: guests-counted}
      - {like: largest-stage, id: stage-answer, points: 3, file: out/counts.json, run: count}

  - id: window
    title: {en: A window shows it, ko: 창 함수가 드러내는 쏠림}
    app: spk-remedies-window
    output: out/window
    chart: {en: window, ko: 창 함수}
    checks:
      - {kind: files, points: 1, paths: window.py}
      - {kind: app, points: 1}
      - kind: settings
        points: 1
        values: {spark.sql.adaptive.enabled: false, spark.sql.shuffle.partitions: 8}
      - {kind: method, points: 4, mistakes: [no-window, one-window, guests-in-window, window-not-skewed]}
      - {kind: table, points: 4, format: csv, equals: above_average, mistakes: [running-average, guests-averaged]}
      - {like: largest-stage, id: stage-answer, points: 3, file: out/window.json, run: window}

  - id: suffix
    title: {en: Salt every key, ko: 모든 키에 소금 뿌리기}
    app: spk-remedies-suffix
    output: out/suffix
    chart: {en: salted, ko: 솔팅}
    checks:
      - {kind: files, points: 1, paths: suffix.py}
      - {kind: app, points: 1}
      - {like: plain-settings, points: 2}
      - kind: method
        points: 6
        mistakes: [broadcast-instead, join-borrowed, no-shuffle-join, join-in-one-task, not-salted,
                   orders-not-shuffled, customers-not-copied, few-keys-salted, wrong-salt-count, few-keys-drawn,
                   few-suffixes-drawn, too-few-salts, hot-key-shuffled, rows-grouped, uneven-draws, plan-not-logged]
      - {kind: table, points: 4, format: csv, equals: known_regions, mistakes: [null-region, orders-lost, orders-multiplied]}

  # The headings are words of code, so that they serve a report in either language.
  - id: report
    title: {en: The report, ko: 보고서}
    checks:
      - {kind: sections, points: 4, file: report.md, headings: ['## null', '## repartition', '## window', '## salt']}
      - like: largest-stage-quoted
        id: wider-numbers
        title: {en: Step 3's numbers, ko: 3단계의 숫자}
        points: 2
        file: report.md
        section: '## repartition'
        answer: wider
      - like: largest-stage-quoted
        id: window-numbers
        title: {en: Step 6's numbers, ko: 6단계의 숫자}
        points: 2
        file: report.md
        section: '## window'
        answer: window

exact_charts_after: [outer, wider, count, window]

data:
  folder: /data/orders
  tables:
    # Here, a row for each customer and price.
    sales:
      file: orders.jsonl
      rollup: {by: [customer_id, amount], count: orders}
      # Of every five orders, two are guests' and one is the wholesaler's. Ids above 500 are those
      # of former customers, who have left customers.csv.
      generate: |
        WITH RECURSIVE sale(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM sale WHERE n < 99999)
        SELECT n + 1 AS order_id,
               CASE (n + draw(5, 'turn', n / 5)) % 5
                    WHEN 0 THEN NULL WHEN 1 THEN NULL
                    WHEN 2 THEN printf('c%04d', 1 + draw(500, 'wholesaler'))
                    ELSE printf('c%04d', 1 + draw(510, 'customer', n)) END AS customer_id,
               5000 * (1 + draw(8, 'amount', n)) AS amount
        FROM sale
      # Each student has another range of ids, or step 5's figures would be the same for all. The
      # wholesaler never shares the guests' partition, and its suffixes reach at least four.
      generate_per_student: |
        WITH RECURSIVE
          sale(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM sale WHERE n < 99999),
          customer(name) AS (SELECT printf('c%04d', 1 + draw(9000, 'first') + n) FROM (SELECT n FROM sale LIMIT 500)),
          wholesaler AS (
            SELECT name FROM customer, json_each('[0, 1, 2, 3, 4, 5, 6, 7]')
            WHERE spark_partition(8, name) != spark_partition(8, NULL)
            GROUP BY name HAVING count(DISTINCT spark_partition(8, name || '_' || value)) >= 4
            ORDER BY draw(1000000, 'wholesaler', name), name LIMIT 1)
        SELECT n + 1 AS order_id,
               CASE (n + draw(5, 'turn', n / 5)) % 5
                    WHEN 0 THEN NULL WHEN 1 THEN NULL
                    WHEN 2 THEN (SELECT name FROM wholesaler)
                    ELSE printf('c%04d', (SELECT 1 + draw(9000, 'first')) + draw(510, 'customer', n)) END AS customer_id,
               5000 * (1 + draw(8, 'amount', n)) AS amount
        FROM sale
    customers:
      file: customers.csv
      columns: [customer_id, region]
      generate: |
        WITH RECURSIVE customer(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM customer WHERE n < 500)
        SELECT printf('c%04d', n) AS customer_id,
               CASE draw(6, 'region', n) WHEN 0 THEN 'busan' WHEN 1 THEN 'daegu' WHEN 2 THEN 'gwangju'
                    WHEN 3 THEN 'jeju' ELSE 'seoul' END AS region
        FROM customer
      generate_per_student: |
        WITH RECURSIVE customer(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM customer WHERE n < 500)
        SELECT printf('c%04d', draw(9000, 'first') + n) AS customer_id,
               CASE draw(6, 'region', n) WHEN 0 THEN 'busan' WHEN 1 THEN 'daegu' WHEN 2 THEN 'gwangju'
                    WHEN 3 THEN 'jeju' ELSE 'seoul' END AS region
        FROM customer

refuse_data: [odd-customers, weak-skew]

expected:
  totals: |
    SELECT customer_id, sum(orders) AS orders, sum(orders * amount) AS amount
    FROM sales GROUP BY customer_id
  per_customer: SELECT customer_id, orders FROM totals WHERE customer_id NOTNULL
  regions: |
    SELECT region, sum(orders) AS orders, sum(amount) AS amount
    FROM totals LEFT JOIN customers USING (customer_id) GROUP BY region
  known_regions: SELECT * FROM regions WHERE region NOTNULL
  above_average: |
    SELECT sales.amount, sum(sales.orders) AS orders FROM sales JOIN totals USING (customer_id)
    WHERE sales.amount * totals.orders > totals.amount GROUP BY sales.amount
  # Rules of method read `totals` and the tables from here on, so the students' copy needs no others.
  # Numbers of orders, but for the last. Members' orders have an id; matched ones find it too.
  facts: |
    SELECT (SELECT sum(orders) FROM totals) AS everyone,
           (SELECT sum(orders) FROM totals WHERE customer_id ISNULL) AS guests,
           (SELECT sum(orders) FROM totals WHERE customer_id NOTNULL) AS members,
           sum(orders) FILTER (WHERE region NOTNULL) AS matched, max(orders) AS hot,
           (SELECT count(*) FROM customers) AS customers
    FROM totals JOIN customers USING (customer_id)
  hot_key: |
    SELECT customer_id AS id, orders AS rows, lead(orders) OVER (ORDER BY orders DESC) AS next
    FROM totals JOIN customers USING (customer_id) ORDER BY orders DESC LIMIT 1
  # If every order draws its suffix, a customer's copy meets `per_copy` orders on average, and one of
  # the hot key `per_hot_copy` more. Customers differ, which adds `variance` to a task's load.
  draws: |
    SELECT avg(n) AS per_copy, (SELECT rows FROM hot_key) / 8.0 - avg(n) AS per_hot_copy,
           total(n * n) - total(n) * avg(n) AS variance, 8 * (count(*) + 1) AS copies
    FROM (SELECT ifnull(orders, 0) / 8.0 AS n FROM customers LEFT JOIN totals USING (customer_id)
          WHERE customer_id != (SELECT id FROM hot_key))
  # The orders that an inner join may shuffle: a suffix can hide the nulls that Spark would drop,
  # and those that can find no customer may be dropped first.
  inputs: SELECT value AS orders FROM facts, json_each(json_array(everyone, members, matched))

views:
  # A shuffle with just as many copies as step 7 needs. If there is one, some rules need not run.
  right_copies: SELECT id FROM nodes WHERE kind = 'shuffle' AND rows = (SELECT copies FROM draws)

  # For each task of step 7's join, the orders that it put out and the customers' copies that it read.
  suffix_loads: |
    SELECT j.id AS node, o.task_index, o.rows AS orders, c.rows AS copies
    FROM nodes AS j CROSS JOIN nodes AS s ON s.feeds = j.id CROSS JOIN loads AS o ON o.node = j.id
         CROSS JOIN loads AS c ON c.node = s.id AND c.task_index = o.task_index
    WHERE j.kind = 'shuffle-join' AND s.kind = 'shuffle' AND s.rows = (SELECT copies FROM draws)

  # With even draws, a task's load is what its copies predict, and some whole number of the hot key's
  # eighths. The misfit is a chi-square, which chance takes past 24 once in a thousand runs.
  uneven_joins: |
    SELECT node, sum(off * off / variance) AS misfit
    FROM (SELECT node, rest - per_hot_copy * max(round(rest / per_hot_copy), 0) AS off, variance
          FROM (SELECT node, orders - t.copies * per_copy AS rest, per_hot_copy, orders + variance AS variance
                FROM suffix_loads AS t, draws))
    GROUP BY node HAVING count(*) = 8 AND misfit > 24

  # For each way to spell a key with its suffix, and each suffix: how many customers' copies a task
  # gets, whether the hot key's is one, and the orders of the others. A way is a separator, or one
  # of the forms that the CASE names. Large data tries only the first few.
  placed_copies: |
    WITH spellings AS (
      SELECT key AS spelling, value AS separator
      FROM json_each('["_", "id, int", "id, long", "int, id", "long, id", "id, text", "prefix", "no _0",
                       "int id, int", "int id, long", "_salt_", "-", "#", ":", "|", ".", ""]')
      WHERE key * (SELECT copies FROM draws) < 200000)
    SELECT spelling, suffix, count(*) AS copies, sum(hot) AS hot, total(orders * NOT hot) AS orders,
           CASE separator
             WHEN 'id, int' THEN spark_partition(8, id, spark_int(suffix))
             WHEN 'id, long' THEN spark_partition(8, id, suffix)
             WHEN 'int, id' THEN spark_partition(8, spark_int(suffix), id)
             WHEN 'long, id' THEN spark_partition(8, suffix, id)
             WHEN 'id, text' THEN spark_partition(8, id, suffix || '')
             WHEN 'prefix' THEN spark_partition(8, suffix || '_' || id)
             WHEN 'no _0' THEN spark_partition(8, id || iif(suffix, '_' || suffix, ''))
             WHEN 'int id, int' THEN iif(small, spark_partition(8, spark_int(id), spark_int(suffix)), NULL)
             WHEN 'int id, long' THEN iif(small, spark_partition(8, spark_int(id), suffix), NULL)
             ELSE spark_partition(8, id || separator || suffix) END AS task_index
    FROM (SELECT customer_id AS id, orders, customer_id = (SELECT id FROM hot_key) AS hot,
                 typeof(customer_id) = 'integer' AND abs(customer_id) < 1 << 31 AS small
          FROM customers LEFT JOIN totals USING (customer_id)),
         spellings, (SELECT value AS suffix FROM json_each('[0, 1, 2, 3, 4, 5, 6, 7]'))
    GROUP BY spelling, suffix, task_index

# Of those that a check lists, the first that is true names the cause.
mistakes:
  odd-customers:
    code: unfit-data
    when: SELECT count(*) < 8 OR count(DISTINCT customer_id) < count(*) OR count(region) < count(*) FROM customers
    say:
      en: This lab needs at least eight customers, each with one row, an id and a region.
      ko: 이 실습의 자료에는 고객이 여덟 명 이상 있어야 하고, 고객마다 ID와 지역이 적힌 행이 하나씩 있어야 합니다.

  # The rules below tell one pile from another by these margins.
  weak-skew:
    code: unfit-data
    when: |
      SELECT NOT coalesce(100 * hot / members BETWEEN 30 AND 40 AND 100 * guests / members BETWEEN 60 AND 90
                          AND members >= 50 * customers, 0)
      FROM facts
    say:
      en: >-
        This lab needs at least 50 members' orders for each customer, 30 to 40% of them by one
        customer, and 60 to 90% as many orders by guests.
      ko: >-
        이 실습의 자료에는 회원 주문이 고객 수의 50배 이상 있어야 하고, 그 30~40%가 한 고객의 것이어야
        하며, 비회원 주문은 회원 주문의 60~90%여야 합니다.

  # The table by region

  no-null-region:
    code: missing-rows
    gives: SELECT * FROM known_regions
    say:
      en: The row with no region is missing; the others are right.
      ko: 지역이 없는 행이 빠졌습니다. 나머지 행은 맞습니다.
    hint:
      en: Keep the orders that find no customer, with a left join, and leave their region null.
      ko: 왼쪽 외부 조인으로 고객을 찾지 못한 주문도 남기고, 그 지역은 null로 두세요.

  guests-missing:
    code: wrong-values
    gives: |
      SELECT region, sum(orders), sum(amount) FROM totals LEFT JOIN customers USING (customer_id)
      WHERE customer_id NOTNULL GROUP BY region
    say:
      en: The guests' orders are missing from the row with no region.
      ko: 지역이 없는 행에서 비회원 주문이 빠졌습니다.
    hint:
      en: Every order must reach the final aggregate. Pick nulls with `isNull()`, because `== None` is never true.
      ko: 모든 주문이 마지막 집계에 들어가야 합니다. `== None`은 참이 되는 일이 없으니 null은 `isNull()`로 고르세요.

  former-customers-missing:
    code: wrong-values
    gives: |
      SELECT * FROM known_regions UNION ALL SELECT NULL, orders, amount FROM totals WHERE customer_id ISNULL
    say:
      en: The orders whose id is not in `customers.csv` are missing from the row with no region.
      ko: ID는 있지만 `customers.csv`에 없는 고객의 주문이 지역이 없는 행에서 빠졌습니다.
    hint:
      en: With the nulls split off, the join must still be a left join.
      ko: null을 떼어 낸 뒤에도 조인은 왼쪽 외부 조인이어야 합니다.

  keys-counted:
    code: wrong-values
    when: |
      SELECT found.amount = regions.amount AND found.orders IN (0, regions.orders - guests)
      FROM found, regions, facts WHERE found.region ISNULL AND regions.region ISNULL
    say:
      en: In the row with no region, the amount is right, but the guests' orders were not counted.
      ko: 지역이 없는 행의 금액은 맞지만 비회원 주문이 건수에 들어가지 않았습니다.
    hint:
      en: '`count` of a column skips its nulls. Use `F.count("*")`.'
      ko: '`count`에 칼럼을 주면 null은 세지 않습니다. `F.count("*")`를 쓰세요.'

  # Steps 1 and 3

  not-outer:
    when: SELECT NOT max(join_type LIKE '%Outer'), id AS node FROM nodes WHERE kind = 'shuffle-join'
    say:
      en: The join is not an outer join, so Spark dropped the null keys before the shuffle.
      ko: 외부 조인이 아니어서 Spark가 셔플 전에 null 키를 버렸습니다.
    hint:
      en: Use `orders.join(customers, "customer_id", "left")`, with no filter on the region after it.
      ko: '`orders.join(customers, "customer_id", "left")`를 쓰고, 그 뒤에 지역으로 거르지 마세요.'

  no-pile:
    code: no-skew
    when: SELECT max(busiest) < (SELECT guests FROM facts), id AS node FROM shuffle_joins
    say:
      en: No task of the join handled all the guests' orders, so this run lacks the pile that it should measure.
      ko: 비회원 주문을 모두 떠안은 조인 태스크가 없습니다. 이 실행에는 재어야 할 쏠림이 없습니다.
    hint:
      en: Left-join all the raw orders to the customers, and aggregate afterwards. This step is meant to be skewed.
      ko: 원본 주문 전부를 왼쪽에 두고 조인한 다음에 집계하세요. 이 단계는 일부러 쏠리게 하는 단계입니다.

  # Step 2

  # What goes in counts, as an inner or an anti join takes the guests and need not put them all out.
  nulls-still-joined:
    when: |
      SELECT max(shuffled_in) >= (SELECT everyone FROM facts) OR max(rows = (SELECT guests FROM facts))
      FROM nodes WHERE kind = 'shuffle-join'
    say:
      en: The guests' orders were still shuffled for a join.
      ko: 비회원 주문이 여전히 조인을 위해 셔플되었습니다.
    hint:
      en: Join only the orders whose id `isNotNull()`. The others need no join, only a null `region` column.
      ko: ID가 `isNotNull()`인 주문만 조인하세요. 나머지에는 조인 없이 값이 null인 `region` 칼럼만 붙이면 됩니다.

  no-union:
    when: SELECT NOT max(kind = 'union') FROM nodes
    say:
      en: The plan has no union, so the guests' orders were not put back.
      ko: 실행 계획에 union이 없습니다. 비회원 주문을 다시 붙이지 않았습니다.
    hint:
      en: Add them to the join's result with `unionByName`. Pick them with `isNull()`; Spark drops a part that `== None` picks.
      ko: 조인 결과에 `unionByName`으로 붙이세요. `== None`으로 고른 쪽은 Spark가 없애 버리니 `isNull()`로 고르세요.

  # An inner join passes here, and loses the table's points.
  wrong-rest:
    code: wrong-split
    when: |
      SELECT NOT EXISTS (
        SELECT * FROM nodes AS u, nodes AS j, facts
        WHERE u.kind = 'union' AND j.id BETWEEN u.id AND u.last AND j.kind = 'shuffle-join'
          AND (j.rows IN (members, matched) OR j.unplanned AND j.rows ISNULL))
    say:
      en: The join under the union did not put out exactly the members' orders.
      ko: union 아래의 조인에서 나온 행이 회원 주문과 정확히 일치하지 않습니다.
    hint:
      en: Send it every raw order that has an id, and aggregate afterwards.
      ko: ID가 있는 원본 주문을 빠짐없이 조인하고, 집계는 그다음에 하세요.

  nulls-shuffled:
    code: still-skewed
    when: |
      SELECT true, id AS node FROM keyed_shuffles, facts
      WHERE max_task_rows >= guests AND rows IN (guests, everyone, matched + guests)
    say:
      en: A shuffle outside the join still sent all the guests' orders to one task.
      ko: 조인이 아닌 다른 셔플이 여전히 비회원 주문을 모두 태스크 하나로 보냈습니다.
    hint:
      en: Split the orders as they are read, with no `repartition` by key before the split or after the union.
      ko: 나누기 전이나 union 뒤에 키로 `repartition`하지 말고, 읽은 주문을 그대로 나누세요.

  # Step 3

  # Behind `.rdd` the join's own shuffle looks just the same, so there the script must ask for it.
  no-repartition:
    when: |
      SELECT NOT EXISTS (
        SELECT * FROM nodes AS j, nodes AS s
        WHERE j.kind = 'shuffle-join' AND s.id BETWEEN j.id AND j.last AND s.kind = 'shuffle'
          AND (s.text LIKE '%, REPARTITION%' OR s.unplanned AND (
                 SELECT max(iif(line ISNULL, true, text REGEXP '(?i)^[^#]*(repartition|distribute|cluster)'))
                        OR NOT max(iif(path = 'wider.py' AND line NOTNULL, text REGEXP '(?i)join|\.rdd', false))
                 FROM code) IS NOT false)
          AND s.rows = (SELECT everyone FROM facts))
    say:
      en: The orders were not repartitioned before the join.
      ko: 조인 앞에서 주문을 repartition하지 않았습니다.
    hint:
      en: Join `orders.repartition("customer_id")`. It returns a new DataFrame and leaves `orders` as it was.
      ko: '`orders.repartition("customer_id")`의 결과를 조인하세요. `orders` 자체는 바뀌지 않고 새 DataFrame이 나옵니다.'

  # Spark drops a repartition right below another. So of two such shuffles, the upper is the join's.
  not-by-key:
    when: |
      SELECT max(max_task_rows) < (SELECT guests FROM facts) OR min(text LIKE '%SinglePartition%')
      FROM nodes AS s WHERE kind = 'shuffle' AND rows = (SELECT everyone FROM facts)
        AND iif(unplanned, (SELECT min(name = 'Exchange') FROM nodes WHERE id BETWEEN s.feeds AND s.id), text LIKE '%, REPARTITION%')
    say:
      en: The orders were repartitioned, but not by the join's key, so the join had to shuffle them again.
      ko: 주문을 repartition했지만 조인 키를 기준으로 하지 않아 조인이 다시 셔플해야 했습니다.
    hint:
      en: Name the key, and only the key, as in `repartition(32, "customer_id")`.
      ko: '`repartition(32, "customer_id")`처럼 조인 키 하나만 지정하세요.'

  other-partition-count:
    when: |
      SELECT NOT EXISTS (
        SELECT * FROM nodes AS s WHERE kind = 'shuffle' AND rows = (SELECT everyone FROM facts)
          AND (text LIKE '%, 32), REPARTITION%' OR unplanned AND (
                 name != 'Exchange' OR 32 IN (SELECT partitions FROM rdds WHERE (app, rdd) = (s.app, s.rdd)))))
    say:
      en: The orders were not repartitioned into 32 partitions.
      ko: 주문을 파티션 32개로 repartition하지 않았습니다.
    hint:
      en: Give `repartition` the number 32, or no number, so that it follows `spark.sql.shuffle.partitions`.
      ko: '`repartition`에 32를 주거나, 개수를 빼서 `spark.sql.shuffle.partitions`를 따르게 하세요.'

  repartition-not-logged:
    code: plan-not-logged
    flag: true
    when: SELECT NOT EXISTS (SELECT * FROM nodes WHERE kind = 'shuffle' AND text LIKE '%, REPARTITION%')
    say:
      en: The join behind `{output}` went through `.rdd`, of which Spark logs no plan, and the log can't tell a repartition by key from the join's own shuffle.
      ko: '`{output}` 결과를 만든 조인이 `.rdd`를 거쳤습니다. Spark는 그 실행 계획을 기록하지 않아, 키로 한 repartition과 조인 자체의 셔플을 로그로는 구별할 수 없습니다.'

  # Step 4

  still-shuffle-join:
    code: no-broadcast
    when: SELECT true, id AS node FROM nodes WHERE kind = 'shuffle-join' AND outermost
    say:
      en: The plan still has a shuffle join.
      ko: 실행 계획에 여전히 셔플 조인이 있습니다.
    hint:
      en: Wrap the customers in `F.broadcast(...)`. A left join can't broadcast its left side, so a hint on the orders is ignored.
      ko: 고객 표를 `F.broadcast(...)`로 감싸세요. 왼쪽 외부 조인의 왼쪽은 브로드캐스트할 수 없어서 주문에 준 힌트는 무시됩니다.

  no-broadcast:
    only_if: SELECT NOT EXISTS (SELECT * FROM nodes WHERE kind = 'broadcast-join')
    when: SELECT NOT EXISTS (SELECT * FROM unplanned WHERE kind = 'broadcast' OR EXISTS (SELECT * FROM context_broadcasts))
    say:
      en: The rows of `{output}` did not come through a broadcast join.
      ko: '`{output}`의 행이 브로드캐스트 조인을 거치지 않았습니다.'
    hint:
      en: Join the orders to `F.broadcast(customers)`, and make the output from the result.
      ko: 주문을 `F.broadcast(customers)`와 조인하고 그 결과로 출력을 만드세요.

  orders-broadcast:
    when: SELECT max(rows) >= (SELECT members FROM facts) FROM nodes WHERE kind = 'broadcast'
    say:
      en: The orders were broadcast, and they are the large side.
      ko: 큰 쪽인 주문을 브로드캐스트했습니다.
    hint:
      en: Broadcast the customers, in a left join with the orders on the left.
      ko: 주문을 왼쪽에 둔 왼쪽 외부 조인에서 고객 표를 브로드캐스트하세요.

  # Behind `.rdd` the join does not show. A shuffle still came before it if that shuffle's map stage
  # ran nothing that could be a join (`unnamed` is 0), or if its plan has no broadcast below it.
  shuffled-before-join:
    only_if: SELECT true FROM nodes WHERE unplanned OR kind = 'broadcast-join' AND shuffled_in > 0
    when: |
      SELECT true, id AS node FROM nodes WHERE kind = 'broadcast-join' AND outermost AND shuffled_in > 0
      UNION ALL SELECT true, id FROM unplanned_first_shuffles WHERE outermost AND unnamed = 0
      UNION ALL SELECT true, id FROM nodes AS s
                WHERE kind = 'shuffle' AND outermost AND NOT unplanned AND rows >= (SELECT members FROM facts)
                  AND (SELECT NOT max(id BETWEEN s.id AND s.last) FROM nodes WHERE kind = 'broadcast')
    say:
      en: The join is a broadcast join, but the orders were shuffled before they reached it.
      ko: 브로드캐스트 조인이지만 주문이 조인에 닿기 전에 셔플되었습니다.
    hint:
      en: Join the orders as they are read, without step 3's `repartition` or an aggregate.
      ko: 3단계의 `repartition`이나 집계를 앞에 두지 말고 읽은 주문을 그대로 조인하세요.

  # A right run's only shuffle is the small one of its totals, with the join just below it.
  broadcast-not-logged:
    code: plan-not-logged
    flag: true
    only_if: SELECT true FROM unplanned
    when: |
      SELECT NOT max(kind = 'broadcast')
             OR max(kind = 'shuffle' AND outermost AND (rows >= (SELECT members FROM facts)
                    OR unnamed > 0 AND id NOT IN (SELECT id FROM unplanned_first_shuffles)))
             OR max(kind = 'broadcast' AND (SELECT members FROM facts) <= (
                    SELECT sum(input_records) FROM tasks WHERE (app, stage) = (n.app, n.stage)))
      FROM nodes AS n WHERE NOT EXISTS (SELECT * FROM nodes WHERE kind = 'broadcast-join')
    say:
      en: The join behind `{output}` went through `.rdd`, of which Spark logs no plan, and the log can't show that the orders met broadcast customers before any shuffle.
      ko: '`{output}` 결과를 만든 조인이 `.rdd`를 거쳤습니다. Spark는 그 실행 계획을 기록하지 않아, 주문이 셔플되기 전에 브로드캐스트된 고객 표와 조인되었는지 로그로는 알 수 없습니다.'

  # Step 5

  count-joined:
    when: SELECT true, id AS node FROM nodes WHERE kind LIKE '%-join' OR kind = 'broadcast'
    say:
      en: The orders went through a join, and this step asks for none.
      ko: 주문이 조인을 거쳤습니다. 이 단계에서는 조인을 쓰지 않습니다.
    hint:
      en: A member's order is one whose id `isNotNull()`, whether or not `customers.csv` has it.
      ko: 회원 주문은 `customers.csv`에 있든 없든 ID가 `isNotNull()`인 주문입니다.

  guests-counted:
    code: extra-rows
    gives: SELECT customer_id, orders FROM totals
    say:
      en: The guests are in the table as if they were one customer; the other rows are right.
      ko: 비회원이 고객 한 명처럼 표에 들어 있습니다. 나머지 행은 맞습니다.
    hint:
      en: '`groupBy` makes a group of the nulls. Keep only the orders whose id `isNotNull()`.'
      ko: '`groupBy`는 null도 한 그룹으로 묶습니다. ID가 `isNotNull()`인 주문만 남기세요.'

  # Step 6. A window's shuffle is the first below it.

  no-window:
    when: SELECT NOT max(kind = 'window') FROM nodes
    say:
      en: The rows of `{output}` did not come through a window function.
      ko: '`{output}`의 행이 창 함수를 거치지 않았습니다.'
    hint:
      en: Use `F.avg("amount").over(Window.partitionBy("customer_id"))`, and not a `groupBy` that is joined back.
      ko: '`groupBy`한 결과를 다시 조인하지 말고 `F.avg("amount").over(Window.partitionBy("customer_id"))`를 쓰세요.'

  one-window:
    when: |
      SELECT min(s.text LIKE '%SinglePartition%') FROM nodes AS w, nodes AS s
      WHERE w.kind = 'window' AND s.id = (SELECT min(id) FROM nodes WHERE kind = 'shuffle' AND id BETWEEN w.id AND w.last)
    say:
      en: The window has no partitioning, so all the orders went to one task and share one average.
      ko: 창을 나누는 기준이 없어 모든 주문이 태스크 하나로 가고 평균도 하나뿐입니다.
    hint:
      en: Use `Window.partitionBy("customer_id")`.
      ko: '`Window.partitionBy("customer_id")`를 쓰세요.'

  guests-in-window:
    when: |
      SELECT max(s.rows) = (SELECT everyone FROM facts) FROM nodes AS w, nodes AS s
      WHERE w.kind = 'window' AND s.id = (SELECT min(id) FROM nodes WHERE kind = 'shuffle' AND id BETWEEN w.id AND w.last)
    say:
      en: The guests' orders went into the window too, so their pile hides the hot customer's.
      ko: 비회원 주문도 창 함수에 들어가서, 그 쏠림이 뜨거운 키의 쏠림을 가립니다.
    hint:
      en: Keep only the orders whose id `isNotNull()`, before the window.
      ko: 창 함수 앞에서 ID가 `isNotNull()`인 주문만 남기세요.

  window-not-skewed:
    code: no-skew
    when: |
      SELECT coalesce(max(s.max_task_rows), 0) < (SELECT hot FROM facts) FROM nodes AS w, nodes AS s
      WHERE w.kind = 'window' AND s.id = (SELECT min(id) FROM nodes WHERE kind = 'shuffle' AND id BETWEEN w.id AND w.last)
    say:
      en: No task of the window read all the busiest customer's orders, so this run has no skew to measure.
      ko: 주문이 가장 많은 고객의 주문을 모두 읽은 창 함수 태스크가 없습니다. 이 실행에는 잴 쏠림이 없습니다.
    hint:
      en: Run the window over the members' raw orders, partitioned by `customer_id` alone, and aggregate afterwards.
      ko: 원본 회원 주문에 `customer_id`만으로 나눈 창을 쓰고, 집계는 그다음에 하세요.

  running-average:
    code: wrong-values
    when: SELECT max(text LIKE '%currentrow$()%') FROM nodes WHERE kind = 'window'
    say:
      en: The window ends at the current row, so it gives a running average.
      ko: 창이 현재 행에서 끝나서 누적 평균이 나옵니다.
    hint:
      en: Take `orderBy` off the window. Without it, the window is all the customer's orders.
      ko: 창에서 `orderBy`를 빼세요. 그러면 그 고객의 주문 전체가 창이 됩니다.

  guests-averaged:
    code: wrong-values
    gives: |
      SELECT sales.amount, sum(sales.orders) FROM sales JOIN totals ON sales.customer_id IS totals.customer_id
      WHERE sales.amount * totals.orders > totals.amount GROUP BY sales.amount
    say:
      en: The guests' orders are in the table, as if they were one customer's.
      ko: 비회원 주문이 고객 한 명의 주문처럼 표에 들어 있습니다.
    hint:
      en: Keep only the orders whose id `isNotNull()`.
      ko: ID가 `isNotNull()`인 주문만 남기세요.

  # Step 7. Only the last join counts: an earlier one may just have copied the customers.

  not-salted:
    when: SELECT true, node FROM unsalted_joins
    say:
      en: One task of the join still handled as many orders as the busiest customer has, so the salt did not spread them.
      ko: 여전히 조인 태스크 하나가 주문이 가장 많은 고객의 주문만큼을 떠안았습니다. 소금이 주문을 흩지 못했습니다.
    hint:
      en: Inner-join on the key with its suffix, and draw the suffix for each order, not from the customer's id.
      ko: 접미사를 붙인 키로 내부 조인하세요. 접미사는 고객 ID에서 계산하지 말고 주문마다 따로 뽑아야 합니다.

  orders-not-shuffled:
    only_if: SELECT count(*) = 0 FROM nodes WHERE kind = 'shuffle-join' AND outermost AND rows = (SELECT matched FROM facts)
    when: SELECT large + small < matched + customers FROM join_inputs, facts
    say:
      en: Fewer rows were shuffled into the join than there are members' orders and customers.
      ko: 조인으로 셔플된 행이 회원 주문과 고객을 합한 것보다 적습니다.
    hint:
      en: Salt and join all the members' raw orders, and aggregate afterwards.
      ko: 원본 회원 주문 전부에 소금을 붙여 조인하고, 집계는 그다음에 하세요.

  customers-not-copied:
    code: salt-mismatch
    only_if: SELECT count(*) = 0 FROM right_copies
    when: SELECT small = customers FROM join_inputs, facts
    say:
      en: Each customer's row went into the join only once, so it can match only one of the suffixes.
      ko: 고객 행이 조인에 한 번씩만 들어가서 접미사 하나하고만 짝이 맞습니다.
    hint:
      en: Don't salt the customers at random. Copy each row for every suffix, as with `F.explode(F.sequence(F.lit(0), F.lit(7)))`.
      ko: 고객 쪽에는 난수를 붙이지 마세요. `F.explode(F.sequence(F.lit(0), F.lit(7)))`처럼 행을 접미사마다 한 벌씩 불리세요.

  few-keys-salted:
    only_if: SELECT count(*) = 0 FROM right_copies
    when: SELECT small BETWEEN customers AND 2 * customers - 1 FROM join_inputs, facts
    say:
      en: Only some customers' rows were copied. That works when the hot key is known, and here it is not.
      ko: 일부 고객의 행만 불렸습니다. 뜨거운 키를 미리 알 때 쓰는 방법인데, 이 단계에서는 모른다고 가정합니다.
    hint:
      en: Give every order a suffix, and copy every customer's row, with no `F.when`.
      ko: '`F.when` 없이 모든 주문에 접미사를 붙이고 모든 고객의 행을 불리세요.'

  wrong-salt-count:
    when: SELECT small != 8 * customers OR large NOT IN inputs FROM join_inputs, facts
    say:
      en: The rows shuffled into the join are not the orders and eight copies of each customer.
      ko: 조인으로 셔플된 행이 주문과 여덟 벌의 고객 행을 합한 것과 다릅니다.
    hint:
      en: Use exactly the suffixes 0 to 7. `F.sequence` includes its end, and `range` does not.
      ko: 접미사는 정확히 0부터 7까지 쓰세요. `F.sequence`는 끝 값을 포함하고 `range`는 포함하지 않습니다.

  # The first query looks in the plan for a CASE or an IF on the hot key, whose branch for that key
  # is `drawn` and whose other is `fixed`: it has no random value, and no column but the key.
  # The second is for a UDF or `.rdd`, which hide that. The copies that each task read tell how the
  # key is spelt. It then supposes that all other customers got one suffix, and subtracts their
  # orders from each task's load. That is true if the `rest` is exactly 0 in two tasks; or in one,
  # and within four standard deviations of the hot key's share in the others.
  few-keys-drawn:
    code: few-keys-salted
    only_if: SELECT true FROM nodes WHERE text LIKE '% else %' UNION ALL SELECT true FROM uneven_joins
    when: |
      SELECT true, NULL AS node FROM nodes, hot_key
      WHERE text LIKE '% else %' AND text REGEXP '(?x)
        (CASE\ WHEN|if) \ \(* (?<others>NOT\ \(*)? (?<key>\w+\#\d+L?) \ (=|<=>|IN|INSET)
        \ ([^\#]*? \b\Q' || hot_key.id || '\E\b | Subquery\ \S+\ \S+ | \w+\#\d+L?\))
        (?(<others>) (?&fixed) \ (ELSE|else)\  (?&drawn) | (?&drawn) .*? \ (ELSE|else)\  (?&fixed) (\ END|\ AS\ |$))
        (?(DEFINE) (?<fixed> (\k<key> | (?!rand\(|shuffle\(|uuid\(|monotonically)[^\#])*? )
                   (?<drawn> ((?!\ END|\ AS\ |\ ELSE\ |\ else\ ).)*? (rand\(|pmod\(|\ %\ ) ))'
      UNION ALL
      SELECT EXISTS (
        WITH placed AS MATERIALIZED (SELECT * FROM placed_copies),
             fits AS (SELECT p.spelling, t.task_index, t.orders, sum(p.copies) = t.copies AS fits,
                             sum(p.hot) * (SELECT rows FROM hot_key) / 8.0 AS hot_share
                      FROM placed AS p JOIN suffix_loads AS t USING (task_index) WHERE t.node = uneven.node
                      GROUP BY p.spelling, t.task_index),
             rests AS (SELECT spelling, suffix, fits, hot_share, f.orders - p.orders AS rest
                       FROM fits AS f JOIN placed AS p USING (spelling, task_index))
        SELECT * FROM rests GROUP BY spelling, suffix
        HAVING sum(fits) = 8 AND min(rest) = 0
           AND (sum(rest = 0) >= 2 OR min((rest - hot_share) * (rest - hot_share) <= 16 * hot_share))), node
      FROM uneven_joins AS uneven
    say:
      en: Only some customers' orders drew a suffix, and the others all got the same one. That takes knowing the hot key.
      ko: 일부 고객의 주문만 접미사를 뽑았고 나머지는 모두 같은 접미사를 받았습니다. 뜨거운 키를 미리 알아야 쓸 수 있는 방법입니다.
    hint:
      en: Draw a suffix for every order, with no `F.when` and no filter on the id.
      ko: '`F.when`이나 ID 조건 없이 모든 주문에 접미사를 뽑으세요.'

  few-suffixes-drawn:
    code: wrong-salt-count
    only_if: SELECT true FROM short_draws
    when: SELECT true, node FROM uneven_joins
    say:
      en: '`rand()` is multiplied by less than 8, and the loads of the tasks show that the orders did not draw from all eight suffixes.'
      ko: '`rand()`에 8보다 작은 수를 곱했고, 태스크별 부하를 보아도 주문에 접미사 여덟 개가 모두 쓰이지는 않았습니다.'
    hint:
      en: '`rand()` is always below 1, so it takes `F.floor(F.rand() * 8)` to give 0 to 7.'
      ko: '`rand()`는 항상 1보다 작으므로 0부터 7까지를 얻으려면 `F.floor(F.rand() * 8)`을 써야 합니다.'

  uneven-draws:
    flag: true
    when: SELECT true FROM uneven_joins WHERE misfit > 30
    say:
      en: The tasks of the join behind `{output}` don't have the loads that eight even suffixes would give. Some keys may have drawn none, or the draws were merely uneven.
      ko: '`{output}` 결과를 만든 조인의 태스크별 부하가 접미사 여덟 개를 고르게 뽑았을 때와 다릅니다. 일부 키가 접미사를 뽑지 않았을 수도 있고, 단지 고르지 않게 뽑은 것일 수도 있습니다.'

  null-region:
    code: extra-rows
    when: SELECT EXISTS (SELECT * FROM found WHERE region ISNULL)
    say:
      en: One row has no region. It holds orders that found no customer, which an outer join keeps.
      ko: 지역이 없는 행이 있습니다. 고객을 찾지 못한 주문을 외부 조인이 남겨 둔 것입니다.
    hint:
      en: This step asks for an inner join.
      ko: 이 단계에서는 내부(inner) 조인을 쓰세요.

  orders-lost:
    code: salt-mismatch
    when: SELECT max(rows) < (SELECT matched FROM facts) FROM nodes WHERE kind = 'shuffle-join' AND outermost
    say:
      en: Some orders were lost in the join, because no customer row had their key and suffix.
      ko: 키와 접미사가 같은 고객 행이 없어서 주문 일부가 조인에서 사라졌습니다.
    hint:
      en: Both sides need the same suffixes, written alike. `F.floor(F.rand() * 8)` gives 0 to 7, but `F.round` can give 8, and gives `3.0` for 3.
      ko: 양쪽에 같은 접미사를 같은 모양으로 붙여야 합니다. `F.floor(F.rand() * 8)`은 0부터 7까지를 주지만, `F.round`는 8도 주고 3을 `3.0`으로 적습니다.

  orders-multiplied:
    code: wrong-values
    when: SELECT sum(orders) > (SELECT matched FROM facts) AND sum(orders) % (SELECT matched FROM facts) = 0 FROM found
    say:
      en: Each order was counted more than once.
      ko: 주문이 여러 번씩 세어졌습니다.
    hint:
      en: Join on the key with its suffix, so that an order meets exactly one copy of its customer.
      ko: 주문 하나가 고객 행 한 벌하고만 만나도록 접미사를 붙인 키로 조인하세요.
