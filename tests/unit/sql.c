#include <criterion/criterion.h>

#include "rubric/query.h"
#include "sql/sql.h"
#include "table/compare.h"

TestSuite(sql, .timeout = 60);

#define TEXT(literal) \
	{ \
		VALUE_TEXT, .text = { literal, sizeof(literal) - 1 } \
	}
#define INTEGER(number) \
	{ \
		VALUE_INTEGER, .integer = number \
	}
#define REAL(number) \
	{ \
		VALUE_REAL, .real = number \
	}

static struct value texts[] = {
	TEXT("7"),
	TEXT("07"),
	TEXT(" 7 "),
	TEXT("+7"),
	TEXT("7.0"),
	TEXT("7e0"),
	TEXT("0.3"),
	TEXT("-0"),
	TEXT(""),
	TEXT("bot"),
	TEXT("BOT"),
	TEXT("bot "),
	TEXT("bot"),
	TEXT("봇"),
	INTEGER(8),
	{VALUE_NULL},
	TEXT("9007199254740993"),
};

static struct value numbers[] = {
	INTEGER(7),
	REAL(7),
	INTEGER(8),
	REAL(0.3),
	REAL(0.1 + 0.2),
	INTEGER(0),
	REAL(1e30),
	{VALUE_NULL},
	INTEGER(9007199254740993),
	INTEGER(9007199254740992),
};

static void lend(struct sql *sql, const char *name, struct value *cells, size_t count)
{
	struct message why;
	cr_assert(sql_add_table(sql, name, &(struct table){(const char *[]){"id"}, 1, count, cells},
	                        &why));
}

static struct table ask(struct sql *sql, struct arena *arena, const char *query)
{
	struct table table;
	struct message why;
	cr_assert(sql_table(sql, query, arena, &table, &why), "%s", query);
	return table;
}

Test(sql, a_lent_table_joins_as_a_stored_one_does)
{
	static const char *const names[] = {"texts", "numbers"};
	static const char *const conditions[] = {
		"a.id = b.id",
		"a.id IS b.id",
		"+a.id = b.id",
		"a.id = b.id COLLATE NOCASE",
		"a.id = b.id COLLATE RTRIM",
		"b.id IN (a.id, 7, '7', 'bot')",
		"a.id = b.id AND b.id = 7",
	};
	struct arena arena = {0};
	struct message why;
	struct sql *sql = sql_open(0);
	lend(sql, "texts", texts, COUNT_OF(texts));
	lend(sql, "numbers", numbers, COUNT_OF(numbers));
	cr_assert(sql_store_query(sql, "stored_texts", "SELECT * FROM texts", &why));
	cr_assert(sql_store_query(sql, "stored_numbers", "SELECT * FROM numbers", &why));
	for (size_t i = 0; i < 4 * COUNT_OF(conditions); i++) {
		struct table joined[2];
		for (int stored = 0; stored < 2; stored++) {
			const char *prefix = stored ? "stored_" : "";
			joined[stored] = ask(
				sql, &arena,
				arena_printf(&arena, "SELECT * FROM %s%s a CROSS JOIN %s%s b ON %s",
			                     prefix, names[i % 2], prefix, names[i / 2 % 2],
			                     conditions[i / 4]));
		}
		cr_expect(joined[1].rows > 0 &&
		                  table_digest(&joined[0]) == table_digest(&joined[1]),
		          "%s, %s: %s", names[i % 2], names[i / 2 % 2], conditions[i / 4]);
	}
	sql_close(sql);
	arena_free(&arena);
}

Test(sql, a_lent_table_is_sorted_and_grouped_as_a_stored_one_is)
{
	static const char *const queries[] = {
		"SELECT rowid, id FROM t ORDER BY id",
		"SELECT rowid, id FROM t ORDER BY id DESC",
		"SELECT rowid, id FROM t ORDER BY id NULLS LAST",
		"SELECT rowid, id FROM t ORDER BY id COLLATE NOCASE",
		"SELECT id, group_concat(rowid) FROM t GROUP BY id",
		"SELECT id, count(*) FROM t GROUP BY id ORDER BY id DESC",
		"SELECT count(*), min(id) FROM t GROUP BY id COLLATE RTRIM",
		"SELECT a.id, count(*) FROM t a JOIN t b USING (id) GROUP BY a.id",
		"SELECT b.id, count(*) FROM t a LEFT JOIN t b ON b.id > a.id GROUP BY b.id",
		"SELECT id, rank() OVER (ORDER BY id) FROM t",
	};
	struct arena arena = {0};
	struct message why;
	struct sql *lent = sql_open(0), *stored = sql_open(0);
	lend(lent, "t", texts, COUNT_OF(texts));
	lend(stored, "texts", texts, COUNT_OF(texts));
	cr_assert(sql_store_query(stored, "t", "SELECT * FROM texts", &why));
	for (size_t i = 0; i < COUNT_OF(queries); i++) {
		struct table a = ask(lent, &arena, queries[i]), b = ask(stored, &arena, queries[i]);
		cr_assert_eq(a.rows, b.rows, "%s", queries[i]);
		for (size_t cell = 0; cell < a.rows * a.columns; cell++)
			cr_expect_eq(value_order(&a.cells[cell], &b.cells[cell]), 0, "%s",
			             queries[i]);
	}
	sql_close(lent);
	sql_close(stored);
	arena_free(&arena);
}

Test(sql, a_compiled_query_sees_the_table_that_was_lent_last)
{
	struct arena arena = {0};
	struct sql *sql = sql_open(0);
	lend(sql, "found", texts, 3);
	cr_expect_eq(ask(sql, &arena, "SELECT * FROM Found").rows, 3);
	lend(sql, "found", numbers, 2);
	cr_expect_eq(ask(sql, &arena, "SELECT * FROM Found").rows, 2);
	sql_drop_table(sql, "found");
	cr_expect_not(sql_table(sql, "SELECT * FROM Found", &arena, &(struct table){0},
	                        &(struct message){0}));
	sql_close(sql);
	arena_free(&arena);
}

Test(sql, rows_with_the_same_columns_are_shown_in_one_table)
{
	struct arena arena = {0};
	struct message why;
	struct sql *sql = sql_open(0);
	struct table table = {(const char *[]){"id"}, 1, 3, numbers};
	const char *name = sql_show_rows(sql, &table, &why);
	const char *query = arena_printf(&arena, "SELECT * FROM \"%s\" WHERE id = 7", name);
	cr_assert_eq(ask(sql, &arena, query).rows, 2);
	table.cells = texts;
	cr_assert_str_neq(sql_show_rows(sql, &table, &why), name);
	table.cells = numbers + 1;
	cr_assert_str_eq(sql_show_rows(sql, &table, &why), name);
	cr_assert_eq(ask(sql, &arena, query).rows, 1);
	sql_close(sql);
	arena_free(&arena);
}

Test(sql, a_renamed_table_is_still_known_by_its_old_name)
{
	static const char *const queries[] = {
		"SELECT found.id FROM found",
		"WITH found AS (SELECT id AS own FROM main.found) SELECT own FROM found",
		"SELECT Found.rowid FROM [FOUND]WHERE true",
		"SELECT f.id FROM found f",
		"SELECT f.id FROM found AS f JOIN found USING (id)",
		"SELECT found.id FROM (SELECT 1 AS found), found ORDER BY found",
		"SELECT id FROM (found) WHERE id IN found OR id IN (SELECT id FROM found)",
		"WITH a AS (SELECT id FROM found) SELECT 'FROM found' FROM a -- FROM found",
	};
	struct arena arena = {0};
	struct sql *sql = sql_open(0);
	lend(sql, "rows 1", numbers + 1, 3);
	for (size_t i = 0; i < COUNT_OF(queries); i++) {
		const char *query = query_rename_table(&arena, queries[i], "found", "rows 1");
		cr_expect_eq(ask(sql, &arena, query).rows, 3, "%s", query);
	}
	sql_close(sql);
	arena_free(&arena);
}
