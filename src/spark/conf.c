#include "spark/conf.h"

#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/text.h"
#include "files/file.h"

static const char *variable(const char *name)
{
	const char *value = getenv(name);
	return value && *value ? value : NULL;
}

/* Spark's home is the folder with jars/: the parent of bin/, or else pip's pyspark package. */
static const char *home_of(struct arena *arena, const char *submit)
{
	char real[PATH_MAX];
	if (access(submit, X_OK) != 0 || !realpath(submit, real))
		return NULL;
	*strrchr(real, '/') = '\0';
	glob_t found = {0};
	const char *home = NULL;
	const char *jars =
		arena_printf(arena, "%s/../{.,lib/python3*/*-packages/pyspark}/jars/..", real);
	if (glob(jars, GLOB_BRACE, NULL, &found) == 0 && realpath(found.gl_pathv[0], real))
		home = arena_text(arena, real);
	globfree(&found);
	return home;
}

static const char *find_folder(struct arena *arena)
{
	if (variable("SPARK_CONF_DIR"))
		return variable("SPARK_CONF_DIR");
	const char *home = variable("SPARK_HOME");
	const char *path = variable("PATH");
	for (struct span rest = span_of(path ? path : ""); !home && rest.size;) {
		const char *folder = arena_span(arena, span_cut(&rest, ':'));
		home = home_of(arena, arena_printf(arena, "%s/spark-submit", folder));
	}
	return home ? arena_printf(arena, "%s/conf", home) : NULL;
}

/* The value, if this line of a Java properties file sets the key. */
static const char *property(struct arena *arena, struct span line, const char *key)
{
	size_t size = strlen(key);
	if (!span_starts(line, key) || line.size == size || !strchr(" \t=:", line.data[size]))
		return NULL;
	struct span value = text_trim(span_after(line, size));
	if (span_starts(value, "=") || span_starts(value, ":"))
		value = text_trim(span_after(value, 1));
	return arena_span(arena, value);
}

/* Spark takes a value with a scheme for a URI, and any other for a path as it stands. */
static const char *path_of(struct arena *arena, const char *value)
{
	if (!starts_with(value, "file:"))
		return value;
	const char *scheme = starts_with(value, "file://") ? "file://" : "file:";
	return text_unpercent(arena, span_of(value + strlen(scheme))).data;
}

struct conf conf_find(struct arena *arena)
{
	struct conf conf = {.events = SPARK_DEFAULT_EVENTS};
	const char *folder = find_folder(arena);
	if (!folder)
		return conf;
	conf.path = arena_printf(arena, "%s/spark-defaults.conf", folder);
	struct file file;
	struct span text = {0};
	struct message ignored;
	if (file_at(arena, conf.path, &file, &ignored))
		conf.configures_logs = !file_read_text(arena, &file, &text, &ignored);
	while (text.size) {
		struct span line = text_trim(span_cut(&text, '\n'));
		const char *enabled = property(arena, line, "spark.eventLog.enabled");
		const char *events = property(arena, line, "spark.eventLog.dir");
		if (enabled)
			conf.logs = strcasecmp(enabled, "true") == 0;
		if (events)
			conf.events = path_of(arena, events);
		conf.configures_logs |= enabled || events;
	}
	return conf;
}
