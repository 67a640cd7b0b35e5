/* The tables `steps`, `outputs` and `graded`, which tie a rubric's steps to the logs. */
#include "evidence/tables.h"

static void add(struct rows *rows, const struct step *step, const struct target *output,
                struct run run)
{
	ADD_ROW(rows, .app = run.app, .query = run.query,
	        .job = run.job ? run.job : query_last_job(run.app, run.query), .step = step,
	        .output = output);
}

static const struct builtin_column step_columns[] = {
	MEMBER("step", step, id),
	MEMBER("number", step, number),
	MEMBER("app", app, key),
	{0},
};

static void fill_steps(struct rows *rows)
{
	const struct evidence *evidence = rows->scope->evidence;
	if (evidence)
		EACH (step, evidence->rubric->steps)
			add(rows, step, NULL, evidence_run(evidence, step, NULL));
}

static const struct builtin_column app_name_columns[] = {MEMBER("app_name", step, app), {0}};

const struct builtin_table steps_table = {"steps", fill_steps, {step_columns, app_name_columns}};

static const struct builtin_column run_columns[] = {
	MEMBER("query", query, id),
	MEMBER("job", job, id),
	MEMBER("path", output, path),
	{0},
};

static void fill_outputs(struct rows *rows)
{
	const struct evidence *evidence = rows->scope->evidence;
	if (evidence)
		EACH (output, evidence->rubric->outputs)
			add(rows, output->step, output, evidence_origin(evidence, output)->run);
}

static struct value displaced(const struct cell *cell)
{
	return count_value(evidence_origin(cell->scope->evidence, cell->row->output)->displaced);
}

static struct value copied(const struct cell *cell)
{
	return count_value(evidence_origin(cell->scope->evidence, cell->row->output)->copied);
}

static struct value parts(const struct cell *cell)
{
	const struct output *output = evidence_output(cell->scope->evidence, cell->row->output);
	return output->entry ? count_value((int64_t)output->parts.count) : NULL_VALUE;
}

static const struct builtin_column origin_columns[] = {
	{"parts", COLUMN_NUMBER, parts},
	{"displaced", COLUMN_FLAG, displaced},
	{"copied", COLUMN_FLAG, copied},
	{0},
};

const struct builtin_table outputs_table = {
	"outputs", fill_outputs, {step_columns, run_columns, origin_columns}};

static void fill_graded(struct rows *rows)
{
	const struct scope *scope = rows->scope;
	if (scope->step)
		add(rows, scope->step, scope->output, scope->run);
}

const struct builtin_table graded_table = {"graded", fill_graded, {step_columns, run_columns}};
