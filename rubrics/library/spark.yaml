# Rules that most Spark labs want. A rubric gets them with `include: spark`, and
# skewgrade-library(5) has an example of each. `table` is always a name under the rubric's `data`.

views:
  # Only the plan of the query that wrote the output, whatever went before it.
  last_plan: |
    SELECT o.*, n.operator, n.rdd, n.unplanned, n.input, n.reads
    FROM builtin_graded AS g CROSS JOIN builtin_nodes AS n USING (app, query)
         CROSS JOIN builtin_operators AS o ON (o.app, o.query, o.id) = (n.app, n.query, n.operator)

  # A scan of several paths has a row in `scans` for each, all with the same figures.
  run_scans: |
    SELECT n.id, n.reads, n.cached, s.columns, s.files, s.rows, s.partition_filters,
           ifnull(s.partitions, 1) = 1 AND (s.partition_filters != '[]' OR min(s.path LIKE '%=%')) AS pruned
    FROM nodes AS n JOIN builtin_scans AS s ON (s.app, s.query, s.id) = (n.app, n.query, n.operator)
    GROUP BY n.id

  run_columns: |
    SELECT DISTINCT reads, lower(value) AS name
    FROM run_scans, json_each('[' || replace(json_quote(columns), ', ', '","') || ']') WHERE value != ''

  # `call` is the method that the script called, if an RDD's made the shuffle. PySpark's
  # repartition is logged as the coalesce that it calls.
  run_shuffles: |
    SELECT id, last,
           iif(rdd ISNULL OR unplanned, name, replace(regexp_extract(text, '^\w+'), 'coalesce', 'repartition')) AS call,
           CASE WHEN rdd NOTNULL THEN (SELECT partitions FROM builtin_rdds AS r WHERE (r.app, r.rdd) = (n.app, n.rdd))
                WHEN text LIKE 'Exchange SinglePartition%' THEN 1
                ELSE 0 + regexp_extract(text, '^Exchange \w+\((?:.*, )?(\d+)\)(?:, |$)') END AS partitions
    FROM nodes AS n WHERE kind = 'shuffle'

  # Each place where rows enter the run, and the first shuffle that they meet, if any.
  first_shuffles: |
    SELECT n.id, n.reads,
           (SELECT call FROM run_shuffles AS s WHERE n.id BETWEEN s.id AND s.last ORDER BY s.id DESC) AS call
    FROM nodes AS n WHERE n.id = n.last

  # Each read of a cache by a query of the graded application. A cache holds what the topmost
  # operators below it that count rows put out, subqueries aside, and up to any limit above them.
  # Their accumulators are new when it is built again.
  cache_reads: |
    WITH plan AS MATERIALIZED (SELECT o.* FROM builtin_graded AS g CROSS JOIN builtin_operators AS o USING (app)
                               WHERE o.cached OR o.kind = 'cache')
    SELECT c.app, c.query,
           sum(min(o.rows, ifnull((
             SELECT min(0 + regexp_extract(a.text, '^(?:TakeOrderedAndProject\(limit=|(?:Global|Collect)Limit )(\d+)'))
             FROM plan AS a WHERE a.query = c.query AND a.id > c.id AND o.id BETWEEN a.id AND a.last), o.rows))) AS rows,
           min((SELECT min(accumulator) FROM builtin_metrics AS m
                WHERE (m.app, m.query, m.id) = (o.app, o.query, o.id))) AS fill
    FROM plan AS c JOIN plan AS o ON o.query = c.query AND o.id > c.id AND o.id <= c.last
    WHERE c.kind = 'cache' AND o.rows NOTNULL
      AND NOT EXISTS (SELECT * FROM plan AS a
                      WHERE a.query = c.query AND a.id > c.id AND a.id < o.id AND a.last >= o.id
                        AND (a.rows NOTNULL OR a.name LIKE '%Subquery%'))
    GROUP BY c.query, c.id

  # Each filling of a cache, with the number of queries that read it and wrote no files.
  caches: |
    SELECT app, fill, max(rows) AS rows, min(query) AS first_query, max(query) AS last_query,
           count(DISTINCT root) FILTER (WHERE state = 'succeeded' AND (app, root) NOT IN (
             SELECT app, root FROM builtin_writes JOIN builtin_queries USING (app, query))) AS actions
    FROM cache_reads JOIN builtin_queries USING (app, query) GROUP BY fill

rules:
  # Operators

  uses-operator:
    code: missing-operator
    takes: kind
    accepts: {kind: nodes.kind}
    holds: SELECT count(*) > 0 FROM nodes WHERE kind IN (:kind)
    say:
      en: The plan that wrote `{output}` has no operator of the kind `{kind}`.
      ko: '`{output}` 결과를 쓴 실행 계획에 `{kind}` 연산이 없습니다.'
    hint:
      en: Call `explain()` on the DataFrame that you write, to see its operators.
      ko: 저장하는 DataFrame에 `explain()`을 호출하면 어떤 연산이 쓰였는지 볼 수 있습니다.

  avoids-operator:
    code: forbidden-operator
    takes: kind
    accepts: {kind: nodes.kind}
    holds: SELECT count(*) = 0, min(name) AS name FROM nodes WHERE kind IN (:kind)
    say:
      en: The plan that wrote `{output}` has `{name}`, which this step must do without.
      ko: '`{output}` 결과를 쓴 실행 계획에 이 단계에서는 쓰면 안 되는 `{name}` 연산이 있습니다.'
    hint:
      en: Call `explain()` on the DataFrame that you write, to see where it comes from.
      ko: 저장하는 DataFrame에 `explain()`을 호출해 그 연산이 어디서 생겼는지 찾아보세요.

  # Joins

  # A table that came through the driver has no name, so only a name on the wrong side tells.
  broadcasts:
    code: not-broadcast
    takes: [small, large]
    accepts: {small: table, large: table}
    holds: |
      SELECT EXISTS (
        SELECT * FROM nodes AS j JOIN nodes AS b ON b.parent = j.id
        WHERE j.name = 'BroadcastHashJoin' AND b.kind = 'broadcast'
          AND NOT EXISTS (SELECT * FROM nodes WHERE id BETWEEN b.id AND b.last AND reads = :large)
          AND (SELECT max(id BETWEEN b.id AND b.last) FROM nodes WHERE id BETWEEN j.id AND j.last AND reads = :small) IS NOT false)
    say:
      en: The final plan of `{output}` has no broadcast hash join in which `{small}` is the side that is broadcast.
      ko: '`{output}`의 최종 실행 계획에 `{small}` 쪽을 브로드캐스트하는 해시 조인이 없습니다.'
    hint:
      en: Join on equal keys, and wrap the small table, not the large one, in `F.broadcast(...)`.
      ko: 키가 같다는 조건으로 조인하고, 큰 표가 아니라 작은 표를 `F.broadcast(...)`로 감싸세요.

  avoids-shuffle-join:
    code: shuffle-join-used
    holds: SELECT count(*) = 0, min(name) AS name FROM nodes WHERE kind = 'shuffle-join'
    say:
      en: The final plan of `{output}` has `{name}`, a join that shuffles both its sides.
      ko: '`{output}`의 최종 실행 계획에 양쪽을 모두 셔플하는 조인인 `{name}` 연산이 있습니다.'
    hint:
      en: Wrap the small table in `F.broadcast(...)`. With `spark.sql.autoBroadcastJoinThreshold` at -1, Spark won't do it by itself.
      ko: 작은 표를 `F.broadcast(...)`로 감싸세요. `spark.sql.autoBroadcastJoinThreshold`가 -1이면 Spark가 알아서 하지 않습니다.

  avoids-broadcast-join:
    code: broadcast-join-used
    holds: SELECT count(*) = 0, min(name) AS name FROM nodes WHERE kind = 'broadcast-join'
    say:
      en: The final plan of `{output}` has `{name}`, so one side was broadcast.
      ko: '`{output}`의 최종 실행 계획에 `{name}` 연산이 있습니다. 한쪽 표가 브로드캐스트되었습니다.'
    hint:
      en: Spark broadcasts a small table unasked. Give the join the hint `merge`, or set `spark.sql.autoBroadcastJoinThreshold` to -1 and take out any broadcast hint.
      ko: 작은 표는 Spark가 알아서 브로드캐스트합니다. 조인에 `merge` 힌트를 주거나, `spark.sql.autoBroadcastJoinThreshold`를 -1로 두고 브로드캐스트 힌트를 빼세요.

  # Shuffles

  avoids-shuffle:
    code: shuffled
    holds: SELECT count(*) = 0 FROM nodes WHERE kind = 'shuffle'
    say:
      en: The plan of `{output}` has a shuffle.
      ko: '`{output}`의 실행 계획에 셔플이 있습니다.'
    hint:
      en: '`repartition`, `orderBy`, `distinct` and `groupBy` shuffle, also below a cache. `coalesce` merges partitions without one.'
      ko: '`repartition`, `orderBy`, `distinct`, `groupBy`는 캐시 아래에 있어도 셔플입니다. `coalesce`는 셔플 없이 파티션을 합칩니다.'

  shuffles-into:
    code: wrong-shuffle
    takes: partitions
    accepts: {partitions: number}
    holds: SELECT count(*) > 0 FROM run_shuffles WHERE partitions = :partitions
    say:
      en: The plan of `{output}` has no shuffle into {partitions} {partitions|partition|partitions}.
      ko: '`{output}`의 실행 계획에 파티션 {partitions}개로 나누는 셔플이 없습니다.'
    hint:
      en: '`coalesce` can only merge the partitions that there are. `repartition` shuffles into as many as you ask for.'
      ko: '`coalesce`는 이미 있는 파티션을 합치기만 합니다. `repartition`은 원하는 수만큼의 파티션으로 셔플합니다.'

  # PySpark shuffles batches, so the counts of records don't tell. The call site does. If no leaf
  # has the table's name, the script opened the files itself, and any unnamed leaf may hold them.
  combines-before-shuffle:
    code: not-combined
    takes: table
    accepts: {table: table}
    holds: |
      WITH leaves AS (SELECT reads, ifnull(call, '-') AS call,
                             call IN ('reduceByKey', 'aggregateByKey', 'foldByKey', 'combineByKey') IS true AS combines
                      FROM first_shuffles)
      SELECT combines, call FROM leaves WHERE reads = :table OR reads ISNULL
      ORDER BY reads ISNULL, iif(reads ISNULL, NOT combines, combines)
    say:
      en: On the way from `{table}` to `{output}`, the first shuffle is made by `{call}`, and not by a method that combines pairs on the map side.
      ko: '`{table}`에서 `{output}`까지 가는 길의 첫 셔플을 맵 쪽에서 값을 합치는 메서드가 아니라 `{call}` 연산이 만들었습니다.'
    hint:
      en: Let `reduceByKey`, `aggregateByKey`, `foldByKey` or `combineByKey` come before anything else that shuffles.
      ko: 셔플을 일으키는 다른 연산보다 `reduceByKey`, `aggregateByKey`, `foldByKey`, `combineByKey` 가운데 하나를 먼저 쓰세요.

  avoids-group-by-key:
    code: grouped-by-key
    holds: SELECT count(*) = 0, min(call) AS call FROM run_shuffles WHERE call IN ('groupByKey', 'groupBy')
    say:
      en: The run that wrote `{output}` calls `{call}`, which sends every value through the shuffle.
      ko: '`{output}` 결과를 쓴 실행이 모든 값을 셔플로 보내는 `{call}` 메서드를 호출합니다.'
    hint:
      en: Use `reduceByKey` or `aggregateByKey`, which combine values first.
      ko: 값을 먼저 합치는 `reduceByKey`나 `aggregateByKey`를 쓰세요.

  # Reading

  computed-from:
    code: not-computed
    takes: tables
    accepts: {tables: table}
    holds: |
      SELECT count(*) = 0, min(value) AS missing FROM json_each(json_array(:tables))
      WHERE value NOT IN (SELECT reads FROM nodes WHERE reads NOTNULL)
    say:
      en: The plan that wrote `{output}` never reads `{missing}`.
      ko: '`{output}` 결과를 쓴 실행 계획이 `{missing}` 자료를 읽지 않습니다.'
    hint:
      en: Write the DataFrame that you computed from the files, not one made from values in the script.
      ko: 스크립트 안의 값으로 만든 DataFrame이 아니라 파일에서 계산한 DataFrame을 그대로 저장하세요.

  # DataSource V2 logs no count of files, and `_file` can't show a file with no rows. Then the rows tell.
  prunes-partitions:
    code: partitions-not-pruned
    takes: [table, files, rows: -1]
    accepts: {table: table, files: number, rows: number}
    holds: SELECT sum(files) IS :files OR min(pruned) AND sum(rows) = :rows FROM run_scans WHERE reads = :table
    say:
      en: The plan of `{output}` does not read just the files of `{table}` that it needs, once each.
      ko: '`{output}`의 실행 계획이 `{table}`에서 필요한 파일만 한 번씩 읽지 않습니다.'
    hint:
      en: Filter on the column that names the folders. In `explain()`, your condition should be under `PartitionFilters`.
      ko: 폴더 이름에 쓰인 칼럼으로 거르세요. `explain()`에서 그 조건이 `PartitionFilters`에 나와야 합니다.

  prunes-columns:
    code: columns-not-pruned
    takes: [table, columns]
    accepts: {table: table}
    holds: |
      SELECT count(*) = 0 AND EXISTS (SELECT * FROM run_scans WHERE reads = :table), group_concat(name, ', ') AS extra
      FROM run_columns WHERE reads = :table AND name COLLATE NOCASE NOT IN (:columns)
    say:
      en: The plan of `{output}` reads more columns of `{table}` than it needs, namely `{extra}`.
      ko: '`{output}`의 실행 계획이 `{table}`에서 필요 없는 칼럼까지 읽습니다: `{extra}`'
    hint:
      en: A scan reads each column that a filter uses, and each that a cache above it holds. See `ReadSchema` in `explain()`.
      ko: 스캔은 필터에 쓰인 칼럼과 그 위의 캐시에 담기는 칼럼을 모두 읽습니다. `explain()`의 `ReadSchema`를 보세요.

  # Writing

  app-named:
    code: wrong-app-name
    holds: SELECT name = :app, name FROM builtin_graded JOIN builtin_apps USING (app)
    say:
      en: '`{output}` was written by an application named `{name}`, not `{app}`.'
      ko: '`{output}` 결과를 쓴 앱의 이름은 `{app}`이어야 하는데 `{name}`입니다.'
    hint:
      en: Set `appName` where the first session or context is made, and run the script again.
      ko: 세션이나 컨텍스트를 처음 만들 때 `appName`을 정하고, 스크립트를 다시 실행하세요.

  written-by-query:
    code: not-written-by-query
    holds: SELECT count(*) > 0 FROM builtin_graded JOIN builtin_writes USING (app, query)
    say:
      en: '`{output}` was not written by a query of Spark SQL.'
      ko: '`{output}` 결과를 Spark SQL의 쿼리로 쓰지 않았습니다.'
    hint:
      en: Save the DataFrame itself with `write`, and not through an RDD or pandas.
      ko: RDD나 pandas를 거치지 말고 DataFrame을 `write`로 바로 저장하세요.

  part-files:
    code: wrong-layout
    takes: count
    accepts: {count: number}
    holds: SELECT parts = :count, parts FROM builtin_outputs WHERE path = :output
    say:
      en: '`{output}` has {parts} part {parts|file|files}, and should have {count}.'
      ko: '`{output}`의 파트 파일이 {count}개여야 하는데 {parts}개입니다.'
    hint:
      en: Spark writes a file for each partition that has rows. `coalesce` can only lower their number; `repartition` sets it.
      ko: Spark는 행이 있는 파티션마다 파일을 하나씩 씁니다. `coalesce`는 파티션 수를 줄이기만 하고, `repartition`은 원하는 수로 맞춥니다.

  one-part-file:
    code: wrong-layout
    holds: SELECT parts = 1, parts FROM builtin_outputs WHERE path = :output
    say:
      en: '`{output}` has {parts} part files, and should have one.'
      ko: '`{output}`의 파트 파일이 하나여야 하는데 {parts}개입니다.'
    hint:
      en: Call `coalesce(1)` before you write. It keeps the order of sorted rows, which `repartition(1)` need not.
      ko: 저장하기 전에 `coalesce(1)`을 호출하세요. `repartition(1)`과 달리 정렬한 행의 순서가 그대로 남습니다.

  saved-from-rdd:
    code: not-saved-from-rdd
    holds: SELECT query ISNULL AND job NOTNULL FROM builtin_graded
    say:
      en: '`{output}` was not written by an RDD''s `saveAsTextFile`.'
      ko: '`{output}` 결과를 RDD의 `saveAsTextFile`로 쓰지 않았습니다.'
    hint:
      en: Map each element to its line of text, and call `saveAsTextFile` on that RDD.
      ko: 원소마다 한 줄의 문자열로 바꾼 뒤 그 RDD에 `saveAsTextFile`을 호출하세요.

  # Spark describes each query of a micro-batch by its stream's ids, inside foreachBatch too.
  streamed:
    code: not-streamed
    holds: SELECT max(description LIKE '%runId = %batch = %') FROM builtin_run JOIN builtin_queries USING (app, query)
    say:
      en: '`{output}` was written by a batch job, and not by a stream.'
      ko: '`{output}` 결과를 스트림이 아니라 배치 작업으로 썼습니다.'
    hint:
      en: Read with `spark.readStream`, and write with `writeStream`.
      ko: '`spark.readStream`으로 읽고 `writeStream`으로 쓰세요.'

  # Caches. `rows` picks out the one that the lab asks for.

  cache-reused:
    code: cache-not-reused
    takes: [rows, actions: 2]
    accepts: {rows: number, actions: number}
    holds: SELECT max(actions) >= :actions, ifnull(max(actions), 0) AS found FROM caches WHERE rows = :rows
    say:
      en: The cache was read by {found} {found|query|queries}, not counting writes, and needs {actions}.
      ko: 캐시를 읽은 쿼리가 쓰기를 빼고 {actions}개는 되어야 하는데 {found}개입니다.
    hint:
      en: Call `count`, `collect` or `show` on what you derive from the cached DataFrame, and `unpersist` only after the last. `foreach` and `.rdd` run no query.
      ko: 캐시한 DataFrame에서 출발해 `count`, `collect`, `show`를 호출하고, `unpersist`는 마지막에만 하세요. `foreach`와 `.rdd`는 쿼리가 아닙니다.

  # Two caches of the same rows that live side by side are not one that was built twice.
  cache-filled-once:
    code: cache-rebuilt
    takes: rows
    accepts: {rows: number}
    holds: |
      WITH fills AS MATERIALIZED (SELECT * FROM caches WHERE rows = :rows)
      SELECT NOT EXISTS (
        SELECT * FROM fills AS old JOIN fills AS new ON new.first_query > old.last_query
             JOIN builtin_unpersists AS u ON u.app = old.app
        WHERE u.rdd IN (SELECT rdd FROM builtin_rdds WHERE app = old.app AND query BETWEEN old.first_query AND old.last_query)
          AND u.after_job < (SELECT min(job) FROM builtin_jobs WHERE app = new.app AND query >= new.first_query))
      FROM fills
    say:
      en: The cache was not filled exactly once. Each time that it is dropped and built again, the data is read again.
      ko: 캐시를 꼭 한 번만 채우지 않았습니다. 캐시를 버렸다가 다시 만들 때마다 자료를 새로 읽습니다.
    hint:
      en: Call `cache()` once before the first action, and `unpersist()` only after the last.
      ko: '`cache()`는 첫 액션 앞에서 한 번만, `unpersist()`는 마지막 액션 뒤에만 호출하세요.'

  # `take` may start a job for each few partitions, so its jobs count as one.
  rdd-cache-reused:
    code: cache-not-reused
    takes: [actions: 2]
    accepts: {actions: number}
    holds: |
      SELECT max(actions) >= :actions, ifnull(max(actions), 0) AS found
      FROM (SELECT count(DISTINCT iif(j.call_site REGEXP '^(take at|runJob at PythonRDD)', j.call_site, j.job)) AS actions
            FROM builtin_graded AS g JOIN builtin_rdds AS r USING (app) JOIN builtin_jobs AS j ON (j.app, j.job) = (r.app, r.job)
            WHERE r.storage_level != 'NONE' AND NOT r.skipped AND j.query ISNULL AND j.state = 'succeeded' GROUP BY r.rdd)
    say:
      en: A cached RDD was read by {found} {found|action|actions} at most, and needs {actions}.
      ko: 캐시한 RDD를 읽은 액션이 {actions}개는 되어야 하는데 많아야 {found}개입니다.
    hint:
      en: Call `cache()` before the first action, and derive the others from that same RDD.
      ko: 첫 액션 앞에서 `cache()`를 호출하고, 다른 액션도 그 RDD에서 출발하세요.

  # The source

  has-code:
    code: no-code
    takes: file
    holds: SELECT count(*) > 0 FROM builtin_code WHERE path = :file AND code REGEXP '\w'
    say:
      en: '`{file}` is missing, or has no code.'
      ko: '`{file}` 파일이 없거나 그 안에 코드가 없습니다.'

  never-names:
    code: forbidden-name
    takes: [file, names]
    accepts: {file: file}
    holds: |
      SELECT count(*) = 0, min(line) AS line, name
      FROM (SELECT line, regexp_extract(code, (SELECT '\b(' || group_concat(value, '|') || ')\b'
                                               FROM json_each(json_array(:names)))) AS name
            FROM builtin_code WHERE path = :file)
      WHERE name NOTNULL
    say:
      en: Line {line} of `{file}` has `{name}`, which this lab must do without.
      ko: '`{file}`의 {line}번째 줄에 이 실습에서는 쓰면 안 되는 `{name}` 이름이 있습니다.'
    hint:
      en: Take it out of the code, even if that line never runs. Comments and strings don't count.
      ko: 실행되지 않는 줄이더라도 코드에서 빼세요. 주석과 문자열은 상관없습니다.

mistakes:
  typed-in-rows:
    when: SELECT min(input IS 'driver') FROM nodes WHERE id = last
    say:
      en: The rows of `{output}` came from values in the script, and not from a scan of the data.
      ko: '`{output}`의 행이 자료를 읽어서가 아니라 스크립트 안의 값에서 나왔습니다.'
    hint:
      en: Write the result that Spark computed from the files.
      ko: Spark가 파일에서 계산한 결과를 그대로 저장하세요.

  through-driver:
    when: SELECT min(input IS 'driver') OR EXISTS (SELECT * FROM builtin_run WHERE via = 'driver') FROM nodes WHERE id = last
    say:
      en: The rows of `{output}` came to Spark from the driver, as after a collect, and not straight from the data.
      ko: '`{output}`의 행이 자료에서 바로 오지 않고, collect한 뒤처럼 드라이버를 거쳐 왔습니다.'
    hint:
      en: Leave out `collect` or `toPandas`, and write the result itself.
      ko: '`collect`나 `toPandas`를 거치지 말고 결과를 바로 저장하세요.'

  python-udf:
    when: SELECT count(*) > 0, min(name) AS name FROM nodes WHERE name REGEXP 'EvalPython|In(Pandas|Arrow)'
    say:
      en: The plan of `{output}` has `{name}`, so its rows go through a Python function.
      ko: '`{output}`의 실행 계획에 `{name}` 연산이 있습니다. 행이 파이썬 함수를 거칩니다.'
    hint:
      en: Use the functions of `pyspark.sql.functions`, which Spark can optimise.
      ko: Spark가 최적화할 수 있는 `pyspark.sql.functions`의 함수를 쓰세요.
