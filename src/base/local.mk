libskewgrade_a_SOURCES += %D%/alloc.c %D%/alloc.h
libskewgrade_a_SOURCES += %D%/arena.c %D%/arena.h
libskewgrade_a_SOURCES += %D%/buffer.c %D%/buffer.h
libskewgrade_a_SOURCES += %D%/json.c %D%/json.h
libskewgrade_a_SOURCES += %D%/simd.h
libskewgrade_a_SOURCES += %D%/limits.h
libskewgrade_a_SOURCES += %D%/number.c %D%/number.h
libskewgrade_a_SOURCES += %D%/parallel.c %D%/parallel.h
libskewgrade_a_SOURCES += %D%/points.c %D%/points.h
libskewgrade_a_SOURCES += %D%/prose.c %D%/prose.h
libskewgrade_a_SOURCES += %D%/scan.c %D%/scan.h
libskewgrade_a_SOURCES += %D%/span.h
libskewgrade_a_SOURCES += %D%/text.c %D%/text.h

unit_tests += tests/unit/number.c
unit_tests += tests/unit/scan.c
unit_tests += tests/unit/prose.c
unit_tests += tests/unit/text.c
