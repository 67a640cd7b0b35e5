# The formats of a result, the default first. x.c defines x_format.
format_sources =
format_sources += %D%/text.c
format_sources += %D%/json.c
format_sources += %D%/html.c
format_sources += %D%/junit.c
format_sources += %D%/tap.c
format_sources += %D%/gradescope.c
format_sources += %D%/prairielearn.c
format_sources += %D%/autolab.c

%D%/formats.inc: $(srcdir)/%D%/local.mk
	$(AM_V_GEN)$(MKDIR_P) %D% && $(rows) FORMAT $(format_sources) >$@
formats_object = %D%/formats.$(OBJEXT)
$(formats_object): %D%/formats.inc
CLEANFILES += %D%/formats.inc

libskewgrade_a_SOURCES += $(format_sources)
libskewgrade_a_SOURCES += %D%/columns.c %D%/columns.h
libskewgrade_a_SOURCES += %D%/describe.c %D%/describe.h
libskewgrade_a_SOURCES += %D%/formats.c
libskewgrade_a_SOURCES += %D%/html.h %D%/html-chart.c %D%/html-result.c
libskewgrade_a_SOURCES += %D%/report.h
libskewgrade_a_SOURCES += %D%/sparkline.c %D%/sparkline.h
libskewgrade_a_SOURCES += %D%/text.h
libskewgrade_a_SOURCES += %D%/view.c %D%/view.h

templates += %D%/pages/chart.html
templates += %D%/pages/error.html
templates += %D%/pages/fault.html
templates += %D%/pages/findings.html
templates += %D%/pages/page.css
templates += %D%/pages/page.html
templates += %D%/pages/page.js
templates += %D%/pages/points.html
templates += %D%/pages/result.html

# The templates of all folders; see view.h.
%D%/templates.c: $(templates) $(srcdir)/build-aux/template Makefile
	$(AM_V_GEN)$(MKDIR_P) %D% && (cd $(srcdir) && $(SHELL) build-aux/template $(templates)) >$@.tmp && mv $@.tmp $@
nodist_libskewgrade_a_SOURCES = %D%/templates.c
CLEANFILES += %D%/templates.c
EXTRA_DIST += $(templates) build-aux/template

unit_tests += tests/unit/page.c
cli_tests += tests/cli/formats.sh
cli_tests += tests/cli/html.sh
cli_tests += tests/cli/template.sh
