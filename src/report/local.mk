# The formats of a result, the default first. x.c defines x_format.
format_sources =
format_sources += %D%/text.c
format_sources += %D%/json.c
format_sources += %D%/html.c
format_sources += %D%/junit.c
format_sources += %D%/tap.c
format_sources += %D%/gradescope.c
format_sources += %D%/prairielearn.c

%D%/formats.inc: $(srcdir)/%D%/local.mk
	$(AM_V_GEN)$(MKDIR_P) %D% && $(rows) FORMAT $(format_sources) >$@
formats_object = %D%/formats.$(OBJEXT)
$(formats_object): %D%/formats.inc
CLEANFILES += %D%/formats.inc

libskewgrade_a_SOURCES += $(format_sources)
libskewgrade_a_SOURCES += %D%/bars.c
libskewgrade_a_SOURCES += %D%/formats.c
libskewgrade_a_SOURCES += %D%/page.c %D%/page.h
libskewgrade_a_SOURCES += %D%/plain.c %D%/plain.h
libskewgrade_a_SOURCES += %D%/report.h
libskewgrade_a_SOURCES += %D%/sparkline.c %D%/sparkline.h
libskewgrade_a_SOURCES += %D%/steps.c
libskewgrade_a_SOURCES += %D%/style.c
libskewgrade_a_SOURCES += %D%/text.h

unit_tests += tests/unit/page.c
cli_tests += tests/cli/formats.sh
cli_tests += tests/cli/html.sh
