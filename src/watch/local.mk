libskewgrade_a_SOURCES += %D%/activity.c %D%/activity.h
libskewgrade_a_SOURCES += %D%/board.c %D%/board.h
libskewgrade_a_SOURCES += %D%/grader.c %D%/grader.h
libskewgrade_a_SOURCES += %D%/publisher.c %D%/publisher.h
libskewgrade_a_SOURCES += %D%/screen.c %D%/screen.h
libskewgrade_a_SOURCES += %D%/file-events.c %D%/file-events.h
libskewgrade_a_SOURCES += %D%/snapshot.c %D%/snapshot.h
libskewgrade_a_SOURCES += %D%/watch.c %D%/watch.h

# The unit names the program by its path, which is not final until `make install`.
systemdunitdir = $(prefix)/lib/systemd/system
watch_unit = $(DESTDIR)$(systemdunitdir)/skewgrade-watch.service

install-data-local: install-watch-unit
install-watch-unit:
	$(MKDIR_P) '$(DESTDIR)$(systemdunitdir)'
	sed 's|@bindir[@]|$(bindir)|' $(srcdir)/build-aux/skewgrade-watch.service.in >'$(watch_unit)'
	chmod 644 '$(watch_unit)'

uninstall-local: uninstall-watch-unit
uninstall-watch-unit:
	rm -f '$(watch_unit)'

.PHONY: install-watch-unit uninstall-watch-unit
EXTRA_DIST += build-aux/skewgrade-watch.service.in

cli_tests += tests/cli/watch.sh
cli_tests += tests/cli/watch-board.sh
cli_tests += tests/cli/watch-running.sh
