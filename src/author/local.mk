libskewgrade_a_SOURCES += %D%/cases.c %D%/cases.h
libskewgrade_a_SOURCES += %D%/draft.c %D%/draft.h
libskewgrade_a_SOURCES += %D%/draft-answers.c
libskewgrade_a_SOURCES += %D%/draft-steps.c
libskewgrade_a_SOURCES += %D%/drafter.c %D%/drafter.h
libskewgrade_a_SOURCES += %D%/list.h
libskewgrade_a_SOURCES += %D%/solution.c %D%/solution.h
libskewgrade_a_SOURCES += %D%/student.c %D%/student.h

cli_tests += tests/cli/author.sh tests/cli/student.sh
