libskewgrade_a_SOURCES += %D%/chart.c %D%/chart.h
libskewgrade_a_SOURCES += %D%/choose.c %D%/choose.h
libskewgrade_a_SOURCES += %D%/found.c %D%/found.h
libskewgrade_a_SOURCES += %D%/grade.c %D%/grade.h
libskewgrade_a_SOURCES += %D%/lab.c %D%/lab.h
libskewgrade_a_SOURCES += %D%/mistake.c %D%/mistake.h
libskewgrade_a_SOURCES += %D%/other-data.c %D%/other-data.h
libskewgrade_a_SOURCES += %D%/own-data.c %D%/own-data.h
libskewgrade_a_SOURCES += %D%/reference.c %D%/reference.h
libskewgrade_a_SOURCES += %D%/grading.c %D%/grading.h

unit_tests += tests/unit/grade.c
cli_tests += tests/cli/answers.sh
cli_tests += tests/cli/check.sh
