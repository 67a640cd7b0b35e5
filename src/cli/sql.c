/* skewgrade sql: runs one query over event logs, or over a submission and its lab's data. */
#include <stdlib.h>

#include "cli/session.h"
#include "cli/sql-report.h"
#include "grade/grading.h"
#include "rubric/query.h"
#include "spark/named-logs.h"

#include "result/messages/author.def"
#include "result/messages/cli.def"
#include "result/messages/sql.def"

/* All that the query may read. Any part may be NULL. */
struct inputs {
	struct call *call;
	struct session session;
	struct submission *submission;
	struct evidence *evidence; /* only if the submission is one of the rubric's */
	VEC(struct app *) apps;    /* or else these, read as `explain` reads them */
	struct lab *lab;
	struct sql *sql; /* opened only if there is no lab, which has its own */
	struct scope scope;
};

static void take_app(void *context, struct app *app, const char *path, size_t operand)
{
	(void)operand;
	struct inputs *inputs = context;
	struct arena *arena = &inputs->call->arena;
	app->key = app->key == app->log ? path : app->key;
	app->log = path;
	*VEC_PUSH(arena, &inputs->apps) = app;
	if (!app->events)
		return;
	/* Two copies of one log would count each task twice in a join. The fuller is kept. */
	EACH (known, inputs->scope.apps) {
		if (strcmp((*known)->key, app->key) == 0) {
			*known = (*known)->events < app->events ? app : *known;
			return;
		}
	}
	*VEC_PUSH(arena, &inputs->scope.apps) = app;
}

static bool open_submission(struct inputs *inputs, struct message *why)
{
	const struct session *session = &inputs->session;
	if (session_open(inputs->call, &inputs->session, why) &&
	    session_has_workspace(session, why))
		inputs->submission = submission_open(session->rubric, session->path,
		                                     call_option(inputs->call, "events"), why);
	return inputs->submission != NULL;
}

/* A single folder or archive is a submission if it has a path that the rubric names. */
static bool open_inputs(struct inputs *inputs, struct message *why)
{
	struct call *call = inputs->call;
	const strings *paths = &call->operands;
	bool must_be_submission = !paths->count || call_option(call, "step") ||
	                          call_option(call, "rubric") || call_option(call, "data") ||
	                          call_option(call, "events");
	if (must_be_submission && paths->count > 1)
		return FAIL(why, SQL_ONE_SUBMISSION);
	struct file file;
	bool may_be_submission = paths->count == 1 &&
	                         file_at(&call->arena, paths->items[0], &file, why) &&
	                         (file.type == FILE_FOLDER || logs_is_archive(file.disk_path));
	bool opened = (must_be_submission || may_be_submission) && open_submission(inputs, why);
	if (must_be_submission && !opened)
		return false;
	if (!must_be_submission && !(opened && inputs->submission->named)) {
		inputs->scope.submission = inputs->submission;
		return logs_read_named(&call->arena, paths, take_app, inputs, why);
	}
	submission_read_logs(inputs->submission, NULL);
	inputs->evidence = evidence_gather(inputs->session.rubric, inputs->submission);
	inputs->scope = scope_of(inputs->evidence, NULL, NULL, (struct run){0});
	return true;
}

/* Of a step with several outputs, the first is shown. */
static bool choose_step(struct inputs *inputs, struct message *why)
{
	const struct rubric *rubric = inputs->session.rubric;
	int64_t number = 0;
	if (!call_number(inputs->call, "step", 1, (int64_t)rubric->steps.count, &number, why))
		return false;
	if (!number)
		return true;
	const struct step *step = &rubric->steps.items[number - 1];
	const struct target *output = step->output;
	EACH (check, step->checks)
		output = output ? output : check->output;
	inputs->scope = scope_of(inputs->evidence, step, output,
	                         evidence_run(inputs->evidence, step, output));
	return true;
}

/* The data is read only for a query that needs it, so most queries work where there is none. */
static bool open_lab(struct inputs *inputs, const strings *tables, struct message *why)
{
	struct rubric *rubric = inputs->session.rubric;
	bool needed = strings_have_caseless(tables, "found");
	EACH (name, *tables)
		needed |= rubric_has_table(rubric, *name);
	if (!needed)
		return true;
	EACH (name, *tables)
		*VEC_PUSH(&rubric->arena, &rubric->tables_read) = *name;
	inputs->lab = lab_open(rubric, inputs->session.data, why);
	return inputs->lab != NULL;
}

/* Adds `found`: the student's output, as the step's first table or answer check reads it. */
static bool add_found_table(struct inputs *inputs, struct message *why)
{
	const struct step *step = inputs->scope.step;
	EACH (check, step->checks) {
		if (!check->kind->read_found)
			continue;
		struct grading grading = {.lab = inputs->lab,
		                          .evidence = inputs->evidence,
		                          .arena = &inputs->call->arena,
		                          .step = step,
		                          .output = check->output};
		struct table found;
		return check->kind->read_found(&grading, check->parameters, &found, why) &&
		       sql_add_table(inputs->lab->sql, "found", &found, why);
	}
	return FAIL(why, SQL_NOTHING_FOUND, PLAIN(step->number));
}

/* Gives the query the rubric's views and the step's arguments, and readies the tables it reads. */
static bool apply_rubric(struct inputs *inputs, const char **query, struct message *why)
{
	static const char *const of_a_step[] = {"graded", "run", "nodes", "loads", "found"};
	struct arena *arena = &inputs->call->arena;
	if (!choose_step(inputs, why))
		return false;
	arguments given = {0};
	arguments_add_step(arena, &given, inputs->scope.step, inputs->scope.output);
	struct expansion expansion = query_expand(arena, inputs->session.rubric, *query, &given);
	if (expansion.missing)
		return FAIL(why, SQL_NO_ARGUMENT, expansion.missing);
	*query = expansion.sql;
	/* A copy's own tables hold much of the answers, and `found` would load them too. */
	const struct rubric *rubric = inputs->session.rubric;
	EACH (name, expansion.tables)
		if (rubric->copy_of &&
		    (rubric_has_table(rubric, *name) || rubric_view(rubric, *name) ||
		     strcasecmp(*name, "found") == 0))
			return FAIL(why, COPY_SHOWS_NO_TABLE, rubric->file, *name);
	for (size_t i = 0; i < COUNT_OF(of_a_step) && !inputs->scope.step; i++)
		if (strings_have_caseless(&expansion.tables, of_a_step[i]))
			return FAIL(why, SQL_NEEDS_STEP, of_a_step[i]);
	return open_lab(inputs, &expansion.tables, why) &&
	       (!strings_have_caseless(&expansion.tables, "found") || add_found_table(inputs, why));
}

/* Warns on standard error of logs that were not read whole. The result is printed all the same. */
static void warn(const struct inputs *inputs)
{
	EACH (app, inputs->apps)
		if (!(*app)->events && (*app)->damage.wording)
			call_error(inputs->call, (*app)->damage);
	EACH (app, inputs->scope.apps)
		if ((*app)->damage.wording)
			call_error(inputs->call, (*app)->damage);
		else if ((*app)->lacks_events || (*app)->lacking.count)
			call_error(inputs->call, MESSAGE(SQL_LOG_LACKS_TASKS, (*app)->log));
	if (inputs->scope.unreadable)
		call_error(inputs->call, *inputs->scope.unreadable);
}

static bool run_query(struct inputs *inputs, const char *query, enum sql_format format,
                      struct buffer *out, struct message *why)
{
	if (!open_inputs(inputs, why) || (inputs->evidence && !apply_rubric(inputs, &query, why)))
		return false;
	if (!inputs->lab) {
		inputs->sql = sql_open(0);
		sql_add_builtins(inputs->sql, evidence_tables);
	}
	struct sql *sql = inputs->lab ? inputs->lab->sql : inputs->sql;
	sql_set_scope(sql, &inputs->scope);
	return sql_report(out, sql, query, format, why);
}

static void inputs_free(struct inputs *inputs)
{
	sql_close(inputs->sql);
	lab_free(inputs->lab);
	EACH (app, inputs->apps)
		app_free(*app);
	evidence_free(inputs->evidence);
	submission_free(inputs->submission);
	rubric_free(inputs->session.rubric);
}

static enum status run(struct call *call)
{
	static const char *const formats[] = {
		[SQL_AS_TEXT] = "text", [SQL_AS_CSV] = "csv", [SQL_AS_JSON] = "json"};
	size_t format = SQL_AS_TEXT;
	struct message why;
	struct buffer out = {0};
	if (!call_choice(call, "format", formats, COUNT_OF(formats), &format, &why))
		return call_error(call, why);
	if (!call->operands.count) {
		sql_report_tables(&out, evidence_tables, format, call_style(call).width);
		return call_print(call, &out, STATUS_OK);
	}
	const char *query = *call->operands.items++;
	call->operands.count--;
	struct inputs inputs = {call};
	enum status status = STATUS_OK;
	if (run_query(&inputs, query, format, &out, &why)) {
		status = call_print(call, &out, STATUS_OK);
		warn(&inputs);
	} else {
		buffer_free(&out);
		status = call_error_in(call, format == SQL_AS_JSON ? &json_format : &text_format,
		                       why);
	}
	inputs_free(&inputs);
	return status;
}

const struct command sql_command = {
	.name = "sql",
	.synopsis = "[QUERY [PATH...]]",
	.summary = &M_HELP_SQL,
	.most_operands = ANY_NUMBER,
	.options = {{"step", "N", &M_HELP_SQL_STEP},
                    {"format", "FORMAT", &M_HELP_SQL_FORMAT},
                    RUBRIC_OPTION,
                    DATA_OPTION,
                    EVENTS_OPTION},
	.run = run,
};
