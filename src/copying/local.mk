libskewgrade_a_SOURCES += %D%/clues.c %D%/clues.h
libskewgrade_a_SOURCES += %D%/overlap.c %D%/overlap.h
libskewgrade_a_SOURCES += %D%/similar.c %D%/similar.h
libskewgrade_a_SOURCES += %D%/sketch.c %D%/sketch.h

unit_tests += tests/unit/similar.c
