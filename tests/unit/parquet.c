#include <criterion/criterion.h>
#include <stdlib.h>

#include "base/limits.h"
#include "base/scan.h"
#include "table/parquet/parquet.h"
#include "table/rollup.h"

TestSuite(parquet, .timeout = 60);

/* The same table each time; see tests/fixtures/parquet/make.py. */
static const char *const samples[] = {"snappy-dictionary", "none-plain", "gzip-fallback",
                                      "zstd-delta-v2", "lz4-split-v2"};

/* What a reader delivered, written so that each value's type shows. */
struct seen {
	size_t columns, rows;
	struct buffer text, types;
	struct message why;
};

static bool see_columns(void *context, const char *const *names, size_t count, struct message *why)
{
	(void)why;
	struct seen *seen = context;
	seen->columns = count;
	for (size_t i = 0; i < count; i++)
		buffer_printf(&seen->text, "%s%c", names[i], i + 1 < count ? ' ' : '\n');
	return true;
}

static void see_types(void *context, const struct type *types, size_t count)
{
	struct seen *seen = context;
	for (size_t i = 0; i < count; i++) {
		type_write(&seen->types, &types[i]);
		buffer_putc(&seen->types, i + 1 < count ? ' ' : '\n');
	}
}

static bool see_row(void *context, const struct value *values, struct message *why)
{
	(void)why;
	struct seen *seen = context;
	seen->rows++;
	for (const struct value *value = values; value < values + seen->columns; value++) {
		if (value->type == VALUE_INTEGER)
			buffer_puts(&seen->text, PLAIN(value->integer));
		else if (value->type == VALUE_REAL)
			buffer_printf(&seen->text, "~%s",
			              number_shortest((char[NUMBER_SIZE]){0}, value->real));
		else if (value->type == VALUE_TEXT)
			buffer_printf(&seen->text, "'%.*s'", (int)value->text.size,
			              value->text.data);
		else
			buffer_puts(&seen->text, "null");
		buffer_putc(&seen->text, value + 1 < values + seen->columns ? ' ' : '\n');
	}
	return true;
}

static struct buffer load(const char *name)
{
	struct arena arena = {0};
	struct buffer bytes = {0};
	struct file file;
	struct message why;
	const char *source = getenv("SOURCE");
	const char *path = arena_printf(&arena, "%s/tests/fixtures/parquet/%s.parquet",
	                                source ? source : ".", name);
	cr_assert(file_at(&arena, path, &file, &why) && file_read(&file, MIB, &bytes, &why), "%s",
	          path);
	arena_free(&arena);
	return bytes;
}

static bool read_bytes(struct span bytes, struct row_request request, struct seen *seen)
{
	struct file file = file_in_memory("t.parquet", bytes);
	request.limit = request.limit ? request.limit : INT64_MAX;
	seen->text.size = seen->rows = 0;
	return parquet_rows(&file, &request, &(struct row_sink){see_columns, see_row, seen},
	                    &seen->why);
}

static void expect_types(const char *name, struct row_request request, const char *wanted)
{
	struct buffer bytes = load(name);
	struct file file = file_in_memory("t.parquet", buffer_span(&bytes));
	struct seen seen = {0};
	struct row_sink sink = {see_columns, see_row, &seen, .types = see_types};
	request.limit = MIB;
	cr_expect(parquet_rows(&file, &request, &sink, &seen.why));
	cr_expect_str_eq(buffer_text(&seen.types), wanted, "%s: %s", name, seen.types.data);
	buffer_free(&seen.types);
	buffer_free(&seen.text);
	buffer_free(&bytes);
}

#define ALL ((struct row_request){0})
#define ONLY(...) \
	((struct row_request){(const char *[]){__VA_ARGS__}, \
	                      COUNT_OF(((const char *[]){__VA_ARGS__}))})

static void expect_rows(const char *name, struct row_request request, const char *wanted)
{
	struct buffer bytes = load(name);
	struct seen seen = {0};
	cr_expect(read_bytes(buffer_span(&bytes), request, &seen), "%s", name);
	cr_expect_str_eq(buffer_text(&seen.text), wanted, "%s: %s", name, seen.text.data);
	buffer_free(&seen.text);
	buffer_free(&bytes);
}

/* Returns how many rows came before the refusal. */
static size_t expect_refusal_of(struct span bytes, struct row_request request, const char *code,
                                const char *words)
{
	struct seen seen = {0};
	cr_assert_not(read_bytes(bytes, request, &seen), "%s", words);
	seen.text.size = 0;
	message_text(&seen.text, &seen.why, LANG_EN);
	cr_expect_str_eq(seen.why.wording->code, code);
	cr_expect(strstr(buffer_text(&seen.text), words), "%s", seen.text.data);
	buffer_free(&seen.text);
	return seen.rows;
}

static size_t expect_refusal(const char *name, struct row_request request, const char *code,
                             const char *words)
{
	struct buffer bytes = load(name);
	size_t rows = expect_refusal_of(buffer_span(&bytes), request, code, words);
	buffer_free(&bytes);
	return rows;
}

static struct buffer sample_rows(void)
{
	struct buffer rows = {0};
	buffer_puts(&rows, "id user share odd\n");
	int64_t id = 1;
	for (int i = 0; i < 150; i++) {
		id = i % 40 ? id * -3 : 1;
		buffer_puts(&rows, PLAIN(id));
		if (i % 7 == 3)
			buffer_puts(&rows, " null");
		else
			buffer_printf(&rows, " '사용자%d'", i / 4);
		const char *odd = i % 2 ? "1" : "0";
		buffer_printf(&rows, " ~%g %s\n", i % 9 / 4.0, i >= 40 && i < 90 ? "null" : odd);
	}
	return rows;
}

Test(parquet, every_encoding_and_codec_gives_the_same_rows)
{
	struct buffer wanted = sample_rows();
	for (size_t i = 0; i < COUNT_OF(samples); i++)
		expect_rows(samples[i], ALL, buffer_text(&wanted));
	buffer_free(&wanted);
}

Test(parquet, integers_keep_their_sign_and_every_digit)
{
	expect_rows("types", ONLY("int8", "uint32", "uint64"),
	            "int8 uint32 uint64\n"
	            "-128 4294967295 '18446744073709551615'\n"
	            "127 0 9223372036854775807\n");
}

Test(parquet, decimals_are_unscaled_and_exact)
{
	expect_rows("types", ONLY("narrow", "scaled", "wide"),
	            "narrow scaled wide\n"
	            "-1200 '115903000000000000000000' '-99999999999999999999999999999999999999'\n"
	            "10 -300000000000000000 0\n");
}

Test(parquet, other_types_come_in_the_order_requested)
{
	expect_rows("types", ONLY("uuid", "int96", "date", "float"),
	            "uuid int96 date float\n"
	            "'0abc0000-0000-0000-0000-000000000001' -1 -1 ~1.5\n"
	            "null 1700000000123456 20000 ~-0.25\n");
	expect_types("types", ONLY("uuid", "int96", "uint32", "uint64"),
	             "string timestamp bigint decimal(20,0)\n");
}

/* The same table each time; see tests/fixtures/parquet/record_types.py. */
static const char *const from_spark[] = {"spark-default", "spark-legacy", "spark-v2"};

Test(parquet, sparks_types_are_the_same_whatever_its_options)
{
	for (size_t i = 0; i < COUNT_OF(from_spark); i++)
		expect_types(from_spark[i], ALL,
		             "boolean int float decimal(4,2) decimal(18,3) decimal(38,10) date "
		             "timestamp timestamp binary array<int> array<array<string>> "
		             "map<string,array<double>> struct<x:int,tags:array<struct<n:string>>> "
		             "array<int> array<struct<byte:int>>\n");
}

Test(parquet, sparks_flat_values_are_the_same_whatever_its_options)
{
	for (size_t i = 0; i < COUNT_OF(from_spark); i++) {
		expect_rows(from_spark[i], ONLY("boolean", "narrow", "medium", "wide"),
		            "boolean narrow medium wide\n"
		            "1 -1230 123456789012345678 '-99999999999999999999999999999999999999'\n"
		            "null null null null\n"
		            "0 0 5000 5000000000\n");
		expect_rows(from_spark[i], ONLY("date", "time", "local"),
		            "date time local\n"
		            "-1 1772368496789000 -315619199999999\n"
		            "null null null\n"
		            "20513 253402300799000000 1772323200000000\n");
	}
}

Test(parquet, sparks_nested_values_are_the_same_in_each_layout)
{
	for (size_t i = 0; i < COUNT_OF(from_spark); i++) {
		expect_rows(from_spark[i], ONLY("list", "lists", "full", "structs"),
		            "list lists full structs\n"
		            "'[1,null,3]' '[[\"a\"],[],null]' '[1,2]' '[{\"byte\":-128}]'\n"
		            "null null '[1,2]' '[{\"byte\":null}]'\n"
		            "'[]' '[[\"b\",\"c\"],[\"d\"]]' '[1,2]' '[{\"byte\":127}]'\n");
		expect_rows(from_spark[i], ONLY("map", "struct"),
		            "map struct\n"
		            "'{\"b\":[1.5],\"a\":null}' '{\"x\":1,\"tags\":[{\"n\":\"p\"}]}'\n"
		            "null null\n"
		            "'{}' '{\"x\":null,\"tags\":[null,{\"n\":null}]}'\n");
	}
}

Test(parquet, lists_go_on_across_pages_and_row_groups)
{
	static const char *const maps[] = {"{}", "{\"0\":[]}", "{\"0\":[],\"1\":[\"a\"]}"};
	static const char *const lists[] = {"'[]'", "'[[]]'", "'[[],[0]]'", "'[[],[0],[0,1]]'"};
	struct buffer wanted = {0};
	buffer_puts(&wanted, "pairs lists\n");
	for (int i = 0; i < 40; i++)
		buffer_printf(&wanted, "'%s' %s\n", maps[i % 3],
		              i % 9 == 4 ? "null" : lists[i % 4]);
	expect_rows("nested", ONLY("pairs", "lists"), buffer_text(&wanted));
	buffer_free(&wanted);
}

Test(parquet, rows_are_counted_by_row_group_and_not_by_the_footers_total)
{
	struct buffer bytes = load("nested");
	struct file file = file_in_memory("t.parquet", buffer_span(&bytes));
	char *total = memmem(bytes.data, bytes.size, "\x00\x16\x50\x19\x2c", 5);
	cr_assert(total);
	total[2] = 0;
	struct seen seen = {0};
	int64_t rows = 0;
	cr_expect(parquet_count_rows(&file, &rows, &seen.why) && rows == 40);
	cr_expect(read_bytes(buffer_span(&bytes), ALL, &seen) && seen.rows == 40);
	buffer_free(&seen.text);
	buffer_free(&bytes);
}

Test(parquet, a_file_without_rows_lacks_no_column)
{
	expect_rows("empty", ALL, "id user share odd\n");
	expect_rows("empty", ONLY("other"), "other\n");
	expect_refusal("none-plain", ONLY("other"), "missing-column", "`share`");
}

Test(parquet, what_cannot_be_read_is_named)
{
	expect_refusal("types", ONLY("half"), "unsupported-parquet", "FLOAT16");
	expect_refusal("brotli", ALL, "unsupported-parquet", "BROTLI");
	expect_refusal_of(span_of("PARE........PARE"), ALL, "unsupported-parquet", "encrypted");
	expect_refusal_of(span_of("user_id,clicks\n"), ALL, "damaged-file", "not a Parquet file");
}

Test(parquet, the_legacy_calendar_is_converted_or_refused)
{
	expect_rows("legacy", ONLY("day"), "day\n-141427\n-141438\n-719162\n");
	expect_rows("legacy", ONLY("time"), "time\n-2208988800000000\nnull\nnull\n");
	expect_refusal("legacy", ONLY("time_before"), "unsupported-parquet", "LEGACY");
}

Test(parquet, false_row_counts_are_refused)
{
	cr_expect_eq(expect_refusal("claims-billions", ALL, "too-large", "5,000,000,000"), 0);
	cr_expect_eq(expect_refusal("claims-millions", ALL, "damaged-file", "`id`"), 12345);
}

Test(parquet, the_limit_bounds_every_way_to_expand)
{
	struct row_request request = {.limit = 100000};
	cr_expect_eq(expect_refusal("bomb-page", request, "too-large", "100,000"), 0);
	cr_expect_eq(expect_refusal("bomb-nulls", request, "too-large", "100,000"), 0);
	cr_expect_eq(expect_refusal("bomb-dictionary", request, "too-large", "100,000"), 100);
	cr_expect_eq(expect_refusal("bomb-list", request, "too-large", "100,000"), 0);
	expect_refusal("bomb-depth", ALL, "too-large", "100 levels");
	expect_refusal("bomb-value", ALL, "too-large", "1,048,576");
}

Test(parquet, endless_nesting_in_the_footer_is_damage)
{
	struct buffer bytes = {0};
	buffer_puts(&bytes, "PAR1");
	buffer_repeat(&bytes, "\x1c", 0x100000);
	buffer_add(&bytes, (struct span){"\0\0\x10\0PAR1", 8});
	expect_refusal_of(buffer_span(&bytes), ALL, "damaged-file", "footer");
	buffer_free(&bytes);
}

Test(parquet, a_codec_that_parquet_lacks_is_damage)
{
	/* Each column's codec is field 4, an I32, after its name. 4 is BROTLI, and 63 nothing. */
	struct buffer bytes = load("brotli");
	char *codec = memmem(bytes.data, bytes.size, "id\x15\x08", 4);
	cr_assert(codec);
	codec[3] = 2 * 63;
	expect_refusal_of(buffer_span(&bytes), ALL, "damaged-file", "`id`");
	buffer_free(&bytes);
}

Test(parquet, a_changed_page_fails_its_checksum)
{
	struct buffer bytes = load("snappy-dictionary");
	bytes.data[100] ^= 1;
	expect_refusal_of(buffer_span(&bytes), ALL, "damaged-file", "checksum");
	buffer_free(&bytes);
}

Test(parquet, a_file_cut_anywhere_says_so)
{
	struct buffer bytes = load("zstd-delta-v2");
	for (size_t size = 5; size < bytes.size; size++)
		expect_refusal_of((struct span){bytes.data, size}, ALL, "damaged-file",
		                  "ends in the middle");
	buffer_free(&bytes);
}

Test(parquet, a_changed_byte_gives_every_row_or_a_reason)
{
	struct seen seen = {0};
	for (size_t i = 0; i < COUNT_OF(samples); i++) {
		struct buffer bytes = load(samples[i]);
		for (size_t at = 0; at < bytes.size; at += 3) {
			bytes.data[at] ^= (char)(1 << at % 8);
			seen.why.wording = NULL;
			bool done = read_bytes(buffer_span(&bytes), ALL, &seen);
			cr_assert(done ? seen.rows == 150 : seen.why.wording != NULL, "%s at %zu",
			          samples[i], at);
			bytes.data[at] ^= (char)(1 << at % 8);
		}
		buffer_free(&bytes);
	}
	buffer_free(&seen.text);
}

/* Overwrites up to four bytes, and half of the time cuts a piece out of the middle. */
static void damage(struct buffer *bytes, unsigned short seed[static 3])
{
	for (long changes = 1 + nrand48(seed) % 4; changes; changes--)
		bytes->data[(size_t)nrand48(seed) % bytes->size] = (char)nrand48(seed);
	size_t cut = (size_t)nrand48(seed) % 2 * ((size_t)nrand48(seed) % 20);
	size_t at = (size_t)nrand48(seed) % (bytes->size - cut);
	bytes->size -= cut;
	memmove(bytes->data + at, bytes->data + at + cut, bytes->size - at);
}

static bool check_json(void *context, const struct value *values, struct message *why)
{
	(void)why;
	struct seen *seen = context;
	seen->rows++;
	for (size_t i = 0; i < seen->columns; i++) {
		struct scan scan = scan_start(values[i].type ? values[i].text : span_of("null"));
		scan_skip(&scan);
		cr_assert(scan_finished(&scan));
	}
	return true;
}

Test(parquet, a_damaged_nested_file_gives_the_counted_rows_as_json_or_a_reason)
{
	struct buffer sound = load("nested"), bytes = {0};
	struct seen seen = {0};
	size_t refused = 0, rounds = 4000;
	unsigned short seed[] = {9, 0, 216};
	for (size_t round = 0; round < rounds; round++) {
		bytes.size = seen.rows = seen.text.size = 0;
		buffer_add(&bytes, buffer_span(&sound));
		damage(&bytes, seed);
		struct file file = file_in_memory("t.parquet", buffer_span(&bytes));
		struct row_sink sink = {see_columns, check_json, &seen};
		struct message why = {0};
		int64_t rows = 0;
		if (parquet_rows(&file, &(struct row_request){.limit = MIB}, &sink, &why))
			cr_assert(parquet_count_rows(&file, &rows, &why) &&
			          (size_t)rows == seen.rows);
		else
			cr_assert(why.wording, "round %zu", round);
		refused += why.wording != NULL;
	}
	cr_expect(refused > 0 && refused < rounds);
	buffer_free(&seen.text);
	buffer_free(&bytes);
	buffer_free(&sound);
}

Test(parquet, a_rollup_adds_decimals_exactly)
{
	struct buffer bytes = load("types"), sums = {0};
	struct file file = file_in_memory("t.parquet", buffer_span(&bytes));
	struct rollup_request request = {{(const char *[]){"date"}, 1},
	                                 {(const char *[]){"narrow", "scaled"}, 2}};
	struct arena arena = {0};
	struct table table;
	cr_assert(rollup_files(&arena, (struct file[]){file, file}, 2, &request, &table,
	                       &(float *){0}, &(struct message){0}));
	for (size_t i = 0; i < table.columns; i++) {
		value_write(&sums, &table.cells[i], &table.types[i]);
		buffer_putc(&sums, ' ');
	}
	cr_expect_str_eq(buffer_text(&sums), "1969-12-31 2 -24.00 231806.000000000000000000 ");
	arena_free(&arena);
	buffer_free(&sums);
	buffer_free(&bytes);
}

static bool uncount_row(void *groups, const struct value *values, struct message *why)
{
	(void)why;
	groups_add(groups, values, -1);
	return true;
}

Test(parquet, counting_by_dictionary_and_on_threads_agrees_with_reading_each_row)
{
	static const char *columns[] = {"id", "user", "odd"};
	for (size_t i = 0; i < COUNT_OF(samples) * COUNT_OF(columns); i++) {
		struct buffer bytes = load(samples[i / COUNT_OF(columns)]);
		struct file file = file_in_memory("t.parquet", buffer_span(&bytes));
		const char **column = &columns[i % COUNT_OF(columns)];
		struct groups groups = {.key_width = 1};
		struct message why;
		for (size_t threads = 1; threads <= 4; threads++) {
			cr_assert(parquet_rows(
				&file, &(struct row_request){column, 1, .limit = MIB},
				&(struct row_sink){rows_any_columns, uncount_row, &groups}, &why));
			cr_assert(rollup_into(
				&groups, &file, 1,
				&(struct rollup_request){{column, 1}, .threads = threads},
				&(bool){0}, &why));
		}
		cr_expect_geq(groups.count, 3);
		struct value key;
		int64_t rows = 0;
		for (size_t cursor = 0; groups_next(&groups, &cursor, &key, &rows);)
			cr_expect_eq(rows, 0, "%s of %s", *column, samples[i / COUNT_OF(columns)]);
		groups_free(&groups);
		buffer_free(&bytes);
	}
}
