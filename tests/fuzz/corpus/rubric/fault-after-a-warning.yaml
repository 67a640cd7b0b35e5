format: 1
name: a
title: {en: A, ko: 가}
workspace: /a
app: a
include: spark
data:
  folder: /data
  tables:
    users: {file: users.csv, columns: {id: int, segment: string}, generate: SELECT 1 AS id}
    clicks: {file: clicks.jsonl, rollup: {by: id, count: clicks, sum: ms}}
expected: {top: SELECT * FROM clicks, users_only: 'SELECT id FROM [users] -- all'}
views: {joins: "SELECT * FROM nodes n WHERE n.kind IN ('union', :kind) /* a */;"}
mistakes:
  many: {takes: [kind, most: 5], when: 'SELECT count(*) > :most FROM joins', say: '{most}', flag: true}
  all: {gives: SELECT * FROM clicks, say: All., hint: Fewer., code: other}
  old: {when: "WITH t(a) AS (SELECT date('now')) SELECT a LIKE '2%' FROM t", say: Old., wait: true}
rules: {some: {holds: SELECT count(*) FROM code, say: None.}}
templates: {method: {kind: method, points: 2.25, mistakes: [many: scan, old]}}
refuse_data: old
exact_charts_after: one
steps:
  - id: one
    title: One
    output: wut/a
    outputs: [{path: out/c, like: out/a, from: users, arranged: true}]
    chart: Tasks
    checks:
      - {like: method, require: some, hidden: true}
      - {kind: table, points: 1, output: out/b, format: csv, equals: [top], key_columns: 1, mistakes: all}
      - {kind: settings, points: 1, values: {spark.sql.shuffle.partitions: 8}}
      - {kind: table, id: t, points: 1, format: csv, equals: SELECT 1 AS a, types: {a: int}, tolerance: {a: 0.1},
         sorted_by: a desc, header: true, partition_by: [], any_order: a, part_files: 1}
      - {kind: answer, id: q, points: 1, file: b.json, run: one, equals: "SELECT 1 AS a, 2 AS b", identifiers: b,
         keys: {a: a}, tolerance: 1, mistakes: old, key_mistakes: {a: old}}
      - {kind: stage-answer, points: 1, file: a.json, run: one, stage: any, keys: {max: max, median: median}}
  - id: two
    title: Two
    checks:
      - {kind: files, points: 1, paths: [a.py]}
      - {kind: sections, points: 1, file: r.md, headings: '## A'}
      - {kind: quotes, points: 1, file: r.md, section: '## A', answer: one}
      - {kind: manual, points: 1, show: r.md}
