# The kinds of check that a rubric can use. x.c defines x_kind.
kind_sources =
kind_sources += %D%/files.c
kind_sources += %D%/manual.c
kind_sources += %D%/hidden.c
kind_sources += %D%/app.c
kind_sources += %D%/settings.c
kind_sources += %D%/method.c
kind_sources += %D%/table.c
kind_sources += %D%/answer.c
kind_sources += %D%/sections.c
kind_sources += %D%/quotes.c

%D%/kinds.inc: $(srcdir)/%D%/local.mk
	$(AM_V_GEN)$(MKDIR_P) %D% && $(rows) KIND $(kind_sources) >$@
kinds_object = %D%/kinds.$(OBJEXT)
$(kinds_object): %D%/kinds.inc
CLEANFILES += %D%/kinds.inc

libskewgrade_a_SOURCES += $(kind_sources)
libskewgrade_a_SOURCES += %D%/answer-file.c %D%/answer-file.h
libskewgrade_a_SOURCES += %D%/program.c %D%/program.h
libskewgrade_a_SOURCES += %D%/question.c %D%/question.h
libskewgrade_a_SOURCES += %D%/tolerance.c %D%/tolerance.h
libskewgrade_a_SOURCES += %D%/difference.c %D%/difference.h
libskewgrade_a_SOURCES += %D%/document.c %D%/document.h
libskewgrade_a_SOURCES += %D%/kinds.c %D%/kinds.h
libskewgrade_a_SOURCES += %D%/table.h %D%/table-fields.c %D%/table-header.c %D%/table-layout.c
