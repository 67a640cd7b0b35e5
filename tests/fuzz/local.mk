# make check replays each target's corpus. make fuzz runs libFuzzer under ASan and UBSan, and
# leaves what it learns, its logs and any input that failed in fuzz/. For example:
#	make fuzz FUZZ_TARGETS='csv parquet' FUZZ_SECONDS=600

check_PROGRAMS += tests/fuzz/archive
tests_fuzz_archive_SOURCES = tests/fuzz/archive.c tests/fuzz/replay.c
check_PROGRAMS += tests/fuzz/codec
tests_fuzz_codec_SOURCES = tests/fuzz/codec.c tests/fuzz/replay.c
check_PROGRAMS += tests/fuzz/csv
tests_fuzz_csv_SOURCES = tests/fuzz/csv.c tests/fuzz/replay.c
check_PROGRAMS += tests/fuzz/events
tests_fuzz_events_SOURCES = tests/fuzz/events.c tests/fuzz/replay.c
check_PROGRAMS += tests/fuzz/jsonl
tests_fuzz_jsonl_SOURCES = tests/fuzz/jsonl.c tests/fuzz/replay.c
check_PROGRAMS += tests/fuzz/naming
tests_fuzz_naming_SOURCES = tests/fuzz/naming.c tests/fuzz/replay.c
check_PROGRAMS += tests/fuzz/parquet
tests_fuzz_parquet_SOURCES = tests/fuzz/parquet.c tests/fuzz/replay.c
check_PROGRAMS += tests/fuzz/prose
tests_fuzz_prose_SOURCES = tests/fuzz/prose.c tests/fuzz/replay.c
check_PROGRAMS += tests/fuzz/roster
tests_fuzz_roster_SOURCES = tests/fuzz/roster.c tests/fuzz/replay.c
check_PROGRAMS += tests/fuzz/rubric
tests_fuzz_rubric_SOURCES = tests/fuzz/rubric.c tests/fuzz/replay.c
check_PROGRAMS += tests/fuzz/scan
tests_fuzz_scan_SOURCES = tests/fuzz/scan.c tests/fuzz/replay.c
check_PROGRAMS += tests/fuzz/settings
tests_fuzz_settings_SOURCES = tests/fuzz/settings.c tests/fuzz/replay.c
check_PROGRAMS += tests/fuzz/values
tests_fuzz_values_SOURCES = tests/fuzz/values.c tests/fuzz/replay.c
check_PROGRAMS += tests/fuzz/script
tests_fuzz_script_SOURCES = tests/fuzz/script.c tests/fuzz/replay.c
check_PROGRAMS += tests/fuzz/tables
tests_fuzz_tables_SOURCES = tests/fuzz/tables.c tests/fuzz/replay.c

TESTS += tests/fuzz/replay.sh

FUZZ_TARGETS = values parquet scan codec csv prose settings events archive jsonl roster rubric naming
FUZZ_TARGETS += script tables
FUZZ_SECONDS = 60
FUZZ_CC = clang
FUZZ_COMPILE = $(FUZZ_CC) $(DEFS) -I. $(AM_CPPFLAGS) -std=c11 -pthread -g -O1 \
	-fsanitize=address,undefined -fno-sanitize-recover=all

# The ordinary library is a prerequisite because it is out of date just when this one is.
fuzz/libskewgrade.a: $(BUILT_SOURCES) libskewgrade.a
	$(AM_V_GEN)rm -rf fuzz/objects $@ && $(MKDIR_P) fuzz/objects && \
	for source in $(libskewgrade_a_SOURCES); do \
		case $$source in *.c) ;; *) continue ;; esac; \
		$(FUZZ_COMPILE) -fsanitize=fuzzer-no-link -c $(srcdir)/$$source \
			-o fuzz/objects/$$(echo $$source | tr / -).o || exit; \
	done && $(AR) $(ARFLAGS) $@ fuzz/objects/*.o

fuzz: fuzz/libskewgrade.a
	@for target in $(FUZZ_TARGETS); do \
		$(MKDIR_P) fuzz/$$target.corpus && \
		$(FUZZ_COMPILE) -fsanitize=fuzzer $(srcdir)/tests/fuzz/$$target.c \
			fuzz/libskewgrade.a $(DEPS_LIBS) -lm -o fuzz/$$target && \
		fuzz/$$target -max_total_time=$(FUZZ_SECONDS) -timeout=20 \
			-artifact_prefix=fuzz/$$target- fuzz/$$target.corpus \
			$(srcdir)/tests/fuzz/corpus/$$target 2>fuzz/$$target.log || \
			{ tail -n 60 fuzz/$$target.log; exit 1; }; \
		echo "$$target: $$(tail -n 1 fuzz/$$target.log)"; \
	done

clean-local:
	rm -rf fuzz

.PHONY: fuzz
