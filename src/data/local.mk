libskewgrade_a_SOURCES += %D%/student-id.c %D%/student-id.h
libskewgrade_a_SOURCES += %D%/generate.c
libskewgrade_a_SOURCES += %D%/source.c %D%/source.h

cli_tests += tests/cli/setup.sh
