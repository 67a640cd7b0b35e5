#include "rubric/query.h"

#include <ctype.h>
#include <sqlite3.h>
#include <strings.h>

static const char *skip_blanks(const char *at)
{
	for (;;) {
		at += strspn(at, " \t\r\n\f");
		if (at[0] == '-' && at[1] == '-') {
			at += strcspn(at, "\n");
		} else if (at[0] == '/' && at[1] == '*') {
			const char *close = strstr(at + 2, "*/");
			at = close ? close + 2 : at + strlen(at);
		} else {
			return at;
		}
	}
}

static const char *skip_word(const char *at)
{
	while (isalnum((unsigned char)*at) || *at == '_' || (unsigned char)*at > 0x7f)
		at++;
	return at;
}

/* The quote that closes the one at `open`, or the end of the text. A doubled one is text. */
static const char *closing_quote(const char *open)
{
	int quote = *open == '[' ? ']' : *open;
	const char *at = open + 1;
	while (*at && (*at != quote || at[1] == quote))
		at += *at == quote ? 2 : 1;
	return at;
}

struct token token_next(const char **rest)
{
	const char *start = skip_blanks(*rest);
	const char *end = skip_word(start + (*start == ':'));
	struct token token = {TOKEN_WORD, .text = span_between(start + (*start == ':'), end)};
	if (!*start) {
		token.type = TOKEN_END;
	} else if (strchr("'\"`[", *start)) {
		end = closing_quote(start);
		token = (struct token){*start == '\'' ? TOKEN_STRING : TOKEN_NAME,
		                       .text = span_between(start + 1, end)};
		end += *end != '\0';
	} else if (!token.text.size) {
		size_t comparison = strspn(start, "<>!=");
		end = start + (comparison ? comparison : 1);
		token = (struct token){TOKEN_MARK, .text = span_between(start, end)};
	} else if (*start == ':') {
		token.type = TOKEN_ARGUMENT;
	}
	token.source = span_between(start, end);
	*rest = end;
	return token;
}

bool token_is_any(struct token token, const char *const *texts)
{
	while (*texts && !token_is(token, *texts))
		texts++;
	return *texts != NULL;
}

struct argument argument_from_text(struct arena *arena, const char *name, const char *text)
{
	char *quoted = allocated(sqlite3_mprintf("%Q", text));
	struct argument argument = {name, arena_text(arena, quoted), text ? text : ""};
	sqlite3_free(quoted);
	return argument;
}

const struct argument *argument_find(const arguments *list, struct span name)
{
	EACH (argument, *list)
		if (span_is(name, argument->name))
			return argument;
	return NULL;
}

void arguments_add_step(struct arena *arena, arguments *list, const struct step *step,
                        const struct target *output)
{
	*VEC_PUSH(arena, list) = argument_from_text(arena, "step", step ? step->id : NULL);
	*VEC_PUSH(arena, list) = argument_from_text(arena, "app", step ? step->app : NULL);
	*VEC_PUSH(arena, list) = argument_from_text(arena, "output", output ? output->path : NULL);
}

const char *query_without_comments(struct arena *arena, const char *query)
{
	struct buffer out = {0};
	const char *end = query; /* of the token before */
	for (struct token token; (token = token_next(&query)).type != TOKEN_END; end = query) {
		struct span gap = span_between(end, token.source.data);
		bool is_blank = strspn(end, " \t\r\n\f") == gap.size;
		buffer_add(&out, is_blank ? gap : span_of(out.size ? "\n" : ""));
		buffer_add(&out, token.source);
	}
	const char *bare = arena_span(arena, buffer_span(&out));
	buffer_free(&out);
	return bare;
}

/* Also drops a final semicolon. */
static const char *fill_arguments(struct arena *arena, const char *query, const arguments *given,
                                  const char **missing)
{
	if (!strpbrk(query, ":;"))
		return query;
	struct buffer out = {0};
	const char *copied = query;
	for (struct token token; (token = token_next(&query)).type != TOKEN_END;) {
		if (token.type != TOKEN_ARGUMENT && (!token_is(token, ";") || *skip_blanks(query)))
			continue;
		buffer_add(&out, span_between(copied, token.source.data));
		copied = query;
		const struct argument *argument = argument_find(given, token.text);
		if (argument) /* the space keeps a minus before it from starting a comment */
			buffer_printf(&out, " %s", argument->sql);
		else if (token.type == TOKEN_ARGUMENT)
			*missing = arena_span(arena, token.text);
	}
	buffer_puts(&out, copied);
	const char *filled = arena_span(arena, buffer_span(&out));
	buffer_free(&out);
	return filled;
}

bool token_is_time_function(struct token token)
{
	static const char *const functions[] = {"date",      "time",     "datetime", "julianday",
	                                        "unixepoch", "strftime", "timediff", NULL};
	return token_is_any(token, functions);
}

/* Makes UTC the local time of SQLite's date functions, so that every machine gets the same rows. */
static const char *without_zones(struct arena *arena, const char *query)
{
	const char *quote = strchr(query, '\'');
	while (quote && strncasecmp(quote, "'localtime'", strlen("'localtime'")) != 0 &&
	       strncasecmp(quote, "'utc'", strlen("'utc'")) != 0)
		quote = strchr(quote + 1, '\'');
	if (!quote)
		return query;
	struct buffer out = {0};
	const char *copied = query;
	uint64_t in_call = 0; /* a bit for each open parenthesis, the innermost lowest */
	struct token previous = {0};
	for (struct token token; (token = token_next(&query)).type != TOKEN_END; previous = token) {
		if (token_is(token, "(")) {
			in_call = in_call << 1 | token_is_time_function(previous);
		} else if (token_is(token, ")")) {
			in_call >>= 1;
		} else if (in_call & 1 &&
		           (token_is(token, "'localtime'") || token_is(token, "'utc'"))) {
			buffer_add(&out, span_between(copied, token.source.data));
			buffer_puts(&out, "'+0 hours'");
			copied = query;
		}
	}
	buffer_puts(&out, copied);
	const char *plain = arena_span(arena, buffer_span(&out));
	buffer_free(&out);
	return plain;
}

/* Finds the names that stand where a table does: after FROM, JOIN, IN, or a comma of a FROM. */
struct table_finder {
	const char *rest;
	uint64_t in_from; /* a bit for each open parenthesis, the innermost lowest */
	bool after_in;    /* the last name followed IN, where a table takes no alias */
};

static bool next_table(struct table_finder *finder, struct token *name)
{
	static const char *const clauses[] = {"SELECT", "WHERE",  "GROUP", "ORDER", "LIMIT",
	                                      "WINDOW", "VALUES", "WITH",  NULL};
	bool expected = false;
	while ((*name = token_next(&finder->rest)).type != TOKEN_END) {
		struct token token = *name;
		if (token_is(token, "(")) {
			finder->in_from = finder->in_from << 1 | (expected & finder->in_from);
			expected = finder->in_from & 1;
			continue;
		}
		bool opens_list = token_is(token, "FROM") || token_is(token, "JOIN");
		if (token_is(token, ")"))
			finder->in_from >>= 1;
		else if (opens_list)
			finder->in_from |= 1;
		else if (token_is_any(token, clauses))
			finder->in_from &= ~UINT64_C(1);
		else if (expected && !token_is(token, ".") && *skip_blanks(finder->rest) != '.')
			return true;
		else if (expected) /* a schema, as in main.found */
			continue;
		finder->after_in = token_is(token, "IN") && *skip_blanks(finder->rest) != '(';
		expected = opens_list || finder->after_in ||
		           (token_is(token, ",") && finder->in_from & 1);
	}
	return false;
}

static bool starts_with_alias(const char *rest)
{
	static const char *const others[] = {
		"CROSS",     "EXCEPT", "FULL",  "GROUP", "HAVING",  "INDEXED", "INNER",
		"INTERSECT", "JOIN",   "LEFT",  "LIMIT", "NATURAL", "NOT",     "ON",
		"ORDER",     "RIGHT",  "UNION", "USING", "WHERE",   "WINDOW",  NULL};
	struct token token = token_next(&rest);
	return token.type != TOKEN_END && token.type != TOKEN_MARK && !token_is_any(token, others);
}

/* Where a WITH gives the name to a table of its own; or the query's end. */
static const char *find_definition(const char *query, const char *name)
{
	struct token previous = {0};
	for (struct token token; (token = token_next(&query)).type != TOKEN_END; previous = token) {
		const char *rest = query;
		if (token.type != TOKEN_STRING && span_is_caseless(token.text, name) &&
		    token_is_any(previous, (const char *[]){"WITH", "RECURSIVE", ",", NULL}) &&
		    token_is(token_next(&rest), "AS") && token_is(token_next(&rest), "("))
			break;
	}
	return query;
}

const char *query_rename_table(struct arena *arena, const char *query, const char *from,
                               const char *to)
{
	struct buffer out = {0};
	struct table_finder finder = {query};
	const char *hidden = find_definition(query, from);
	for (struct token name; next_table(&finder, &name);) {
		if (!span_is_caseless(name.text, from) ||
		    (name.source.data > hidden && name.source.data[-1] != '.'))
			continue;
		buffer_add(&out, span_between(query, name.source.data));
		query = finder.rest;
		buffer_printf(&out, "\"%s\"", to);
		if (!finder.after_in && !starts_with_alias(query))
			buffer_printf(&out, " AS %s ", from);
	}
	buffer_puts(&out, query);
	const char *renamed = arena_span(arena, buffer_span(&out));
	buffer_free(&out);
	return renamed;
}

/* Many rules read one view, and many checks list one rule, so each text is scanned once. */
static const strings *tables_of(const struct rubric *rubric, const char *sql)
{
	struct query_cache *cache = rubric->query_cache;
	EACH (known, cache->scanned)
		if (strcmp(known->sql, sql) == 0)
			return &known->tables;
	struct scanned_query *scanned = VEC_PUSH(cache->arena, &cache->scanned);
	scanned->sql = arena_text(cache->arena, sql);
	struct table_finder finder = {sql};
	for (struct token name; next_table(&finder, &name);)
		*VEC_PUSH(cache->arena, &scanned->tables) = arena_span(cache->arena, name.text);
	return &scanned->tables;
}

static const char *add_piece(struct arena *arena, const struct rubric *rubric,
                             struct expansion *expansion, const struct yaml *view,
                             const char *query, const arguments *given)
{
	const char *sql = fill_arguments(arena, query, given, &expansion->missing);
	*VEC_PUSH(arena, &expansion->pieces) = (struct query_piece){view, sql};
	const strings *tables = tables_of(rubric, sql);
	EACH (name, *tables)
		if (!strings_have_caseless(&expansion->tables, *name))
			*VEC_PUSH(arena, &expansion->tables) = *name;
	return sql;
}

struct expansion query_expand(struct arena *arena, const struct rubric *rubric, const char *query,
                              const arguments *given)
{
	struct expansion expansion = {0};
	struct buffer views = {0};
	expansion.sql = add_piece(arena, rubric, &expansion, NULL, query, given);
	/* The list grows as views name more tables. SQLite takes those of a WITH in any order. */
	for (size_t i = 0; i < expansion.tables.count; i++) {
		const struct yaml *view = rubric_view(rubric, expansion.tables.items[i]);
		if (view)
			buffer_printf(
				&views, "%s \"%s\" AS (%s\n)", views.size ? "," : "WITH", view->key,
				add_piece(arena, rubric, &expansion, view, view->text, given));
	}
	if (views.size)
		expansion.sql = arena_printf(arena, "%s SELECT * FROM (%s\n)", buffer_text(&views),
		                             expansion.sql);
	buffer_free(&views);
	expansion.sql = without_zones(arena, expansion.sql);
	return expansion;
}
