# The built-in rubrics, the default first.
rubrics = $(srcdir)/%D%/spark-skew.yaml
rubrics += $(srcdir)/%D%/spark-skew-remedies.yaml
rubrics += $(srcdir)/%D%/spark-words.yaml
rubrics += $(srcdir)/%D%/spark-etl.yaml
rubrics += $(srcdir)/%D%/spark-plans.yaml

# The libraries that any rubric can include.
rubrics += $(srcdir)/%D%/library/spark.yaml
rubrics += $(srcdir)/%D%/library/spark-hot-keys.yaml
rubrics += $(srcdir)/%D%/library/spark-stages.yaml

%D%/builtin.inc: $(rubrics) $(srcdir)/%D%/local.mk $(srcdir)/build-aux/embed
	$(AM_V_GEN)$(MKDIR_P) %D% && $(SHELL) $(srcdir)/build-aux/embed $(rubrics) >$@.tmp && mv $@.tmp $@

# BUILT_SOURCES alone would not serve `make skewgrade`. The variable keeps Automake's own rule.
builtin_object = src/rubric/builtin.$(OBJEXT)
$(builtin_object): %D%/builtin.inc

BUILT_SOURCES += %D%/builtin.inc
CLEANFILES += %D%/builtin.inc
EXTRA_DIST += $(rubrics) build-aux/embed
