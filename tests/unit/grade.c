/* Properties of a grade, tried on seeded changes to the correct submission. */
#include <assert.h>
#include <criterion/criterion.h>
#include <ctype.h>
#include <stdlib.h>

#include "base/limits.h"
#include "checks/kinds.h"
#include "data/install.h"
#include "evidence/tables.h"
#include "grade/grade.h"
#include "rubric/builtin.h"
#include "table/parquet/write.h"
#include "tests/unit/scratch.h"
#include "tests/unit/squeeze.h"

enum { DATA_SEED = 90216, FULL_MARKS = 100 * ONE_POINT, CUTS = 8, DEALS = 30 };

/* Each test is a process of its own. */
static struct arena arena;
static struct rubric *rubric;
static struct lab *lab;
static struct tree *work;          /* the submission, whose entries a test changes */
static struct submission *earlier; /* its logs are reused if they have not changed */
static unsigned seed = 7;

static void enter(void)
{
	struct message why;
	struct file file;
	const char *source = getenv("SOURCE") ? getenv("SOURCE") : ".";
	char *folder = realpath(arena_printf(&arena, "%s/tests/fixtures/lab/ok", source), NULL);
	cr_assert(folder && (work = tree_open(folder, &why)));
	free(folder);
	scratch_enter();
	cr_assert(builtin_or_file(&arena, "spark-skew", &file, &why));
	cr_assert((rubric = rubric_load(&file, kinds, evidence_tables, &why)));
	EACH (table, rubric->sources) {
		struct generated generated = {0};
		cr_assert(source_generate(table, DATA_SEED, GENERATE_READ, &generated, &why));
		cr_assert(generated_install(&generated, table, ".", &why));
		generated_free(&generated);
	}
	cr_assert((lab = lab_open(rubric, ".", &why)));
}

static void leave(void)
{
	submission_free(earlier);
	lab_free(lab);
	rubric_free(rubric);
	tree_free(work);
	arena_free(&arena);
	scratch_leave();
}

TestSuite(grade, .init = enter, .fini = leave, .timeout = 60);

static size_t draw(size_t bound)
{
	assert(bound > 0);
	return (size_t)rand_r(&seed) % bound;
}

/* Whatever the files hold, there is a grade. */
static int score(void)
{
	struct message why;
	struct tree *tree = tree_of_files(work->files.items, work->files.count, "", &why);
	struct submission *submission = tree ? submission_of_tree(rubric, tree, &why) : NULL;
	cr_assert(submission);
	submission_read_logs(submission, earlier);
	submission_free(earlier);
	earlier = submission;
	struct evidence *evidence = evidence_gather(lab->rubric, submission);
	struct result *result = grade(lab, evidence, &why);
	cr_assert(result, "%s", why.wording->code);
	int points = result->score;
	result_free(result);
	evidence_free(evidence);
	return points;
}

static struct span contents(const struct file *file, enum codec codec)
{
	struct message why;
	struct buffer all = {0};
	struct stream *stream = stream_open(file, codec, LIMIT_LOG_BYTES, &why);
	for (struct span lines; stream && stream_lines(stream, &lines);)
		buffer_add(&all, lines);
	cr_assert(stream && stream_close(stream, &why) == STREAM_COMPLETE);
	struct span kept = {arena_span(&arena, buffer_span(&all)), all.size};
	buffer_free(&all);
	return kept;
}

/* Makes the file hold the text, compressed as its new suffix says. */
static void rewrite(struct file *file, const char *suffix, enum codec codec, struct span text)
{
	struct buffer bytes = {0};
	add_streams(&bytes, codec, text);
	int stem = (int)(strrchr(file->path, '.') - file->path);
	*file = file_in_memory(arena_printf(&arena, "%.*s%s", stem, file->path, suffix),
	                       (struct span){arena_span(&arena, buffer_span(&bytes)), bytes.size});
	file->stamp = draw(RAND_MAX);
	buffer_free(&bytes);
}

Test(grade, a_file_cut_anywhere_still_gets_one)
{
	EACH (file, work->files) {
		const struct file whole = *file;
		struct span bytes = whole.size ? contents(file, CODEC_NONE) : span_of("");
		for (int i = 0; i < CUTS && bytes.size; i++) {
			*file = file_in_memory(whole.path,
			                       (struct span){bytes.data, draw(bytes.size)});
			file->stamp = draw(RAND_MAX);
			int points = score();
			cr_expect(points < FULL_MARKS || !ends_with(whole.path, ".parquet"));
			cr_expect_geq(points, FULL_MARKS - 40 * ONE_POINT, "%s cost other steps",
			              whole.path);
		}
		*file = whole;
	}
}

static const char *const suffixes[] = {"", ".gz", ".bz2", ".zstd", ".lzf", ".lz4", ".snappy"};

Test(grade, a_logs_codec_changes_nothing)
{
	EACH (file, work->files) {
		const struct file original = *file;
		for (size_t i = 0; ends_with(original.path, ".zstd") && i < COUNT_OF(suffixes);
		     i++) {
			rewrite(file, suffixes[i], codec_of_log(suffixes[i]),
			        contents(file, CODEC_ZSTD));
			cr_expect_eq(score(), FULL_MARKS, "%s", file->path);
			*file = original;
		}
	}
}

typedef VEC(struct file *) part_list;

/* Deals the rows out among the parts in any order, each part with a header or none. */
static void deal(part_list parts, const char *header, strings rows)
{
	for (size_t i = 0; i < parts.count; i++) {
		struct buffer text = {0};
		buffer_puts(&text, draw(2) ? header : "");
		for (size_t n = i + 1 == parts.count ? rows.count : draw(rows.count + 1); n; n--) {
			const char **row = &rows.items[draw(rows.count)];
			buffer_printf(&text, "%s\n", *row);
			const char *dealt = *row;
			*row = rows.items[--rows.count];
			rows.items[rows.count] = dealt;
		}
		const char *suffix = suffixes[draw(COUNT_OF(suffixes))];
		rewrite(parts.items[i], arena_printf(&arena, ".csv%s", suffix),
		        codec_of_part(suffix), buffer_span(&text));
		buffer_free(&text);
	}
}

Test(grade, row_order_part_boundaries_and_codec_change_nothing)
{
	part_list parts = {0};
	strings rows = {0};
	const char *header = NULL;
	EACH (file, work->files) {
		if (!starts_with(file->path, "out/by_segment_salt/part-"))
			continue;
		*VEC_PUSH(&arena, &parts) = file;
		struct span rest = contents(file, CODEC_NONE);
		header = arena_printf(&arena, "%s\n", arena_span(&arena, span_cut(&rest, '\n')));
		while (rest.size)
			*VEC_PUSH(&arena, &rows) = arena_span(&arena, span_cut(&rest, '\n'));
	}
	cr_assert(parts.count > 1 && rows.count > 1);
	for (int i = 0; i < DEALS; i++) {
		deal(parts, header, rows);
		cr_expect_eq(score(), FULL_MARKS, "deal %d", i);
	}
}

Test(grade, any_changed_value_loses_points)
{
	size_t changes = 0;
	EACH (file, work->files) {
		bool table = ends_with(file->path, ".csv");
		if (!table && !ends_with(file->path, ".json"))
			continue;
		struct span right = contents(file, CODEC_NONE);
		char *text = arena_span(&arena, right);
		*file = file_in_memory(file->path, span_of(text));
		for (size_t at = table ? strcspn(text, "\n") : 0; at < right.size; at++) {
			if (isdigit((unsigned char)text[at]))
				text[at] = (char)('0' + (text[at] - '0' + 1 + (int)draw(9)) % 10);
			else if (table && isalpha((unsigned char)text[at]))
				text[at] ^= 'a' ^ 'A';
			else
				continue;
			cr_expect_lt(score(), FULL_MARKS, "%s: %s", file->path, text);
			text[at] = right.data[at];
			changes++;
		}
	}
	cr_expect(changes > 100 && score() == FULL_MARKS);
}

/* Reads the submission's one Parquet output into a table, and returns its parts. */
static part_list read_parquet(struct table *table)
{
	struct message why;
	part_list parts = {0};
	EACH (file, work->files) {
		if (!ends_with(file->path, ".parquet"))
			continue;
		*VEC_PUSH(&arena, &parts) = file;
		struct table part = {0};
		struct table_builder builder = {&arena, &part, file->path};
		struct row_sink sink = table_sink(&builder);
		cr_assert(parquet_rows(file, &(struct row_request){.limit = MIB}, &sink, &why));
		if (!table->names)
			*table = (struct table){part.names, part.columns, .types = part.types};
		for (size_t row = 0; row < part.rows; row++)
			table_append(&arena, table, table_row(&part, row));
	}
	cr_assert(parts.count > 1 && table->rows > parts.count);
	return parts;
}

/* Shuffles the rows, and writes them into the parts, at least one in each. */
static void deal_parquet(part_list parts, struct table *table)
{
	for (size_t row = 1; row < table->rows; row++) {
		struct value *a = table_row(table, row), *b = table_row(table, draw(row + 1));
		for (size_t i = 0; i < table->columns; i++) {
			struct value kept = a[i];
			a[i] = b[i];
			b[i] = kept;
		}
	}
	struct table part = *table;
	for (size_t left = table->rows, i = parts.count; i--; left -= part.rows) {
		struct buffer bytes = {0};
		part.cells = table_row(table, table->rows - left);
		part.rows = i ? 1 + draw(left - i) : left;
		parquet_write(&bytes, &part);
		rewrite(parts.items[i], ".parquet", CODEC_NONE, buffer_span(&bytes));
		buffer_free(&bytes);
	}
}

Test(grade, in_parquet_only_a_changed_value_loses_points)
{
	struct table table = {0};
	part_list parts = read_parquet(&table);
	for (size_t i = 0; i < DEALS; i++) {
		deal_parquet(parts, &table);
		cr_expect_eq(score(), FULL_MARKS, "deal %zu", i);

		/* Dealing moves the rows, so the change is made in a copy. */
		struct table wrong = {table.names, table.columns, .types = table.types};
		for (size_t row = 0; row < table.rows; row++)
			table_append(&arena, &wrong, table_row(&table, row));
		struct value *cell = &table_row(&wrong, draw(wrong.rows))[i % wrong.columns];
		cr_assert(cell->type == VALUE_TEXT || cell->type == VALUE_INTEGER);
		if (draw(4) == 0)
			cell->type = VALUE_NULL;
		else if (cell->type == VALUE_TEXT)
			cell->text.size--;
		else
			cell->integer++;
		deal_parquet(parts, &wrong);
		cr_expect_lt(score(), FULL_MARKS, "change %zu", i);
	}
}
