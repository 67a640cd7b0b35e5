libskewgrade_a_SOURCES += %D%/nodes.c %D%/nodes.h
libskewgrade_a_SOURCES += %D%/sql.c %D%/sql.h
libskewgrade_a_SOURCES += %D%/virtual-table.c %D%/virtual-table.h

unit_tests += tests/unit/sql.c
