libskewgrade_a_SOURCES += %D%/count.c
libskewgrade_a_SOURCES += %D%/keys.c %D%/keys.h
libskewgrade_a_SOURCES += %D%/report-json.c
libskewgrade_a_SOURCES += %D%/report-text.c
libskewgrade_a_SOURCES += %D%/report.h
libskewgrade_a_SOURCES += %D%/shuffle.c
libskewgrade_a_SOURCES += %D%/since.c
libskewgrade_a_SOURCES += %D%/infer.c %D%/infer.h

cli_tests += tests/cli/keys.sh
