/* The work shows none of the listed mistakes, and meets every requirement. */
#include "base/limits.h"
#include "checks/kinds.h"
#include "spark/plan.h"

#include "result/messages/checks.def"
#include "result/messages/rubric.def"

struct parameters {
	mistakes rules; /* the mistakes first, as they name a cause */
};

bool method_passes(struct grading *grading, const mistakes *rules)
{
	const struct app *app = grading->run.app;
	if (grading->run.chain && grading->run.chain->too_large) {
		grading_error(grading, app->log,
		              MESSAGE(PLAN_TOO_LARGE,
		                      grading->output ? grading->output->path : app->name,
		                      GROUPED(LIMIT_JUDGED_NODES)));
		return false;
	}
	struct message why;
	enum mistake_outcome outcome = grading_try(grading, rules, NULL, NULL, &why);
	if (outcome == MISTAKE_UNKNOWABLE)
		grading_error(grading, app->log, MESSAGE(LOG_LACKS_TASKS, app->name));
	else if (outcome == MISTAKE_BROKEN)
		*grading->broken = why;
	return outcome == MISTAKE_NONE;
}

static void grade_method(struct grading *grading, const void *parameters)
{
	method_passes(grading, &((const struct parameters *)parameters)->rules);
}

/* Rules on the student's files alone need no run, unless the check has an output. */
static bool finish(struct loader *loader, const struct yaml *node, void *parameters)
{
	static const char *not_logged[] = {"files", "code", "steps", "outputs", "graded"};
	struct check *check = loader->check;
	check->needs_run = check->output != NULL;
	EACH (name, check->tables_read) {
		const struct builtin_table *table = loader_builtin(loader, *name);
		check->needs_run |=
			table && !strings_have_caseless(
					 &(strings){not_logged, COUNT_OF(not_logged)}, table->name);
	}
	return ((struct parameters *)parameters)->rules.count ||
	       REJECT(loader, node, NEITHER_KEY, "mistakes", "require");
}

static const struct field fields[] = {
	{"mistakes", read_mistakes, offsetof(struct parameters, rules)},
	{"require", read_requirements, offsetof(struct parameters, rules)},
	{0},
};

const struct kind method_kind = {
	.name = "method",
	.title = &M_TITLE_METHOD,
	.fields = fields,
	.size = sizeof(struct parameters),
	.finish = finish,
	.grade = grade_method,
};
