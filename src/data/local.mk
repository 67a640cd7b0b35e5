libskewgrade_a_SOURCES += %D%/student-id.c %D%/student-id.h
libskewgrade_a_SOURCES += %D%/generate.c %D%/generate.h
libskewgrade_a_SOURCES += %D%/install.c %D%/install.h
libskewgrade_a_SOURCES += %D%/source.c %D%/source.h

cli_tests += tests/cli/setup.sh
cli_tests += tests/cli/own-data.sh
