#include <criterion/criterion.h>

#include "base/limits.h"
#include "table/csv-dialect.h"
#include "table/csv.h"

TestSuite(csv, .timeout = 60);

struct transcript {
	struct buffer text;
	size_t columns;
};

static void add_cells(struct buffer *out, const struct value *cells, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		buffer_add(out, cells[i].type == VALUE_NULL ? span_of("~") : cells[i].text);
		buffer_putc(out, i + 1 < count ? '|' : '/');
	}
}

static bool note_columns(void *context, const char *const *names, size_t count, struct message *why)
{
	struct transcript *transcript = context;
	(void)why;
	transcript->columns = count;
	for (size_t i = 0; names && i < count; i++)
		buffer_printf(&transcript->text, "%s%c", names[i], i + 1 < count ? '|' : ':');
	return true;
}

static bool note_row(void *context, const struct value *values, struct message *why)
{
	struct transcript *transcript = context;
	(void)why;
	add_cells(&transcript->text, values, transcript->columns);
	return true;
}

/* `expected` is "name|name:cell|cell/", with ~ for null; or the start of a fault's text. */
static void expect_read(const char *path, struct row_request request, const char *text,
                        const char *expected)
{
	struct transcript transcript = {0};
	struct message why;
	struct file file = file_in_memory(path, span_of(text));
	request.limit = LIMIT_OUTPUT_BYTES;
	bool fine = csv_rows(&file, &request,
	                     &(struct row_sink){note_columns, note_row, &transcript}, &why);
	if (!fine) {
		transcript.text.size = 0;
		message_text(&transcript.text, &why, LANG_EN);
	}
	const char *found = buffer_text(&transcript.text);
	cr_expect(fine ? strcmp(found, expected) == 0 : *expected && starts_with(found, expected),
	          "%.80s gave %.200s", text, found);
	buffer_free(&transcript.text);
}

static void expect(const char *text, const char *expected)
{
	expect_read("t.csv", (struct row_request){0}, text, expected);
}

static void expect_part(const char *text, const char *expected)
{
	expect_read("out/part-0.csv", (struct row_request){.headless = true}, text, expected);
}

Test(csv, a_file_as_people_save_it_reads_like_a_clean_one)
{
	static const char *const spellings[] = {
		"id,한\nbot,1\nx,\n",
		"\xEF\xBB\xBF\"id\",\"한\"\r\n\"bot\",\"1\"\r\n\"\",\"\"\r\n\"x\",",
		"id;한\rbot;1\rx;\r",
		"id\t한\nbot\t1\nx\t\n",
		"sep=|\r\nid|한\nbot|1\nx|\n",
		"\n,\n id , \u1112\u1161\u11AB\n  \n\u00A0bot\u3000,\u00A0\"1\"\u00A0\r\n \"x\" , \n,\n",
		"id,한,,\nbot,1\nx,,,,\n",
	};
	for (size_t i = 0; i < COUNT_OF(spellings); i++)
		expect(spellings[i], "id|한:bot|1/x|~/");
	expect("", "");
	expect("a,b\n", "a|b:");
	expect(",a\n0,x\n", "|a:0|x/");
}

Test(csv, the_separator_is_the_one_that_fits_or_else_a_comma)
{
	expect("a;b\n1,5;2,5\n", "a|b:1,5|2,5/");
	expect("a,b;c\n1,2;3\n", "a|b;c:1|2;3/");
	expect("\"a;b;c\",d\n\"1;2;3\",4\n", "a;b;c|d:1;2;3|4/");
	expect("a\tb\nKim, M\t1\n", "a|b:Kim, M|1/");
}

Test(csv, quoting_goes_by_who_wrote_the_file)
{
	expect_part("\"say \\\"hi\\\", ok\",a\\b,\"a\\\\b,c\\\\\"\n",
	            "say \"hi\", ok|a\\b|a\\b,c\\/");
	expect_part("\"two\r\n\nlines\\\"\",\"a\"\"b\"\n", "two\r\n\nlines\"|a\"b/");
	expect_part("\"\"\n\nx\n", "/x/");
	expect_part("a,\nb,\n", "a|~/b|~/");
	expect("a,b\n\"C:\\\",\"x\"\" , \"\"\\\\\"\n", "a|b:C:\\|x\" , \"\\\\/");
}

Test(csv, a_separator_that_is_given_is_not_guessed)
{
	expect_read("t.csv", (struct row_request){.separator = '|'}, "a,b|c\n1,2|3\n",
	            "a,b|c:1,2|3/");
	expect_read("t.csv", (struct row_request){.separator = ','}, "a;b\n1;2\n", "a;b:1;2/");
}

/* What Spark 4.1.2 reads from each line, here as the first, the middle and the last cell. */
Test(csv, verbatim_cells_are_those_of_spark)
{
	static const char *const cases[][2] = {{"\"a\\\"b\"", "a\"b"},
	                                       {"\"a\"\"b\"", "\"a\"\"b\""},
	                                       {"5\" disk", "5\" disk"},
	                                       {" \"a\"", " \"a\""},
	                                       {"\"a\" ", "a"},
	                                       {"\"a\"b", "\"a\"b"},
	                                       {"\"a\\\\b\"", "a\\b"},
	                                       {"a\\\"b", "a\\\"b"},
	                                       {"\"a,\nb\"", "a,\nb"},
	                                       {" a ", " a "},
	                                       {"", "~"},
	                                       {"\"\"", ""}};
	static const char *const layouts[] = {"k,x\n0,0\n%s,1\n",
	                                      "x,y,k,z\r\n0,0,0\r\n1,2,%s,3\r\n", "x,k\n0,0\n1,%s"};
	struct row_request request = {&(const char *){"k"}, 1, .verbatim = true};
	struct arena arena = {0};
	for (size_t i = 0; i < COUNT_OF(cases); i++)
		for (size_t j = 0; j < COUNT_OF(layouts); j++) {
			const char *mark = strstr(layouts[j], "%s");
			expect_read("t.csv", request,
			            arena_printf(&arena, "%.*s%s%s", (int)(mark - layouts[j]),
			                         layouts[j], cases[i][0], mark + 2),
			            arena_printf(&arena, "k:0/%s/", cases[i][1]));
		}
	expect_read("t.csv", request, "k\n\"\"\n\n \n,\na;b\nc;d,e\n", "k:/~/a;b/c;d/");
	expect_read("t.csv", request, "x,y,k\n1,2,a,b\n1\n  \n1,\n,,\n1,2,c", "k:a/~/~/~/c/");
	expect_read("t.csv", request, arena_printf(&arena, "x,y,k\n%063d,%0100d,a\n,,b\n", 1, 2),
	            "k:a/b/");
	arena_free(&arena);
}

Test(csv, a_null_in_the_first_row_keeps_its_column)
{
	expect_read("t.csv", (struct row_request){.headless = true}, "a,,\nb,1,\n", "a|~/b|1/");
}

Test(csv, faults_name_their_line)
{
	expect("a,b\n\n\"x\ny\",1\n1,234,5\n", "Line 5 of `t.csv` has 3 cells, but line 1 has 2.");
	expect("Title,\na,b\n1,2\n", "Line 1 of `t.csv` should name the columns");
	expect("sep=,\ra,b\r1\r", "Line 3 of `t.csv` has 1 cell, but line 2 has 2.");
	expect("a,b\r\n5\" disk,1\r\n", "Line 2 of `t.csv` has a quote in the middle");
	expect("a\n\"x\" \"y\"\n", "Line 2 of `t.csv` has a quote in the middle");
	expect("a,b\n\"x,1\ny,2\n", "A quote in the row at line 2 ");
	expect("a,b\n\"x,1\n\"y\",2\n", "A quote in the row at line 2 ");
	expect("a,b\n1,2\n\xB1\xE8,3\n", "`t.csv` is not UTF-8 text, at line 3.");
	expect_read("t.csv.gz", (struct row_request){0}, "a,b\n", "`t.csv.gz` is damaged");
}

Test(csv, limits_are_named)
{
	struct buffer text = {0};
	buffer_repeat(&text, "a,", LIMIT_COLUMNS);
	expect(buffer_text(&text), "Line 1 of `t.csv` has more than the limit of 2,000 cells.");
	text.size = 0;
	buffer_puts(&text, "a\n\"");
	buffer_repeat(&text, "never closed\n", LIMIT_FIELD_BYTES / 10);
	expect(buffer_text(&text), "A cell in the row at line 2 of `t.csv` is longer");
	buffer_free(&text);
}

Test(csv, columns_are_chosen_by_name)
{
	struct row_request request = {(const char *[]){"ms", "id"}, 2};
	expect_read("t.csv", request, "ID,x,Ms,ms\n1,2,3,4\n", "ms|id:4|1/");
	expect_read("t.csv", request, "x\n", "ms|id:");
	expect_read("t.csv", request, "ms,x\n1,2\n",
	            "`t.csv` has no column `id`. Its columns are: `ms`, `x`.");
	expect_read("t.csv", request, "ms,id,id\n1,2,3\n", "`t.csv` has more than one column");
}

Test(csv, records_keep_their_width_and_line)
{
	struct buffer found = {0};
	struct message why;
	struct file file =
		file_in_memory("r.csv", span_of("Class 1, spring\n\nName;ID\n;\n Kim ; \"7 \" \n"));
	struct csv_reader *reader = csv_open(&file, &(struct row_request){.limit = MIB}, &why);
	cr_assert(reader);
	for (struct csv_record record; csv_next(reader, &record);) {
		buffer_printf(&found, "%zu:", record.line);
		add_cells(&found, record.cells, record.count);
	}
	cr_expect(csv_close(reader, &why));
	cr_expect_str_eq(buffer_text(&found), "1:Class 1, spring/3:Name|ID/4:~|~/5:Kim|7/");
	buffer_free(&found);
}

static enum table_format format_of(const char *path, const char *bytes)
{
	struct file file = file_in_memory(path, span_of(bytes));
	return rows_format(&file);
}

Test(csv, the_format_goes_by_suffix_and_then_by_contents)
{
	cr_expect_eq(format_of("a.JSON.gz", ""), FORMAT_JSONL);
	cr_expect_eq(format_of("part-0.snappy.parquet", ""), FORMAT_PARQUET);
	cr_expect_eq(format_of("a.csv", "{x},y"), FORMAT_CSV);
	cr_expect_eq(format_of("a.json/hot", "a,b"), FORMAT_CSV);
	cr_expect_eq(format_of("hot", "PAR1...."), FORMAT_PARQUET);
	cr_expect_eq(format_of("hot.txt", "\xEF\xBB\xBF\n {\"a\": 1}"), FORMAT_JSONL);
}

/* The padding moves each quote across the edge between two blocks. */
Test(csv, lines_are_plain_if_quotes_only_enclose_simple_cells)
{
	static const struct {
		const char *ending;
		bool plain;
	} cases[] = {{",\"a\",\"\"\r\n\"b\"", true},
	             {",\"a\"\n", true},
	             {"\"a\"", false},
	             {",\"a\"b", false},
	             {",\"a,b\"", false},
	             {",\"a\nb\"", false},
	             {",\"a\"\"b\"", false},
	             {",\"a\\\\\"", false},
	             {",\"a", false}};
	struct arena arena = {0};
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		for (int padding = 1; padding < 130; padding++) {
			const char *lines =
				arena_printf(&arena, "%0*d%s", padding, 0, cases[i].ending);
			cr_assert_eq(dialect_is_plain(&(struct dialect){','}, span_of(lines)),
			             cases[i].plain, "%s", lines);
		}
	}
	arena_free(&arena);
}
