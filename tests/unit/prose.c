#include <criterion/criterion.h>

#include "base/buffer.h"
#include "base/number.h"
#include "base/prose.h"

TestSuite(prose, .timeout = 60);

static void expect_numbers(const char *text, const char *wanted)
{
	struct arena arena = {0};
	struct buffer found = {0};
	reals numbers = prose_numbers(&arena, span_of(text));
	EACH (number, numbers)
		buffer_printf(&found, "%s%s", found.size ? " " : "",
		              number_shortest((char[NUMBER_SIZE]){0}, *number));
	cr_expect_str_eq(buffer_text(&found), wanted, "%s gave %s", text, found.data);
	buffer_free(&found);
	arena_free(&arena);
}

Test(prose, digits_may_be_grouped_or_full_width)
{
	expect_numbers("최댓값 115,903건, 중앙값 18197.", "115903 18197");
	expect_numbers("115903,18197", "115903 18197");
	expect_numbers("115,903,18,197", "115903 18197");
	expect_numbers("１１５，９０３ (115903.0) 1.15903E5", "115903 115903 115903");
	expect_numbers("115 903", "115903 115 903");
	expect_numbers("|1356|1226|", "1356 1226");
}

Test(prose, korean_units_add_up)
{
	expect_numbers("1만 8,197", "18197");
	expect_numbers("11만5903건", "115903");
	expect_numbers("11만 5천 9백 3", "115903");
	expect_numbers("1.8197만", "18197");
	expect_numbers("1천 2백만 5", "12000005");
	expect_numbers("1억 2천만 3", "120000003");
	expect_numbers("24만 115903", "240000 115903");
	expect_numbers("1226만큼", "1226");
}

Test(prose, a_part_of_something_longer_is_no_number)
{
	expect_numbers("1159030 2115903", "1159030 2115903");
	expect_numbers("0.115903 115903.5 u115903 0115903 4.1.2", "0.115903 115903.5");
	expect_numbers("a loss of -2.5", "2.5 -2.5");
	expect_numbers("1,115,903", "1115903");
}

Test(prose, a_cell_may_have_thousands_separators)
{
	int64_t integer = 0;
	cr_expect(prose_grouped_integer(span_of("-96,000"), &integer) && integer == -96000);
	cr_expect_not(prose_grouped_integer(span_of("96,00"), &integer));
	cr_expect_not(prose_grouped_integer(span_of(""), &integer));
}

Test(prose, a_phrase_stands_alone_but_for_korean_particles)
{
	cr_expect(prose_has_phrase(span_of("가장 긴 낱말은 Zebra입니다"), span_of("zebra")));
	cr_expect(prose_has_phrase(span_of("zebras, and a zebra."), span_of("zebra")));
	cr_expect_not(prose_has_phrase(span_of("zebras"), span_of("zebra")));
}
