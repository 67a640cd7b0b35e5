# What the labs on data skew share. The views on a hot key need the rubric to have a table
# `hot_key`, with one row: its `id`, its `rows`, and the rows of the `next` busiest key.

templates:
  # Every join is shuffled as it is written, into a fixed number of partitions.
  plain-settings:
    kind: settings
    values:
      spark.sql.autoBroadcastJoinThreshold: -1
      spark.sql.adaptive.enabled: false
      spark.sql.shuffle.partitions: 8

views:
  # PySpark logs no plan for a DataFrame that is used through `.rdd`. Most of its operators still
  # show, as RDDs. A broadcast does too, but not the join that uses it.
  unplanned: SELECT * FROM nodes WHERE unplanned

  # Those of its shuffles that have no other shuffle, and no broadcast, below them.
  unplanned_first_shuffles: |
    SELECT * FROM nodes AS s WHERE unplanned AND kind = 'shuffle'
      AND NOT EXISTS (SELECT * FROM nodes WHERE id > s.id AND id <= s.last AND kind IN ('shuffle', 'broadcast'))

  # A join by hand, through `sc.broadcast`, leaves nothing in the log. An unreadable script may have one.
  context_broadcasts: |
    SELECT path, line FROM code WHERE iif(line ISNULL, true, code REGEXP '(?<!\b[Ff]|\bsf|functions)\.broadcast\(')

  # Where a join's rows are not logged, what its tasks read stands in for what they put out.
  shuffle_joins: |
    SELECT *, coalesce(max_task_rows, (SELECT max(s.max_task_rows) FROM nodes AS s
                                       WHERE s.kind = 'shuffle' AND s.feeds = j.id)) AS busiest
    FROM nodes AS j WHERE kind = 'shuffle-join'

  # The rows that went into the outermost shuffle joins, on their large sides and on their small.
  # A join whose rows are used twice is in the tree twice, with the same figures, and counts once.
  # Joins that feed one union are different `parts`, even if their figures happen to be the same.
  join_inputs: |
    SELECT ifnull(sum(parts), 0) AS joins, sum(parts * large) AS large, sum(parts * small) AS small
    FROM (SELECT DISTINCT large, small, count(DISTINCT text) AS parts
          FROM (SELECT feeds, text, max(rows) AS large, min(rows) AS small
                FROM (SELECT j.id, j.feeds, j.text, iif(side.kind = 'shuffle', side.rows, side.shuffled_in) AS rows
                      FROM nodes AS j CROSS JOIN nodes AS side ON side.parent = j.id
                      WHERE j.kind = 'shuffle-join' AND j.outermost)
                GROUP BY id HAVING count(rows) = 2)
          GROUP BY feeds, large, small)

  # Shuffles that may send all the rows of a key to one task, and whose tasks AQE has not merged.
  # With few tasks even a fair share is large, so theirs must be half a hot key above it.
  keyed_shuffles: |
    SELECT s.id, s.rows, s.max_task_rows, s.unplanned, next.kind = 'shuffle-join' AS into_join
    FROM nodes AS s JOIN nodes AS reader ON reader.id = s.parent JOIN nodes AS next ON next.id = s.feeds
    WHERE s.kind = 'shuffle' AND s.text NOT LIKE '%RoundRobin%' AND reader.kind != 'shuffle-read' AND s.name != 'AQEShuffleRead'
      AND 2 * (s.max_task_rows * s.tasks - s.rows) >= (SELECT rows FROM hot_key) * (s.tasks - 1)

  # Salts collide, so a right run may have a large task. What counts is the share of the hot key
  # in the one or two largest, after taking off what the other keys give each task.
  hot_shares: |
    SELECT j.id AS node, j.tasks,
           (j.max_task_rows - (j.rows - h.rows) * 1.0 / j.tasks) / h.rows AS in_one,
           ((SELECT sum(rows) FROM (SELECT rows FROM loads WHERE node = j.id ORDER BY rows DESC LIMIT 2))
            - h.next - (j.rows - h.rows) * 2.0 / j.tasks) / h.rows AS in_two,
           j.max_task_rows >= h.rows AS could_hold_all
    FROM hot_key AS h, nodes AS j WHERE j.kind = 'shuffle-join' AND j.rows >= h.rows

  # Joins with the whole hot key in one task. Even seven salts that collide are only 14/16 of it,
  # so the line is drawn at 15/16. Where a join's rows are not logged, its shuffle's stand in.
  unsalted_joins: |
    SELECT node FROM hot_shares WHERE could_hold_all AND in_one > 15 / 16.0 AND tasks > 1
    UNION ALL
    SELECT j.id FROM nodes AS j CROSS JOIN nodes AS s ON s.feeds = j.id CROSS JOIN hot_key AS h
    WHERE j.kind = 'shuffle-join' AND j.unplanned AND j.rows ISNULL AND s.kind = 'shuffle' AND s.name = 'Exchange'
      AND s.max_task_rows >= h.rows AND s.max_task_rows - (s.rows - h.rows) / s.tasks > h.rows * 15 / 16 AND s.tasks > 1

  # Where the plan multiplies rand() by 3 to 7. Two such draws may still add up to eight salts.
  short_draws: SELECT id AS node FROM nodes WHERE text GLOB '*(rand(*[0-9]) [*] [3-7].0)*'

  # The partitions that the hot key's eight salts get, with the salt as an INT, a BIGINT and a suffix.
  salt_partitions: |
    SELECT count(DISTINCT spark_partition(8, h.id, spark_int(value))) AS as_int,
           count(DISTINCT spark_partition(8, h.id, value)) AS as_bigint,
           count(DISTINCT spark_partition(8, h.id || '_' || value)) AS as_suffix
    FROM hot_key AS h, json_each('[0, 1, 2, 3, 4, 5, 6, 7]')

mistakes:
  broadcast-instead:
    code: no-shuffle-join
    when: |
      SELECT max(kind = 'broadcast-join' AND outermost AND join_type != 'Cross') AND NOT max(kind = 'shuffle-join'),
             min(id) FILTER (WHERE kind = 'broadcast-join') AS node
      FROM nodes
    say:
      en: The plan has a broadcast join, so the rows were never shuffled by their key and there is no skew to see.
      ko: 실행 계획에 브로드캐스트 조인이 쓰였습니다. 행이 키별로 셔플되지 않아 쏠림이 나타나지 않습니다.
    hint:
      en: Set the broadcast threshold to -1, and take out any `F.broadcast(...)` or broadcast hint, which wins even over that.
      ko: 브로드캐스트 임계값을 -1로 두고 `F.broadcast(...)`나 브로드캐스트 힌트를 빼세요. 힌트는 임계값이 -1이어도 적용됩니다.

  join-borrowed:
    code: no-shuffle-join
    when: SELECT max(input = 'output' OR credited_to NOTNULL) AND NOT max(kind = 'shuffle-join') FROM nodes
    say:
      en: The rows of `{output}` come from another step's output or cache, and that step's join does not count for this one.
      ko: '`{output}`의 행이 다른 단계의 결과나 캐시에서 왔습니다. 그 단계의 조인은 이 단계의 것으로 인정되지 않습니다.'
    hint:
      en: Start from the data, and do this step's own join. In a notebook, call `spark.catalog.clearCache()` first.
      ko: 자료에서 시작해 이 단계의 조인을 직접 하세요. 노트북이라면 먼저 `spark.catalog.clearCache()`를 부르세요.

  no-shuffle-join:
    when: SELECT NOT max(kind = 'shuffle-join') FROM nodes
    say:
      en: The rows of `{output}` did not come through a shuffle join.
      ko: '`{output}`의 행이 셔플 조인을 거치지 않았습니다.'
    hint:
      en: Join the two DataFrames, and make the output from the result. A join that is only counted or shown is no part of it.
      ko: 두 DataFrame을 조인하고 그 결과로 출력을 만드세요. `count`나 `show`만 한 조인은 인정되지 않습니다.

  # Only for `coalesce`. If AQE or a single shuffle partition made it one task, the settings lose the points.
  join-in-one-task:
    code: still-skewed
    only_if: SELECT true FROM nodes WHERE kind = 'shuffle-join' AND tasks = 1
    when: |
      SELECT true, node FROM nodes AS c CROSS JOIN hot_shares AS j
      WHERE c.name = 'Coalesce' AND j.node BETWEEN c.id AND c.last AND j.tasks = 1
    say:
      en: The whole join ran in one task, so no salt could spread the hot key.
      ko: 조인 전체가 태스크 하나에서 실행되어 소금이 뜨거운 키를 흩을 수 없었습니다.
    hint:
      en: '`coalesce(1)` reaches back to the last shuffle. Put it after the aggregate, and not right after the join.'
      ko: '`coalesce(1)`은 바로 앞의 셔플까지 영향을 줍니다. 조인 직후가 아니라 집계 뒤에 두세요.'

  # Three or more salts may also collide in two partitions. So this is not true if the plan shows
  # that more were drawn, or if all eight hash to just two. The flag below takes those cases.
  too-few-salts:
    only_if: SELECT true FROM hot_shares WHERE in_one > 15 / 32.0
    when: |
      SELECT NOT EXISTS (SELECT * FROM nodes WHERE text REGEXP '\(rand\(-?\d+\) \* [3-8]\.0\)(?! as \w+\) [%/])')
             AND (SELECT min(as_int, as_bigint, as_suffix) > 2 FROM salt_partitions), node
      FROM hot_shares WHERE tasks >= 8 AND in_two > 15 / 16.0
    say:
      en: Two tasks of the join shared all the rows of the hot key, so its salt took only two of the eight values.
      ko: 뜨거운 키의 행을 조인 태스크 둘이 모두 나눠 맡았습니다. 소금이 여덟 값 가운데 두 값만 나왔습니다.
    hint:
      en: Draw it from all eight, as `F.floor(F.rand() * 8)` does. Count the hot key's rows by salt to see.
      ko: '`F.floor(F.rand() * 8)`처럼 여덟 값이 모두 나오게 하세요. 뜨거운 키의 행을 소금별로 세어 보면 알 수 있습니다.'

  salts-in-two-tasks:
    code: too-few-salts
    flag: true
    only_if: SELECT true FROM hot_shares WHERE in_one > 15 / 32.0
    when: SELECT true FROM hot_shares WHERE tasks >= 8 AND in_two > 15 / 16.0
    say:
      en: Two tasks of the join behind `{output}` shared all the rows of the hot key. Its salts may merely have collided.
      ko: '`{output}` 결과를 만든 조인에서 뜨거운 키의 행을 태스크 둘이 모두 나눠 맡았습니다. 소금이 우연히 같은 파티션에 떨어진 것일 수도 있습니다.'

  few-salts-drawn:
    code: too-few-salts
    flag: true
    when: SELECT true FROM short_draws
    say:
      en: The plan behind `{output}` multiplies `rand()` by less than 8, so some salts may never have been drawn.
      ko: '`{output}` 결과를 만든 실행 계획에서 `rand()`에 8보다 작은 수를 곱했습니다. 한 번도 나오지 않은 소금이 있을 수 있습니다.'

  # A remedy has not worked if the pile is only in another stage.
  hot-key-shuffled:
    code: still-skewed
    when: |
      SELECT true, id AS node FROM keyed_shuffles
      WHERE NOT into_join AND max_task_rows >= (SELECT rows FROM hot_key)
    say:
      en: Another shuffle of the run still sent all the rows of the hot key to one task.
      ko: 이 실행의 다른 셔플이 여전히 뜨거운 키의 행을 모두 태스크 하나로 보냈습니다.
    hint:
      en: Take out any `repartition`, sort, window or `dropDuplicates` that gathers the raw rows by that key.
      ko: 원본 행을 그 키로 모으는 `repartition`, 정렬, 창 함수, `dropDuplicates`를 빼세요.

  # PySpark's own shuffles count batches, so their tasks' records can't show a pile.
  rows-grouped:
    code: still-skewed
    flag: true
    only_if: SELECT true FROM nodes WHERE rdd NOTNULL
    when: |
      SELECT true FROM nodes AS s WHERE kind = 'shuffle' AND text LIKE 'groupBy%'
        AND EXISTS (SELECT * FROM nodes WHERE kind = 'shuffle-join'
                      AND feeds IN (SELECT id FROM nodes WHERE id = s.id OR kind = 'union' AND feeds = s.id))
    say:
      en: The run behind `{output}` gathers rows with an RDD's `groupByKey` or `groupBy`, which may have sent all those of the hot key to one task. The log does not count them.
      ko: '`{output}` 결과를 만든 실행이 RDD의 `groupByKey`나 `groupBy`로 행을 모았습니다. 뜨거운 키의 행이 모두 태스크 하나로 갔을 수 있지만 로그에는 그 행 수가 없습니다.'

  # A grand total has a partial aggregate too, but without keys. RDDs have one in reduceByKey and its kin.
  no-partial-aggregate:
    when: |
      SELECT NOT EXISTS (
               SELECT * FROM nodes AS a JOIN nodes AS s ON s.id = a.feeds
               WHERE a.kind = 'partial-aggregate' AND s.kind = 'shuffle' AND a.text NOT LIKE '%=[], functions=%')
             AND NOT max(kind = 'shuffle' AND (unplanned AND unnamed ISNULL OR text REGEXP '^(reduce|aggregate|fold|combine)ByKey '))
             OR EXISTS (SELECT * FROM keyed_shuffles WHERE max_task_rows >= (SELECT rows FROM hot_key))
      FROM nodes
    say:
      en: The rows were not counted by a partial aggregate before they were shuffled.
      ko: 행이 셔플되기 전에 부분 집계로 세어지지 않았습니다.
    hint:
      en: Call `groupBy` on the rows as they are read, with no repartition, coalesce, join or window before it.
      ko: 앞에 repartition, coalesce, 조인, 창 함수를 두지 말고 읽은 행에 바로 `groupBy`를 쓰세요.

  plan-not-logged:
    flag: true
    when: SELECT true FROM nodes WHERE kind = 'shuffle-join' AND unplanned AND rows ISNULL
    say:
      en: Part of the work behind `{output}` went through `.rdd`, of which Spark logs no plan, and a join there could be judged only by its shuffles.
      ko: '`{output}` 결과를 만든 작업의 일부가 `.rdd`를 거쳤습니다. Spark는 그 실행 계획을 기록하지 않아 그 안의 조인은 셔플만으로 판정했습니다.'
