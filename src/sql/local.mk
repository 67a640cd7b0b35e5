libskewgrade_a_SOURCES += %D%/builtin-table.c %D%/builtin-table.h
libskewgrade_a_SOURCES += %D%/functions.c %D%/functions.h %D%/regexp.c %D%/sum.c
libskewgrade_a_SOURCES += %D%/hash-index.c %D%/hash-index.h
libskewgrade_a_SOURCES += %D%/memory.c %D%/memory.h
libskewgrade_a_SOURCES += %D%/row-order.c %D%/row-order.h
libskewgrade_a_SOURCES += %D%/sql.c %D%/sql.h
libskewgrade_a_SOURCES += %D%/virtual-table.c %D%/virtual-table.h

unit_tests += tests/unit/sql.c
unit_tests += tests/unit/script.c
cli_tests += tests/cli/sql.sh
