libskewgrade_a_SOURCES += %D%/entry-name.c %D%/entry-name.h
libskewgrade_a_SOURCES += %D%/name-index.c %D%/name-index.h
libskewgrade_a_SOURCES += %D%/roster-columns.c %D%/roster-columns.h
libskewgrade_a_SOURCES += %D%/roster.c %D%/roster.h
libskewgrade_a_SOURCES += %D%/sheet.c %D%/sheet.h

unit_tests += tests/unit/naming.c
unit_tests += tests/unit/roster.c
unit_tests += tests/unit/sheet.c
cli_tests += tests/cli/batch-lms.sh
cli_tests += tests/cli/roster.sh
