libskewgrade_a_SOURCES += %D%/batch.c %D%/batch.h
libskewgrade_a_SOURCES += %D%/changes.c %D%/changes.h
libskewgrade_a_SOURCES += %D%/cohort.c %D%/cohort.h
libskewgrade_a_SOURCES += %D%/feedback.c
libskewgrade_a_SOURCES += %D%/gradebook.c
libskewgrade_a_SOURCES += %D%/handin.c %D%/handin.h
libskewgrade_a_SOURCES += %D%/outputs.c %D%/outputs.h
libskewgrade_a_SOURCES += %D%/overrides.c %D%/overrides.h
libskewgrade_a_SOURCES += %D%/overview.c
libskewgrade_a_SOURCES += %D%/pool.c %D%/pool.h

unit_tests += tests/unit/pool.c
unit_tests += tests/unit/overrides.c
cli_tests += tests/cli/batch.sh
