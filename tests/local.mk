TESTS = tests/unit/run $(cli_tests)
TEST_EXTENSIONS = .sh
SH_LOG_COMPILER = bash
AM_TESTS_ENVIRONMENT = export SKEWGRADE='$(abs_builddir)/skewgrade' SOURCE='$(abs_srcdir)';

check_PROGRAMS =
if HAVE_CRITERION
check_PROGRAMS += tests/unit/run
check_PROGRAMS += tests/shared/parquet-dump
else
tests/unit/run:
	@echo 'make check needs the Debian package libcriterion-dev' >&2; exit 1
endif
tests_unit_run_CFLAGS = $(AM_CFLAGS) $(CRITERION_CFLAGS)
tests_unit_run_LDADD = $(LDADD) $(CRITERION_LIBS)
tests_unit_run_SOURCES = $(unit_tests)
tests_unit_run_SOURCES += tests/unit/events.c tests/unit/events.h
tests_unit_run_SOURCES += tests/unit/scratch.c tests/unit/scratch.h
tests_unit_run_SOURCES += tests/unit/squeeze.c tests/unit/squeeze.h

# Needs the Debian packages chromium, chromium-driver and python3-selenium.
.PHONY: check-browser
check-browser: skewgrade$(EXEEXT)
	/usr/bin/python3 $(srcdir)/tests/browser/pages.py ./skewgrade$(EXEEXT)

# These test the program as a whole.
cli_tests += tests/cli/cases.sh
cli_tests += tests/cli/completion.sh
cli_tests += tests/cli/library.sh
cli_tests += tests/cli/limits.sh
cli_tests += tests/cli/remedies.sh
cli_tests += tests/cli/sketch.sh
cli_tests += tests/cli/source.sh
cli_tests += tests/cli/tutorial.sh
cli_tests += tests/cli/usage.sh
