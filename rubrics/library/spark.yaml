# Rules that most Spark labs want. A rubric gets them with `include: spark`.
format: 1

rules:
  uses-operator:
    takes: kind
    holds: SELECT count(*) > 0 FROM nodes WHERE kind IN (:kind)
    say:
      en: The plan that wrote `{output}` has no operator of the kind `{kind}`.
      ko: '`{output}` 결과를 쓴 실행 계획에 `{kind}` 연산이 없습니다.'
