# Questions about how evenly a stage's tasks shared the records of a shuffle: the maximum and the
# low median, in a JSON answer and again in a report. Each is about the step that `run` names.

include: spark

templates:
  # The figures of a stage with the largest maximum.
  largest-stage:
    kind: answer
    equals: SELECT stage, max, median FROM largest_stages ORDER BY way
    keys: {max: max, median: median}
    identifiers: stage
    key_mistakes:
      stage: wrong-stage-number
      max: wrong-stage-figure
      median: [upper-median, averaged-median, mean-not-median, wrong-stage-figure]
    mistakes: [tasks-not-logged, no-shuffle-read, run-written-over, stale-answer: true, other-app-answer: true,
               bytes-not-records, lesser-stage, stage-without-shuffle, figures-swapped, total-for-max]

  # Those of any stage that read a shuffle.
  any-stage:
    like: largest-stage
    equals: SELECT stage, max, median FROM shuffle_stages ORDER BY NOT largest, way
    mistakes: [tasks-not-logged, no-shuffle-read, run-written-over, stale-answer: false, other-app-answer: false,
               bytes-not-records, stage-without-shuffle, figures-swapped, total-for-max]

  largest-stage-quoted:
    kind: quotes
    mistakes: [whole-log-awaited, no-shuffle-read, run-written-over]

  # A stray count() leaves a stage of one task, whose one figure, such as 8, turns up in any report
  # by chance. Such a stage counts only as the student's own answer.
  any-stage-quoted:
    like: largest-stage-quoted
    equals: SELECT max, median FROM shuffle_stages WHERE largest OR max != median ORDER BY NOT largest, way

views:
  graded_app: SELECT app, name AS app_name, number FROM builtin_graded JOIN builtin_apps USING (app)

  # A lab seldom says whether failed attempts, tasks that read nothing or a stage's earlier attempts
  # count, so each choice that makes a difference is a bit of a `way`. Spark's own way is 0.
  ways_to_count: |
    SELECT value AS way, value & 1 AS with_failed, value & 2 AS with_unmeasured,
           value & 4 AS without_idle, value & 8 AS across_attempts
    FROM json_each('[0, 1, 3, 4, 5, 7, 8, 9, 11, 12, 13, 15]')
    WHERE NOT value & (SELECT iif(max(NOT ok), 0, 3) + iif(max(attempt), 0, 8) FROM run_tasks)

  # Work that is staged in files may be done by an earlier application than the one that writes.
  run_apps: SELECT app FROM builtin_graded UNION SELECT app FROM builtin_run WHERE works

  run_tasks: |
    SELECT app, t.stage, t.attempt, t.ok, t.shuffle_records_read AS records, t.shuffle_bytes_read AS bytes
    FROM run_apps CROSS JOIN builtin_tasks AS t USING (app)

  # Each stage that read a shuffle and is logged whole, counted in each way.
  shuffle_stages: |
    SELECT *, max = max(max) OVER (PARTITION BY way, app) AS largest
    FROM (SELECT way, app, stage, max(records) AS max, low_median(ifnull(records, 0)) AS median,
                 high_median(ifnull(records, 0)) AS upper_median, total(records) / count(*) AS mean,
                 total(records) AS total, max(bytes) AS max_bytes
          FROM ways_to_count CROSS JOIN run_tasks
          WHERE (ok OR with_failed AND (records NOTNULL OR with_unmeasured)) AND (records > 0 OR NOT without_idle)
          GROUP BY way, app, stage, iif(across_attempts, 0, attempt)
          HAVING max(records) > 0
             AND NOT max((app, stage, attempt) IN (SELECT app, stage, attempt FROM builtin_stages WHERE lacks_tasks)))

  partial_stages: SELECT stage FROM run_apps JOIN builtin_stages USING (app) WHERE lacks_tasks

  # With a stage missing, any other is still what it is, but which is the largest is unknown.
  largest_stages: SELECT * FROM shuffle_stages WHERE largest AND NOT EXISTS (SELECT * FROM partial_stages)

  # The same for every step at once, so that a check needs no `run`.
  busiest_stages: |
    WITH step_apps AS (SELECT step, app FROM builtin_outputs
                       UNION SELECT step, app FROM builtin_steps WHERE step NOT IN (SELECT step FROM builtin_outputs))
    SELECT step, way, app, stage, max, low_median, high_median, mean, total, max_bytes
    FROM (SELECT *, max = max(max) OVER (PARTITION BY step, way, app) AS largest
          FROM (SELECT step, failed.column1 + idle.column1 AS way, app, stage, max(shuffle_records_read) AS max,
                       low_median(shuffle_records_read) AS low_median, high_median(shuffle_records_read) AS high_median,
                       avg(shuffle_records_read) AS mean, total(shuffle_records_read) AS total,
                       max(shuffle_bytes_read) AS max_bytes
                FROM step_apps CROSS JOIN builtin_tasks USING (app), (VALUES (0), (1)) AS failed, (VALUES (0), (4)) AS idle
                WHERE (ok OR failed.column1) AND (shuffle_records_read > 0 OR NOT idle.column1)
                  AND app NOT IN (SELECT app FROM builtin_apps WHERE lacks_tasks)
                GROUP BY step, way, app, stage, attempt HAVING max > 0))
    WHERE largest GROUP BY step, app, stage, max, low_median HAVING min(way) NOTNULL ORDER BY way

  # The stage that the student's answer comes nearest to, counted in each way.
  stage_meant: |
    WITH candidates AS (
      SELECT * FROM shuffle_stages
      UNION ALL SELECT way, app, stage, max, low_median, high_median, mean, total, max_bytes, true
                FROM busiest_stages WHERE :output ISNULL)
    SELECT * FROM candidates
    WHERE (app, stage) = (SELECT s.app, s.stage FROM candidates AS s, found
                          ORDER BY s.max != found.max, NOT s.largest, s.way LIMIT 1)

  # The applications in which the student's answer is true of some stage, in Spark's way of counting.
  apps_answered: |
    SELECT app, name, largest
    FROM (SELECT *, max = max(max) OVER (PARTITION BY app) AS largest
          FROM (SELECT app, stage, max(shuffle_records_read) AS max, low_median(shuffle_records_read) AS median
                FROM builtin_tasks WHERE ok GROUP BY app, stage, attempt HAVING max > 0))
         NATURAL JOIN found JOIN builtin_apps USING (app)
    ORDER BY started DESC

mistakes:
  tasks-not-logged:
    code: incomplete-log
    when: SELECT EXISTS (SELECT * FROM partial_stages), app_name AS name FROM graded_app
    say:
      en: The log of the app `{name}` lacks some of its task events, so its figures can't be worked out.
      ko: '`{name}` 앱의 로그에 태스크 이벤트 일부가 빠져 있어 수치를 계산할 수 없습니다.'
    hint:
      en: Run the script again, without `spark.eventLog.excludedPatterns` if that is set, and leave the log as Spark writes it.
      ko: '`spark.eventLog.excludedPatterns` 설정이 있다면 빼고 스크립트를 다시 돌린 뒤, 로그를 고치지 말고 그대로 두세요.'

  whole-log-awaited:
    code: waiting
    wait: true
    when: SELECT EXISTS (SELECT * FROM partial_stages), number FROM graded_app
    say:
      en: 'This waits for step {number}: it needs the whole log of the run that wrote `{output}`.'
      ko: '{number}단계를 기다립니다. `{output}` 결과를 쓴 실행의 온전한 로그가 있어야 판정할 수 있습니다.'

  no-shuffle-read:
    code: waiting
    wait: true
    when: SELECT NOT EXISTS (SELECT * FROM run_tasks WHERE records > 0), number FROM graded_app
    say:
      en: This needs a stage that read a shuffle, and the run of step {number} has none.
      ko: 셔플을 읽은 스테이지가 있어야 판정할 수 있는데 {number}단계의 실행에는 없습니다.

  run-written-over:
    code: waiting
    wait: true
    when: |
      SELECT iif(displaced, EXISTS (SELECT * FROM apps_answered WHERE name = :app), false), number
      FROM builtin_outputs WHERE path = :output
    say:
      en: This waits for step {number}, because another app has since written over `{output}`.
      ko: '{number}단계를 기다립니다. 다른 앱이 `{output}` 결과를 덮어썼습니다.'

  stale-answer:
    takes: only_largest
    accepts: {only_largest: number}
    when: |
      SELECT true, name FROM apps_answered AS a, graded_app AS g
      WHERE a.name = g.app_name AND a.app NOT IN run_apps AND (largest OR NOT :only_largest)
    say:
      en: '`{file}` is true of another run of `{name}`, not of the one that wrote your present output.'
      ko: '`{file}`의 값은 현재 결과를 쓴 실행이 아니라 `{name}` 앱의 다른 실행에서 나온 것입니다.'
    hint:
      en: Every run leaves a log of its own. Work the answer out again from the log of the run that wrote the output, usually the newest.
      ko: 로그는 실행할 때마다 새로 생깁니다. 현재 결과를 쓴 실행(보통 가장 최근 것)의 로그로 다시 계산하세요.

  other-app-answer:
    takes: only_largest
    accepts: {only_largest: number}
    when: |
      SELECT NOT EXISTS (SELECT * FROM shuffle_stages JOIN found USING (max) WHERE largest OR NOT :only_largest),
             name AS other, app_name AS name
      FROM apps_answered AS a, graded_app AS g WHERE a.app NOT IN run_apps AND (largest OR NOT :only_largest)
    say:
      en: The numbers in `{file}` are from the log of `{other}`, not of `{name}`.
      ko: '`{file}`의 숫자는 `{name}` 앱이 아니라 `{other}` 앱의 로그에서 나온 것입니다.'
    hint:
      en: File names don't say which app a log is from. Look at `App Name` in its `SparkListenerApplicationStart`.
      ko: 로그 파일 이름에는 앱 이름이 없습니다. `SparkListenerApplicationStart`의 `App Name`을 보고 고르세요.

  bytes-not-records:
    when: SELECT max(found.max = s.max_bytes) AND NOT max(found.max = s.max) FROM found, shuffle_stages AS s
    say:
      en: The maximum in `{file}` is a task's shuffle bytes, not its records.
      ko: '`{file}`의 최댓값은 태스크가 읽은 레코드 수가 아니라 바이트 수입니다.'
    hint:
      en: In each task's `Shuffle Read Metrics`, read `Total Records Read`.
      ko: 태스크의 `Shuffle Read Metrics`에서 `Total Records Read`를 읽으세요.

  lesser-stage:
    code: wrong-stage
    when: SELECT NOT max(largest) FROM shuffle_stages JOIN found USING (max)
    say:
      en: The numbers in `{file}` are from a stage that read a shuffle, but another stage has a larger maximum.
      ko: '`{file}`의 숫자도 셔플을 읽은 스테이지에서 나온 것이지만, 최댓값이 더 큰 스테이지가 따로 있습니다.'
    hint:
      en: Group the tasks by `Stage ID`, take each stage's maximum, and choose the stage where that is largest.
      ko: 태스크를 `Stage ID`별로 묶어 스테이지마다 최댓값을 구하고, 그 값이 가장 큰 스테이지를 고르세요.

  stage-without-shuffle:
    code: wrong-stage
    when: SELECT max = 0 FROM found
    say:
      en: The maximum in `{file}` is 0, as for a stage that read no shuffle.
      ko: '`{file}`의 최댓값이 0입니다. 셔플을 읽지 않은 스테이지에서 나오는 값입니다.'
    hint:
      en: Every task has `Shuffle Read Metrics`, even if it read nothing. Keep the stages in which some task read records.
      ko: 셔플을 읽지 않은 태스크에도 `Shuffle Read Metrics`는 있습니다. 레코드를 실제로 읽은 태스크가 있는 스테이지만 남기세요.

  figures-swapped:
    code: wrong-answer
    when: SELECT max(found.max = s.median AND found.median = s.max AND s.max != s.median) FROM found, stage_meant AS s
    say:
      en: In `{file}`, the maximum and the median have changed places.
      ko: '`{file}`에서 최댓값과 중앙값의 자리가 바뀌었습니다.'
    hint: {en: Swap them., ko: 두 값을 맞바꾸세요.}

  total-for-max:
    code: wrong-answer
    when: SELECT max(found.max = s.total AND s.total != s.max) FROM found, stage_meant AS s
    say:
      en: The maximum in `{file}` is the sum over the whole stage.
      ko: '`{file}`의 최댓값 자리에 스테이지 전체의 합이 들어 있습니다.'
    hint:
      en: Keep one number for each task, from its `SparkListenerTaskEnd`, and take the largest.
      ko: '`SparkListenerTaskEnd`에서 태스크마다 숫자 하나씩을 모은 뒤 가장 큰 값을 고르세요.'

  # These are about one key. The last two are always true, so they belong under `key_mistakes`.

  upper-median:
    takes: [key: median]
    when: SELECT max(found.median = s.upper_median AND found.median != s.median) FROM found, stage_meant AS s
    say:
      en: In `{file}`, `{key}` is the upper of the two middle values, which is what Spark's web UI shows.
      ko: '`{file}`의 `{key}` 값은 가운데 두 값 중 높은 쪽입니다. Spark 웹 UI가 보여 주는 중앙값이 이것입니다.'
    hint:
      en: 'Take the low median: of the n sorted values, the one at index `(n - 1) // 2`. Python''s `statistics.median_low` does that.'
      ko: 중앙값은 낮은 쪽을 씁니다. 정렬한 n개 값에서 인덱스가 `(n - 1) // 2`인 값이고, 파이썬의 `statistics.median_low`로 구할 수 있습니다.

  averaged-median:
    takes: [key: median]
    when: |
      SELECT max(abs(found.median - (s.median + s.upper_median) / 2.0) < 1 AND found.median != s.median)
      FROM found, stage_meant AS s
    say:
      en: In `{file}`, `{key}` is the average of the two middle values, as `statistics.median` or NumPy gives it.
      ko: '`{file}`의 `{key}` 값은 가운데 두 값의 평균입니다. `statistics.median`이나 NumPy가 이렇게 계산합니다.'
    hint:
      en: Take the lower of the two, with `statistics.median_low`.
      ko: '`statistics.median_low`로 둘 중 낮은 쪽을 고르세요.'

  mean-not-median:
    takes: [key: median]
    when: SELECT max(abs(found.median - s.mean) < 1 AND found.median != s.median) FROM found, stage_meant AS s
    say:
      en: In `{file}`, `{key}` is the mean over all the tasks, and a mean hides skew.
      ko: '`{file}`의 `{key}` 값은 전체 태스크의 평균입니다. 평균으로는 쏠림이 잘 드러나지 않습니다.'
    hint:
      en: Sort the n values and take the one at index `(n - 1) // 2`, as `statistics.median_low` does.
      ko: '`statistics.median_low`처럼 n개 값을 정렬하고 인덱스가 `(n - 1) // 2`인 값을 고르세요.'

  wrong-stage-number:
    code: wrong-stage
    when: SELECT true, app_name AS name FROM graded_app
    say:
      en: In `{file}`, `{key}` is not the number of the stage that is asked for, in the run of `{name}` that wrote your output.
      ko: '`{file}`의 `{key}` 값이 찾아야 할 스테이지의 번호와 다릅니다. 기준은 현재 결과를 쓴 `{name}` 앱의 실행입니다.'
    hint:
      en: Use the tasks' `Stage ID`, not a job's id or a position in a list. The numbers can change from run to run.
      ko: 잡 번호나 목록에서의 순서가 아니라 태스크의 `Stage ID`를 쓰세요. 번호는 실행할 때마다 달라질 수 있습니다.

  wrong-stage-figure:
    code: wrong-answer
    when: SELECT true, app_name AS name FROM graded_app
    say:
      en: In `{file}`, `{key}` is not what the log of `{name}` gives.
      ko: '`{file}`의 `{key}` 값이 `{name}` 앱의 로그로 계산한 값과 다릅니다.'
    hint:
      en: List `Total Records Read` for each task of that one stage, and work it out from those.
      ko: 그 스테이지 하나의 태스크별 `Total Records Read`를 늘어놓고 다시 계산하세요.
