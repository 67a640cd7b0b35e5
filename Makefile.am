# One non-recursive build. Each folder lists its own files and tests in a local.mk.

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I$(srcdir) $(DEPS_CFLAGS)
# -Wpsabi, on 32-bit x86, is about passing vectors, which only static functions do.
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra -Wpedantic -Wshadow -Wformat=2 -Wvla \
	-Wstrict-prototypes -Wmissing-prototypes -Wno-missing-field-initializers -Wno-psabi \
	$(WERROR_CFLAGS) $(HARDENING_CFLAGS)
AM_LDFLAGS = $(LINKER_FLAGS)
ARFLAGS = cr
LDADD = libskewgrade.a $(DEPS_LIBS) -lm

bin_PROGRAMS = skewgrade
skewgrade_SOURCES =

# Everything but the command line, shared by the program, the tests and the fuzzers.
noinst_LIBRARIES = libskewgrade.a
libskewgrade_a_SOURCES =

dist_man_MANS = man/skewgrade.1 man/skewgrade-rubric.5 man/skewgrade-tables.5 \
	man/skewgrade-library.5
dist_doc_DATA = README.md NEWS

# The pages keep their place below the README, so that its links work.
pagesdir = $(docdir)/docs
dist_pages_DATA = $(srcdir)/docs/*.md $(srcdir)/docs/*.png
labsdir = $(pagesdir)/labs
dist_labs_DATA = $(srcdir)/docs/labs/*.md

rows = $(SHELL) $(srcdir)/build-aux/rows

templates =
unit_tests =
cli_tests =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = bootstrap build-aux/rows tests .clang-format .clang-tidy

include src/cli/local.mk
include src/watch/local.mk
include src/class/local.mk
include src/lms/local.mk
include src/copying/local.mk
include src/author/local.mk
include src/explain/local.mk
include src/keys/local.mk
include src/report/local.mk
include checks/local.mk
include src/grade/local.mk
include src/evidence/local.mk
include src/submission/local.mk
include src/rubric/local.mk
include src/data/local.mk
include src/sql/local.mk
include src/spark/local.mk
include src/table/local.mk
include src/files/local.mk
include src/result/local.mk
include src/base/local.mk
include rubrics/local.mk
include tests/local.mk
include tests/bench/local.mk
include tests/fuzz/local.mk
include build-aux/local.mk
