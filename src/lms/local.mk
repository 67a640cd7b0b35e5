# The platforms, in the order in which a name or a roster is tried on them. x.c defines x_platform.
platform_sources =
platform_sources += %D%/moodle.c
platform_sources += %D%/blackboard.c
platform_sources += %D%/gradescope.c
platform_sources += %D%/canvas.c
platform_sources += %D%/autolab.c
platform_sources += %D%/plain.c

%D%/platforms.inc: $(srcdir)/%D%/local.mk
	$(AM_V_GEN)$(MKDIR_P) %D% && $(rows) PLATFORM $(platform_sources) >$@
platforms_object = %D%/platform.$(OBJEXT)
$(platforms_object): %D%/platforms.inc
CLEANFILES += %D%/platforms.inc

libskewgrade_a_SOURCES += $(platform_sources)
libskewgrade_a_SOURCES += %D%/entry.c %D%/entry.h
libskewgrade_a_SOURCES += %D%/moment.c %D%/moment.h
libskewgrade_a_SOURCES += %D%/moodle-words.c %D%/moodle-words.h
libskewgrade_a_SOURCES += %D%/name-index.c %D%/name-index.h
libskewgrade_a_SOURCES += %D%/platform.c %D%/platform.h
libskewgrade_a_SOURCES += %D%/roster-columns.c %D%/roster-columns.h
libskewgrade_a_SOURCES += %D%/roster-fill.c
libskewgrade_a_SOURCES += %D%/roster.c %D%/roster.h
libskewgrade_a_SOURCES += %D%/sheet.c %D%/sheet.h

unit_tests += tests/unit/naming.c
unit_tests += tests/unit/roster.c
unit_tests += tests/unit/sheet.c
cli_tests += tests/cli/batch-lms.sh
cli_tests += tests/cli/roster.sh
