libskewgrade_a_SOURCES += %D%/archive.c %D%/archive.h
libskewgrade_a_SOURCES += %D%/block.c %D%/block.h
libskewgrade_a_SOURCES += %D%/cursor.c %D%/cursor.h
libskewgrade_a_SOURCES += %D%/decoder.c %D%/decoder.h
libskewgrade_a_SOURCES += %D%/file.c %D%/file.h
libskewgrade_a_SOURCES += %D%/folder.c
libskewgrade_a_SOURCES += %D%/framing.c
libskewgrade_a_SOURCES += %D%/links.c
libskewgrade_a_SOURCES += %D%/listing.c %D%/listing.h
libskewgrade_a_SOURCES += %D%/save.c %D%/save.h
libskewgrade_a_SOURCES += %D%/stream.c %D%/stream.h
libskewgrade_a_SOURCES += %D%/tree.c %D%/tree.h

cli_tests += tests/cli/save.sh
unit_tests += tests/unit/archive.c
unit_tests += tests/unit/file.c
unit_tests += tests/unit/stream.c
unit_tests += tests/unit/tree.c
