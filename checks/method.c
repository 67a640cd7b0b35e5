/* The plan that made the step's output shows none of the listed mistakes. */
#include "base/limits.h"
#include "checks/kinds.h"
#include "spark/plan.h"

#include "result/messages/checks.def"

struct parameters {
	mistakes mistakes;
};

static void grade_method(struct grading *grading, const void *parameters)
{
	const mistakes *list = &((const struct parameters *)parameters)->mistakes;
	const struct app *app = grading->run.app;
	if (grading->run.query && grading->run.query->plan->nodes.count > LIMIT_JUDGED_NODES) {
		grading_error(grading, app->log,
		              MESSAGE(PLAN_TOO_LARGE,
		                      grading->output ? grading->output->path : app->name,
		                      GROUPED(LIMIT_JUDGED_NODES)));
		return;
	}
	struct message message;
	switch (mistake_find(grading->lab, list, &(struct suspect){app, grading->run.query},
	                     &message)) {
	case MISTAKE_NONE:
		break;
	case MISTAKE_MADE:
		grading_error(grading, NULL, message);
		break;
	case MISTAKE_UNKNOWABLE:
		grading_error(grading, app->log, MESSAGE(LOG_LACKS_TASKS, app->name));
		break;
	case MISTAKE_BROKEN:
		*grading->broken = message;
		break;
	}
}

static const struct field fields[] = {
	{"mistakes", read_mistakes, offsetof(struct parameters, mistakes), REQUIRED},
	{0},
};

const struct kind method_kind = {
	.name = "method",
	.title = &M_TITLE_METHOD,
	.fields = fields,
	.size = sizeof(struct parameters),
	.needs_run = true,
	.grade = grade_method,
};
