# Word counts with RDDs: counts, the commonest words, an index and three answers, without
# DataFrames and without collecting. docs/labs/spark-words.md is the handout.

format: 1
name: spark-words
title: {en: Word counts with RDDs, ko: RDD로 단어 세기}
workspace: /root/spk/words
app: spk-words
any_source: true # a script may open files itself, which no log shows
include: spark

templates:
  lines: {kind: table, format: text, separator: "\t", extra_columns: false, require: [app-named, saved-from-rdd]}
  answer: {kind: answer, points: 5, file: answers.json, equals: SELECT * FROM answers}

steps:
  - id: counts
    title: {en: Count the words, ko: 단어 세기}
    output: out/counts
    checks:
      - like: lines
        points: 15
        equals: counts
        mistakes: [not-lower-case, marks-kept, empty-word, stop-words-kept, gzip-left-out]
      - kind: method
        title: {en: Combined on the map side, ko: 맵 쪽에서 먼저 합치기}
        points: 15
        mistakes: [rdd-awaited, counts-typed-in, never-shuffled, counted-in-driver, books-not-scanned]
        require: [combines-before-shuffle: books]

  - id: top
    title: {en: The twenty commonest, ko: 가장 흔한 단어 스무 개}
    output: out/top
    checks:
      - like: lines
        points: 15
        equals: top
        ordered: true
        mistakes: [not-lower-case, marks-kept, empty-word, stop-words-kept, gzip-left-out, rarest-first, tie-break]
      - kind: method
        title: {en: One part file, ko: 파트 파일 하나}
        points: 5
        mistakes: rdd-awaited
        require: [part-files: 1]

  - id: index
    title: {en: An index of the long words, ko: 긴 단어의 색인}
    output: out/index
    checks:
      - like: lines
        points: 20
        equals: word_index
        mistakes: [not-lower-case, marks-kept, whole-paths, list-misspelt, books-repeated,
                   books-unsorted, eight-left-out, gzip-not-indexed]

  - id: answers
    title: {en: Three questions, ko: 세 가지 질문}
    checks:
      - like: answer
        id: blank_lines
        title: blank_lines
        keys: [blank_lines]
        mistakes:
          - ends-counted
          - gzip-left-out: |
              SELECT blank_lines = (SELECT sum(ifnull(line, '') = '') FROM books WHERE file NOT LIKE '%.gz') FROM found
      - like: answer
        id: distinct_words
        title: distinct_words
        keys: [distinct_words]
        mistakes:
          - all-words-counted
          - gzip-left-out: SELECT distinct_words = (SELECT count(*) FROM plain_counts) FROM found
          - stop-words-counted
      - {like: answer, id: longest_word, title: longest_word, keys: [longest_word], mistakes: other-longest-word}

  - id: source
    title: {en: RDDs all the way, ko: 끝까지 RDD로}
    checks:
      - {kind: files, points: 0, paths: words.py}
      - kind: method
        id: no-collect
        title: {en: Nothing is collected, ko: 드라이버로 모으지 않기}
        points: 8
        require:
          - has-code: words.py
          - never-names: {file: words.py, names: [collect, collectAsMap, toLocalIterator, countByKey, countByValue]}
      - kind: method
        id: no-dataframes
        title: {en: No DataFrames, ko: DataFrame 쓰지 않기}
        points: 7
        require:
          - has-code: words.py
          - never-names: {file: words.py, names: [SparkSession, SQLContext, toDF]}

views:
  book_scans: SELECT link FROM nodes WHERE input = 'data' AND reads IS NOT 'stop'
  # The stages that feed the first shuffle of rows from the driver, if it combines and no books are read beside them.
  driver_stages: |
    SELECT m.app, m.stage, m.text AS call_site, (SELECT partitions FROM rdds WHERE (app, rdd) = (s.app, s.rdd)) AS partitions
    FROM nodes AS s JOIN nodes AS m ON m.parent = s.id
    WHERE s.kind = 'shuffle' AND s.text REGEXP '^(reduce|aggregate|fold|combine)ByKey '
      AND (SELECT max(input = 'driver') AND NOT max(kind = 'shuffle') FROM nodes WHERE id BETWEEN m.id AND m.last)
      AND NOT EXISTS (SELECT * FROM book_scans WHERE link = m.link)
  # The statements of the script that made that call, each on one line and with no needless spaces.
  # A very long one, which would make the patterns below slow, is cut short and then shows nothing.
  statements: |
    WITH
      lines AS (
        SELECT line, code, code NOT LIKE '%\' AND sum(length(regexp_replace(code, '[)\]}]', ''))
                                                      - length(regexp_replace(code, '[(\[{]', ''))) OVER (ORDER BY line) = 0 AS ends
        FROM driver_stages JOIN code ON call_site REGEXP '[ /]\Q' || path || '\E:\d+$'),
      numbered AS (SELECT *, sum(ends) OVER (ORDER BY line) - ends AS number FROM lines),
      joined AS (SELECT line, ends, substr(group_concat(code, ' ') OVER (PARTITION BY number ORDER BY line), 1, 1000) AS code
                 FROM numbered)
    SELECT line, regexp_extract(code, '^\s*') AS indent, regexp_replace(code, '[\\$]|(?<!\w)\s+|\s+(?!\w)', '') AS code
    FROM joined WHERE ends
  # What `parallelize` was given, and the calls between it and the shuffle. The log names the shuffle's line. From there,
  # a variable that holds the RDD or its rows is replaced by its value, if the same block last changed it by assigning that.
  parallelized: |
    WITH RECURSIVE
      script AS MATERIALIZED (SELECT * FROM statements),
      patterns(variable, call) AS (VALUES (
        '^(?!\w+\.parallelize\()\w+(?=\.|$)|\.parallelize\((?:list\(|sorted\()?\K\w+(?=[,)])',
        '\.parallelize(\((?:[^()]++|(?1))*+\))(.*)')),
      traced(line, indent, code) AS (
        SELECT * FROM (SELECT line, indent, regexp_extract(code, '^(?:\w+=|return )?\(?(.*?)\.\w+ByKey\(')
                       FROM script, driver_stages WHERE line >= 0 + regexp_extract(call_site, '\d+$') ORDER BY line LIMIT 1)
        UNION ALL
        SELECT s.line, s.indent, regexp_replace(t.code, variable, regexp_replace(s.code, '^\w+=\(?', ''))
        FROM traced AS t, patterns, script AS s
        WHERE s.line = (SELECT max(line) FROM script WHERE line < t.line
                          AND code REGEXP '\b' || regexp_extract(t.code, variable) || '(\W?=|\.append|\.extend)')
          AND s.indent = t.indent AND s.code GLOB regexp_extract(t.code, variable) || '=*')
    SELECT regexp_extract(code, call, 1) AS arguments, regexp_extract(code, call, 2) AS calls
    FROM traced, patterns ORDER BY line LIMIT 1
  # The arguments of `parallelize`, if they are pairs that reach the shuffle with their keys unchanged.
  driver_pairs: |
    SELECT arguments FROM parallelized WHERE calls REGEXP '(?x) ^( \) | \.
      ( cache | persist | coalesce | filter | mapValues | map (?= \( lambda \s (\w+) : ( \3 \) | \( \3 \[0\] , ) ) )
      ( \( (?: [^()]++ | (?-1) )*+ \) ) )*$'
  # The source can show that no key is in two of those pairs.
  keys_came_once: |
    SELECT count(*) > 0 FROM driver_pairs WHERE arguments REGEXP '(?x)
      (?(DEFINE) (?<brackets> \( (?: [^()]++ | (?&brackets) )*+ \) )
                 (?<items> \w (?: [\w.] | (?&brackets) )* \.(?:items|most_common)\(\) ))
      ^\( (?! .*\bfor\b.*\bfor\b )
      (?: (?: list\( | sorted\( | \[\* )* (?&items) [)\]]* (?:,|$)  # the items of a dictionary
        | \[ \( (?<key>\w+) , .* \bfor \s \k<key> (?: ,\w+ \s in \s (?&items) | \s in \s set\( )  # a pair for each item
        | \[ \( (?<word>\w+) , \w+\[\k<word>\] \)  # a key, and what a dictionary has for it
        | (?! .*(?:reduce|aggregate|fold|combine)ByKey )  # rows taken from a shuffle that did not combine
          .* \.groupBy(?:Key)? (?&brackets) (?: \.mapValues (?&brackets) )* \.(?:take|takeOrdered|top)\(
      )'
  # With several tasks, so can the log. Of n tasks that share the books' words, one gets at least an nth of them, and shuffles
  # a pair for each different word among those. Counts give a task only an nth of the different words: far fewer.
  # PySpark logs batches, not pairs. For p partitions it writes p batches after 10p + 1 pairs, and then after half as
  # many again each time, so a task's batches bound its pairs.
  tasks_shared_no_words: |
    WITH RECURSIVE
      bounds(task, batches, partitions, size, pairs) AS (
        SELECT task, shuffle_records_written, partitions, min(10 * partitions, 1000), 0
        FROM driver_stages JOIN tasks USING (app, stage) WHERE latest
        UNION ALL SELECT task, batches - partitions, partitions, size * 1.5, pairs + size + 1 FROM bounds WHERE batches > 0),
      most AS MATERIALIZED (SELECT max(pairs) AS pairs FROM bounds GROUP BY task),
      parts AS MATERIALIZED (
        SELECT word, (row_number() OVER () - 1) * (SELECT count(*) FROM most) / count(*) OVER () AS part FROM book_words)
    SELECT max(pairs) < (SELECT min(words) FROM (SELECT count(DISTINCT word) AS words FROM parts GROUP BY part))
           AND sum(pairs) >= (SELECT count(DISTINCT word) FROM parts)
    FROM most
  # Right work can leave those figures too: sorted words, each paired with a 1, or counts of parts that Spark adds up.
  may_repeat_words: |
    SELECT max(indent || regexp_replace(code, '\.map\(lambda \w+:\(\w+,1\)', '') REGEXP '(?x)
        (?<![\w)\]]) ( \([^,]+,1\) | \[([^,]+,)?1\] ) | \b(yield|return)\W.*,1\)?$ | ^\s*\w+=1$ | \b(repeat|cycle)\(  # ones
      | \b(aggregate|combine)ByKey\(  # these can count with no ones
      | ( \bfor\b.*\bfor\b | ^\s+for\b | \.extend\( | \+= | \bchain\b | \bsum\( | \byield\b ) .* \.items\(  # the items of several dictionaries
      ')
    FROM statements
  # Not from `counts`, which would put the answer in the students' copy.
  book_words: |
    SELECT value AS word FROM books, json_each('["' || regexp_replace(lower(line), '[^a-z]+', '","') || '"]')
    WHERE value != '' AND value NOT IN (SELECT line FROM stop)
  plain_counts: SELECT word, sum(count) AS count FROM occurrences WHERE file NOT LIKE '%.gz' GROUP BY word

data:
  folder: /data/words
  tables:
    books:
      file: books/
      format: text
      # A word's first two syllables spell a number that no other word has. Its count follows from
      # its rank, as in Zipf's law, but places 5 and 6 tie, and so do 19 to 22. Three are longest.
      generate: |
        WITH RECURSIVE
          number(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM number WHERE n < 999),
          syllable(n, letters) AS (SELECT n, substr('bdfgklmnprstvz', 1 + n / 5, 1) || substr('aeiou', 1 + n % 5, 1)
                                   FROM number WHERE n < 70),
          rank(n, code, place, syllables) AS (
            SELECT n, (n * 1009 + draw(4900, 'code')) % 4900, CASE WHEN n = 5 THEN 4 WHEN n BETWEEN 18 AND 21 THEN 19 ELSE n END,
                   iif(n IN (40, 90, 300), 7, 2 + draw(4, 'length', n))
            FROM number WHERE n < 500 + draw(400, 'words')),
          spelling(n, word, syllables) AS (
            SELECT rank.n, a.letters || b.letters, rank.syllables - 2
            FROM rank JOIN syllable AS a ON a.n = code / 70 JOIN syllable AS b ON b.n = code % 70
            UNION ALL
            SELECT s.n, word || letters, syllables - 1
            FROM spelling AS s JOIN syllable ON syllable.n = draw(70, 'syllable', s.n, syllables) WHERE syllables > 0),
          vocabulary(word, count) AS (
            SELECT word || iif(length(word) < 14 AND draw(3, 'ending', n) = 0, 'n', ''), 1000 / (place + 2) + draw(3, 'count', place)
            FROM spelling JOIN rank USING (n) WHERE spelling.syllables = 0
            UNION ALL SELECT value, 4 + draw(20, value) FROM json_each('["null", "true", "nan"]')
            UNION ALL SELECT value, 100 + draw(200, value)
                      FROM json_each('["a", "and", "as", "at", "by", "for", "in", "is", "it", "of", "on", "the", "to", "was"]')),
          token(n, word) AS (
            SELECT row_number() OVER (ORDER BY draw(1000000000, word, number.n), word), word
            FROM vocabulary JOIN number ON number.n < count),
          printed(n, line, text) AS (
            SELECT n, (n + draw(6, 'break', n / 16)) / 8,
                   iif(draw(40, 'quote', n) = 0, '"', '')
                   || CASE draw(16, 'case', n) WHEN 0 THEN upper(word) WHEN 1 THEN upper(substr(word, 1, 1)) || substr(word, 2)
                           ELSE word END
                   || CASE draw(24, 'mark', n) WHEN 0 THEN ',' WHEN 1 THEN ',' WHEN 2 THEN '.' WHEN 3 THEN '."' WHEN 4 THEN ' '
                           ELSE '' END
            FROM token),
          line(n, text) AS (
            SELECT DISTINCT 2 * line, group_concat(text, ' ') OVER (
              PARTITION BY line ORDER BY n ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
            FROM printed
            UNION ALL SELECT DISTINCT 2 * line + 1, '' FROM printed WHERE draw(100, 'blank', line) < 10 + draw(20, 'blanks'))
        SELECT printf('%s%s-%d.txt%s', a.letters, b.letters, book, iif(book = 1 + draw(4, 'gzip'), '.gz', '')) AS _file, text
        FROM (SELECT *, 1 + n / 2 % 4 AS book FROM line) AS l
             JOIN syllable AS a ON a.n = draw(70, 'title', book) JOIN syllable AS b ON b.n = draw(70, 'subtitle', book)
        ORDER BY book, l.n
    stop:
      file: stop.txt
      format: text
      generate: |
        SELECT value FROM json_each('["a", "and", "as", "at", "by", "for", "in", "is", "it", "of", "on", "the", "to", "was"]')

refuse_data: too-few-words

expected:
  # Each line becomes a JSON array of its runs of letters.
  occurrences: |
    SELECT value AS word, file, count(*) AS count
    FROM books, json_each('["' || regexp_replace(lower(line), '[^a-z]+', '","') || '"]')
    WHERE value != '' AND value NOT IN (SELECT line FROM stop) GROUP BY 1, 2
  counts: SELECT word, sum(count) AS count FROM occurrences GROUP BY word
  top: SELECT * FROM counts ORDER BY count DESC, word LIMIT 20
  word_index: |
    SELECT DISTINCT word, group_concat(file, ',') OVER (
      PARTITION BY word ORDER BY file ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) AS files
    FROM occurrences WHERE length(word) >= 8
  answers: |
    SELECT (SELECT count(*) FROM books WHERE ifnull(line, '') = '') AS blank_lines,
           (SELECT count(*) FROM counts) AS distinct_words,
           (SELECT word FROM counts ORDER BY length(word) DESC, word) AS longest_word

mistakes:
  # The log tells the writes apart by their numbers of lines.
  too-few-words:
    code: unfit-data
    when: SELECT count(*) <= 20 OR count(*) = (SELECT count(*) FROM counts) FROM word_index
    say:
      en: This lab needs books with more than 20 words of 8 or more letters, and some shorter ones.
      ko: 이 실습의 자료에는 여덟 글자 이상인 단어가 20개보다 많아야 하고, 그보다 짧은 단어도 있어야 합니다.

  # Any of the three outputs

  rdd-awaited:
    code: waiting
    wait: true
    when: SELECT query NOTNULL OR job ISNULL OR name != :app FROM graded JOIN apps USING (app)
    say:
      en: This waits for `saveAsTextFile` to write `{output}`, in an application named `{app}`.
      ko: '`{app}` 앱에서 `{output}` 결과를 `saveAsTextFile`로 써야 판정할 수 있습니다.'

  not-lower-case:
    code: wrong-words
    when: SELECT max(word GLOB '*[A-Z]*') FROM found
    say:
      en: Some words in `{output}` have capital letters.
      ko: '`{output}`에 대문자가 든 단어가 있습니다.'
    hint:
      en: Put each line in lower case first, before you drop the stop words and count.
      ko: 불용어를 빼고 세기 전에 먼저 각 줄을 소문자로 바꾸세요.

  marks-kept:
    code: wrong-words
    when: SELECT max(word REGEXP '^[a-z]*[,."][a-z,."]*$') FROM found
    say:
      en: Some words in `{output}` still have a comma, a full stop or a quote on them.
      ko: '`{output}`에 쉼표, 마침표, 따옴표가 붙은 채인 단어가 있습니다.'
    hint:
      en: A word is a run of letters, so splitting at spaces is not enough. `re.findall` can pick out the runs.
      ko: 단어는 이어진 글자들이므로 공백에서 자르는 것만으로는 부족합니다. `re.findall`로 글자만 골라낼 수 있습니다.

  empty-word:
    code: wrong-words
    when: SELECT max(ifnull(word, '') = '' AND count NOTNULL) FROM found
    say:
      en: '`{output}` counts the empty string as a word.'
      ko: '`{output}`에서 빈 문자열을 단어로 셌습니다.'
    hint:
      en: Splitting leaves empty pieces at double spaces and in empty lines. Drop them.
      ko: 공백이 겹친 곳이나 빈 줄을 자르면 빈 조각이 생깁니다. 이것을 버리세요.

  stop-words-kept:
    code: wrong-words
    when: SELECT max(word IN (SELECT line FROM stop)) FROM found
    say:
      en: '`{output}` has words that are in `stop.txt`.'
      ko: '`{output}`에 `stop.txt`에 있는 단어가 들어 있습니다.'
    hint:
      en: Compare in lower case, and strip the line ends from the stop words as you read them.
      ko: 소문자로 바꾼 뒤에 비교하고, 불용어를 읽을 때 줄 끝 문자를 떼어 내세요.

  # Step 1

  gzip-left-out:
    code: book-left-out
    takes: [test: SELECT NOT EXISTS (SELECT * FROM found EXCEPT SELECT * FROM plain_counts)
                         AND EXISTS (SELECT * FROM found EXCEPT SELECT * FROM counts)]
    when: SELECT :test
    say:
      en: The books whose names end in `.gz` were not read.
      ko: 이름이 `.gz`로 끝나는 책을 읽지 않았습니다.
    hint:
      en: Give Spark the folder, not `*.txt`. It unpacks gzip by itself.
      ko: '`*.txt`가 아니라 폴더를 넘기세요. gzip은 Spark가 알아서 풉니다.'

  # The log of typed-in pairs is like that of tasks that open the books. The source tells them apart.
  counts-typed-in:
    code: not-computed
    only_if: SELECT NOT EXISTS (SELECT * FROM book_scans)
    when: |
      SELECT NOT EXISTS (
        SELECT word FROM book_words EXCEPT
        SELECT value FROM code, json_each('["' || regexp_replace(replace(text, '\n', ' '), '[^a-z]+', '","') || '"]'))
    say:
      en: Every word of the books is written in the source, and Spark did not read the books for `{output}`.
      ko: 책의 모든 단어가 소스에 적혀 있고, `{output}` 결과를 만들 때 Spark가 책을 읽지 않았습니다.
    hint:
      en: Read the books with `textFile`, and let Spark count their words.
      ko: '`textFile`로 책을 읽고, 단어는 Spark가 세게 하세요.'

  never-shuffled:
    code: not-combined
    when: SELECT NOT EXISTS (SELECT * FROM first_shuffles WHERE call NOTNULL AND reads IS NOT 'stop')
    say:
      en: The words went through no shuffle on their way to `{output}`, so Spark did not add them up.
      ko: 단어가 `{output}`까지 가는 동안 셔플을 거치지 않았습니다. Spark가 합산한 것이 아닙니다.
    hint:
      en: Make a pair for each word, add the pairs up with `reduceByKey`, and save that RDD.
      ko: 단어마다 쌍을 만들어 `reduceByKey`로 더하고, 그 RDD를 저장하세요.

  counted-in-driver:
    code: not-combined
    only_if: SELECT true FROM nodes WHERE input = 'driver'
    when: |
      SELECT CASE WHEN (SELECT count(*) FROM driver_stages) = 1
                  THEN (SELECT * FROM keys_came_once)
                       OR EXISTS (SELECT * FROM driver_pairs) AND NOT (SELECT * FROM may_repeat_words)
                          AND (SELECT * FROM tasks_shared_no_words)
                  ELSE false END
    say:
      en: The words were counted before Spark got them, so the first shuffle on the way to `{output}` had nothing to combine.
      ko: Spark에 넘기기 전에 단어를 이미 세어 두어서, `{output}`까지 가는 길의 첫 셔플에서 합칠 것이 없었습니다.
    hint:
      en: Read the books with `textFile`, make a pair `(word, 1)` for each word, and let `reduceByKey` add those up.
      ko: '`textFile`로 책을 읽고 단어마다 `(단어, 1)` 쌍을 만들어 `reduceByKey`가 더하게 하세요.'

  books-not-scanned:
    flag: true
    only_if: SELECT true FROM nodes WHERE id = last AND (input IS NOT 'data' OR reads = 'stop')
    when: SELECT NOT EXISTS (SELECT * FROM book_scans) OR EXISTS (SELECT * FROM driver_stages)
    say:
      en: The log does not show the words going from the books to the first shuffle of `{output}`. The script handled the text itself, or had the counts already.
      ko: '단어가 책에서 `{output}`의 첫 셔플로 바로 간 흔적이 로그에 없습니다. 스크립트가 글을 직접 다뤘거나 횟수를 이미 갖고 있었습니다.'

  # Step 2

  rarest-first:
    code: wrong-order
    when: SELECT max(count) < (SELECT min(count) FROM top) AND NOT EXISTS (SELECT * FROM found EXCEPT SELECT * FROM counts) FROM found
    say:
      en: These are rare words, not the commonest.
      ko: 가장 흔한 단어가 아니라 드문 단어가 뽑혔습니다.
    hint:
      en: '`takeOrdered` and `sortBy` go upwards. Order by the negated count, and then by the word.'
      ko: '`takeOrdered`와 `sortBy`는 오름차순입니다. 횟수에 음수를 붙인 값, 그다음 단어 순으로 정렬하세요.'

  tie-break:
    when: |
      SELECT count(*) = 20 AND count(DISTINCT word) = 20 AND sum(count) = (SELECT sum(count) FROM top)
             AND NOT EXISTS (SELECT * FROM found EXCEPT SELECT * FROM counts)
             AND EXISTS (SELECT * FROM found EXCEPT SELECT * FROM top)
      FROM found
    say:
      en: The counts are right, but among words with equal counts, the wrong ones got in.
      ko: 횟수는 맞지만, 횟수가 같은 단어 가운데 다른 것이 뽑혔습니다.
    hint:
      en: The count goes down but the word goes up, so `top` or a reversed sort turns the words round. Negate the count instead.
      ko: 횟수는 내림차순, 단어는 오름차순입니다. `top`이나 역순 정렬은 단어 순서까지 뒤집으니, 대신 횟수에 음수를 붙이세요.

  # Step 3

  whole-paths:
    code: wrong-book-list
    when: SELECT max(files LIKE '%/%') FROM found
    say:
      en: The index names the books by their whole paths.
      ko: 색인에 책의 전체 경로가 들어 있습니다.
    hint:
      en: '`wholeTextFiles` gives URLs. Keep the part after the last `/`, as `os.path.basename` does.'
      ko: '`wholeTextFiles`는 URL을 돌려줍니다. `os.path.basename`처럼 마지막 `/` 뒤만 남기세요.'

  list-misspelt:
    code: wrong-book-list
    when: SELECT max(files REGEXP '^[[{]|, ') AND NOT EXISTS (SELECT * FROM word_index WHERE files REGEXP '^[[{]|, ') FROM found
    say:
      en: The books of a word are not joined by bare commas.
      ko: 단어가 나온 책들을 쉼표만으로 잇지 않았습니다.
    hint:
      en: Use `",".join(...)`, which adds no spaces, brackets or quotes.
      ko: 공백, 괄호, 따옴표가 붙지 않도록 `",".join(...)`을 쓰세요.

  books-repeated:
    code: wrong-book-list
    when: SELECT max(files REGEXP '(?:^|,)([^,]+),(?:[^,]+,)*?\1(?:,|$)') FROM found
    say:
      en: The index names a book more than once for one word.
      ko: 색인에서 한 단어에 같은 책이 여러 번 나옵니다.
    hint:
      en: Keep each pair of word and book once, with `distinct` or a set.
      ko: '`distinct`나 집합으로 단어와 책의 쌍을 한 번씩만 남기세요.'

  books-unsorted:
    code: wrong-book-list
    when: |
      WITH names AS (SELECT word, value, lag(value) OVER (PARTITION BY word ORDER BY key) AS before
                     FROM found, json_each('[' || replace(json_quote(files), ',', '","') || ']'))
      SELECT max(before > value) FROM names
    say:
      en: The books of a word are not in ascending order.
      ko: 단어가 나온 책들이 오름차순이 아닙니다.
    hint:
      en: Neither a shuffle nor a set keeps an order. Sort the names just before you join them.
      ko: 셔플도 집합도 순서를 지켜 주지 않습니다. 이름을 잇기 직전에 정렬하세요.

  eight-left-out:
    code: missing-rows
    gives: SELECT * FROM word_index WHERE length(word) > 8
    say:
      en: The words of exactly 8 letters are missing.
      ko: 꼭 여덟 글자인 단어가 빠졌습니다.
    hint:
      en: Keep those with `len(word) >= 8`.
      ko: '`len(word) >= 8`인 단어를 남기세요.'

  gzip-not-indexed:
    code: book-left-out
    when: SELECT NOT max(files LIKE '%.gz%') AND EXISTS (SELECT * FROM word_index WHERE files LIKE '%.gz%') FROM found
    say:
      en: The index names no book that ends in `.gz`.
      ko: 색인에 `.gz`로 끝나는 책이 하나도 없습니다.
    hint:
      en: Read the whole folder, and keep each file's name as it is.
      ko: 폴더 전체를 읽고, 파일 이름은 그대로 두세요.

  # Step 4

  ends-counted:
    code: wrong-answer
    when: SELECT found.blank_lines = answers.blank_lines + (SELECT count(DISTINCT file) FROM books) FROM found, answers
    say:
      en: '`blank_lines` is too high by one for each book, as when a book''s end is taken for an empty line.'
      ko: '`blank_lines` 값이 책의 끝을 빈 줄로 셌을 때처럼 책마다 하나씩 많습니다.'
    hint:
      en: Splitting a whole book at each line end leaves an empty piece after the last. `textFile` and `splitlines` don't.
      ko: 책 전체를 줄바꿈 문자로 자르면 마지막 줄 뒤에 빈 조각이 남습니다. `textFile`이나 `splitlines`는 그렇지 않습니다.

  stop-words-counted:
    code: wrong-answer
    when: |
      SELECT found.distinct_words - answers.distinct_words
             = (SELECT count(DISTINCT stop.line) FROM stop
                WHERE EXISTS (SELECT * FROM books WHERE lower(books.line) REGEXP '\b' || stop.line || '\b'))
      FROM found, answers
    say:
      en: '`distinct_words` counts the stop words too.'
      ko: '`distinct_words`에 불용어까지 들어 있습니다.'
    hint:
      en: What is in `stop.txt` is not a word in this lab. Count the keys of step 1.
      ko: 이 실습에서 `stop.txt`에 있는 것은 단어가 아닙니다. 1단계 결과의 키를 세세요.

  all-words-counted:
    code: wrong-answer
    when: SELECT distinct_words = (SELECT sum(count) FROM counts) FROM found
    say:
      en: '`distinct_words` counts a word each time that it occurs.'
      ko: '`distinct_words`에서 같은 단어를 나올 때마다 셌습니다.'
    hint:
      en: Count each word once, as the keys of step 1 do.
      ko: 1단계 결과의 키처럼 단어마다 한 번씩만 세세요.

  other-longest-word:
    code: tie-break
    when: |
      SELECT length(found.longest_word) = length(answers.longest_word) AND found.longest_word IN (SELECT word FROM counts)
      FROM found, answers
    say:
      en: '`longest_word` is one of the longest words, but not the first of them in ascending order.'
      ko: '`longest_word`가 가장 긴 단어 가운데 하나이기는 하지만, 오름차순으로 첫 번째가 아닙니다.'
    hint:
      en: Take the minimum by the negated length and then the word.
      ko: 길이에 음수를 붙인 값, 그다음 단어를 기준으로 최솟값을 고르세요.
