#include "copying/clues.h"

#include <stdlib.h>
#include <xxhash.h>

#include "data/generate.h"
#include "evidence/chain.h"

/* A byte order mark, a header's line end and a last one. */
enum { SLACK_BYTES = 8 };

/* A table of up to so many rows is generated in a few milliseconds. */
enum { SMALL_TABLE_ROWS = 20000 };

static int64_t count_rows(struct arena *arena, const struct lab *lab, const struct source *source)
{
	size_t keys = source->rollup.by.count;
	const char *count =
		keys ? arena_printf(arena, "sum(\"%s\")", source->columns.items[keys]) : "count(*)";
	const char *query = arena_printf(arena, "SELECT %s FROM \"%s\"", count, source->name);
	struct table table;
	struct message ignored;
	return sql_table(lab->sql, query, arena, &table, &ignored) ? table_row(&table, 0)->integer
	                                                           : 0;
}

static void add_size(struct arena *arena, data_sizes *sizes, const struct lab *lab,
                     const struct source *source, int64_t bytes)
{
	*VEC_PUSH(arena, sizes) =
		(struct data_size){arena_printf(arena, "/%s]", file_name(source->file)), bytes,
	                           count_rows(arena, lab, source)};
}

data_sizes clues_measure_data(struct arena *arena, const struct lab *lab, const char *folder)
{
	data_sizes sizes = {0};
	EACH (source, lab->rubric->sources) {
		struct file file;
		struct message ignored;
		if (file_at(arena, arena_printf(arena, "%s/%s", folder, source->file), &file,
		            &ignored) &&
		    file.type == FILE_REGULAR)
			add_size(arena, &sizes, lab, source, file.size);
	}
	return sizes;
}

/* Other line ends don't make it other data. */
static bool could_be(const struct data_size *file, int64_t bytes)
{
	int64_t gap = llabs(bytes - file->bytes);
	return gap <= SLACK_BYTES || llabs(gap - file->lines) <= SLACK_BYTES;
}

static bool read_other_data(struct run run, const data_sizes *data)
{
	EACH (node, run.chain->nodes) {
		if (node->input != INPUT_DATA || !node->planned)
			continue;
		int64_t bytes = plan_measure(node->app, node->query->plan, node->planned,
		                             METRIC_SCANNED_BYTES)
		                        .max;
		EACH (file, *data)
			if (bytes > 0 && strstr(node->planned->text, file->name) &&
			    !could_be(file, bytes))
				return true;
	}
	return false;
}

static void add_generated(struct arena *arena, data_sizes *sizes, const struct lab *lab,
                          int64_t seed, bool large)
{
	EACH (source, lab->rubric->sources) {
		struct generated generated = {0};
		struct message ignored;
		if ((count_rows(arena, lab, source) > SMALL_TABLE_ROWS) == large &&
		    source_generate(source, seed, GENERATE_ALL, &generated, &ignored) &&
		    generated.files.count == 1 &&
		    strcmp(generated.files.items->path, source->file) == 0)
			add_size(arena, sizes, lab, source, generated.files.items->size);
		generated_free(&generated);
	}
}

data_sizes clues_measure_generated(struct evidence *evidence, const struct lab *lab, int64_t seed,
                                   bool suspect)
{
	data_sizes sizes = {0};
	add_generated(&evidence->arena, &sizes, lab, seed, false);
	EACH (target, evidence->rubric->outputs) {
		struct run run = evidence_origin(evidence, target)->run;
		if (run.app && read_other_data(run, &sizes))
			return sizes;
	}
	if (suspect)
		add_generated(&evidence->arena, &sizes, lab, seed, true);
	return sizes;
}

static void add(struct arena *arena, struct clues *clues, struct clue clue, enum flag flag,
                uint64_t value)
{
	clue.flag = (uint16_t)flag;
	clue.value = value;
	*VEC_PUSH(arena, &clues->all) = clue;
}

/* Only runs behind an output count, as a course's machine image may come with logs of its own. */
static void search_output(struct evidence *evidence, const struct target *target,
                          const data_sizes *data, struct clue clue, struct clues *clues)
{
	struct arena *arena = &evidence->arena;
	const struct output *output = evidence_output(evidence, target);
	struct run run = evidence_origin(evidence, target)->run;
	EACH (set, output->sets)
		if (*set->uuid)
			add(arena, clues, clue, FLAG_SHARED_PARTS,
			    XXH3_64bits(set->uuid, strlen(set->uuid)));
	if (!run.app)
		return;
	/* A local app's id is only the time, so the query's own time goes with it. */
	if (*run.app->id)
		add(arena, clues, clue, FLAG_SHARED_RUN,
		    XXH3_64bits_withSeed(
			    run.app->id, strlen(run.app->id),
			    (uint64_t)execution_start(run.chain->links.items->execution)));
	if (evidence_origin(evidence, target)->size_differs)
		add(arena, clues, clue, FLAG_SIZE_MISMATCH, 0);
	if (read_other_data(run, data))
		add(arena, clues, clue, FLAG_FOREIGN_LOG, 0);
}

strings clues_reports(struct arena *arena, const struct rubric *rubric)
{
	strings reports = {0};
	EACH (step, rubric->steps) {
		EACH (path, step->paths) {
			bool is_new = ends_with(*path, ".md");
			EACH (known, reports)
				is_new &= strcmp(*known, *path) != 0;
			if (is_new)
				*VEC_PUSH(arena, &reports) = *path;
		}
	}
	return reports;
}

static bool sketch_reports(struct evidence *evidence, struct sketch *sketch)
{
	struct buffer all = {0};
	strings reports = clues_reports(&evidence->arena, evidence->rubric);
	EACH (path, reports) {
		const struct file *file = submission_find(evidence->submission, *path);
		struct span text;
		struct message ignored;
		if (file && file_read_text(&evidence->arena, file, &text, &ignored)) {
			buffer_add(&all, text);
			buffer_putc(&all, '\n');
		}
	}
	bool sketched = sketch_make(buffer_span(&all), sketch);
	buffer_free(&all);
	return sketched;
}

struct clues clues_find(struct evidence *evidence, const data_sizes *data, uint32_t student)
{
	struct clues clues = {0};
	EACH (target, evidence->rubric->outputs)
		search_output(evidence, target, data,
		              (struct clue){.student = student, .output = (uint16_t)target->index},
		              &clues);
	const char *id = evidence->submission->manifest.student;
	if (id)
		add(&evidence->arena, &clues,
		    (struct clue){.student = student, .output = UINT16_MAX}, FLAG_SHARED_ID,
		    XXH3_64bits(id, strlen(id)));
	clues.sketched = sketch_reports(evidence, &clues.sketch);
	return clues;
}
