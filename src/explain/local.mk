libskewgrade_a_SOURCES += %D%/explain.c %D%/explain.h
libskewgrade_a_SOURCES += %D%/report-figures.c
libskewgrade_a_SOURCES += %D%/report-html.c
libskewgrade_a_SOURCES += %D%/report-json.c
libskewgrade_a_SOURCES += %D%/report-text.c
libskewgrade_a_SOURCES += %D%/report-verdict.c
libskewgrade_a_SOURCES += %D%/report.h
libskewgrade_a_SOURCES += %D%/stages.c
libskewgrade_a_SOURCES += %D%/work.c

cli_tests += tests/cli/explain.sh
