#include "lms/sheet.h"

#include <criterion/criterion.h>

static struct arena arena;
static struct sheet sheet;
static struct message why;

static void release(void)
{
	arena_free(&arena);
}

TestSuite(sheet, .timeout = 60, .fini = release);

static bool read_bytes(struct span bytes, const char *encoding)
{
	struct file file = file_in_memory("list.csv", bytes);
	return sheet_read(&arena, &file, encoding, &sheet, &why);
}

static void expect_row(size_t index, size_t line, const char *cells)
{
	cr_assert_lt(index, sheet.rows.count);
	cr_expect_eq(sheet.rows.items[index].line, line);
	cr_expect_str_eq(arena_join(&arena, &sheet.rows.items[index].cells, "|"), cells);
}

Test(sheet, drops_a_title_blank_rows_and_padding)
{
	cr_assert(read_bytes(span_of("\xEF\xBB\xBF"
	                             "Class A;;\r\n;;\r\nID; Name ;\r\n1;\"Kim, M\";\r\n;Lee;\r\n"),
	                     NULL));
	cr_assert(sheet_take_header(&sheet, &sheet.rows.items[1], &why));
	cr_expect_eq(sheet.rows.count, 2);
	expect_row(0, 4, "1|Kim, M");
	expect_row(1, 5, "|Lee");
	cr_expect_eq(sheet_column(&sheet.header, "student name id"), 1);
	cr_expect_eq(sheet_column(&sheet.header, "id name"), 0);
	cr_expect_eq(sheet_column(&sheet.header, "grade"), NO_COLUMN);
}

Test(sheet, refuses_a_row_wider_than_the_header)
{
	cr_assert(read_bytes(span_of("name,points\nKim,7,5\n"), NULL));
	cr_assert_not(sheet_take_header(&sheet, sheet.rows.items, &why));
	cr_expect_str_eq(why.wording->code, "bad-csv");
}

Test(sheet, reads_only_the_encoding_that_is_named)
{
	struct span korean = span_of("name\n\xB1\xE8\xB9\xCE\xBC\xF6\n");
	cr_assert(read_bytes(korean, "cp949"));
	expect_row(1, 2, "김민수");
	cr_assert(read_bytes((struct span){"\xFF\xFE"
	                                   "a\0\t\0\x40\xAE",
	                                   8},
	                     "utf-16"));
	expect_row(0, 1, "a|김");

	cr_assert_not(read_bytes(korean, NULL));
	cr_expect_str_eq(why.wording->code, "wrong-encoding");
	cr_assert_not(read_bytes((struct span){"a\0b\0", 4}, NULL));
	cr_expect_str_eq(why.wording->code, "wrong-encoding");
	cr_assert_not(read_bytes(korean, "klingon"));
	cr_expect_str_eq(why.wording->code, "usage");
}

Test(sheet, an_empty_file_has_no_rows)
{
	cr_assert(read_bytes(span_of(""), NULL));
	cr_expect_eq(sheet.rows.count, 0);
}

Test(sheet, reads_numbers_that_are_clear)
{
	double number;
	cr_expect(sheet_number("12,5", &number) && number == 12.5);
	cr_expect(sheet_number("100.00", &number) && number == 100);
	cr_expect(sheet_number("1000", &number) && number == 1000);
	const char *unclear[] = {"", "-", "1,000", "1.000", "1,000.00", "1e3", "+5", "5 points"};
	for (size_t i = 0; i < COUNT_OF(unclear); i++)
		cr_expect_not(sheet_number(unclear[i], &number), "%s", unclear[i]);
}

Test(sheet, no_cell_becomes_a_formula)
{
	const char *cells[] = {"=1+1", "\t@a", "-2+3",   "+1", "a;=1", "say \"hi\"",
	                       "-",    "-2.5", "-0.125", "",   "김"};
	struct buffer out = {0};
	sheet_put_row(&out, &(strings){cells, COUNT_OF(cells)});
	cr_expect_str_eq(
		buffer_text(&out),
		"'=1+1,\"'\t@a\",'-2+3,'+1,\"a;=1\",\"say \"\"hi\"\"\",-,-2.5,-0.125,,김\n");
	buffer_free(&out);
}
