#include <criterion/criterion.h>

#include "table/rollup.h"

TestSuite(rollup, .timeout = 60);

static void describe(struct buffer *out, const struct table *table)
{
	for (size_t i = 0; i < table->rows * table->columns; i++) {
		const struct value *cell = &table->cells[i];
		if (cell->type == VALUE_TEXT)
			buffer_printf(out, "'%s'", cell->text.data);
		else if (cell->type == VALUE_REAL)
			buffer_puts(out, number_shortest((char[NUMBER_SIZE]){0}, cell->real));
		else
			buffer_puts(out, cell->type == VALUE_NULL ? "null" : PLAIN(cell->integer));
		buffer_putc(out, (i + 1) % table->columns ? ' ' : ';');
	}
}

/* Expects the whole table or a part of the error, however many threads there are. */
static void expect_files(const struct file *files, size_t count, strings by, const char *wanted)
{
	for (size_t threads = 1; threads <= 8; threads++) {
		struct arena arena = {0};
		struct buffer out = {0};
		struct rollup_request request = {by, {(const char *[]){"n"}, 1}, threads};
		struct table table;
		struct message why;
		bool fine =
			rollup_files(&arena, files, count, &request, &table, &(float *){0}, &why);
		fine ? describe(&out, &table) : message_text(&out, &why, LANG_EN);
		const char *found = buffer_text(&out);
		cr_expect(fine ? strcmp(found, wanted) == 0 : strstr(found, wanted) != NULL,
		          "on %zu threads: %.200s, not %.200s", threads, found, wanted);
		buffer_free(&out);
		arena_free(&arena);
	}
}

#define BY(...) \
	((strings){(const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__}))})

static void expect(const char *name, const char *text, const char *wanted)
{
	struct file file = file_in_memory(name, span_of(text));
	expect_files(&file, 1, BY("k"), wanted);
}

Test(rollup, groups_come_in_order_of_first_appearance)
{
	expect("a.jsonl",
	       "{\"k\":\"b\",\"n\":1}\n{\"k\":\"a\"}\n{\"n\":5}\n{\"k\":\"b\",\"n\":2}\n"
	       "{\"k\":\"\",\"n\":0}\n{\"k\":\"b\",\"n\":null}\n{\"k\":null,\"n\":-6}\n",
	       "'b' 3 3;'a' 1 null;null 2 -1;'' 1 0;");
	expect("a.jsonl", "", "");
}

Test(rollup, a_whole_real_is_the_integer_and_text_is_not)
{
	expect("a.jsonl", "{\"k\":12,\"n\":1}\n{\"k\":12.0}\n{\"k\":\"12\"}\n{\"k\":12.5}\n",
	       "12 2 1;'12' 1 null;12.5 1 null;");
}

Test(rollup, sums_read_numbers_in_text)
{
	expect("a.csv", "k,n\na,12\na,12.0\na,\na,\"\"\nb,0.5\nb,1\n", "'a' 4 24;'b' 2 1.5;");
	expect("a.csv", "k,n\na,12\na,12ms\n", "`a.csv`, record 2: `n` is to be added up");
}

Test(rollup, a_csv_file_may_be_split_anywhere)
{
	expect("a.csv", "\xEF\xBB\xBFsep=;\r\n\r\nk;n\r\na,b;1\r\nc;2\r\na,b;3",
	       "'a,b' 2 4;'c' 1 2;");
	expect("a.csv", "\n\n\n\n\n\n\n\nk,n\n1,1\n", "'1' 1 1;");
	expect("a.csv", "k,n\ra,1\rb,2\na,3\r", "'a' 2 4;'b' 1 2;");
	expect("a.csv", "k,n\n\"a\nb,1\nb,1\nb,1\nc\",2\nb,3\n",
	       "'a\nb,1\nb,1\nb,1\nc' 1 2;'b' 1 3;");
	expect("a.csv", "k,n,\"x\na,1,1\na,1,y\"\nb,2,\n", "'b' 1 2;");
	expect("a.csv", "k,n\na,1\na,1\na,1\na,1\na\n", "Line 6 of");
}

Test(rollup, reals_are_added_in_the_order_of_the_file)
{
	expect("a.jsonl", "{\"k\":1,\"n\":0.1}\n{\"k\":1,\"n\":0.2}\n{\"k\":1,\"n\":0.3}\n",
	       "1 3 0.6000000000000001;");
}

Test(rollup, only_the_final_sum_must_fit)
{
	expect("a.jsonl", "{\"k\":1,\"n\":9223372036854775807}\n{\"k\":1,\"n\":1}\n",
	       "does not fit");
	expect("a.jsonl",
	       "{\"k\":1,\"n\":9223372036854775807}\n{\"k\":1,\"n\":1}\n{\"k\":1,\"n\":-2}\n",
	       "1 3 9223372036854775806;");
}

Test(rollup, a_column_may_be_both_key_and_sum)
{
	struct file file =
		file_in_memory("a.jsonl", span_of("{\"k\":\"a\",\"n\":2}\n{\"k\":\"a\",\"n\":3}\n"
	                                          "{\"k\":\"a\",\"n\":2}\n"));
	expect_files(&file, 1, BY("k", "n"), "'a' 2 2 4;'a' 3 1 3;");
}

Test(rollup, parts_of_any_format_make_one_table)
{
	struct file files[] = {
		file_in_memory("part-0.json", span_of("{\"n\":1}\n")),
		file_in_memory("part-1.json", span_of("")),
		file_in_memory("part-2.csv", span_of("k,n\na,2\nb,3\n")),
		file_in_memory("part-3.json", span_of("{\"k\":\"a\",\"n\":4}\n{\"k\":\"c\"}")),
	};
	expect_files(files, 4, BY("k"), "null 1 1;'a' 2 6;'b' 1 3;'c' 1 null;");
	expect_files(files, 2, BY("k"), "`part-0.json` has no column");
}

Test(rollup, many_keys_and_a_late_fault)
{
	enum { KEYS = 5000 };
	struct buffer text = {0}, wanted = {0};
	for (int i = 0; i < 3 * KEYS; i++)
		buffer_printf(&text, "{\"k\":\"%0*d\",\"n\":%d}\n", i % KEYS % 30, i % KEYS, i);
	for (int i = 0; i < KEYS; i++)
		buffer_printf(&wanted, "'%0*d' 3 %d;", i % 30, i, 3 * i + 3 * KEYS);
	expect("a.jsonl", buffer_text(&text), buffer_text(&wanted));
	buffer_puts(&text, "{\"k\":\n");
	expect("a.jsonl", buffer_text(&text), "`a.jsonl`, line 15001:");
	buffer_free(&text);
	buffer_free(&wanted);
}
