#include <criterion/criterion.h>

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

Test(sql, a_dropped_table_is_gone_though_its_queries_stay_compiled)
{
	struct arena arena = {0};
	struct sql *sql = sql_open(0);
	const char *query = "SELECT typeof(id) FROM t WHERE id = 7";
	for (int round = 0; round < 2; round++) {
		lend(sql, "t", numbers, COUNT_OF(numbers));
		cr_assert_eq(ask(sql, &arena, query).rows, 2);
		sql_drop_table(sql, "t");
		lend(sql, "t", numbers + 1, COUNT_OF(numbers) - 1);
		cr_assert_eq(ask(sql, &arena, query).rows, 1);
		lend(sql, "t", texts, COUNT_OF(texts));
		cr_assert(span_is(ask(sql, &arena, query).cells->text, "text"));
		sql_drop_table(sql, "t");
		cr_assert_not(
			sql_table(sql, query, &arena, &(struct table){0}, &(struct message){0}));
	}
	sql_close(sql);
	arena_free(&arena);
}
