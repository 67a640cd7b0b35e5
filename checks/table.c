/* The output holds an expected table, is laid out as asked, or both. */
#include "checks/table.h"

#include <assert.h>

#include "checks/difference.h"
#include "checks/kinds.h"
#include "checks/program.h"
#include "table/scale.h"

#include "result/messages/checks.def"
#include "result/messages/grade.def"

static struct found read_output(struct arena *arena, const struct grading *grading,
                                const struct table_check *check, size_t alternative)
{
	const struct query *query = evidence_origin(grading->evidence, check->output)->run.query;
	const struct write *write = query ? query->write : NULL;
	bool by_spark = write && write->counted && strcmp(write->format, "CSV") == 0;
	bool headed = by_spark && strcasestr(write->options, "header=true");
	struct reference *reference = &grading->lab->references[check->equals.items[alternative]];
	const struct output *output = evidence_output(grading->evidence, check->output);
	struct form form = check->form;
	form.bare_rows = by_spark && !headed ? write->rows : 0;
	struct found found = found_read(arena, grading->lab, reference, output, &form);
	if (!found.other_names || headed || !header_is_row(grading, &found, &reference->comparison))
		return found;
	form.headless = true;
	return found_read(arena, grading->lab, reference, output, &form);
}

static struct found open_output(const struct grading *grading, const struct table_check *check)
{
	const struct layout *layout = &check->layout;
	const strings *names = layout->header          ? &layout->header_names
	                       : layout->columns.count ? &layout->columns
	                                               : &layout->sorted_by;
	return found_open(grading->arena, evidence_output(grading->evidence, check->output),
	                  &check->form, names);
}

/* An output compared with one of the tables that the check accepts. */
struct outcome {
	struct reference *reference;
	struct found found;
	bool right;
	/* The rest is set only if the digests differ, and as far as the rows can be had. */
	struct comparison comparison;
	struct table table;
	const struct table *expected;
	struct difference difference;
};

/* The reference's comparison, which stays exact only where the student too has decimals. */
static struct comparison fit_comparison(struct arena *arena, const struct grading *grading,
                                        const struct reference *reference,
                                        const struct found *found)
{
	struct comparison fitted = reference->comparison;
	struct table written = {0};
	fitted.columns = arena_array(arena, fitted.count, sizeof(*fitted.columns));
	for (size_t i = 0; i < fitted.count; i++) {
		struct column_rule *rule = &fitted.columns[i];
		*rule = reference->comparison.columns[i];
		if (!rule->exact || found->sources[i] == NO_COLUMN)
			continue;
		if (!written.cells)
			parts_load(arena, &found->parts, &written, &(struct message){0});
		rule->exact = column_holds_decimals(&written, found->sources[i], rule->scale) &&
		              !program_uses_doubles(grading);
	}
	return fitted;
}

static struct outcome compare(struct arena *arena, const struct grading *grading,
                              const struct table_check *check, size_t alternative)
{
	struct lab *lab = grading->lab;
	struct reference *reference = &lab->references[check->equals.items[alternative]];
	struct outcome outcome = {reference, read_output(arena, grading, check, alternative)};
	struct found *found = &outcome.found;
	outcome.right = !found->failure.wording && reference_has_digest(reference, &found->digest);
	if (outcome.right || found->failure.wording ||
	    !found_table(arena, found, reference, &outcome.table, &found->failure))
		return outcome;
	outcome.comparison = fit_comparison(arena, grading, reference, found);
	if ((outcome.expected = reference_table(&lab->arena, reference))) {
		outcome.difference = table_difference(arena, &outcome.comparison, outcome.expected,
		                                      &outcome.table, (size_t)check->key_columns);
		outcome.right = difference_is_empty(&outcome.difference);
	}
	return outcome;
}

/* Where every column is exact, the digest alone tells, and no difference need be worked out. */
static bool holds_alternative(const struct grading *grading, const struct table_check *check,
                              size_t alternative)
{
	const struct reference *reference =
		&grading->lab->references[check->equals.items[alternative]];
	bool exact = true;
	for (size_t i = 0; i < reference->comparison.count; i++)
		exact &= !column_is_inexact(&reference->comparison.columns[i]);
	struct arena scratch = {0};
	bool right;
	if (exact) {
		struct found found = read_output(&scratch, grading, check, alternative);
		right = !found.failure.wording && reference_has_digest(reference, &found.digest);
	} else {
		right = compare(&scratch, grading, check, alternative).right;
	}
	arena_free(&scratch);
	return right;
}

/* The outcome that is right, or else the first. */
static struct outcome compare_with_each(struct arena *arena, const struct grading *grading,
                                        const struct table_check *check)
{
	assert(check->equals.count > 0);
	struct outcome first = compare(arena, grading, check, 0);
	for (size_t i = 1; !first.right && i < check->equals.count; i++)
		if (holds_alternative(grading, check, i))
			return compare(arena, grading, check, i);
	return first;
}

struct summary {
	bool readable, right;
	uint64_t sum;
};

/* Of another step's table. It keeps no rows, so that a huge one can't use up this step's memory. */
static const void *summarise(struct evidence *evidence, const void *check, void *grading)
{
	struct arena arena = {0};
	struct outcome outcome = compare_with_each(&arena, grading, check);
	struct summary *summary = ARENA_NEW(&evidence->arena, struct summary);
	*summary = (struct summary){!outcome.found.failure.wording, outcome.right,
	                            outcome.found.digest.sum};
	arena_free(&arena);
	return summary;
}

static bool expect_the_same(const struct lab *lab, const struct table_check *a,
                            const struct table_check *b)
{
	if (!a->equals.count || !b->equals.count)
		return false;
	const struct reference *first = &lab->references[a->equals.items[0]];
	const struct reference *second = &lab->references[b->equals.items[0]];
	return first->expected == second->expected ||
	       (first->expected->digest && first->digest == second->digest);
}

/*
 * Compares a wrong table with those of other steps that should equal it. If they are wrong alike,
 * the mistake is in code that the steps share; if they are right, it is in this step's script.
 */
static void compare_with_other_steps(struct grading *grading, const struct table_check *check,
                                     const struct found *found)
{
	struct evidence *evidence = grading->evidence;
	strings alike = {0};
	strings right = {0};
	EACH (step, evidence->rubric->steps) {
		const struct table_check *peer = kind_parameters(&table_kind, step);
		if (step == grading->step || !peer || peer->output == check->output ||
		    !expect_the_same(grading->lab, peer, check) ||
		    !evidence_output(evidence, peer->output)->parts.count ||
		    evidence_origin(evidence, peer->output)->copied)
			continue;
		const struct summary *summary = evidence_once(evidence, summarise, peer, grading);
		strings *list = summary->right ? &right : &alike;
		if (summary->right || (summary->readable && summary->sum == found->digest.sum))
			*VEC_PUSH(grading->arena, list) =
				arena_printf(grading->arena, "%d", step->number);
	}
	const char *path = grading->output->path;
	if (alike.count)
		grading_note(grading, path,
		             MESSAGE(WRONG_ALIKE, arena_join(grading->arena, &alike, ", ")));
	else if (right.count)
		grading_note(grading, path,
		             MESSAGE(ODD_ONE_OUT, arena_join(grading->arena, &right, ", ")));
}

static void explain(struct grading *grading, const struct table_check *check,
                    struct outcome *outcome)
{
	const char *path = grading->output->path;
	const struct reference *reference = outcome->reference;
	for (size_t i = 0; outcome->table.rows && i < reference->comparison.count; i++) {
		if (outcome->found.sources[i] == NO_COLUMN && outcome->found.ignored.count) {
			grading_error(grading, path,
			              found_other_columns(grading->arena, &outcome->found,
			                                  &check->layout.columns));
			outcome->found.ignored.count = 0;
			return;
		}
	}
	struct message message;
	/* A student's odd values can make a sound query fail, and that costs only the diagnosis. */
	grading_try_table(grading, &check->mistakes, &outcome->comparison, &outcome->table,
	                  &message);
	if (outcome->expected)
		difference_report(grading, &outcome->comparison, outcome->expected, &outcome->table,
		                  &outcome->difference, (size_t)check->key_columns);
	else
		difference_report_count(grading, reference->rows, outcome->found.digest.rows);
	compare_with_other_steps(grading, check, &outcome->found);
}

/* Whether no check of the step forbids further columns in this output. */
static bool allows_extra_columns(const struct grading *grading)
{
	EACH (check, grading->step->checks) {
		const struct table_check *table = check->parameters;
		if (check->kind == &table_kind && table->output == grading->output &&
		    (table->layout.only_these_columns || table->layout.header == HEADER_EXACT))
			return false;
	}
	return true;
}

static void grade_table(struct grading *grading, const void *parameters)
{
	const struct table_check *check = parameters;
	const char *path = grading->output->path;
	const struct origin *origin = evidence_origin(grading->evidence, grading->output);
	if (origin->absence.wording || origin->copied) {
		grading_error(grading, path, origin->copied ? origin->remark : origin->absence);
		return;
	}
	if ((check->required.count && !method_passes(grading, &check->required)) ||
	    grading->choosing)
		return;
	struct outcome outcome = {.right = true};
	if (check->equals.count)
		outcome = compare_with_each(grading->arena, grading, check);
	else
		outcome.found = open_output(grading, check);
	if (outcome.found.failure.wording) {
		grading_error(grading, path, outcome.found.failure);
	} else {
		layout_check(grading, &check->layout, &outcome.found, outcome.reference);
		if (!outcome.right)
			explain(grading, check, &outcome);
	}
	if (outcome.found.ignored.count && allows_extra_columns(grading))
		grading_note(grading, path,
		             MESSAGE(EXTRA_COLUMNS, path,
		                     arena_join(grading->arena, &outcome.found.ignored, ",")));
	if (origin->remark.wording)
		grading_note(grading, path, origin->remark);
	if (origin->run.elsewhere)
		grading_flag(grading, path, MESSAGE(RUN_ELSEWHERE, path, origin->run.elsewhere));
}

bool table_check_digest(struct lab *lab, const struct check *check, uint64_t salt,
                        struct buffer *yaml)
{
	const struct table_check *table = check->parameters;
	size_t start = yaml->size;
	bool several = table->equals.count > 1;
	buffer_puts(yaml, several ? "[" : "");
	EACH (index, table->equals) {
		buffer_puts(yaml, index > table->equals.items ? ", " : "");
		if (!reference_write_digest(&lab->arena, &lab->references[*index], salt,
		                            table->form.any_names, yaml)) {
			yaml->size = start;
			return false;
		}
	}
	buffer_puts(yaml, several ? "]" : "");
	return true;
}

static bool read_found(struct grading *grading, const void *parameters, struct table *table,
                       struct message *why)
{
	const struct table_check *check = parameters;
	struct arena *arena = grading->arena;
	const struct output *output = evidence_output(grading->evidence, check->output);
	if (!output->entry)
		return message_fail(why,
		                    evidence_origin(grading->evidence, check->output)->absence);
	struct found found = check->equals.count ? read_output(arena, grading, check, 0)
	                                         : open_output(grading, check);
	if (found.failure.wording)
		return message_fail(why, found.failure);
	if (check->equals.count
	            ? !found_table(arena, &found, &grading->lab->references[check->equals.items[0]],
	                           table, why)
	            : !parts_table(arena, &found.parts, table, why))
		return false;
	*table = table_for_sql(arena, table);
	return true;
}

const struct kind table_kind = {
	.name = "table",
	.title = &M_TITLE_TABLE,
	.fields = table_fields,
	.size = sizeof(struct table_check),
	.needs_run = true,
	.needs_output = true,
	.finish = table_finish,
	.read_found = read_found,
	.grade = grade_table,
};
