libskewgrade_a_SOURCES += %D%/cases.c %D%/cases.h
libskewgrade_a_SOURCES += %D%/list.h

cli_tests += tests/cli/author.sh
