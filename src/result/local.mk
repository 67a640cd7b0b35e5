libskewgrade_a_SOURCES += %D%/catalogue.c
libskewgrade_a_SOURCES += %D%/message.c %D%/message.h
libskewgrade_a_SOURCES += %D%/result.c %D%/result.h
libskewgrade_a_SOURCES += %D%/student.h
EXTRA_DIST += $(srcdir)/%D%/messages/*.def

unit_tests += tests/unit/message.c
