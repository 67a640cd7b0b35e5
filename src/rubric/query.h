/* The text of a rubric's SQL: its tokens, and how arguments and views become part of it. */
#ifndef RUBRIC_QUERY_H
#define RUBRIC_QUERY_H

#include "rubric/rubric.h"

enum token_type { TOKEN_END, TOKEN_WORD, TOKEN_NAME, TOKEN_STRING, TOKEN_ARGUMENT, TOKEN_MARK };

/* A word is a keyword, a number or a bare name; TOKEN_NAME is a name in quotes. */
struct token {
	enum token_type type;
	struct span source; /* as it is written */
	struct span text;   /* without the quotes around it, or an argument's colon */
};

/* Takes the next token from `*rest`, passing over spaces and comments. */
struct token token_next(const char **rest);

/* Whether it is this keyword or mark, in any letter case. */
static inline bool token_is(struct token token, const char *text)
{
	return token.source.size && span_is_caseless(token.source, text);
}

/* Whether it is one of these, which are ended by NULL. */
bool token_is_any(struct token token, const char *const *texts);

/* Whether it names one of SQLite's functions on dates and times. */
bool token_is_time_function(struct token token);

struct argument argument_from_text(struct arena *arena, const char *name, const char *text);

/* The first with this name, or NULL. */
const struct argument *argument_find(const arguments *list, struct span name);

/* Appends :step, :app and :output. Either pointer may be NULL, which makes them NULL. */
void arguments_add_step(struct arena *arena, arguments *list, const struct step *step,
                        const struct target *output);

/* A query or a view with its arguments filled in. */
struct query_piece {
	const struct yaml *view; /* NULL for the query itself */
	const char *sql;
};

struct scanned_query {
	const char *sql;
	strings tables;
};

/* query_expand's cache. Because of it, a rubric serves one thread at a time. */
struct query_cache {
	struct arena *arena;
	VEC(struct scanned_query) scanned;
};

struct expansion {
	const char *sql; /* one statement that needs neither arguments nor views */
	strings tables;  /* those that it reads from, views among them, each once */
	VEC(struct query_piece) pieces;
	const char *missing; /* an argument that it needs and was not given, or NULL */
};

/* Fills in the arguments, and puts the rubric's views that the query reads in a WITH before it. */
struct expansion query_expand(struct arena *arena, const struct rubric *rubric, const char *query,
                              const arguments *given);

/* The query as it would read the table `to` wherever it reads `from`, still by that name. */
const char *query_rename_table(struct arena *arena, const char *query, const char *from,
                               const char *to);

const char *query_without_comments(struct arena *arena, const char *query);

#endif
