#include <criterion/criterion.h>

#include "table/difference.h"
#include "table/infer.h"
#include "table/selection.h"

static struct arena arena;

static void tear_down(void)
{
	arena_free(&arena);
}

TestSuite(compare, .timeout = 60, .fini = tear_down);

static struct type type_of(const char *text)
{
	struct type type;
	cr_assert(type_parse(&arena, span_of(text), &type), "%s", text);
	return type;
}

static struct value text_value(const char *text)
{
	return (struct value){VALUE_TEXT, .text = span_of(text)};
}

static bool match_under(struct column_rule rule, const char *a, const char *b)
{
	struct value values[] = {text_value(a), text_value(b)};
	for (size_t i = 0; i < 2; i++)
		value_normalise((struct cast){&arena}, &values[i], TYPE(TYPE_UNKNOWN), &rule);
	bool match = values_match(&rule, &values[0], &values[1]);
	bool same_hash = value_hash(&rule, &values[0], 0) == value_hash(&rule, &values[1], 0);
	cr_expect(match == same_hash || (match && value_is_inexact(&rule, &values[0])), "%s and %s",
	          a, b);
	return match;
}

static bool same(const char *type, const char *a, const char *b)
{
	return match_under((struct column_rule){.type = type_of(type)}, a, b);
}

Test(compare, integers_compare_by_value)
{
	cr_expect(same("bigint", "12345000", "1.2345E7"));
	cr_expect(same("bigint", "12345000", "12,345,000"));
	cr_expect(same("bigint", "9007199254740993", "9007199254740993.0"));
	cr_expect(same("bigint", "123456", "123455.99999999999"));
	cr_expect(same("bigint", "1", "True"));
	cr_expect_not(same("bigint", "9007199254740993", "9007199254740992"));
	cr_expect_not(same("bigint", "7", "7.4"));
	cr_expect_not(same("bigint", "0", ""));
}

Test(compare, decimals_are_exact_to_38_digits)
{
	const char *wide = "123456789012345678901234567890123456.78";
	cr_expect(same("decimal(38,2)", wide, "1.2345678901234567890123456789012345678E35"));
	cr_expect_not(same("decimal(38,2)", wide, "123456789012345678901234567890123456.79"));
	cr_expect(same("decimal(*,2)", "6900.1", "6900.100"));
	cr_expect(same("decimal(*,2)", "0", "-0.00"));
	cr_expect(same("decimal", "-.5", "-5e-1"));
	cr_expect_not(same("decimal(*,2)", "6900.1", "6900.099999999999"));
	cr_expect_not(same("decimal(*,2)", "0.05", "-0.05"));
}

Test(compare, doubles_differ_only_by_more_than_noise)
{
	cr_expect(same("double", "0.3", "0.30000000000000004"));
	cr_expect(same("double", "0.333333333333333333", "0.333333333333"));
	cr_expect(same("double", "1.000000000004999999", "1.000000000005001"));
	cr_expect(same("double", "1e-30", "9.9999999999999e-31"));
	cr_expect(same("double", "NaN", "nan"));
	cr_expect_not(same("double", "NaN", ""));
	cr_expect_not(same("double", "0.3", "0.3000000001"));
	cr_expect(same("float", "24.54", "24.540000915527344"));
	cr_expect_not(same("float", "24.54", "24.54001"));
}

Test(compare, a_tolerance_includes_its_bound)
{
	struct column_rule rule = {.type = {TYPE_DOUBLE}, .tolerance = {.absolute = 0.005}};
	cr_expect(match_under(rule, "2.675", "2.68"));
	cr_expect_not(match_under(rule, "2.6749", "2.68"));
	rule.tolerance = (struct tolerance){.relative = 0.01};
	cr_expect(match_under(rule, "-1000", "-1010"));
	cr_expect_not(match_under(rule, "0.001", "0.002"));
}

Test(compare, times_have_many_spellings)
{
	cr_expect(same("timestamp", "2026-01-31 23:59:59", "2026-01-31T23:59:59.000Z"));
	cr_expect(same("timestamp", "2026-01-31 23:59:00", "2026-02-01T08:59+09:00"));
	cr_expect(same("timestamp", "1969-12-31 23:59:59.5", "1969-12-31 18:59:59.500000-0500"));
	cr_expect_not(same("timestamp", "2026-01-31 23:59:59", "2026-01-31 23:59:59.001"));
	cr_expect(same("date", "1960-02-29", "1960-02-29 00:00:00"));
	cr_expect_not(same("date", "1960-02-29", "1960-02-29 00:00:01"));
	cr_expect_not(same("date", "2026-03-01", "2026-02-29"));
}

Test(compare, every_date_is_read_as_it_is_written)
{
	for (int64_t day = -719162; day < 2932896; day += 97) {
		struct value value = {VALUE_INTEGER, .integer = day};
		value_for_sql(&arena, &value, TYPE(TYPE_DATE));
		cr_assert(value_cast(&(struct cast){&arena}, &value, TYPE(TYPE_STRING),
		                     TYPE(TYPE_DATE)));
		cr_assert_eq(value.integer, day);
	}
}

Test(compare, text_is_composed_and_trimmed_only_on_request)
{
	cr_expect(same("string", "\u1112\u1161\u11ab", "한"));
	cr_expect_not(same("string", "a", "a "));
	cr_expect_not(same("string", "007", "7"));
	cr_expect(match_under((struct column_rule){.type = {TYPE_STRING}, .trimmed = true}, "a",
	                      " a\u00a0"));
	cr_expect(same("any", "5", "5.0"));
	cr_expect_not(same("any", "n/a", "N/A"));
}

Test(compare, nested_values_have_one_form)
{
	const char *type = "struct<total:decimal(*,2),at:array<timestamp>,note:string>";
	cr_expect(same(type, "{\"total\":1.5,\"at\":[\"2026-01-01 00:00:00\"],\"note\":null}",
	               "{ \"at\": [\"2026-01-01T00:00:00.000Z\"], \"Total\": 1.50 }"));
	cr_expect_not(same(type, "{\"total\":1.5}", "{\"total\":1.5,\"more\":1}"));
	cr_expect(same("map<int,double>", "{\"1\":0.3,\"2\":1}",
	               "{\"2\":1.0,\"1\":0.30000000000000004}"));
	cr_expect_not(same("map<int,double>", "{\"1\":null}", "{}"));
	cr_expect(same("json", "[1,true,\"\\u0041\",{\"a\":2.0}]", "[1.0,1,\"A\",{\"a\":2}]"));
	cr_expect(same("array<array<int>>", "[\"[1]\"]", "[[1]]"));
	cr_expect_not(same("array<int>", "[1,2]", "[2,1]"));
	struct column_rule set = {.type = type_of("array<int>"), .any_order = true};
	cr_expect(match_under(set, "[1,2]", "[2,1]"));
	cr_expect_not(match_under(set, "[1,2]", "[2,1,1]"));
}

Test(compare, a_required_type_may_leave_widths_open)
{
	const struct {
		const char *actual, *required;
		bool fits;
	} cases[] = {
		{"int", "integer", true},
		{"int", "bigint", false},
		{"double", "float", false},
		{"decimal(20,2)", "decimal(*,2)", true},
		{"decimal(20,3)", "decimal(*,2)", false},
		{"array<bigint>", "array", true},
		{"struct<b:date,`a b`:int>", "struct<`A b`:integer, b:date>", true},
		{"struct<b:date,a:int>", "struct<b:date>", false},
	};
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct type actual = type_of(cases[i].actual);
		struct type required = type_of(cases[i].required);
		cr_expect_eq(type_fits(&actual, &required), cases[i].fits, "%s", cases[i].required);
		cr_expect_str_eq(type_text(&arena, &actual), cases[i].actual);
	}
	cr_expect_not(type_parse(&arena, span_of("decimal(2,3)"), &(struct type){0}));
	cr_expect_not(type_parse(&arena, span_of("map<int>"), &(struct type){0}));
}

static enum type_kind inferred(const char *a, const char *b)
{
	struct table table = {
		.columns = 1, .rows = 2, .cells = (struct value[]){text_value(a), text_value(b)}};
	return column_infer(&table, 0, true).kind;
}

Test(compare, a_type_is_inferred_from_all_the_values)
{
	cr_expect_eq(inferred("1", "2.5"), TYPE_DOUBLE);
	cr_expect_eq(inferred("1", "007"), TYPE_STRING);
	cr_expect_eq(inferred("2026-01-01", "2026-01-01 10:00:00"), TYPE_TIMESTAMP);
	cr_expect_eq(inferred("[1]", "{}"), TYPE_JSON);
	cr_expect_eq(inferred("[1]", "[deleted]"), TYPE_STRING);
}

/* From "a=1 b=2". */
static struct table table_of(const struct comparison *comparison, const char *rows)
{
	struct table given = {.columns = 2};
	struct table table;
	for (struct span rest = span_of(rows); rest.size;) {
		struct span second = span_cut(&rest, ' ');
		struct span first = span_cut(&second, '=');
		table_append(&arena, &given,
		             (struct value[]){{VALUE_TEXT, .text = first},
		                              {VALUE_TEXT, .text = second}});
	}
	cr_assert(selection_table(&arena, &(struct selection){comparison, .table = &given}, &table,
	                          &(struct message){0}));
	return table;
}

static struct difference differ(const struct comparison *comparison, const char *a, const char *b)
{
	struct table expected = table_of(comparison, a);
	struct table found = table_of(comparison, b);
	return table_difference(&arena, comparison, &expected, &found, 1);
}

static struct column_rule counts[] = {{"key", {TYPE_STRING}}, {"n", {TYPE_LONG}}};

Test(compare, a_difference_sorts_rows_by_what_is_wrong)
{
	struct difference difference = differ(&(struct comparison){counts, 2}, "a=1 b=2 c=3 d=4",
	                                      "e=5 a=1 a=1 a=7 c=30 d=4");
	cr_assert(difference.missing.count == 1 && difference.extra.count == 1 &&
	          difference.changed.count == 1);
	cr_expect(span_is(difference.missing.items->expected->text, "b"));
	cr_expect(span_is(difference.extra.items->found->text, "e"));
	cr_expect_eq(difference.changed.items->found[1].integer, 30);
	cr_expect_eq(difference.repeated.count, 2);
	cr_expect_eq(differ(&(struct comparison){counts, 2, true}, "a=1 b=2 c=3", "a=1 c=3 b=2")
	                     .misplaced,
	             2);
}

Test(compare, rows_within_a_tolerance_are_paired_one_to_one)
{
	struct column_rule near = {"x", {TYPE_DOUBLE}, {.absolute = 0.11}};
	struct comparison points = {(struct column_rule[]){near, near}, 2};
	struct difference difference = differ(&points, "1.0=5 1.05=9 1.1=7", "1.1=5 1.0=7 1.04=9");
	cr_expect(difference_is_empty(&difference));
	/* The first row matches both, and the second only the first. */
	difference = differ(&points, "1.0=5 1.01=5.2", "1.0=5.1 1.02=4.9");
	cr_expect(difference_is_empty(&difference));
	difference = differ(&points, "1.0=5 1.01=5", "1.0=5 3=5");
	cr_expect_not(difference_is_empty(&difference));
}

static uint64_t digest_of(const char *rows, size_t first_part, bool ordered)
{
	struct comparison comparison = {counts, 2};
	struct table table = table_of(&comparison, rows);
	struct digest parts[2] = {0};
	for (size_t row = 0; row < table.rows; row++)
		digest_add(&parts[row >= first_part], &comparison, table_row(&table, row));
	digest_append(&parts[0], &parts[1]);
	return digest_finish(&parts[0], ordered, 1);
}

Test(compare, a_digest_is_of_the_rows_however_they_are_split)
{
	cr_expect_eq(digest_of("a=1 b=2 c=3 d=4", 1, true), digest_of("a=1 b=2 c=3 d=4", 4, true));
	cr_expect_neq(digest_of("a=1 b=2", 1, true), digest_of("b=2 a=1", 1, true));
	cr_expect_eq(digest_of("a=1 b=2", 1, false), digest_of("b=2 a=1", 0, false));
	cr_expect_neq(digest_of("a=1 b=2", 0, false), digest_of("a=2 b=1", 0, false));
	cr_expect_neq(digest_of("a=1 b=2", 0, false), digest_of("a=1 b=2 b=2 b=2", 0, false));
}
