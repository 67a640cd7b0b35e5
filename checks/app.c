/* The application that made the step's output has the step's name. */
#include "checks/kinds.h"

#include "result/messages/checks.def"

static bool belongs_to_another_step(const struct grading *grading)
{
	EACH (step, grading->evidence->rubric->steps)
		if (step->app && strcmp(step->app, grading->run.app->name) == 0)
			return true;
	return false;
}

static void grade_app(struct grading *grading, const void *parameters)
{
	const char *name = grading->run.app->name;
	const char *wanted = (grading->output ? grading->output->step : grading->step)->app;
	const char *output = grading->output ? grading->output->path : grading->run.app->log;
	const char *asked_for = settings_explicit(grading_settings(grading), "spark.app.name");
	(void)parameters;
	if (strcmp(name, wanted) == 0)
		return;
	if (asked_for && strcmp(asked_for, wanted) == 0)
		grading_error(grading, NULL, MESSAGE(APP_NAMED_LATE, name, wanted));
	else if (belongs_to_another_step(grading))
		grading_error(grading, NULL, MESSAGE(APP_OF_OTHER_STEP, output, name, wanted));
	else
		grading_error(grading, NULL, MESSAGE(WRONG_APP_NAME, output, name, wanted));
}

const struct kind app_kind = {
	.name = "app",
	.title = &M_TITLE_APP,
	.fields = (const struct field[]){{0}},
	.needs_run = true,
	.grade = grade_app,
};
