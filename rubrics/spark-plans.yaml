# Reading plans and logs: pruning, two kinds of join, a cache and the number of files, and then
# figures from the student's own event log. docs/labs/spark-plans.md is the handout.

format: 1
name: spark-plans
title: {en: Reading plans and logs, ko: 실행 계획과 로그 읽기}
workspace: /root/spk/plans
app: spk-plans
any_source: true # the rules on each plan say where its rows must come from
include: spark

templates:
  output: {kind: table, extra_columns: false, require: [app-named, written-by-query]}
  csv: {like: output, format: csv, by_position: true}
  cities: {like: csv, points: 3, equals: cities, mistakes: [outer-join, stations-counted]}
  longest: {like: output, points: 3, format: parquet, equals: longest, mistakes: ninety-left-out}
  plan: {kind: method, points: 7, mistakes: query-awaited}
  figure: {kind: answer, points: 5, file: answers.json}

steps:
  - id: pruning
    title: {en: Read only what is needed, ko: 필요한 것만 읽기}
    output: out/march
    checks:
      - {like: csv, points: 6, equals: march, mistakes: [all-months, trips-counted]}
      - like: plan
        id: partitions
        title: {en: Partition pruning, ko: 파티션 프루닝}
        mistakes: [query-awaited, cached-before-filter, other-months-scanned]
        require:
          - computed-from: trips
          - prunes-partitions: {table: trips, files: SELECT march_files FROM totals, rows: SELECT march_trips FROM totals}
      - like: plan
        id: columns
        title: {en: Column pruning, ko: 칼럼 프루닝}
        require:
          - computed-from: trips
          - prunes-columns: {table: trips, columns: [rider, minutes]}

  - id: joins
    title: {en: One join in two ways, ko: 같은 조인을 두 가지로}
    checks:
      - {like: cities, id: broadcast-table, output: out/broadcast, title: {en: Table of out/broadcast, ko: out/broadcast의 표}}
      - {like: cities, id: shuffle-table, output: out/shuffle, title: {en: Table of out/shuffle, ko: out/shuffle의 표}}
      - like: plan
        id: broadcast
        title: {en: A broadcast join, ko: 브로드캐스트 조인}
        output: out/broadcast
        mistakes: [query-awaited, every-pair-compared]
        require: [avoids-shuffle-join, broadcasts: {small: stations, large: trips}]
      - like: plan
        id: shuffle
        title: {en: A shuffle join, ko: 셔플 조인}
        output: out/shuffle
        mistakes: [query-awaited, broadcast-by-aqe, every-pair-compared]
        require: [avoids-broadcast-join, uses-operator: shuffle-join]

  - id: cache
    title: {en: Cache once and reuse, ko: 한 번 캐시해서 여러 번 쓰기}
    checks:
      - kind: method
        id: reused
        title: {en: Three queries read the cache, ko: 캐시를 읽는 쿼리 세 개}
        points: 12
        mistakes: [no-cache, thirty-left-out, other-rows-cached]
        require:
          - cache-reused: {rows: SELECT long_trips FROM totals, actions: 3}
      - kind: method
        id: once
        title: {en: It is filled once, ko: 한 번만 채우기}
        points: 8
        mistakes: cache-awaited
        require:
          - cache-filled-once: SELECT long_trips FROM totals

  - id: files
    title: {en: "One file, and six", ko: 파일 하나와 파일 여섯}
    checks:
      - {like: longest, id: one-table, output: out/one, title: {en: Table of out/one, ko: out/one의 표}}
      - {like: longest, id: six-table, output: out/six, title: {en: Table of out/six, ko: out/six의 표}}
      - like: plan
        id: one
        title: {en: One file without a shuffle, ko: 셔플 없이 파일 하나}
        output: out/one
        require: [part-files: 1, avoids-shuffle]
      - like: plan
        id: six
        title: {en: Six files from a shuffle, ko: 셔플로 파일 여섯}
        output: out/six
        require: [part-files: 6, shuffles-into: 6]

  - id: figures
    title: {en: Figures from your log, ko: 내 로그에서 읽은 숫자}
    checks:
      - like: figure
        id: march_files
        title: march_files
        run: out/march
        equals: |
          WITH RECURSIVE allowed(n, fewest) AS (SELECT most, fewest FROM file_counts
                                                UNION SELECT n - 1, fewest FROM allowed WHERE n > fewest)
          SELECT n AS march_files FROM own_query, allowed
        mistakes: [query-awaited, files-not-read, wrong-file-figure]
      - like: figure
        id: broadcast_jobs
        title: broadcast_jobs
        run: out/broadcast
        equals: SELECT count(*) AS broadcast_jobs FROM own_query JOIN jobs USING (app, query) GROUP BY app
        mistakes: [query-awaited, jobs-of-whole-app, wrong-job-figure]
      # A stage that AQE cancels has an event of completion too, so it may be counted or not.
      - like: figure
        id: shuffle_stages
        title: shuffle_stages
        run: out/shuffle
        equals: |
          SELECT count(DISTINCT stage) AS shuffle_stages FROM query_stages WHERE state = 'succeeded' GROUP BY app
          UNION SELECT count(DISTINCT stage) FROM query_stages WHERE state != 'unfinished' GROUP BY app
        mistakes: [query-awaited, skipped-stages-counted, wrong-stage-count]
      # A log may lack the events of some tasks, but a stage that succeeded ran all that it planned.
      - like: figure
        id: six_tasks
        title: six_tasks
        run: out/six
        equals: |
          SELECT count(*) AS six_tasks FROM own_query JOIN tasks USING (app, query) WHERE ok GROUP BY app
          UNION SELECT sum(planned_tasks) FROM query_stages WHERE state = 'succeeded' GROUP BY app HAVING max(lacks_tasks)
        mistakes: [query-awaited, last-stage-only, wrong-task-figure]

views:
  # The handout speaks of the plan of the query that wrote an output. So the library's rules see
  # only that plan, and not the earlier queries of the run. A copy of the trips under another name
  # is known by its number of rows.
  nodes: |
    SELECT app, query, id, last, parent, kind, name, text, rows, cached, operator, rdd, unplanned, input,
           iif(reads ISNULL AND input IN ('data', 'file') AND name LIKE '%Scan parquet%'
               AND rows IN (trips, march_trips), 'trips', reads) AS reads
    FROM last_plan, totals
  # DataSource V2 logs no count of files, so `files` is then NULL, unless the scan was given each file by name.
  trip_scans: |
    SELECT n.id, location, ifnull(partition_filters, '...') AS partition_filters, pushed_filters, s.rows,
           ifnull(s.files, 0 + regexp_extract(location, '\((\d+) paths\)\[[^,]*month=\d+/[^],]')) AS files
    FROM nodes AS n JOIN scans AS s ON (s.app, s.query, s.id) = (n.app, n.query, n.operator)
    WHERE reads = 'trips' GROUP BY n.id
  # For each such scan and each month, `chosen` is whether the scan's paths and partition filters took that month.
  # It is NULL if the log cut them short, or if a filter is no plain comparison.
  scanned_months: |
    SELECT id, month, iif(min(passed) = 0 OR count(passed) = count(*), min(passed), NULL) AS chosen
    FROM (SELECT s.id, month,
                 CASE WHEN location NOT LIKE '%...%' THEN location NOT LIKE '%month=%' OR location REGEXP 'month=0*' || month || '\b' END
                 AND CASE WHEN value IN ('', 'isnotnull(month)') THEN true
                          WHEN value REGEXP '^(NOT )?(\(*month (=|IN) \(?[\d,]+\)*( OR |$))+$'
                               THEN (value REGEXP '\b' || month || '\b') != (value LIKE 'NOT %')
                          WHEN value REGEXP '^\(month [<>]=? \d+\)$'
                               THEN instr(value, substr('<=>', 2 + sign(month - regexp_extract(value, '\d+')), 1)) > 0 END AS passed
          FROM trip_scans AS s CROSS JOIN months CROSS JOIN
               json_each('[' || replace(json_quote(regexp_replace(partition_filters, '^\[|\]$|#\d+', '')), ', ', '","') || ']')
          WHERE s.files ISNULL)
    GROUP BY id, month
  # The ranges in which the number of files read may lie, as a file with no rows may be counted or not. Months in doubt
  # are tried both ways, and those choices stay that fit the rows put out, if any do. A pushed filter may skip rows.
  file_counts: |
    WITH RECURSIVE
      choices AS MATERIALIZED (
        SELECT row_number() OVER () AS number, chosen, trips, files,
               (SELECT count(*) FROM trip_files WHERE _file REGEXP '^month=0*' || month || '/') AS with_empty
        FROM scanned_months JOIN months USING (month) WHERE chosen IS NOT false),
      sums(number, rows_left, may_skip, fewest, most) AS (
        SELECT 0, sum(iif(files ISNULL, rows, 0)), max(pushed_filters != '[]'), ifnull(sum(files), 0), ifnull(sum(files), 0)
        FROM trip_scans
        UNION SELECT c.number, rows_left - taken * trips, may_skip, fewest + taken * files, most + taken * with_empty
        FROM sums AS s JOIN choices AS c ON c.number = s.number + 1
             JOIN (SELECT 0 AS taken UNION SELECT 1) ON taken OR chosen ISNULL),
      ranges AS (SELECT fewest, most, rank() OVER (ORDER BY number DESC, rows_left = 0 OR rows_left < 0 AND may_skip DESC) AS place
                 FROM sums)
    SELECT fewest, most FROM ranges WHERE place = 1
  own_query: SELECT app, query FROM graded JOIN apps USING (app) WHERE name = :app AND query NOTNULL
  query_stages: SELECT s.* FROM own_query JOIN stages AS s USING (app, query)

data:
  folder: /data/plans
  tables:
    trips:
      file: trips/
      files_as: trip_files
      columns: {trip_id: any, station_id: any, day: date, rider: string, minutes: bigint, month: int, _file: string}
      # A month has a sixth of the trips, and over a quarter are long. Some last exactly 30 or 90
      # minutes, and stations 41 to 43 are not listed.
      generate: |
        WITH RECURSIVE trip(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM trip WHERE n < 8999 + draw(1000, 'trips')),
             dated AS (SELECT n, 1 + n % 6 AS m FROM trip)
        SELECT printf('month=%d/part-%d.parquet', m, n / 6 % iif(m = 3, 2 + draw(8, 'march'), 1 + draw(2, 'files', m))) AS _file,
               100000 * (1 + draw(9, 'first id')) + n AS trip_id,
               1 + draw(43, 'station', n) AS station_id,
               printf('2026-%02d-%02d', m, 1 + draw(28, 'day', n)) AS day,
               CASE draw(6, 'rider', n) WHEN 0 THEN 'student' WHEN 1 THEN 'casual' WHEN 2 THEN 'casual'
                    ELSE 'member' END AS rider,
               CASE WHEN n % 1000 = 1 THEN 30 WHEN n % 1000 = 2 THEN 90
                    WHEN n % 50 = draw(50, 'longest', n / 50) THEN 90 + draw(150, 'minutes', n)
                    WHEN draw(4, 'long', n) = 0 THEN 30 + draw(60, 'minutes', n)
                    ELSE 2 + draw(28, 'minutes', n) END AS minutes,
               printf('B%04d', draw(900, 'bike', n)) AS bike
        FROM dated ORDER BY 1, n
    stations:
      file: stations.csv
      columns: {station_id: any, city: string}
      generate: |
        WITH RECURSIVE station(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM station WHERE n < 40)
        SELECT n AS station_id,
               CASE iif(n <= 5, n - 1, draw(5, 'city', n)) WHEN 0 THEN 'Ash Harbour' WHEN 1 THEN 'Birchgate'
                    WHEN 2 THEN 'Cedar Falls' WHEN 3 THEN 'Elmstead' ELSE 'Fir Hollow' END AS city
        FROM station

refuse_data: [too-few-months, too-few-trips, month-like-cache]

expected:
  march: SELECT rider, sum(minutes) AS minutes FROM trips WHERE month = 3 GROUP BY rider
  # Ids are matched as text, because the CSV can't say whether its numerals are numbers.
  station_trips: |
    SELECT city, trips
    FROM (SELECT station_id, count(*) AS trips FROM trips GROUP BY station_id) AS t
         JOIN stations AS s ON CAST(s.station_id AS TEXT) = CAST(t.station_id AS TEXT)
  cities: SELECT city, sum(trips) AS trips FROM station_trips GROUP BY city
  longest: SELECT trip_id, minutes FROM trips WHERE minutes >= 90
  months: |
    SELECT month, count(*) AS trips, sum(minutes >= 30) AS long_trips, count(DISTINCT _file) AS files
    FROM trips GROUP BY month
  totals: |
    SELECT sum(trips) AS trips, sum(long_trips) AS long_trips, sum(files) AS files,
           sum(files) FILTER (WHERE month = 3) AS march_files, sum(trips) FILTER (WHERE month = 3) AS march_trips
    FROM months

mistakes:
  too-few-months:
    code: unfit-data
    when: SELECT march_files ISNULL OR march_files = files FROM totals
    say:
      en: This lab needs trips in `month=3` and in some other month.
      ko: 이 실습의 자료에는 `month=3`과 그 밖의 달에 모두 운행 기록이 있어야 합니다.

  too-few-trips:
    code: unfit-data
    when: |
      SELECT (SELECT count(*) FROM longest) < 60 OR long_trips = trips OR trips <= (SELECT count(*) FROM stations)
      FROM totals
    say:
      en: This lab needs more trips than stations, at least 60 of 90 minutes or more, and some under 30 minutes.
      ko: 이 실습의 자료에는 운행이 대여소보다 많아야 하고, 90분 이상인 운행이 60건 이상, 30분 미만인 운행도 있어야 합니다.

  month-like-cache:
    code: unfit-data
    when: SELECT long_trips IN (SELECT trips FROM months) FROM totals
    say:
      en: One month has exactly as many trips as there are long ones, so a cache of either would look the same.
      ko: 어느 한 달의 운행 수가 긴 운행의 수와 같아서 어느 쪽을 캐시했는지 구별할 수 없습니다.

  query-awaited:
    code: waiting
    wait: true
    when: SELECT NOT EXISTS (SELECT * FROM own_query)
    say:
      en: This waits for a query of an application named `{app}` to write `{output}`.
      ko: '`{app}` 앱의 쿼리가 `{output}` 결과를 써야 판정할 수 있습니다.'

  # Step 1

  all-months:
    code: wrong-values
    gives: SELECT rider, sum(minutes) AS minutes FROM trips GROUP BY rider
    say:
      en: These are the sums over all the months.
      ko: 모든 달을 합한 값입니다.
    hint:
      en: Keep month 3 before you group. `where` returns a new DataFrame, and leaves the old one as it was.
      ko: 묶기 전에 3월만 남기세요. `where`는 새 DataFrame을 돌려줄 뿐 원래 것을 바꾸지 않습니다.

  trips-counted:
    code: wrong-values
    gives: SELECT rider, count(*) AS minutes FROM trips WHERE month = 3 GROUP BY rider
    say:
      en: The second column counts the trips, and should add up their minutes.
      ko: 둘째 칼럼에 시간의 합이 아니라 운행 건수가 들어 있습니다.
    hint:
      en: Use `F.sum("minutes")`.
      ko: '`F.sum("minutes")`를 쓰세요.'

  cached-before-filter:
    code: partitions-not-pruned
    when: SELECT max(s.rows > t.march_trips) FROM run_scans AS s, totals AS t WHERE reads = 'trips' AND cached
    say:
      en: '`{output}` was computed from a cache that holds other months too, so their files were read.'
      ko: '`{output}` 결과를 다른 달까지 담긴 캐시에서 계산해서 그 달들의 파일도 읽었습니다.'
    hint:
      en: A filter can't reach below a cache. Do this step before you cache the trips.
      ko: 필터는 캐시 아래로 내려가지 못합니다. 운행 기록을 캐시하기 전에 이 단계를 하세요.

  # Parquet's statistics can skip those months' rows, so the rows put out don't show this.
  other-months-scanned:
    code: partitions-not-pruned
    only_if: |
      SELECT true FROM builtin_nodes WHERE name LIKE 'BatchScan%' AND text NOT REGEXP 'RuntimeFilters: \[[^]]'
    when: SELECT count(*) > 0 FROM scanned_months WHERE chosen AND month != 3
    say:
      en: The plan of `{output}` opens the files of other months than March.
      ko: '`{output}`의 실행 계획이 3월이 아닌 달의 파일도 엽니다.'
    hint:
      en: Filter on `month = 3`. In `explain()`, that condition should be under `PartitionFilters`.
      ko: '`month = 3`으로 거르세요. `explain()`에서 그 조건이 `PartitionFilters`에 나와야 합니다.'

  # Step 2

  outer-join:
    code: extra-rows
    when: SELECT EXISTS (SELECT * FROM found WHERE city ISNULL) AND NOT EXISTS (SELECT * FROM cities WHERE city ISNULL)
    say:
      en: One row has no city. It holds the trips from stations that are not listed, which an outer join keeps.
      ko: 도시가 없는 행이 있습니다. 목록에 없는 대여소의 운행을 외부 조인이 남겨 둔 것입니다.
    hint:
      en: Use an inner join.
      ko: 내부(inner) 조인을 쓰세요.

  stations-counted:
    code: wrong-values
    gives: SELECT city, count(*) AS trips FROM station_trips GROUP BY city
    say:
      en: The second column counts each city's stations, not its trips.
      ko: 둘째 칼럼에 운행 건수가 아니라 도시의 대여소 수가 들어 있습니다.
    hint:
      en: Count the joined rows. If you count by station before the join, add those counts up after it.
      ko: 조인한 행을 세세요. 조인 전에 대여소별로 세었다면 조인 뒤에는 그 수를 더해야 합니다.

  broadcast-by-aqe:
    code: broadcast-join-used
    when: |
      SELECT count(*) > 0 FROM nodes AS b JOIN nodes AS r ON r.parent = b.id
      WHERE b.kind = 'broadcast' AND r.kind = 'shuffle-read' AND r.text LIKE '%local%'
    say:
      en: The join of `{output}` began as a shuffle join, but AQE saw how small one side was and broadcast it.
      ko: '`{output}`의 조인은 셔플 조인으로 시작했지만, 한쪽이 작은 것을 본 AQE가 브로드캐스트 조인으로 바꿨습니다.'
    hint:
      en: '`explain()` before the run shows only the first plan. Give the join the hint `merge`, or set `spark.sql.adaptive.autoBroadcastJoinThreshold` to -1.'
      ko: 실행 전의 `explain()`은 처음 계획만 보여 줍니다. 조인에 `merge` 힌트를 주거나 `spark.sql.adaptive.autoBroadcastJoinThreshold`를 -1로 두세요.

  every-pair-compared:
    code: nested-loop-join
    when: |
      SELECT count(*) > 0 AND NOT EXISTS (SELECT * FROM nodes WHERE name REGEXP 'HashJoin|SortMergeJoin'), min(name) AS name
      FROM nodes WHERE name IN ('BroadcastNestedLoopJoin', 'CartesianProduct')
    say:
      en: The join of `{output}` is a `{name}`, which compares every trip with every station.
      ko: '`{output}`의 조인이 모든 운행을 모든 대여소와 비교하는 `{name}` 연산입니다.'
    hint:
      en: Spark can hash or sort only if the condition is that a column of one side equals a column of the other.
      ko: 조인 조건이 양쪽 칼럼이 같다는 꼴이어야 Spark가 해시나 정렬을 쓸 수 있습니다.

  # Step 3

  no-cache:
    when: SELECT NOT EXISTS (SELECT * FROM caches)
    say:
      en: No query of the newest run of `{app}` read a cache.
      ko: '`{app}` 앱의 가장 최근 실행에는 캐시를 읽은 쿼리가 없습니다.'
    hint:
      en: '`cache()` only marks a DataFrame. The next action on that DataFrame fills the cache.'
      ko: '`cache()`는 표시만 해 둡니다. 그 DataFrame에 액션을 실행해야 캐시가 채워집니다.'

  thirty-left-out:
    code: wrong-cache
    when: |
      SELECT iif(max(rows = long_trips), false, max(rows = (SELECT count(*) FROM trips WHERE minutes > 30)))
      FROM caches, totals
    say:
      en: The cache lacks the trips of exactly 30 minutes.
      ko: 캐시에 꼭 30분인 운행이 빠져 있습니다.
    hint:
      en: A long trip has `minutes >= 30`.
      ko: 긴 운행의 조건은 `minutes >= 30`입니다.

  other-rows-cached:
    code: wrong-cache
    when: SELECT NOT max(rows = long_trips) FROM caches, totals
    say:
      en: No cache was filled with exactly the long trips.
      ko: 긴 운행만 빠짐없이 담은 캐시가 없습니다.
    hint:
      en: Filter first, and cache the result. `show` and `take` may fill only a part of a cache, so let one action be `count`.
      ko: 먼저 거른 다음 그 결과를 캐시하세요. `show`나 `take`는 캐시를 일부만 채울 수 있으니 액션 하나는 `count`로 하세요.

  cache-awaited:
    code: waiting
    wait: true
    when: SELECT NOT EXISTS (SELECT * FROM caches, totals WHERE rows = long_trips)
    say:
      en: This waits for a cache of the long trips.
      ko: 긴 운행을 담은 캐시가 있어야 판정할 수 있습니다.

  # Step 4

  ninety-left-out:
    code: missing-rows
    gives: SELECT * FROM longest WHERE minutes > 90
    say:
      en: The trips of exactly 90 minutes are missing.
      ko: 꼭 90분인 운행이 빠졌습니다.
    hint:
      en: Keep those with `minutes >= 90`.
      ko: '`minutes >= 90`인 운행을 남기세요.'

  # Step 5. These are tried only if the figure is wrong, so the last of each list says where to look.

  files-not-read:
    code: wrong-answer
    when: SELECT march_files = (SELECT count(*) FROM trip_files) FROM found
    say:
      en: '`march_files` is the number of files of all the months, but your query did not read that many.'
      ko: '`march_files`에 모든 달의 파일 수가 들어 있지만, 쿼리가 읽은 파일 수는 그와 다릅니다.'
    hint:
      en: '`inputFiles()` knows nothing of pruning. Take the scan''s metric `number of files read`.'
      ko: '`inputFiles()`에는 프루닝이 반영되지 않습니다. 스캔의 `number of files read` 지표를 읽으세요.'

  wrong-file-figure:
    code: wrong-answer
    when: SELECT true
    say:
      en: '`march_files` is not the number of files that the plan of `{output}` read.'
      ko: '`march_files` 값이 `{output}`의 실행 계획이 읽은 파일 수와 다릅니다.'
    hint:
      en: Find the accumulator of `number of files read` in the query's last plan. Its value is in `SparkListenerDriverAccumUpdates`, not in the tasks.
      ko: 쿼리의 마지막 계획에서 `number of files read`의 어큐뮬레이터를 찾으세요. 그 값은 태스크가 아니라 `SparkListenerDriverAccumUpdates`에 있습니다.

  jobs-of-whole-app:
    code: wrong-answer
    when: SELECT broadcast_jobs = (SELECT count(*) FROM graded JOIN jobs USING (app)) FROM found
    say:
      en: '`broadcast_jobs` counts every job of the application, not only those of the query that wrote `{output}`.'
      ko: '`broadcast_jobs`에 `{output}` 결과를 쓴 쿼리의 잡만이 아니라 앱 전체의 잡 수가 들어 있습니다.'
    hint:
      en: A job names its query in the property `spark.sql.execution.id`.
      ko: 잡이 어느 쿼리의 것인지는 `spark.sql.execution.id` 속성에 적혀 있습니다.

  wrong-job-figure:
    code: wrong-answer
    when: SELECT true
    say:
      en: '`broadcast_jobs` is not the number of jobs of the newest query that wrote `{output}`.'
      ko: '`broadcast_jobs` 값이 `{output}` 결과를 마지막으로 쓴 쿼리의 잡 수와 다릅니다.'
    hint:
      en: One action can start several jobs. Count each `SparkListenerJobStart` that has the query's `spark.sql.execution.id`.
      ko: 액션 하나가 잡을 여럿 만들 수 있습니다. `spark.sql.execution.id`가 그 쿼리의 것인 `SparkListenerJobStart`를 모두 세세요.

  skipped-stages-counted:
    code: wrong-answer
    when: SELECT shuffle_stages = (SELECT count(DISTINCT stage) FROM graded JOIN job_stages USING (app, query)) FROM found
    say:
      en: '`shuffle_stages` counts the skipped stages too.'
      ko: '`shuffle_stages`에 건너뛴 스테이지까지 들어 있습니다.'
    hint:
      en: A job lists finished work again under new ids. Count only the stages that have a `SparkListenerStageCompleted`.
      ko: 잡은 이미 끝난 스테이지도 새 번호로 다시 나열합니다. `SparkListenerStageCompleted`가 있는 스테이지만 세세요.

  wrong-stage-count:
    code: wrong-answer
    when: SELECT true
    say:
      en: '`shuffle_stages` is not the number of stages that completed in the newest query that wrote `{output}`.'
      ko: '`shuffle_stages` 값이 `{output}` 결과를 마지막으로 쓴 쿼리에서 완료된 스테이지 수와 다릅니다.'
    hint:
      en: Gather the `Stage IDs` of all the query's jobs, and keep those that have a `SparkListenerStageCompleted`.
      ko: 그 쿼리의 모든 잡에서 `Stage IDs`를 모은 뒤 `SparkListenerStageCompleted`가 있는 것만 남기세요.

  last-stage-only:
    code: wrong-answer
    when: SELECT six_tasks = (SELECT planned_tasks FROM query_stages ORDER BY stage DESC) FROM found
    say:
      en: '`six_tasks` counts only the tasks that wrote the files.'
      ko: '`six_tasks`에 파일을 쓴 태스크만 들어 있습니다.'
    hint:
      en: The stages before the shuffle have tasks too, and may be in other jobs of the same query.
      ko: 셔플 앞의 스테이지에도 태스크가 있고, 그 스테이지는 같은 쿼리의 다른 잡에 있을 수 있습니다.

  wrong-task-figure:
    code: wrong-answer
    when: SELECT true
    say:
      en: '`six_tasks` is not the number of successful tasks of the newest query that wrote `{output}`.'
      ko: '`six_tasks` 값이 `{output}` 결과를 마지막으로 쓴 쿼리에서 성공한 태스크 수와 다릅니다.'
    hint:
      en: Count each successful `SparkListenerTaskEnd` in the stages of the query's jobs. A skipped stage runs none.
      ko: 그 쿼리의 잡에 속한 스테이지에서 성공한 `SparkListenerTaskEnd`를 세세요. 건너뛴 스테이지에는 태스크가 없습니다.
