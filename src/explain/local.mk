libskewgrade_a_SOURCES += %D%/branches.c %D%/branches.h
libskewgrade_a_SOURCES += %D%/diagnose.c
libskewgrade_a_SOURCES += %D%/explain.c %D%/explain.h
libskewgrade_a_SOURCES += %D%/failures.c
libskewgrade_a_SOURCES += %D%/imbalance.c
libskewgrade_a_SOURCES += %D%/analysis.h
libskewgrade_a_SOURCES += %D%/peers.c %D%/peers.h
libskewgrade_a_SOURCES += %D%/remedies.c
libskewgrade_a_SOURCES += %D%/report-html.c
libskewgrade_a_SOURCES += %D%/report-json.c
libskewgrade_a_SOURCES += %D%/report-text.c
libskewgrade_a_SOURCES += %D%/report.h
libskewgrade_a_SOURCES += %D%/sentences.c
libskewgrade_a_SOURCES += %D%/shuffles.c
libskewgrade_a_SOURCES += %D%/skew.c
libskewgrade_a_SOURCES += %D%/tables.c
libskewgrade_a_SOURCES += %D%/unfinished.c
libskewgrade_a_SOURCES += %D%/words.c
libskewgrade_a_SOURCES += %D%/work-index.c %D%/work-index.h
libskewgrade_a_SOURCES += %D%/work.c %D%/work.h

templates += %D%/explain.css
templates += %D%/explain.html
templates += %D%/grid.html

cli_tests += tests/cli/explain.sh
