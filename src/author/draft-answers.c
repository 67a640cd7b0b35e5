/*
 * The step of a draft for a JSON answer. A value that is about the data is right for every student,
 * so it is checked. One that may be about the solution's own run is only suggested.
 */
#include <ctype.h>
#include <math.h>
#include <sqlite3.h>
#include <stdlib.h>

#include "author/drafter.h"
#include "base/json.h"
#include "checks/answer-file.h"

#include "result/messages/author.def"

/* The values that one check asks for. */
struct values {
	const char *id;
	strings keys, columns, booleans;
	double least_fraction; /* the smallest value that is not whole; 0 if all are */
};

struct sorter {
	struct drafter *drafter;
	const char *script; /* that writes the file; NULL if any value may be about the run */
	struct values of_data, of_run;
};

/* Code with one of these can get another result on each run. */
static const char *const code_of_run[] = {
	/* clang-format off */
	"Listener", "[\"Event\"]", "['Event']", "Task Metrics", "eventlog_", "statusTracker", "statusStore",
	"uiWebUrl", "applicationId", "Progress", "explain(", "queryExecution", "conf.get", "getConf(",
	"NumPartitions", "glom(", "partition_id", "Parallelism", "getsize(",
	"import time", "from time", "nanoTime", "TimeMillis", "now(", "today(", "current_",
	"sample(", "rand(", "randn(", "random", "approx", NULL,
	/* clang-format on */
};

/* A key or a file with one of these in its name may be about the run. */
static const char *const words_of_run[] = {"job",       "stage",   "task", "shuffle",
                                           "partition", "spill",   "skew", "byte",
                                           "executor",  "version", NULL};

static bool has_any(const char *text, const char *const *parts)
{
	while (*parts && !strcasestr(text, *parts))
		parts++;
	return *parts;
}

/* Whether the script, or one that it names and so may import, has such code. */
static bool may_differ(struct drafter *drafter, const struct script *script)
{
	EACH (other, drafter->solution.scripts) {
		const char *name = file_name(other->path);
		const char *module =
			arena_span(&drafter->arena, (struct span){name, strcspn(name, ".")});
		if ((other == script || strstr(script->text, module)) &&
		    has_any(other->text, code_of_run))
			return true;
	}
	return false;
}

/* Whether the script has the value after its key, as when it was copied from the web UI. */
static bool is_typed_in(const char *script, const cJSON *member)
{
	for (const char *at = script; *member->string && (at = strstr(at, member->string)); at++) {
		const char *after = at + strlen(member->string);
		size_t gap = strspn(after, "\"']:= ");
		if (gap && isdigit((unsigned char)after[gap]) &&
		    strtod(after + gap, NULL) == member->valuedouble)
			return true;
	}
	return false;
}

/* As a column of a SELECT, in which a list is JSON text. */
static const char *column_of(struct arena *arena, const cJSON *json, const char *key)
{
	char *source = allocated(cJSON_PrintUnformatted(json));
	char *column =
		allocated(sqlite3_mprintf(cJSON_IsString(json)  ? "%Q AS \"%w\""
	                                  : cJSON_IsArray(json) ? "json(%Q) AS \"%w\""
	                                                        : "%s AS \"%w\"",
	                                  cJSON_IsString(json) ? json->valuestring : source, key));
	const char *text = arena_text(arena, column);
	sqlite3_free(column);
	cJSON_free(source);
	return text;
}

static void add_value(struct sorter *sorter, const cJSON *member, const char *key)
{
	struct arena *arena = &sorter->drafter->arena;
	const char *column = column_of(arena, member, key);
	if (strpbrk(column, "\r\n"))
		return;
	bool of_data = sorter->script && !has_any(key, words_of_run) &&
	               !is_typed_in(sorter->script, member);
	struct values *values = of_data ? &sorter->of_data : &sorter->of_run;
	*VEC_PUSH(arena, &values->keys) = key;
	*VEC_PUSH(arena, &values->columns) = column;
	if (cJSON_IsBool(member))
		*VEC_PUSH(arena, &values->booleans) = drafter_quote(sorter->drafter, key);
	double size = cJSON_IsNumber(member) ? fabs(member->valuedouble) : 0;
	if (size != floor(size) && (!values->least_fraction || size < values->least_fraction))
		values->least_fraction = size;
}

static void add_members(struct sorter *sorter, const cJSON *object, const char *above, int depth)
{
	const cJSON *member = NULL;
	cJSON_ArrayForEach (member, object) {
		const char *key = arena_printf(&sorter->drafter->arena, "%s%s%s", above,
		                               *above ? "." : "", member->string);
		if (!cJSON_IsObject(member))
			add_value(sorter, member, key);
		else if (depth < DEEPEST_KEY)
			add_members(sorter, member, key, depth + 1);
	}
}

static const char *check_of(struct drafter *drafter, const char *path, const struct values *values)
{
	struct arena *arena = &drafter->arena;
	buffer_printf(&drafter->out,
	              "      - kind: answer\n        id: %s\n        points: 5\n        file: %s\n"
	              "        equals: |\n          SELECT %s\n",
	              values->id, drafter_quote(drafter, path),
	              arena_join(arena, &values->columns, ", "));
	if (values->booleans.count)
		buffer_printf(&drafter->out, "        booleans: [%s]\n",
		              arena_join(arena, &values->booleans, ", "));
	/* Two decimal places are enough, unless they would round a value to almost nothing. */
	if (values->least_fraction)
		buffer_printf(&drafter->out, "        tolerance: %s\n",
		              values->least_fraction < 0.05 ? "{relative: 0.01}" : "0.005");
	return drafter_take(drafter);
}

void drafter_add_answer_step(struct drafter *drafter, const struct solved_answer *answer)
{
	const struct script *script = solution_script_naming(&drafter->solution, answer->path);
	bool computed = script && !may_differ(drafter, script) &&
	                !has_any(file_name(answer->path), words_of_run);
	struct sorter sorter = {
		drafter, computed ? script->text : NULL, {"answer"}, {"run-answer"}};
	cJSON *object = json_parse(answer->text, &(size_t){0});
	add_members(&sorter, object, "", 1);
	cJSON_Delete(object);
	if (!sorter.of_data.keys.count && !sorter.of_run.keys.count)
		return;
	const char *checked = check_of(drafter, answer->path, &sorter.of_data);
	const char *suggested = check_of(drafter, answer->path, &sorter.of_run);
	struct message needs_query =
		MESSAGE(DRAFT_NEEDS_QUERY, answer->path,
	                arena_join(&drafter->arena, &sorter.of_run.keys, ", "));
	drafter_begin_step(drafter, answer->path);
	buffer_printf(&drafter->out, "    checks:\n%s",
	              sorter.of_data.keys.count ? checked : suggested);
	if (!sorter.of_data.keys.count) {
		drafter_end_step(drafter)->unused = needs_query;
	} else if (sorter.of_run.keys.count) {
		drafter_comment(drafter, 0, needs_query);
		drafter_comment_out(drafter, 0, span_of(suggested));
		drafter_end_step(drafter)->remark = needs_query;
	} else {
		drafter_end_step(drafter);
	}
}
