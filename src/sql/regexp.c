/* Regular expressions for SQL, on PCRE2. Any argument that is NULL makes the result NULL. */
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "sql/functions.h"

/* A compiled pattern. SQLite keeps it for as long as the argument stays the same. */
struct pattern {
	pcre2_code *code;
	pcre2_match_data *match;
	pcre2_match_context *limits;
};

/* One call of a function. */
struct search {
	sqlite3_context *context;
	const struct pattern *pattern;
	PCRE2_SPTR text;
	size_t size;
	sqlite3_value *extra; /* the third argument, or NULL */
};

/* What a function does, and where its pattern is. The text is the other of the first two. */
struct function {
	const char *name;
	int arguments, pattern_place;
	void (*run)(const struct search *search);
};

static void fail(sqlite3_context *context, int error)
{
	char message[200] = "in a regular expression: ";
	size_t used = strlen(message);
	pcre2_get_error_message(error, (PCRE2_UCHAR *)message + used, sizeof(message) - used);
	sqlite3_result_error(context, message, -1);
}

static struct pattern *pattern_new(sqlite3_context *context, sqlite3_value *source)
{
	int error = 0;
	PCRE2_SPTR text = sqlite3_value_text(source);
	pcre2_code *code = pcre2_compile(text, (size_t)sqlite3_value_bytes(source),
	                                 PCRE2_UTF | PCRE2_UCP | PCRE2_NEVER_BACKSLASH_C, &error,
	                                 &(size_t){0}, NULL);
	if (!code) {
		fail(context, error);
		return NULL;
	}
	struct pattern *pattern = xmalloc(sizeof(*pattern));
	*pattern =
		(struct pattern){code, allocated(pcre2_match_data_create_from_pattern(code, NULL)),
	                         allocated(pcre2_match_context_create(NULL))};
	pcre2_set_match_limit(pattern->limits, LIMIT_REGEXP_STEPS);
	pcre2_set_heap_limit(pattern->limits, LIMIT_SQL_BYTES / 1024);
	return pattern;
}

static void pattern_free(void *context)
{
	struct pattern *pattern = context;
	pcre2_match_context_free(pattern->limits);
	pcre2_match_data_free(pattern->match);
	pcre2_code_free(pattern->code);
	free(pattern);
}

static int match(const struct search *search)
{
	const struct pattern *pattern = search->pattern;
	int groups = pcre2_match(pattern->code, search->text, search->size, 0, 0, pattern->match,
	                         pattern->limits);
	if (groups < 0 && groups != PCRE2_ERROR_NOMATCH)
		fail(search->context, groups);
	return groups;
}

static void test(const struct search *search)
{
	int groups = match(search);
	if (groups > 0 || groups == PCRE2_ERROR_NOMATCH)
		sqlite3_result_int(search->context, groups > 0);
}

static void extract(const struct search *search)
{
	pcre2_match_data *data = search->pattern->match;
	int64_t group = search->extra ? sqlite3_value_int64(search->extra)
	                              : pcre2_get_ovector_count(data) > 1;
	if (group < 0 || group >= pcre2_get_ovector_count(data)) {
		fail(search->context, PCRE2_ERROR_NOSUBSTRING);
		return;
	}
	const size_t *ends = pcre2_get_ovector_pointer(data) + 2 * group;
	if (match(search) > group && ends[0] != PCRE2_UNSET && ends[0] <= ends[1])
		sqlite3_result_text64(search->context, (const char *)search->text + ends[0],
		                      ends[1] - ends[0], SQLITE_TRANSIENT, SQLITE_UTF8);
}

static void replace(const struct search *search)
{
	const struct pattern *pattern = search->pattern;
	PCRE2_SPTR replacement = sqlite3_value_text(search->extra);
	size_t size = 2 * search->size + 64;
	int status = PCRE2_ERROR_NOMEMORY;
	/* If there is too little room, the first try says how much is needed. */
	for (int try = 0; try < 2 && status == PCRE2_ERROR_NOMEMORY; try++) {
		PCRE2_UCHAR *out = sqlite3_malloc64(size);
		if (!out)
			break;
		status = pcre2_substitute(pattern->code, search->text, search->size, 0,
		                          PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_UNSET_EMPTY |
		                                  PCRE2_SUBSTITUTE_OVERFLOW_LENGTH,
		                          pattern->match, pattern->limits, replacement,
		                          (size_t)sqlite3_value_bytes(search->extra), out, &size);
		if (status >= 0)
			sqlite3_result_text64(search->context, (char *)out, size, sqlite3_free,
			                      SQLITE_UTF8);
		else
			sqlite3_free(out);
	}
	if (status < 0)
		fail(search->context, status);
}

/*
 * The text, or its copy in `room` with U+FFFD for each byte that is not UTF-8, as Spark reads it.
 * PCRE2 could pass over those, but would then check all the rest of the text after every match.
 */
static struct span valid_text(struct span text, struct buffer *room)
{
	for (size_t valid; (valid = text_valid_size(text)) < text.size;) {
		buffer_add(room, (struct span){text.data, valid});
		buffer_add(room, text.data[valid] ? span_of("\uFFFD") : (struct span){"", 1});
		text = span_after(text, valid + 1);
	}
	if (!room->size)
		return text;
	buffer_add(room, text);
	return buffer_span(room);
}

static void call(sqlite3_context *context, int count, sqlite3_value **arguments)
{
	const struct function *function = sqlite3_user_data(context);
	for (int i = 0; i < count; i++)
		if (sqlite3_value_type(arguments[i]) == SQLITE_NULL)
			return;
	int place = function->pattern_place;
	struct pattern *kept = sqlite3_get_auxdata(context, place);
	struct pattern *pattern = kept ? kept : pattern_new(context, arguments[place]);
	if (!pattern)
		return;
	struct buffer room = {0};
	const char *given = (const char *)sqlite3_value_text(arguments[!place]);
	struct span text = valid_text(
		(struct span){given, (size_t)sqlite3_value_bytes(arguments[!place])}, &room);
	function->run(&(struct search){context, pattern, (PCRE2_SPTR)text.data, text.size,
	                               count > 2 ? arguments[2] : NULL});
	buffer_free(&room);
	/* Last, because SQLite may free it at once. */
	if (!kept)
		sqlite3_set_auxdata(context, place, pattern, pattern_free);
}

void regexp_register(sqlite3 *db)
{
	static const struct function functions[] = {
		{"regexp", 2, 0, test},
		{"regexp_extract", 2, 1, extract},
		{"regexp_extract", 3, 1, extract},
		{"regexp_replace", 3, 1, replace},
	};
	for (size_t i = 0; i < COUNT_OF(functions); i++)
		sqlite3_create_function(db, functions[i].name, functions[i].arguments,
		                        PURE_FUNCTION, (void *)&functions[i], call, NULL, NULL);
}
