/* The expected values are those of hash() in Spark 4.1.2. */
#include <criterion/criterion.h>

#include "base/alloc.h"
#include "spark/murmur.h"

TestSuite(murmur, .timeout = 60);

Test(murmur, text_of_every_length_alone_and_with_the_salt_3)
{
	const struct {
		const char *text;
		int32_t hash, salted;
	} cases[] = {
		{"", 142593372, -196972476},         {"a", 1485273170, -110098355},
		{"ab", -97053317, -1139883252},      {"abc", 1322437556, 334481746},
		{"abcd", -396302900, -1509983546},   {"abcde", 814637928, -518174905},
		{"한", 63251350, -1132153848},       {"한글", -47687562, 489422001},
		{"한글키", -255686220, -1055186240}, {"한글날개", -896204708, -1606722650},
		{"é", 2119106806, -1332711732},      {"😀x", -1814635023, 71059716},
	};
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		uint32_t hash = murmur_text(span_of(cases[i].text), MURMUR_SEED);
		cr_expect_eq((int32_t)hash, cases[i].hash, "%s", cases[i].text);
		cr_expect_eq((int32_t)murmur_int(3, hash), cases[i].salted, "%s", cases[i].text);
	}
	cr_expect_eq((int32_t)murmur_int(3, MURMUR_SEED), -1823081949, "null");
}

Test(murmur, int_and_long_differ)
{
	cr_expect_eq((int32_t)murmur_int(0, MURMUR_SEED), 933211791);
	cr_expect_eq((int32_t)murmur_int(-1, MURMUR_SEED), -1604776387);
	cr_expect_eq((int32_t)murmur_int(INT32_MIN, MURMUR_SEED), 723455942);
	cr_expect_eq((int32_t)murmur_long(0, MURMUR_SEED), -1670924195);
	cr_expect_eq((int32_t)murmur_long(-1, MURMUR_SEED), -939490007);
	cr_expect_eq((int32_t)murmur_long(INT64_MIN, MURMUR_SEED), -853646085);
	cr_expect_eq((int32_t)murmur_long(9007199254740993, MURMUR_SEED), 1386081767);
}

Test(murmur, a_value_is_hashed_as_its_type_says)
{
	const struct {
		struct type type;
		struct value value;
		int32_t hash;
	} cases[] = {
		{{TYPE_BOOLEAN}, {VALUE_INTEGER, .integer = 1}, -559580957},
		{{TYPE_FLOAT}, {VALUE_REAL, .real = 1.1F}, -1622364914},
		{{TYPE_DATE}, {VALUE_INTEGER, .integer = -1}, -1604776387},
		{{TYPE_TIMESTAMP}, {VALUE_INTEGER, .integer = 1234000}, 1507404600},
		{{TYPE_DECIMAL, 4, 2}, {VALUE_INTEGER, .integer = -1230}, -1085408100},
		{{TYPE_DECIMAL, 20}, {VALUE_INTEGER, .integer = 128}, -544401882},
		{{TYPE_DECIMAL, 38, 10},
	         {VALUE_TEXT, .text = span_of("-99999999999999999999999999999999999999")},
	         1400911110},
		{{TYPE_DECIMAL, 38, 10}, {VALUE_NULL}, MURMUR_SEED},
	};
	for (size_t i = 0; i < COUNT_OF(cases); i++)
		cr_expect_eq((int32_t)murmur_value(&cases[i].value, &cases[i].type, MURMUR_SEED),
		             cases[i].hash, "case %zu", i);
}

Test(murmur, a_negative_hash_has_a_positive_partition)
{
	cr_expect_eq(murmur_partition((uint32_t)-1, 7), 6);
	cr_expect_eq(murmur_partition((uint32_t)-7, 7), 0);
	cr_expect_eq(murmur_partition((uint32_t)INT32_MIN, 7), 5);
}
