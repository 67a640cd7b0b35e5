#include "sql/sql.h"

#include <sqlite3.h>
#include <stdlib.h>
#include <time.h>
#include <xxhash.h>

#include "base/limits.h"
#include "base/text.h"
#include "sql/functions.h"
#include "sql/memory.h"
#include "sql/virtual-table.h"

#include "result/messages/dataset.def"

enum { STEPS_BETWEEN_CLOCK_READS = 20000 };

struct compiled {
	char *query;
	size_t size;
	sqlite3_stmt *statement;
};

struct reusable_table {
	const char *name;
	struct virtual_table *table;
};

struct sql {
	struct arena arena;
	sqlite3 *db;
	int64_t seed;
	time_t deadline; /* 0 until the running query first looks at the clock */
	VEC(struct virtual_table *) builtins;
	VEC(struct reusable_table) reusable;
	strings tables, columns; /* every name so far, to suggest after a slip */
	VEC(struct compiled) compiled;
};

/* Refuses files, and random functions too: the same work must always get the same grade. */
static int authorize(void *unused, int action, const char *first, const char *function,
                     const char *schema, const char *view)
{
	static const char *const refused[] = {"random", "randomblob", "load_extension",
	                                      "fts3_tokenizer"};
	(void)unused, (void)first, (void)schema, (void)view;
	for (size_t i = 0; action == SQLITE_FUNCTION && i < COUNT_OF(refused); i++)
		if (strcasecmp(function, refused[i]) == 0)
			return SQLITE_DENY;
	return action == SQLITE_ATTACH || action == SQLITE_PRAGMA ? SQLITE_DENY : SQLITE_OK;
}

/* Counts this thread's own time, so that a busy machine can't fail a query. */
static int is_overdue(void *context)
{
	struct sql *sql = context;
	struct timespec now;
	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	if (!sql->deadline)
		sql->deadline = now.tv_sec + LIMIT_QUERY_SECONDS;
	return now.tv_sec > sql->deadline;
}

/* draw(bound, ...): a number below the bound, fixed by the seed and the other arguments. */
static void draw(sqlite3_context *context, int count, sqlite3_value **arguments)
{
	const struct sql *sql = sqlite3_user_data(context);
	int64_t bound = count ? sqlite3_value_int64(arguments[0]) : 0;
	if (bound <= 0) {
		sqlite3_result_error(context, "draw() needs a positive bound", -1);
		return;
	}
	uint64_t hash = (uint64_t)sql->seed;
	for (int i = 1; i < count; i++) {
		const unsigned char *text = sqlite3_value_text(arguments[i]);
		hash = XXH64(text, (size_t)sqlite3_value_bytes(arguments[i]), hash);
	}
	sqlite3_result_int64(context, (int64_t)(hash % (uint64_t)bound));
}

/* Before main, as even SQLite's printf would fix the defaults. */
static __attribute__((constructor)) void configure(void)
{
	sql_memory_configure();
}

struct sql *sql_open(int64_t seed)
{
	struct sql *sql = xcalloc(1, sizeof(*sql));
	sql->seed = seed;
	if (sqlite3_open_v2(":memory:", &sql->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
	                    NULL) ||
	    sqlite3_exec(sql->db, "PRAGMA temp_store = MEMORY; PRAGMA journal_mode = OFF", NULL,
	                 NULL, NULL))
		die("out of memory");
	sqlite3_limit(sql->db, SQLITE_LIMIT_LENGTH, 16 * LIMIT_FIELD_BYTES);
	/* Otherwise a misspelt "name" is quietly a string. */
	sqlite3_db_config(sql->db, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
	sqlite3_create_function(sql->db, "draw", -1, SQLITE_UTF8, sql, draw, NULL, NULL);
	functions_register(sql->db);
	regexp_register(sql->db);
	sqlite3_progress_handler(sql->db, STEPS_BETWEEN_CLOCK_READS, is_overdue, sql);
	sqlite3_set_authorizer(sql->db, authorize, NULL);
	return sql;
}

static void discard(struct compiled *compiled)
{
	sqlite3_finalize(compiled->statement);
	free(compiled->query);
}

void sql_close(struct sql *sql)
{
	if (!sql)
		return;
	EACH (compiled, sql->compiled)
		discard(compiled);
	sqlite3_close(sql->db);
	EACH (table, sql->builtins)
		virtual_table_free(*table);
	arena_free(&sql->arena);
	free(sql);
}

void sql_add_builtins(struct sql *sql, const struct builtin_table *const *tables)
{
	for (; *tables; tables++) {
		const char *name = (*tables)->name;
		struct virtual_table *table = virtual_table_of_builtin(*tables);
		*VEC_PUSH(&sql->arena, &sql->builtins) = table;
		virtual_table_register(sql->db, name, table);
		virtual_table_register(sql->db, arena_printf(&sql->arena, "builtin_%s", name),
		                       table);
		*VEC_PUSH(&sql->arena, &sql->tables) = name;
		const struct builtin_column *column;
		for (size_t i = 0; (column = builtin_column(*tables, i)); i++)
			*VEC_PUSH(&sql->arena, &sql->columns) = column->name;
	}
}

void sql_set_scope(struct sql *sql, struct scope *scope)
{
	EACH (table, sql->builtins)
		virtual_table_reset(*table, scope);
}

/* Explains SQLite's last error, and returns false. */
static bool fail(struct sql *sql, struct message *why)
{
	const char *reason = sqlite3_errmsg(sql->db);
	if (sqlite3_errcode(sql->db) == SQLITE_INTERRUPT)
		return FAIL(why, SQL_TOO_SLOW, PLAIN(LIMIT_QUERY_SECONDS));
	if (sqlite3_errcode(sql->db) == SQLITE_NOMEM)
		return FAIL(why, SQL_TOO_LARGE, GROUPED(LIMIT_SQL_BYTES / MIB));
	bool table = starts_with(reason, "no such table: ");
	if (!table && !starts_with(reason, "no such column: "))
		return FAIL(why, SQL_FAILED, reason);
	const char *dot = strrchr(reason, '.');
	const char *typed = (dot ? dot : strrchr(reason, ' ')) + 1;
	const char *near = text_near(typed, table ? &sql->tables : &sql->columns);
	return near && strcasecmp(near, typed) != 0 ? FAIL(why, SQL_UNKNOWN_NAME, reason, near)
	                                            : FAIL(why, SQL_FAILED, reason);
}

/* Returns a copy of the name that lasts. */
static const char *remember(struct sql *sql, strings *names, const char *name)
{
	EACH (known, *names)
		if (strcmp(*known, name) == 0)
			return *known;
	return *VEC_PUSH(&sql->arena, names) = arena_text(&sql->arena, name);
}

/* A compiled query would go on reading the table that had this name. */
static void replace_table(struct sql *sql, const char *name, struct virtual_table *table)
{
	size_t kept = 0;
	EACH (compiled, sql->compiled) {
		if (strcasestr(compiled->query, name))
			discard(compiled);
		else
			sql->compiled.items[kept++] = *compiled;
	}
	sql->compiled.count = kept;
	virtual_table_register(sql->db, name, table);
}

/* Runs and frees a statement that sqlite3_mprintf made. */
static bool execute(struct sql *sql, char *statement, struct message *why)
{
	sql->deadline = 0;
	bool done = sqlite3_exec(sql->db, allocated(statement), NULL, NULL, NULL) == SQLITE_OK;
	sqlite3_free(statement);
	return done || fail(sql, why);
}

static sqlite3_stmt *compile(struct sql *sql, const char *query, struct message *why)
{
	sqlite3_stmt *statement = NULL;
	sqlite3_stmt *second = NULL;
	const char *rest = NULL;
	if (sqlite3_prepare_v2(sql->db, query, -1, &statement, &rest) != SQLITE_OK) {
		fail(sql, why);
		return NULL;
	}
	bool alone = sqlite3_prepare_v2(sql->db, rest, -1, &second, NULL) == SQLITE_OK && !second;
	sqlite3_finalize(second);
	if (alone && sqlite3_stmt_readonly(statement) && sqlite3_column_count(statement) > 0)
		return statement;
	sqlite3_finalize(statement);
	*why = MESSAGE(SQL_NOT_A_SELECT);
	return NULL;
}

bool sql_check(struct sql *sql, const char *query, struct arena *arena, strings *columns,
               struct message *why)
{
	sqlite3_stmt *statement = compile(sql, query, why);
	*columns = (strings){0};
	for (int i = 0; i < sqlite3_column_count(statement); i++) {
		const char *name = allocated((void *)sqlite3_column_name(statement, i));
		*VEC_PUSH(arena, columns) = arena_text(arena, name);
		remember(sql, &sql->columns, name);
	}
	sqlite3_finalize(statement);
	return statement != NULL;
}

void sql_drop_table(struct sql *sql, const char *name)
{
	replace_table(sql, name, NULL);
}

/* SQLite looks at a table's columns only when a query first names it. */
static bool connect_table(struct sql *sql, const char *name, const struct table *table,
                          struct message *why)
{
	for (size_t i = 0; i < table->columns; i++)
		remember(sql, &sql->columns, table->names[i]);
	return execute(sql, sqlite3_mprintf("SELECT 0 FROM \"%w\" LIMIT 0", name), why);
}

bool sql_add_table(struct sql *sql, const char *name, const struct table *table,
                   struct message *why)
{
	replace_table(sql, name, virtual_table_of(table));
	return connect_table(sql, remember(sql, &sql->tables, name), table, why);
}

const char *sql_show_rows(struct sql *sql, const struct table *table, struct message *why)
{
	EACH (known, sql->reusable)
		if (virtual_table_refill(known->table, table))
			return known->name;
	struct reusable_table added = {
		arena_printf(&sql->arena, "rows %zu", sql->reusable.count + 1),
		virtual_table_of(table)};
	virtual_table_register(sql->db, added.name, added.table);
	if (!connect_table(sql, added.name, table, why))
		return NULL;
	return (*VEC_PUSH(&sql->arena, &sql->reusable) = added).name;
}

bool sql_store_query(struct sql *sql, const char *name, const char *query, struct message *why)
{
	remember(sql, &sql->tables, name);
	return execute(sql, sqlite3_mprintf("CREATE TABLE \"%w\" AS %s", name, query), why);
}

static sqlite3_stmt *compile_once(struct sql *sql, const char *query, struct message *why)
{
	struct span text = span_of(query);
	EACH (compiled, sql->compiled)
		if (span_equal(text, (struct span){compiled->query, compiled->size}))
			return compiled->statement;
	sqlite3_stmt *statement = compile(sql, query, why);
	if (statement)
		*VEC_PUSH(&sql->arena, &sql->compiled) =
			(struct compiled){xstrdup(query), text.size, statement};
	return statement;
}

bool sql_rows(struct sql *sql, const char *query, const struct row_sink *sink, struct message *why)
{
	sqlite3_stmt *statement = compile_once(sql, query, why);
	if (!statement)
		return false;
	sql->deadline = 0;
	int status = sqlite3_step(statement);
	int count = sqlite3_column_count(statement);
	const char **names = xcalloc((size_t)count, sizeof(*names));
	struct value *row = xcalloc((size_t)count, sizeof(*row));
	for (int i = 0; i < count; i++)
		names[i] = allocated((void *)sqlite3_column_name(statement, i));
	bool fine = sink->columns(sink->context, names, (size_t)count, why);
	for (; fine && status == SQLITE_ROW; status = sqlite3_step(statement)) {
		for (int i = 0; i < count; i++)
			row[i] = value_from_sql(sqlite3_column_value(statement, i));
		fine = sink->row(sink->context, row, why);
	}
	fine = fine && (status == SQLITE_DONE || fail(sql, why));
	sqlite3_reset(statement);
	free(names);
	free(row);
	return fine;
}

bool sql_table(struct sql *sql, const char *query, struct arena *arena, struct table *table,
               struct message *why)
{
	*table = (struct table){0};
	struct row_sink sink = table_sink(&(struct table_builder){arena, table, query});
	return sql_rows(sql, query, &sink, why);
}
