libskewgrade_a_SOURCES += %D%/evidence.c %D%/evidence.h
libskewgrade_a_SOURCES += %D%/origin.c %D%/origin.h
libskewgrade_a_SOURCES += %D%/reading.c %D%/reading.h
libskewgrade_a_SOURCES += %D%/script.c %D%/script.h
libskewgrade_a_SOURCES += %D%/table-code.c
libskewgrade_a_SOURCES += %D%/table-files.c
libskewgrade_a_SOURCES += %D%/table-jobs.c
libskewgrade_a_SOURCES += %D%/table-operators.c
libskewgrade_a_SOURCES += %D%/table-paths.c
libskewgrade_a_SOURCES += %D%/table-settings.c
libskewgrade_a_SOURCES += %D%/table-stages.c
libskewgrade_a_SOURCES += %D%/table-steps.c
libskewgrade_a_SOURCES += %D%/table-tasks.c
libskewgrade_a_SOURCES += %D%/tables.c %D%/tables.h
libskewgrade_a_SOURCES += %D%/writes.c %D%/writes.h

unit_tests += tests/unit/reading.c
cli_tests += tests/cli/runs.sh
