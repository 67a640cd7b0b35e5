libskewgrade_a_SOURCES += %D%/lab-files.c %D%/lab-files.h
libskewgrade_a_SOURCES += %D%/manifest.c %D%/manifest.h
libskewgrade_a_SOURCES += %D%/markdown.c %D%/markdown.h
libskewgrade_a_SOURCES += %D%/nearby.c %D%/nearby.h
libskewgrade_a_SOURCES += %D%/output.c %D%/output.h
libskewgrade_a_SOURCES += %D%/pack.c %D%/pack.h
libskewgrade_a_SOURCES += %D%/submission.c %D%/submission.h
libskewgrade_a_SOURCES += %D%/workspace.c %D%/workspace.h

unit_tests += tests/unit/markdown.c
cli_tests += tests/cli/pack.sh
