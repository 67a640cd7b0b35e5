#include "grade/lab.h"

#include <stdlib.h>

#include "base/parallel.h"
#include "grade/mistake.h"
#include "grade/reference.h"
#include "rubric/query.h"
#include "table/parquet/parquet.h"

#include "result/messages/author.def"

enum { ROWS_FOR_A_THREAD = 1000 };

/* Makes some of the expected tables, on one thread. */
struct solver {
	struct lab *lab;
	struct sql *sql;
	struct arena *arena;
	VEC(size_t) tables; /* their indexes, in order */
	size_t failed;      /* the index at which it stopped, or SIZE_MAX */
	struct message why;
};

static bool is_read_by_sql(const struct lab *lab, const struct expected *expected)
{
	return !expected->in_check &&
	       strings_have_caseless(&lab->rubric->tables_read, expected->name);
}

static bool run_query(struct solver *solver, const struct expected *expected, struct table *table,
                      struct message *why)
{
	struct lab *lab = solver->lab;
	if (!is_read_by_sql(lab, expected))
		return sql_table(solver->sql, expected->query, solver->arena, table, why);
	const char *all = arena_printf(&lab->arena, "SELECT * FROM \"%s\"", expected->name);
	return sql_store_query(lab->sql, expected->name, expected->query, why) &&
	       sql_table(lab->sql, all, &lab->arena, table, why);
}

static bool read_files(struct lab *lab, const struct expected *expected, struct table *table,
                       struct message *why)
{
	struct parts parts = *expected->parts;
	if (is_read_by_sql(lab, expected)) {
		if (!parts_table(&lab->data, &parts, table, why))
			return false;
		struct table plain = table_for_sql(&lab->data, table);
		plain.names = expected->columns.items;
		plain.columns = expected->columns.count;
		if (!sql_add_table(lab->sql, expected->name, &plain, why))
			return false;
	}
	if (parts.format != FORMAT_PARQUET)
		return parts_load(&lab->arena, &parts, table, why);
	*table = (struct table){.types = parts.types};
	EACH (file, parts.files) {
		int64_t rows = 0;
		if (!parquet_count_rows(*file, &rows, why))
			return false;
		table->rows += (size_t)rows;
	}
	return true;
}

static bool make_expected(struct solver *solver, size_t index, struct message *why)
{
	struct lab *lab = solver->lab;
	const struct rubric *rubric = lab->rubric;
	const struct expected *expected = &rubric->expected.items[index];
	struct table *table = &lab->expected[index];
	bool fine = true;
	if (expected->digest)
		table->rows = (size_t)expected->digest->rows;
	else if (expected->query)
		fine = run_query(solver, expected, table, why);
	else
		fine = read_files(lab, expected, table, why);
	for (size_t i = 0; fine && i < rubric->expected_uses.count; i++) {
		const struct expected_use *use = &rubric->expected_uses.items[i];
		if (use->expected == index)
			fine = reference_make(solver->arena, expected, table, use,
			                      &lab->references[i], why);
	}
	if (!fine)
		*why = rubric_blame(rubric, expected->line, why);
	return fine;
}

static void solve(void *solvers, size_t which)
{
	struct solver *solver = (struct solver *)solvers + which;
	EACH (index, solver->tables) {
		if (!make_expected(solver, *index, &solver->why)) {
			solver->failed = *index;
			return;
		}
	}
}

/* Whether it is a query of the data alone, which no other query reads. */
static bool reads_only_data(struct lab *lab, const struct expected *expected)
{
	if (!expected->query || expected->digest || is_read_by_sql(lab, expected))
		return false;
	strings read =
		query_expand(&lab->arena, lab->rubric, expected->query, &(arguments){0}).tables;
	size_t sources = 0;
	EACH (source, lab->rubric->sources)
		sources += strings_have_caseless(&read, source->name);
	return sources == read.count;
}

/* Tables that read only the data are made by a second thread, in a database of its own. */
static bool make_all_expected(struct lab *lab, struct message *why)
{
	const struct rubric *rubric = lab->rubric;
	struct solver solvers[] = {{lab, lab->sql, &lab->arena, .failed = SIZE_MAX},
	                           {lab, sql_open(0), &lab->second, .failed = SIZE_MAX}};
	int64_t rows = 0;
	bool added = true;
	for (size_t i = 0; i < rubric->sources.count; i++) {
		added &= sql_add_table(solvers[1].sql, rubric->sources.items[i].name,
		                       &lab->sources[i], why);
		rows += (int64_t)lab->sources[i].rows;
	}
	for (size_t i = 0; i < rubric->expected.count; i++) {
		struct solver *solver =
			&solvers[added && reads_only_data(lab, &rubric->expected.items[i])];
		*VEC_PUSH(&lab->arena, &solver->tables) = i;
	}
	bool shared = solvers[1].tables.count && parallel_threads(rows, ROWS_FOR_A_THREAD) > 1;
	parallel_for(COUNT_OF(solvers), shared ? 2 : 1, solve, solvers);
	sql_close(solvers[1].sql);
	const struct solver *first = &solvers[solvers[1].failed < solvers[0].failed];
	return first->failed == SIZE_MAX || message_fail(why, first->why);
}

struct lab *lab_new(const struct rubric *rubric)
{
	struct lab *lab = xcalloc(1, sizeof(*lab));
	lab->rubric = rubric;
	lab->sources = arena_array(&lab->arena, rubric->sources.count, sizeof(*lab->sources));
	lab->sql = sql_open(0);
	sql_add_builtins(lab->sql, evidence_tables);
	return lab;
}

bool lab_add_source(struct lab *lab, size_t index, const struct source_contents *contents,
                    struct message *why)
{
	const struct source *source = &lab->rubric->sources.items[index];
	lab->sources[index] = contents->table;
	lab->data_hash += contents->digest * (2 * index + 1);
	return sql_add_table(lab->sql, source->name, &contents->table, why) &&
	       (!source->listing ||
	        sql_add_table(lab->sql, source->listing, &contents->files, why));
}

static bool read_sources(struct lab *lab, const char *data_folder, bool rolled_up,
                         struct message *why)
{
	lab->folder = arena_text(&lab->arena, data_folder);
	for (size_t i = 0; i < lab->rubric->sources.count; i++) {
		const struct source *source = &lab->rubric->sources.items[i];
		struct source_contents contents;
		if ((source->rollup.by.count > 0) == rolled_up &&
		    !(source_read(&lab->data, source, data_folder, &contents, why) &&
		      lab_add_source(lab, i, &contents, why)))
			return false;
	}
	return true;
}

bool lab_roll_up(struct lab *lab, const char *data_folder, struct message *why)
{
	return read_sources(lab, data_folder, true, why);
}

bool lab_complete(struct lab *lab, const char *data_folder, struct message *why)
{
	return read_sources(lab, data_folder, false, why) && lab_solve(lab, why);
}

bool lab_solve(struct lab *lab, struct message *why)
{
	const struct rubric *rubric = lab->rubric;
	if (rubric->data_hash && strcmp(rubric->data_hash, HASH(lab->data_hash)) != 0)
		return FAIL(why, COPY_FOR_OTHER_DATA, rubric->file);
	lab->mistake_counts =
		arena_array(&lab->arena, rubric->mistakes.count, sizeof(*lab->mistake_counts));
	lab->expected = arena_array(&lab->arena, rubric->expected.count, sizeof(*lab->expected));
	lab->references =
		arena_array(&lab->arena, rubric->expected_uses.count, sizeof(*lab->references));
	if (!make_all_expected(lab, why))
		return false;
	return mistake_find(lab, &rubric->unfit, &(struct subject){0}, &(size_t){0}, why) ==
	       MISTAKE_NONE;
}

struct lab *lab_open(const struct rubric *rubric, const char *data_folder, struct message *why)
{
	struct lab *lab = lab_new(rubric);
	if (lab_roll_up(lab, data_folder, why) && lab_complete(lab, data_folder, why))
		return lab;
	lab_free(lab);
	return NULL;
}

void lab_free(struct lab *lab)
{
	if (!lab)
		return;
	sql_close(lab->sql);
	arena_free(&lab->data);
	arena_free(&lab->second);
	arena_free(&lab->arena);
	free(lab);
}
