# The data-skew lab: one bot makes a large share of all clicks. Students measure the skew that
# this causes in a join, and cure it in three ways. skewgrade-rubric(5) explains every key.
# docs/labs/spark-skew.md is the handout.

format: 1
name: spark-skew
title: {en: Measuring and curing data skew, ko: 쏠림을 재고 풀기}
workspace: /root/spk/skew
include: [spark-hot-keys, spark-stages]

steps:
  - id: hot
    title: {en: Find the hot key, ko: 뜨거운 키 찾기}
    app: spk-skew-hot
    output: out/hot
    checks:
      - {kind: files, points: 1, paths: [common.py, hot.py]}
      - {kind: app, points: 1}
      - kind: table
        points: 8
        format: csv
        equals: [top_five, top_five_with_null]
        require: [users-counted-by-spark, collect-shows-counts]
        mistakes: [tie-break, fewest-first, bot-left-out, too-many-users]

  - id: plain
    title: {en: A plain join, ko: 그냥 조인하기}
    app: spk-skew-plain
    output: out/by_segment
    chart: {en: plain, ko: 그냥 조인}
    checks:
      - {kind: files, points: 1, paths: plain.py}
      - {kind: app, points: 1}
      - {like: plain-settings, points: 4}
      - {kind: method, points: 3, mistakes: [broadcast-instead, join-borrowed, no-shuffle-join, no-skew]}
      - kind: table
        points: 6
        format: csv
        equals: segments
        mistakes: [users-counted, ms-averaged, outer-join, bot-missing]

  - id: skew
    title: {en: The skew in numbers, ko: 쏠림을 숫자로}
    checks:
      - like: largest-stage
        id: stage-answer
        points: 10
        file: out/skew.json
        run: plain
        keys:
          stage: [stage, stage_id, sid, 스테이지, 스테이지 번호]
          max: [max, mx, largest, p100, 최댓값, 최대, 최고]
          median: [median, med, middle, p50, 중앙, 중간, 중위]
        prefer: [rec, row, low, 레코드, 낮은, 쪽]
        avoid: [ratio, share, pct, percent, byte, size, time, duration, ms, sec, high, upper, index,
                attempt, name, tasks, stages, 비율, 비중, 바이트, 시간, 높은]

  - id: aqe
    title: {en: "Remedy 1: AQE's skew join", ko: "처방 1: AQE 쏠림 조인"}
    app: spk-skew-aqe
    output: out/by_segment_aqe
    chart: AQE
    checks:
      - {kind: files, points: 1, paths: aqe.py}
      - {kind: app, points: 1}
      - kind: settings
        points: 4
        values:
          spark.sql.autoBroadcastJoinThreshold: -1
          spark.sql.adaptive.enabled: true
          spark.sql.shuffle.partitions: 16
          spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes: 256k
          spark.sql.adaptive.advisoryPartitionSizeInBytes: 64k
      - kind: method
        points: 4
        mistakes: [broadcast-instead, join-borrowed, no-shuffle-join, skew-join-off, one-map-task,
                   repartitioned, work-before-join, wrong-side, under-threshold, under-factor,
                   extra-shuffle, no-skew-join]
      - kind: table
        points: 3
        format: csv
        equals: segments
        mistakes: [users-counted, ms-averaged, outer-join, bot-missing]

  - id: salt
    title: {en: "Remedy 2: salt the hot key", ko: "처방 2: 뜨거운 키에 소금 뿌리기"}
    app: spk-skew-salt
    output: out/by_segment_salt
    chart: {en: salted, ko: 솔팅}
    checks:
      - {kind: files, points: 1, paths: salt.py}
      - {kind: app, points: 1}
      - {like: plain-settings, points: 2}
      - kind: method
        points: 6
        mistakes: [broadcast-instead, join-borrowed, no-shuffle-join, join-in-one-task, not-salted,
                   clicks-not-shuffled, user-not-copied, salted-all-keys, wrong-salt-count, too-few-salts,
                   hot-key-shuffled, salts-in-two-tasks, few-salts-drawn, rows-grouped, plan-not-logged]
      - kind: table
        points: 3
        format: csv
        equals: segments
        mistakes: [users-counted, ms-averaged, outer-join, salt-mismatch, others-salted,
                   bot-multiplied, bot-missing]

  - id: split
    title: {en: "Remedy 3: split off the hot key", ko: "처방 3: 뜨거운 키 떼어 내기"}
    app: spk-skew-split
    output: out/by_segment_split
    chart: {en: split, ko: 떼어 내기}
    checks:
      - {kind: files, points: 1, paths: split.py}
      - {kind: app, points: 1}
      - {like: plain-settings, points: 2}
      - kind: method
        points: 6
        mistakes: [no-union, no-broadcast, rest-broadcast, nothing-split-off, parts-swapped, wrong-split,
                   wrong-rest, bot-joined-too, hot-key-shuffled, rows-grouped, split-not-logged]
      - kind: table
        points: 3
        format: csv
        equals: segments
        mistakes: [users-counted, ms-averaged, outer-join, bot-multiplied, bot-missing]

  - id: agg
    title: {en: Why count doesn't skew, ko: count가 쏠리지 않는 까닭}
    app: spk-skew-agg
    output: out/per_user
    chart: {en: aggregate, ko: 부분 집계}
    checks:
      - {kind: files, points: 1, paths: agg.py}
      - {kind: app, points: 1}
      - kind: settings
        points: 2
        values:
          spark.sql.adaptive.enabled: false
          spark.sql.shuffle.partitions: 8
      - {kind: method, points: 2, mistakes: no-partial-aggregate}
      - kind: table
        points: 5
        format: parquet
        equals: [per_user, per_known_user]
        any_names: true
      - like: any-stage
        id: stage-answer
        points: 5
        file: out/agg_skew.json
        run: agg
        keys:
          max: [max, mx, largest, p100, 최댓값, 최대, 최고]
          median: [median, med, middle, p50, 중앙, 중간, 중위]
        prefer: [rec, row, low, 레코드, 낮은, 쪽]
        avoid: [ratio, share, pct, percent, byte, size, time, duration, ms, sec, high, upper, index,
                stage, join, plain, 비율, 비중, 바이트, 시간, 높은]

  - id: report
    title: {en: The report, ko: 보고서}
    checks:
      - kind: sections
        points: 4
        file: report.md
        headings: ['## 쏠림의 모양', '## 세 가지 처방', '## 부분 집계']
      - like: largest-stage-quoted
        id: skew-numbers
        title: {en: Step 3's numbers, ko: 3단계의 숫자}
        points: 3
        file: report.md
        section: '## 쏠림의 모양'
        answer: skew
      - like: any-stage-quoted
        id: agg-numbers
        title: {en: Step 7's numbers, ko: 7단계의 숫자}
        points: 3
        file: report.md
        section: '## 부분 집계'
        answer: agg

# The charts would give away the answers of steps 3 and 7, and mending step 2 changes step 3's.
exact_charts_after: [plain, skew, agg]

data:
  folder: /data/clicks
  tables:
    clicks:
      file: clicks.jsonl
      rollup: {by: user_id, count: clicks, sum: ms}
      # Two clicks in every five are the bot's.
      generate: |
        WITH RECURSIVE click(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM click WHERE n < 239999)
        SELECT iif((n + draw(5, 'turn', n / 5)) % 5 < 2,
                   printf('bot-%04d', 1 + draw(9999, 'bot')),
                   printf('u%05d', 1 + draw(5000, 'user', n))) AS user_id,
               CASE draw(6, 'page', n) WHEN 0 THEN '/' WHEN 1 THEN '/search' WHEN 2 THEN '/item'
                    WHEN 3 THEN '/cart' WHEN 4 THEN '/account' ELSE '/help' END AS page,
               strftime('%Y-%m-%dT%H:%M:%S', 1772323200 + n / 3, 'unixepoch') AS ts,
               20 + draw(1980, 'ms', n) AS ms
        FROM click
      # Each student has another range of ids, or step 7's figures would be the same for all. One click
      # in 500 goes to the five users of ranks 0 to 4, so that the last two always tie for fifth place.
      generate_per_student: |
        WITH RECURSIVE click(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM click WHERE n < 239999)
        SELECT iif((n + draw(5, 'turn', n / 5)) % 5 < 2,
                   (SELECT printf('bot-%04d', 1 + draw(9999, 'bot'))),
                   printf('u%05d', (SELECT 1 + draw(90000, 'first')) + ((SELECT draw(5000, 'shift')) + 1009 * CASE
                     WHEN n % 500 >= 5 OR (n + draw(5, 'turn', n / 5)) % 5 > 2 THEN 5 + draw(4995, 'user', n)
                     WHEN n / 500 < (SELECT 2 * (72 + draw(8, 'tie'))) THEN 3 + n / 500 % 2
                     WHEN n / 500 < (SELECT 245 + draw(5, 'fourth')) THEN 2
                     WHEN n / 500 < (SELECT 356 + draw(5, 'third')) THEN 1 ELSE 0 END) % 5000)) AS user_id,
               CASE draw(6, 'page', n) WHEN 0 THEN '/' WHEN 1 THEN '/search' WHEN 2 THEN '/item'
                    WHEN 3 THEN '/cart' WHEN 4 THEN '/account' ELSE '/help' END AS page,
               strftime('%Y-%m-%dT%H:%M:%S', 1772323200 + n / 3, 'unixepoch') AS ts,
               20 + draw(1980, 'ms', n) AS ms
        FROM click
    users:
      file: users.csv
      columns: [user_id, segment]
      generate: |
        WITH RECURSIVE user(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM user WHERE n < 5000)
        SELECT printf('u%05d', n) AS user_id,
               CASE draw(8, 'segment', n) WHEN 0 THEN 'enterprise' WHEN 1 THEN 'pro'
                    WHEN 2 THEN 'basic' WHEN 3 THEN 'basic' ELSE 'free' END AS segment
        FROM user
        UNION ALL SELECT printf('bot-%04d', 1 + draw(9999, 'bot')), 'bot'
      generate_per_student: |
        WITH RECURSIVE user(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM user WHERE n < 5000)
        SELECT printf('u%05d', draw(90000, 'first') + n) AS user_id,
               CASE draw(8, 'segment', n) WHEN 0 THEN 'enterprise' WHEN 1 THEN 'pro'
                    WHEN 2 THEN 'basic' WHEN 3 THEN 'basic' ELSE 'free' END AS segment
        FROM user
        UNION ALL SELECT printf('bot-%04d', 1 + draw(9999, 'bot')), 'bot'

refuse_data: [not-one-bot, small-bot]

expected:
  # Clicks without a user are a user of their own to groupBy, and none to a careful student.
  top_six: SELECT user_id, clicks FROM clicks ORDER BY clicks DESC, user_id LIMIT 6
  top_five: SELECT * FROM top_six WHERE user_id NOTNULL ORDER BY clicks DESC, user_id LIMIT 5
  top_five_with_null: SELECT * FROM top_six ORDER BY clicks DESC, user_id LIMIT 5
  per_user: SELECT user_id, clicks FROM clicks
  per_known_user: SELECT user_id, clicks FROM clicks WHERE user_id NOTNULL
  segments: |
    SELECT segment, sum(clicks) AS clicks, sum(ms) AS ms
    FROM users JOIN clicks USING (user_id) GROUP BY segment
  # Rules read only the tables from here on, so the students' copy needs none of those above.
  joined: SELECT sum(clicks) AS n FROM users JOIN clicks USING (user_id)
  bot: |
    SELECT user_id, clicks, (SELECT n FROM joined) - clicks AS others
    FROM clicks WHERE user_id = (SELECT user_id FROM users WHERE segment = 'bot')
  hot_key: |
    SELECT user_id AS id, clicks AS rows, (SELECT clicks FROM clicks ORDER BY clicks DESC LIMIT 1 OFFSET 1) AS next
    FROM bot
  # Empty if the bot's clicks can't fill 256k, where no student could get AQE to split them.
  splittable: SELECT user_id FROM bot WHERE clicks >= 25000
  # The rows that a plain join shuffles. Those that can find no partner may be dropped first.
  inputs: |
    WITH c AS (SELECT sum(clicks) AS n, sum(clicks) FILTER (WHERE user_id NOTNULL) AS known FROM clicks),
         u AS (SELECT count(*) AS n, count(user_id) AS known FROM users)
    SELECT * FROM (SELECT n AS clicks FROM c UNION SELECT known FROM c UNION SELECT n FROM joined),
                  (SELECT n AS users FROM u UNION SELECT known FROM u)

views:
  # A shuffle with just as many users' rows as step 5 needs. If there is one, some rules need not run.
  right_copies: SELECT id FROM nodes WHERE kind = 'shuffle' AND rows - 7 IN (SELECT users FROM inputs)

  # Aggregates whose rows can't say how many clicks a user has. One groups by other columns, or has
  # fewer groups than users though nothing was filtered; or it groups by user and counts nothing.
  lossy_aggregates: |
    SELECT id, last FROM nodes AS a WHERE kind = 'aggregate' AND (
      iif(unplanned, name LIKE 'WholeStage%',
          text REGEXP 'functions=\[((count|sum|avg|min|max|std\w+|approx_count_distinct)\((?:(?!CASE|if |\), ).)*\)(, )?)*\]')
      AND (text REGEXP 'keys?=\[((page|ts|ms|segment)#\d+L?(, )?)*\]'
           OR rows < (SELECT fewest FROM user_counts) AND NOT EXISTS (
             SELECT * FROM nodes WHERE id > a.id AND id <= a.last
               AND (name = 'Filter' OR kind LIKE '%-join' OR kind = 'aggregate' OR input IS 'output'
                    OR rdd NOTNULL AND NOT unplanned OR unplanned AND kind = 'shuffle' AND unnamed IS NOT 0)))
      OR text REGEXP 'keys?=\[user_id#\d+L?\], functions=\[((avg|sum|min|max)\((cast\()?(page|ts|ms)#[\w ]+\)+(, )?)*\]'
         AND NOT EXISTS (SELECT * FROM nodes WHERE id > a.id AND id <= a.last AND kind IN ('aggregate', 'window')))

  # Where raw clicks were cut down to fewer than the bot alone has, and no other query got the rest.
  # Spark's own search for a CSV file's header filters a column named `value`.
  samples: |
    SELECT id, last FROM nodes AS n
    WHERE (name = 'Filter' AND rows < (SELECT clicks FROM bot)
           AND NOT EXISTS (SELECT * FROM operators WHERE app = n.app AND query != n.query AND name = 'Filter'
                             AND text NOT LIKE '%(value#%')
           OR 0 + regexp_extract(text, '^(?:TakeOrderedAndProject\(limit=|Collect(?:Limit|Tail) )(\d+)') < (SELECT clicks FROM bot))
      AND NOT EXISTS (SELECT * FROM nodes WHERE id > n.id AND id <= n.last
                        AND (kind IN ('aggregate', 'window') OR rdd NOTNULL OR input IS 'output' OR name REGEXP 'In(Pandas|Arrow)'))

  # How many groups a count by user may give. `most` allows for a CSV header that was read as a click.
  user_counts: |
    SELECT count(*) FILTER (WHERE user_id IN (SELECT user_id FROM users)) AS fewest, count(*) + 1 AS most FROM clicks

# Step 1 has no method, but rows that came through the driver need a collect that could have given them.
rules:
  # A program may also pick its candidates first, and then count each by its id.
  users-counted-by-spark:
    code: no-run
    only_if: SELECT true FROM run WHERE via = 'driver'
    holds: |
      SELECT CASE
        WHEN (SELECT count(*) = 1 AND min(text REGEXP 'keys?=\[user_id#\d+L?\], functions=\[count\(')
              FROM nodes WHERE kind = 'aggregate') THEN true
        WHEN EXISTS (SELECT * FROM nodes AS leaf
                     WHERE (input IN ('data', 'output') OR input = 'file' AND id = last) AND reads IS NOT 'users'
                       AND text NOT REGEXP '^FileScan csv \[((page|ts|ms)#\d+L?,?)*\]'
                       AND NOT EXISTS (SELECT * FROM lossy_aggregates WHERE leaf.id BETWEEN id AND last)
                       AND NOT EXISTS (SELECT * FROM samples WHERE leaf.id BETWEEN id AND last)) THEN true
        ELSE (SELECT total(iif(text REGEXP 'user_id#\d+L?( as \w+\))? IN', 5, 1)) >= 5
              FROM graded JOIN operators USING (app) WHERE name = 'Filter' AND text REGEXP 'user_id#\d+L?( as \w+\))? (=|<=>|IN)') END
    say:
      en: Nothing that Spark handed to the script could tell how many clicks each user has, so `{output}` was worked out elsewhere.
      ko: Spark가 스크립트에 넘겨준 결과 가운데 사용자별 클릭 수를 알 수 있는 것이 없습니다. `{output}` 결과를 다른 곳에서 계산했습니다.
    hint:
      en: Count with `groupBy("user_id")` in Spark, and save that result. pandas may sort and cut it.
      ko: Spark에서 `groupBy("user_id")`로 세고 그 결과를 저장하세요. 정렬하고 자르는 일은 pandas로 해도 됩니다.

  # Raw rows and RDD code are in doubt only if the script also opens the data by itself.
  collect-shows-counts:
    code: source-in-doubt
    flag: true
    only_if: SELECT true FROM run WHERE via = 'driver'
    holds: |
      SELECT CASE
        WHEN EXISTS (SELECT * FROM nodes WHERE input = 'output' OR kind = 'aggregate'
                       AND EXISTS (SELECT * FROM user_counts WHERE nodes.rows BETWEEN fewest AND most)) THEN true
        ELSE NOT EXISTS (SELECT * FROM nodes WHERE kind = 'aggregate') AND NOT EXISTS (
          SELECT * FROM code WHERE path = 'hot.py' AND text REGEXP '^[^#]*(\b(read|scan)_(nd)?(json|csv)|duckdb|open\(.*clicks)') END
    say:
      en: The rows of `{output}` came through the driver, and the log does not show that Spark counted every user's clicks. They may have been worked out elsewhere.
      ko: '`{output}`의 행이 드라이버를 거쳐 왔는데, Spark가 모든 사용자의 클릭을 센 기록이 로그에 없습니다. 다른 곳에서 계산했을 수도 있습니다.'

# Of those that a check lists, the first that is true names the cause. Where a query reads all the
# data, `iif` puts a cheap test first: in a result column, AND would work out both its sides.
mistakes:
  not-one-bot:
    code: unfit-data
    when: SELECT (SELECT count(*) FROM users WHERE segment = 'bot') != 1 OR NOT EXISTS (SELECT * FROM bot)
    say:
      en: This lab needs data in which exactly one user has the segment `bot`, and that user has clicks.
      ko: 이 실습의 자료에는 세그먼트가 `bot`이고 클릭이 있는 사용자가 꼭 한 명 있어야 합니다.

  small-bot:
    code: unfit-data
    when: SELECT 4 * clicks < clicks + others FROM bot
    say:
      en: The bot has under a quarter of the clicks, too few for AQE to split or for salting to show.
      ko: 봇의 클릭이 전체의 4분의 1도 되지 않아 AQE가 쪼개지 않고 솔팅의 효과도 드러나지 않습니다.

  # Step 1

  tie-break:
    when: |
      SELECT iif(count(*) = 5 AND count(DISTINCT user_id) = 5
                 AND sum(clicks) = (SELECT sum(clicks) FROM top_five),
                 NOT EXISTS (SELECT * FROM found EXCEPT SELECT user_id, clicks FROM clicks), false)
      FROM found
    say:
      en: The counts are right, but among users with equal counts, the wrong one got in.
      ko: 클릭 수는 맞지만, 클릭 수가 같은 사용자 가운데 다른 사람이 뽑혔습니다.
    hint:
      en: Sort by `F.desc("clicks"), F.asc("user_id")` before the limit. If the ids are numbers, read them as numbers.
      ko: limit 전에 `F.desc("clicks"), F.asc("user_id")`로 정렬하세요. ID가 숫자라면 숫자로 읽어야 합니다.

  fewest-first:
    code: wrong-order
    when: |
      SELECT iif(max(clicks) <= (SELECT clicks FROM clicks ORDER BY clicks LIMIT 1 OFFSET 4),
                 NOT EXISTS (SELECT * FROM found EXCEPT SELECT user_id, clicks FROM clicks), false)
      FROM found
    say:
      en: These are the users with the fewest clicks.
      ko: 클릭이 가장 적은 사용자들이 뽑혔습니다.
    hint:
      en: '`orderBy` sorts upwards unless you give it `F.desc("clicks")`.'
      ko: '`orderBy`는 기본이 오름차순입니다. `F.desc("clicks")`를 쓰세요.'

  bot-left-out:
    code: missing-rows
    gives: |
      SELECT user_id, clicks FROM clicks WHERE user_id NOT IN (SELECT user_id FROM bot)
      ORDER BY clicks DESC, user_id LIMIT 5
    say:
      en: The bot has been left out, and it is the hot key that this step looks for.
      ko: 봇이 빠졌습니다. 이 단계에서 찾는 뜨거운 키가 바로 봇입니다.
    hint:
      en: Count all the clicks, with no filter.
      ko: 거르지 말고 모든 클릭을 세세요.

  too-many-users:
    code: extra-rows
    when: |
      SELECT count(DISTINCT user_id) > 5 AND NOT EXISTS (SELECT * FROM top_five EXCEPT SELECT * FROM found),
             count(DISTINCT user_id) AS users
      FROM found
    say:
      en: The top five are there, but so are others, {users} users in all.
      ko: 상위 5명은 들어 있지만 다른 사용자까지 모두 {users}명이 들어 있습니다.
    hint:
      en: Keep five with `.limit(5)` after the sort.
      ko: 정렬한 뒤 `.limit(5)`로 다섯 명만 남기세요.

  # The table by segment

  users-counted:
    code: wrong-values
    when: |
      SELECT iif(count(*) > 1 AND min(clicks) = 1 AND sum(clicks) <= (SELECT max(users) FROM inputs),
                 sum(clicks) >= (SELECT count(*) FROM clicks WHERE user_id IN (SELECT user_id FROM users)),
                 false)
      FROM found
    say:
      en: '`clicks` counts each segment''s users, not their clicks.'
      ko: '`clicks` 칼럼에 클릭 수가 아니라 세그먼트의 사용자 수가 들어 있습니다.'
    hint:
      en: Use `F.count("*")` over the joined clicks, with no distinct.
      ko: distinct 없이, 조인한 클릭에 `F.count("*")`를 쓰세요.

  ms-averaged:
    code: wrong-values
    when: |
      SELECT min(abs(found.ms - 1.0 * segments.ms / segments.clicks) < 1)
      FROM found JOIN segments USING (segment)
    say:
      en: '`ms` is the average for each segment, not the sum.'
      ko: '`ms` 칼럼에 합이 아니라 세그먼트별 평균이 들어 있습니다.'
    hint:
      en: Use `F.sum("ms")`.
      ko: '`F.sum("ms")`를 쓰세요.'

  outer-join:
    code: extra-rows
    when: SELECT EXISTS (SELECT * FROM found WHERE segment ISNULL) AND NOT EXISTS (SELECT * FROM segments WHERE segment ISNULL)
    say:
      en: One row has no segment. It holds clicks that found no partner, which an outer join keeps.
      ko: 세그먼트가 없는 행이 있습니다. 짝을 찾지 못한 클릭을 외부 조인이 남겨 둔 것입니다.
    hint:
      en: Use an inner join.
      ko: 내부(inner) 조인을 쓰세요.

  bot-missing:
    code: missing-rows
    gives: SELECT * FROM segments WHERE segment IS NOT 'bot'
    say:
      en: The bot's segment is missing from the table; the other rows are right.
      ko: 표에서 봇의 세그먼트가 빠졌습니다. 나머지 행은 맞습니다.
    hint:
      en: The bot's clicks must reach the final aggregate too. A remedy changes how they are joined, never the answer.
      ko: 봇의 클릭도 마지막 집계에 들어가야 합니다. 처방은 조인하는 방법만 바꿀 뿐 답은 같아야 합니다.

  salt-mismatch:
    when: |
      SELECT found.clicks < bot.clicks AND (SELECT sum(clicks) FROM found) - found.clicks = bot.others
      FROM found, bot WHERE segment = 'bot'
    say:
      en: Some of the bot's clicks were lost, because no user row had their salt.
      ko: 봇의 클릭 일부가 사라졌습니다. 그 소금 값을 가진 사용자 행이 없었기 때문입니다.
    hint:
      en: Salt the clicks at random from 0 to 7, but give the bot's user row every one of those salts.
      ko: 클릭에는 0부터 7까지의 소금을 무작위로 붙이고, 봇의 사용자 행에는 그 소금을 빠짐없이 모두 붙이세요.

  others-salted:
    code: salt-mismatch
    when: |
      SELECT found.clicks = bot.clicks AND 2 * ((SELECT sum(clicks) FROM found) - found.clicks) < bot.others
      FROM found, bot WHERE segment = 'bot'
    say:
      en: The bot's clicks are all there, but most of the other users' found no partner.
      ko: 봇의 클릭은 모두 있지만 다른 사용자의 클릭은 대부분 짝을 찾지 못했습니다.
    hint:
      en: Only the bot's row is copied, so salt only the bot's clicks. Give everyone else the same salt on both sides.
      ko: 사용자 표에서는 봇 행만 복제하므로 소금도 봇의 클릭에만 붙여야 합니다. 나머지는 양쪽에 같은 소금 값을 주세요.

  bot-multiplied:
    code: wrong-values
    when: |
      SELECT found.clicks > bot.clicks AND found.clicks % bot.clicks = 0
      FROM found, bot WHERE segment = 'bot'
    say:
      en: Each of the bot's clicks was counted more than once.
      ko: 봇의 클릭이 여러 번 중복해서 집계되었습니다.
    hint:
      en: Each click must meet exactly one user row, in exactly one join.
      ko: 클릭 하나는 조인 한 곳에서 사용자 행 하나와만 만나야 합니다.

  # Step 2

  no-skew:
    when: SELECT max(busiest) < (SELECT clicks FROM bot), id AS node FROM shuffle_joins
    say:
      en: No task of the join handled all the bot's clicks, so this run has no skew to measure.
      ko: 봇의 클릭을 모두 떠안은 조인 태스크가 없습니다. 이 실행으로는 쏠림을 잴 수 없습니다.
    hint:
      en: Join the raw clicks first, and aggregate afterwards. This step is meant to be skewed.
      ko: 원본 클릭을 먼저 조인하고 집계는 그다음에 하세요. 이 단계에서는 일부러 쏠림을 만듭니다.

  # Step 4. The handout doesn't mention the marker, so these say exactly how to get it.

  skew-join-off:
    code: no-skew-join
    when: SELECT max(skew_split = 'switched-off') AND NOT max(skew_split = 'done') FROM nodes
    say:
      en: >-
        No join is marked `skew=true`, because `spark.sql.adaptive.skewJoin.enabled` was false.
      ko: >-
        `skew=true` 표식이 붙은 조인이 없습니다.
        `spark.sql.adaptive.skewJoin.enabled`가 false였습니다.
    hint:
      en: 'Take that setting out; its default is true.'
      ko: '그 설정을 빼세요. 기본값이 true입니다.'

  one-map-task:
    code: no-skew-join
    when: SELECT max(skew_split = 'one-map-task') AND NOT max(skew_split = 'done') FROM nodes, splittable
    say:
      en: >-
        No join is marked `skew=true`, because the clicks were read by a single map task, and
        AQE splits only between map tasks.
      ko: >-
        `skew=true` 표식이 붙은 조인이 없습니다. 클릭을 맵 태스크 하나가 읽었는데, AQE는 맵
        태스크의 경계에서만 쪼갭니다.
    hint:
      en: >-
        Give Spark two cores with `.master("local[2]")`, or have it read the file in pieces with
        `.config("spark.sql.files.maxPartitionBytes", "4m")`. Don't `coalesce(1)` the clicks.
      ko: >-
        `.master("local[2]")`로 코어를 둘 이상 주거나,
        `.config("spark.sql.files.maxPartitionBytes", "4m")`로 파일을
        나눠 읽게 하세요. 클릭에 `coalesce(1)`은 쓰지 마세요.

  repartitioned:
    code: no-skew-join
    when: SELECT max(skew_split = 'repartitioned') AND NOT max(skew_split = 'done') FROM nodes
    say:
      en: >-
        No join is marked `skew=true`, because the join reads a shuffle that your `repartition`
        asked for, and AQE leaves those alone.
      ko: >-
        `skew=true` 표식이 붙은 조인이 없습니다. 조인이 `repartition`으로 직접 만든 셔플을
        읽는데, AQE는 그런 셔플을 건드리지 않습니다.
    hint:
      en: 'Take out the `repartition` before the join.'
      ko: '조인 앞의 `repartition`을 빼세요.'

  work-before-join:
    code: no-skew-join
    when: SELECT max(skew_split = 'indirect') AND NOT max(skew_split = 'done') FROM nodes
    say:
      en: >-
        No join is marked `skew=true`, because an aggregate, a window, a cache or another join
        lies between a shuffle and the join.
      ko: >-
        `skew=true` 표식이 붙은 조인이 없습니다. 셔플과 조인 사이에 집계, 창 함수, 캐시, 다른
        조인 같은 연산이 끼어 있습니다.
    hint:
      en: >-
        Join the clicks and the users just as they are read, with no `groupBy` or
        `dropDuplicates` first.
      ko: >-
        `groupBy`나 `dropDuplicates`를 먼저 하지 말고, 읽은 클릭과 사용자 표를 그대로
        조인하세요.

  wrong-side:
    code: no-skew-join
    when: SELECT max(skew_split = 'wrong-side') AND NOT max(skew_split = 'done') FROM nodes
    say:
      en: >-
        No join is marked `skew=true`, because the clicks are on a side of an outer join that
        AQE may not split.
      ko: >-
        `skew=true` 표식이 붙은 조인이 없습니다. 외부 조인에서 AQE가 쪼갤 수 없는 쪽에 클릭이
        놓여 있습니다.
    hint:
      en: 'Use an inner join.'
      ko: '내부(inner) 조인을 쓰세요.'

  under-threshold:
    code: no-skew-join
    when: SELECT max(skew_split = 'under-threshold') AND NOT max(skew_split = 'done') FROM nodes, splittable
    say:
      en: >-
        No join is marked `skew=true`, because no partition was larger than
        `skewedPartitionThresholdInBytes`.
      ko: >-
        `skew=true` 표식이 붙은 조인이 없습니다.
        `skewedPartitionThresholdInBytes`보다 큰 파티션이 없었습니다.
    hint:
      en: >-
        Set that threshold to 256k, and join all the raw clicks, with their `ms` column.
      ko: '그 임계값을 256k로 두고, `ms` 칼럼을 포함한 원본 클릭 전부를 조인하세요.'

  under-factor:
    code: no-skew-join
    when: SELECT max(skew_split = 'under-factor') AND NOT max(skew_split = 'done') FROM nodes, splittable
    say:
      en: >-
        No join is marked `skew=true`, because no partition was larger than
        `skewedPartitionFactor` times the median one.
      ko: >-
        `skew=true` 표식이 붙은 조인이 없습니다. 중앙값의
        `skewedPartitionFactor`배보다 큰 파티션이 없었습니다.
    hint:
      en: >-
        Use 16 partitions and the default factor, and don't spread the bot's clicks yourself.
      ko: '파티션은 16개, 배수는 기본값으로 두고, 봇의 클릭을 직접 흩지 마세요.'

  extra-shuffle:
    code: no-skew-join
    when: SELECT max(skew_split = 'extra-shuffle') AND NOT max(skew_split = 'done') FROM nodes
    say:
      en: >-
        No join is marked `skew=true`, because what follows the join relies on its partitioning
        by key, so a split would cost one more shuffle.
      ko: >-
        `skew=true` 표식이 붙은 조인이 없습니다. 조인 뒤의 연산이 조인 키로 나뉜 상태를 그대로 쓰고
        있어서, 쪼개면 셔플이 하나 더 필요해집니다.
    hint:
      en: 'Group by `segment` right after the join, not by `user_id` first.'
      ko: '조인한 뒤 `user_id`로 먼저 묶지 말고 바로 `segment`로 묶으세요.'

  no-skew-join:
    when: |
      SELECT NOT max(skew_split = 'done') AND (max(skew_split = 'aqe-off') OR EXISTS (SELECT * FROM splittable))
      FROM nodes
    say:
      en: No join in the final plan is marked `skew=true`, so AQE split nothing.
      ko: 최종 계획에 `skew=true` 표식이 붙은 조인이 없습니다. AQE가 아무것도 쪼개지 않았습니다.
    hint:
      en: >-
        Use just this step's settings, and at least two cores (`local[2]`). Join the clicks as they
        are read, with no repartition or aggregate before the join, and group by `segment` after it.
      ko: >-
        이 단계의 설정만 그대로 쓰고 코어를 둘 이상(`local[2]`) 주세요. 조인 앞에 repartition이나 집계를
        두지 말고 읽은 클릭을 바로 조인한 뒤 `segment`로 묶으세요.

  # Step 5. Only the last joins count: an earlier one may just have built the salted users.

  not-salted:
    when: SELECT true, node FROM unsalted_joins
    say:
      en: One task of the join still handled all the bot's clicks, so the salt did not spread them.
      ko: 여전히 조인 태스크 하나가 봇의 클릭을 모두 떠안았습니다. 소금이 클릭을 흩지 못했습니다.
    hint:
      en: Join on `["user_id", "salt"]`, and see that the bot's clicks really get different salts.
      ko: '`["user_id", "salt"]`로 조인하고, 봇의 클릭에 실제로 서로 다른 소금이 붙는지 확인하세요.'

  clicks-not-shuffled:
    only_if: SELECT count(*) = 0 FROM nodes WHERE kind = 'shuffle-join' AND outermost AND rows = (SELECT n FROM joined)
    when: SELECT large < min(clicks) OR small < min(users) FROM join_inputs, inputs
    say:
      en: Fewer rows were shuffled into the join than there are clicks and users.
      ko: 조인으로 셔플된 행이 클릭과 사용자를 합한 것보다 적습니다.
    hint:
      en: Salt and join all the raw clicks, with no filter, aggregate or broadcast before the join.
      ko: 조인 앞에서 거르거나 집계하거나 브로드캐스트하지 말고, 원본 클릭 전부에 소금을 붙여 조인하세요.

  user-not-copied:
    code: salt-mismatch
    only_if: SELECT count(*) = 0 FROM right_copies
    when: SELECT small IN (SELECT users FROM inputs EXCEPT SELECT users + 7 FROM inputs) FROM join_inputs
    say:
      en: The bot's user row went into the join only once, so it can match only one of the salts.
      ko: 봇의 사용자 행이 조인에 한 번만 들어가서 소금 값 하나하고만 짝이 맞습니다.
    hint:
      en: Don't salt the users at random. Copy the bot's row for every salt, as with `F.explode(F.sequence(F.lit(0), F.lit(7)))`.
      ko: 사용자 쪽에는 난수를 붙이지 마세요. `F.explode(F.sequence(F.lit(0), F.lit(7)))`처럼 봇 행을 소금마다 한 벌씩 불리세요.

  salted-all-keys:
    only_if: SELECT count(*) = 0 FROM right_copies
    when: SELECT small >= 2 * max(users) FROM join_inputs, inputs
    say:
      en: Every user's row was copied, not only the bot's, so the join shuffled many times the users.
      ko: 봇만이 아니라 모든 사용자의 행을 불려서, 사용자 표의 몇 배나 되는 행이 셔플되었습니다.
    hint:
      en: Salt only the bot. Give everyone else the salt 0 on both sides, with `F.when(...).otherwise(...)`.
      ko: 소금은 봇에만 붙이세요. 나머지는 `F.when(...).otherwise(...)`로 양쪽 모두 소금을 0으로 두세요.

  # One row more is no fault of the salting if the bot has a join of its own and also stays among
  # the other users, or if the header of users.csv was read as a user.
  wrong-salt-count:
    when: |
      SELECT NOT max(large = clicks AND (small - users = 7 OR small - users = 8 AND (joins > 1 OR read IS users + 1))),
             small - max(users) + max(large - max(clicks), 0) AS more
      FROM join_inputs, inputs, (SELECT max(rows) AS read FROM nodes WHERE reads = 'users')
    say:
      en: Copying added {more} {more|row|rows} to the join, where eight copies of the bot's row would add 7.
      ko: 복제 때문에 조인에 들어간 행이 {more}개 늘었습니다. 봇 행만 여덟 벌로 불리면 7개가 늘어납니다.
    hint:
      en: Use exactly the salts 0 to 7, for the bot alone, in place of its unsalted row. `F.sequence` includes its end, and `range` does not.
      ko: 봇에만 정확히 0부터 7까지의 소금을 쓰고, 소금 없는 원래 봇 행은 빼세요. `F.sequence`는 끝 값을 포함하고 `range`는 포함하지 않습니다.

  # Step 6

  no-union:
    when: SELECT NOT max(kind = 'union' AND outermost) FROM nodes
    say:
      en: The plan has no union, so the bot's part and the rest were not put together.
      ko: 실행 계획에 union이 없습니다. 봇 쪽과 나머지를 붙이지 않았습니다.
    hint:
      en: Join the bot's clicks and the others separately, then combine the two with `unionByName`.
      ko: 봇의 클릭과 나머지를 따로 조인한 뒤 `unionByName`으로 붙이세요.

  no-broadcast:
    only_if: SELECT NOT EXISTS (SELECT * FROM nodes WHERE kind = 'broadcast-join' AND outermost)
    when: SELECT NOT EXISTS (SELECT * FROM unplanned WHERE kind = 'broadcast' OR EXISTS (SELECT * FROM context_broadcasts))
    say:
      en: Neither part of the union ends in a broadcast join, which is what spares the bot's clicks a shuffle.
      ko: union의 어느 쪽도 브로드캐스트로 조인하지 않았습니다. 봇의 클릭은 브로드캐스트 조인으로 셔플을 피해야 합니다.
    hint:
      en: In the bot's join, wrap the user side in `F.broadcast(...)`. With the threshold at -1, Spark won't do it by itself.
      ko: 봇 쪽 조인에서 사용자 표를 `F.broadcast(...)`로 감싸세요. 임계값이 -1이면 Spark가 알아서 하지 않습니다.

  rest-broadcast:
    code: no-shuffle-join
    when: SELECT NOT max(kind = 'shuffle-join' AND outermost) FROM nodes
    say:
      en: The plan has only broadcast joins, so the rest did not go through an ordinary join.
      ko: 실행 계획에 브로드캐스트 조인만 있습니다. 나머지 클릭이 보통 조인을 거치지 않았습니다.
    hint:
      en: Broadcast only in the bot's join, and leave the other one an ordinary join.
      ko: 브로드캐스트는 봇 쪽에만 쓰고 나머지는 보통 조인으로 두세요.

  nothing-split-off:
    code: wrong-split
    when: SELECT max(rows) = 0, id AS node FROM nodes WHERE kind = 'broadcast-join' AND outermost
    say:
      en: The broadcast join put out no rows, so the filter for the bot matches nobody.
      ko: 브로드캐스트 조인에서 나온 행이 없습니다. 봇을 고르는 조건에 맞는 사용자가 없습니다.
    hint:
      en: '`bot` is the segment, not the id. Filter on the `user_id` that came first in step 1.'
      ko: '`bot`은 ID가 아니라 세그먼트입니다. 1단계에서 1위로 나온 `user_id`로 거르세요.'

  parts-swapped:
    code: wrong-split
    when: |
      SELECT true, rest.id AS node FROM nodes AS hot, nodes AS rest, bot
      WHERE hot.kind = 'broadcast-join' AND hot.outermost AND hot.rows = bot.others
        AND rest.kind = 'shuffle-join' AND rest.rows = bot.clicks AND bot.clicks != bot.others
    say:
      en: The two parts have changed places. The bot's clicks were shuffled, and the others' went to the broadcast join.
      ko: 두 쪽이 뒤바뀌었습니다. 봇의 클릭이 셔플되었고, 나머지 클릭이 브로드캐스트 조인으로 갔습니다.
    hint:
      en: Broadcast in the bot's join, as it is the bot's clicks that would all go to one task.
      ko: 태스크 하나로 몰리는 것은 봇의 클릭이므로 브로드캐스트는 봇 쪽 조인에 쓰세요.

  wrong-split:
    when: |
      SELECT NOT EXISTS (
        SELECT * FROM nodes AS u, nodes AS j
        WHERE u.kind = 'union' AND j.id BETWEEN u.id AND u.last
          AND (j.kind = 'broadcast-join' AND j.outermost AND j.rows = (SELECT clicks FROM bot) OR j.unplanned))
    say:
      en: The broadcast join under the union did not put out exactly the bot's clicks.
      ko: union 아래의 브로드캐스트 조인에서 나온 행이 봇의 클릭과 정확히 일치하지 않습니다.
    hint:
      en: Send the bot's raw clicks, all of them and no others, to the broadcast join.
      ko: 브로드캐스트 조인에는 봇의 원본 클릭만 빠짐없이 보내세요.

  wrong-rest:
    code: wrong-split
    when: |
      SELECT NOT EXISTS (
        SELECT * FROM nodes AS u, nodes AS j
        WHERE u.kind = 'union' AND j.id BETWEEN u.id AND u.last AND j.kind = 'shuffle-join'
          AND (j.rows = (SELECT others FROM bot) OR j.unplanned AND j.rows ISNULL
               OR j.join_type IS NOT 'Inner' AND j.rows + (SELECT clicks FROM bot) IN (SELECT clicks FROM inputs)))
    say:
      en: The ordinary join under the union did not put out exactly the clicks of everyone but the bot.
      ko: union 아래의 보통 조인에서 나온 행이 봇을 뺀 나머지 클릭과 정확히 일치하지 않습니다.
    hint:
      en: Filter the bot out of that part, with the exact opposite of the condition that picks it.
      ko: 나머지 쪽에는 봇을 고른 조건을 그대로 뒤집어 걸어서 봇만 빼세요.

  # What goes in counts, as a join that drops the bot's clicks has still read them.
  bot-joined-too:
    code: still-skewed
    when: |
      SELECT true, s.id AS node FROM keyed_shuffles AS s, bot
      WHERE into_join AND max_task_rows >= bot.clicks AND s.rows + bot.clicks NOT IN (SELECT clicks FROM inputs)
    say:
      en: The bot's clicks were also shuffled into an ordinary join, where one task read them all.
      ko: 봇의 클릭이 보통 조인으로도 셔플되어 태스크 하나가 그것을 모두 읽었습니다.
    hint:
      en: Filter the clicks themselves on the bot's `user_id`. A filter on the users, or an anti join, drops them only after the shuffle.
      ko: 봇의 `user_id`로 클릭 자체를 거르세요. 사용자 표만 거르거나 안티 조인을 쓰면 셔플한 뒤에야 버려집니다.

  # Behind `.rdd` a broadcast join looks like a filter: both count as `unnamed`. In a plain split, the
  # stage that shuffles the rest has one of those, and a stage that shuffles the bot's part has more.
  split-not-logged:
    code: plan-not-logged
    flag: true
    only_if: SELECT true FROM unplanned
    when: |
      SELECT true FROM nodes WHERE kind = 'shuffle-join' AND unplanned AND rows ISNULL
      UNION ALL
      SELECT NOT EXISTS (SELECT * FROM nodes WHERE kind = 'broadcast')
             OR EXISTS (SELECT * FROM unplanned_first_shuffles WHERE (unnamed > 1) IS NOT outermost)
      WHERE NOT EXISTS (SELECT * FROM nodes WHERE kind = 'broadcast-join' AND rows = (SELECT clicks FROM bot))
    say:
      en: The split behind `{output}` went through `.rdd`, of which Spark logs no plan, and the log can't show that a broadcast join took the bot's raw clicks.
      ko: '`{output}` 결과를 만든 떼어 내기가 `.rdd`를 거쳤습니다. Spark는 그 실행 계획을 기록하지 않아, 봇의 원본 클릭이 브로드캐스트 조인을 거쳤는지 로그로는 알 수 없습니다.'
