/* Figures and names as people read them. */
#include "base/text.h"
#include "explain/report.h"
#include "files/file.h"

#include "result/messages/explain.def"

enum { LONGEST_KEY = 48 };

static const struct {
	const char *code;
	const struct wording *name;
} problem_kinds[] = {
	[PROBLEM_SHUFFLE_SKEW] = {"shuffle-skew", &M_EXPLAIN_NAME_SHUFFLE_SKEW},
	[PROBLEM_SCAN_SKEW] = {"scan-skew", &M_EXPLAIN_NAME_SCAN_SKEW},
	[PROBLEM_OUTPUT_SKEW] = {"output-skew", &M_EXPLAIN_NAME_OUTPUT_SKEW},
	[PROBLEM_ONE_TASK] = {"one-task", &M_EXPLAIN_NAME_ONE_TASK},
	[PROBLEM_STRAGGLER] = {"straggler", &M_EXPLAIN_NAME_STRAGGLER},
	[PROBLEM_SPILL] = {"spill", &M_EXPLAIN_NAME_SPILL},
	[PROBLEM_TASK_FAILURES] = {"task-failures", &M_EXPLAIN_NAME_TASK_FAILURES},
	[PROBLEM_STAGE_RETRIED] = {"stage-retried", &M_EXPLAIN_NAME_STAGE_RETRIED},
	[PROBLEM_JOB_FAILED] = {"job-failed", &M_EXPLAIN_NAME_JOB_FAILED},
};

const char *problem_code(const struct problem *problem)
{
	return problem_kinds[problem->kind].code;
}

const char *words_say(struct words *words, struct message message)
{
	return message_string(&words->arena, words->lang, message);
}

const char *words_visible(struct words *words, const char *text, size_t limit)
{
	struct buffer visible = {0};
	text_visible(&visible, span_of(text), limit);
	const char *shown = arena_span(&words->arena, buffer_span(&visible));
	buffer_free(&visible);
	return shown;
}

/* With one decimal below ten, and none from there on. */
static const char *rounded(struct words *words, double number, const char *unit)
{
	return arena_printf(&words->arena, "%.*f%s", number < 9.95, number, unit);
}

const char *words_count(struct words *words, int64_t count)
{
	return arena_text(&words->arena, GROUPED(count));
}

const char *words_bytes(struct words *words, int64_t bytes)
{
	static const char *const units[] = {" KiB", " MiB", " GiB", " TiB", " PiB", " EiB"};
	if (bytes < 1024)
		return arena_printf(&words->arena, "%s B", PLAIN(bytes));
	size_t unit = 0;
	double size = (double)bytes / 1024;
	for (; unit + 1 < COUNT_OF(units) && size >= 1000; unit++)
		size /= 1024;
	return rounded(words, size, units[unit]);
}

const char *words_time(struct words *words, int64_t milliseconds)
{
	double seconds = (double)milliseconds / 1000;
	if (seconds < 1)
		return arena_printf(&words->arena, "%sms", PLAIN(milliseconds));
	if (seconds < 120)
		return rounded(words, seconds, "s");
	return seconds < 7200 ? rounded(words, seconds / 60, "min")
	                      : rounded(words, seconds / 3600, "h");
}

const char *words_figure(struct words *words, enum figure figure, int64_t value)
{
	if (figure == FIGURE_MILLISECONDS)
		return words_time(words, value);
	return figure_is_bytes(figure) ? words_bytes(words, value) : words_count(words, value);
}

const char *words_ratio(struct words *words, const struct spread *spread)
{
	return spread->median ? rounded(words, explain_ratio(spread), "×") : "-";
}

const char *words_percent(struct words *words, double part, double whole)
{
	double percent = whole > 0 ? 100 * part / whole : 0;
	return rounded(words, part < whole && percent > 99 ? 99 : percent, "%");
}

const char *words_app(struct words *words, const struct diagnosis *app, size_t limit)
{
	const char *name =
		words_visible(words, *app->name ? app->name : file_name(app->log), limit);
	return app->number ? arena_printf(&words->arena, "%d. %s", app->number, name) : name;
}

const char *words_source(struct words *words, const struct diagnosis *app)
{
	const char *log = words_visible(words, app->log, SIZE_MAX);
	if (!app->version)
		return log;
	return arena_printf(&words->arena, "Spark %d.%d, %s", app->version / 100,
	                    app->version % 100, log);
}

const char *words_stage(struct words *words, int stage, int attempt)
{
	if (attempt)
		return arena_printf(&words->arena, "%d.%d", stage, attempt);
	return stage == NO_STAGE ? "-" : arena_text(&words->arena, PLAIN(stage));
}

const char *words_work(struct words *words, const struct work *work)
{
	if (!*work->operation) {
		/* The file's name says more than its folders. */
		const char *file = strrchr(work->call_site, '/'),
			   *at = strstr(work->call_site, " at ");
		const char *site = file && at && at < file
		                           ? arena_printf(&words->arena, "%.*s at %s",
		                                          (int)(at - work->call_site),
		                                          work->call_site, file + 1)
		                           : work->call_site;
		return words_visible(words, site, LONGEST_KEY);
	}
	const char *operation = words_visible(words, work->operation, LONGEST_KEY);
	if (work->kind == WORK_JOIN && *work->join.type)
		operation = arena_printf(&words->arena, "%s %s", operation, work->join.type);
	if (!*work->key)
		return operation;
	return WORDS_SAY(words, EXPLAIN_BY_KEY, operation,
	                 words_visible(words, work->key, LONGEST_KEY));
}

const char *words_problem(struct words *words, const struct problem *problem)
{
	return problem_kinds[problem->kind].name->text.in[words->lang];
}

const char *words_headline(struct words *words, const struct problem *problem)
{
	const char *name = words_problem(words, problem), *cost = words_time(words, problem->cost);
	if (problem->stage == NO_STAGE)
		return WORDS_SAY(words, EXPLAIN_HEADLINE_NO_STAGE, name, cost);
	const char *stage = words_stage(words, problem->stage, problem->attempt);
	return problem->kind == PROBLEM_SPILL
	               ? WORDS_SAY(words, EXPLAIN_HEADLINE_GUESS, name, stage, cost)
	               : WORDS_SAY(words, EXPLAIN_HEADLINE, name, stage, cost);
}
