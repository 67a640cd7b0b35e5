/* A JSON file gives a stage's number, and the maximum and low median of its tasks' records. */
#include <math.h>

#include "base/text.h"
#include "checks/answer.h"
#include "checks/kinds.h"

#include "result/messages/checks.def"

/* One answer, and what it is judged against. */
struct hearing {
	struct grading *grading;
	const struct question *question;
	const struct answer *answer;
	const struct app *app;
	const struct readings *readings;
};

static double true_value(const struct reading *reading, enum figure figure)
{
	const int64_t values[] = {[FIGURE_MAX] = reading->records.max,
	                          [FIGURE_MEDIAN] = reading->records.median,
	                          [FIGURE_STAGE] = reading->stage};
	return (double)values[figure];
}

static bool is_right(const struct hearing *hearing, const struct reading *reading,
                     enum figure figure)
{
	return !hearing->answer->keys[figure] ||
	       hearing->answer->values[figure] == true_value(reading, figure);
}

/* The maximum says most about which stage was meant. */
static int agreement(const struct hearing *hearing, const struct reading *reading)
{
	return 4 * is_right(hearing, reading, FIGURE_MAX) +
	       2 * is_right(hearing, reading, FIGURE_MEDIAN) +
	       is_right(hearing, reading, FIGURE_STAGE);
}

enum { FULL_AGREEMENT = 7 };

/* Of the readings that the question allows, the nearest to the answer; NULL if there are none. */
static const struct reading *nearest(const struct hearing *hearing, const struct readings *readings)
{
	const struct reading *best = NULL;
	EACH (reading, readings->all) {
		if (!question_allows(hearing->question, reading))
			continue;
		int order = best ? ORDER(agreement(hearing, reading), agreement(hearing, best)) : 1;
		if (order > 0 || (order == 0 && reading->largest && !best->largest))
			best = reading;
	}
	return best;
}

static void contrast(const struct hearing *hearing, const struct reading *reading,
                     enum figure figure)
{
	char given[NUMBER_SIZE];
	if (!is_right(hearing, reading, figure))
		grading_contrast(hearing->grading, hearing->answer->keys[figure],
		                 PLAIN(true_value(reading, figure)),
		                 number_shortest(given, hearing->answer->values[figure]));
}

/* Another app whose log gives exactly this answer, the newest such; or NULL. */
static const struct app *true_source(const struct hearing *hearing)
{
	const struct app *source = NULL;
	EACH (app, hearing->grading->evidence->submission->apps) {
		struct arena arena = {0};
		struct readings readings = readings_of(&arena, *app);
		const struct reading *reading = nearest(hearing, &readings);
		bool better = !source || strcmp(source->name, hearing->app->name) != 0;
		if (better && reading && agreement(hearing, reading) == FULL_AGREEMENT)
			source = *app;
		arena_free(&arena);
	}
	return source;
}

/* A mistake that accounts for the answer as a whole, or no message. */
static struct message explain_whole(const struct hearing *hearing, const struct reading *right)
{
	const char *file = hearing->question->file;
	const struct app *source = true_source(hearing);
	if (source && strcmp(source->name, hearing->app->name) == 0)
		return MESSAGE(STALE_ANSWER, file, source->name);
	double max = hearing->answer->values[FIGURE_MAX];
	if (is_right(hearing, right, FIGURE_MAX))
		return (struct message){0};
	if (source)
		return MESSAGE(OTHER_APP_ANSWER, file, source->name, hearing->app->name);
	EACH (reading, hearing->readings->all) {
		if (max == (double)reading->bytes.max)
			return MESSAGE(BYTES_NOT_RECORDS, file);
		if (max == (double)reading->records.max &&
		    !question_allows(hearing->question, reading))
			return MESSAGE(WRONG_STAGE, file);
	}
	if (max == 0)
		return MESSAGE(STAGE_WITHOUT_SHUFFLE, file);
	if (max == (double)right->records.median &&
	    hearing->answer->values[FIGURE_MEDIAN] == (double)right->records.max)
		return MESSAGE(FIGURES_SWAPPED, file);
	return max == right->records.total ? MESSAGE(TOTAL_FOR_MAX, file) : (struct message){0};
}

static struct message explain_figure(const struct hearing *hearing, const struct reading *right,
                                     enum figure figure)
{
	const char *file = hearing->question->file;
	const char *key = hearing->answer->keys[figure];
	double given = hearing->answer->values[figure];
	EACH (reading, hearing->readings->all) {
		const struct spread *records = &reading->records;
		if (figure != FIGURE_MEDIAN || reading->stage != right->stage)
			continue;
		if (given == (double)records->upper_median)
			return MESSAGE(UPPER_MEDIAN, file, key);
		if (fabs(given - ((double)records->median + (double)records->upper_median) / 2) < 1)
			return MESSAGE(AVERAGED_MEDIAN, file, key);
		if (fabs(given - records->total / (double)records->count) < 1)
			return MESSAGE(MEAN_FOR_MEDIAN, file, key);
	}
	if (figure == FIGURE_STAGE)
		return MESSAGE(WRONG_STAGE_NUMBER, file, key, hearing->app->name);
	return MESSAGE(WRONG_FIGURE, file, key, hearing->app->name);
}

static void explain(const struct hearing *hearing, const struct reading *right)
{
	const char *file = hearing->question->file;
	struct message whole = explain_whole(hearing, right);
	if (whole.wording)
		grading_error(hearing->grading, file, whole);
	for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
		if (!whole.wording && !is_right(hearing, right, figure))
			grading_error(hearing->grading, file,
			              explain_figure(hearing, right, figure));
		contrast(hearing, right, figure);
	}
}

static bool is_from_own_app(const struct hearing *hearing)
{
	const struct app *source = true_source(hearing);
	return source && strcmp(source->name, hearing->question->run->app) == 0;
}

static void hear(const struct hearing *hearing)
{
	const struct step *run = hearing->question->run;
	const struct reading *right = nearest(hearing, hearing->readings);
	bool agrees = right && agreement(hearing, right) == FULL_AGREEMENT;
	/* With a stage missing, any other stage is still what it is; but which is the largest is
	 * unknown. */
	if (hearing->readings->partial && !(agrees && hearing->question->any_stage))
		grading_error(hearing->grading, hearing->app->log,
		              MESSAGE(LOG_LACKS_TASKS, hearing->app->name));
	else if (!right)
		grading_wait(hearing->grading, MESSAGE(WAITS_FOR_SHUFFLE, PLAIN(run->number)));
	else if (!agrees && evidence_origin(hearing->grading->evidence, run->output)->displaced &&
	         is_from_own_app(hearing))
		grading_wait(hearing->grading,
		             MESSAGE(WAITS_FOR_OWN_RUN, PLAIN(run->number), run->output->path));
	else if (!agrees)
		explain(hearing, right);
}

static void grade_stage_answer(struct grading *grading, const void *parameters)
{
	const struct question *question = parameters;
	struct hearing hearing = {
		grading, question, answer_of(grading->evidence, question),
		evidence_origin(grading->evidence, question->run->output)->run.app,
		question_readings(grading->evidence, question)};
	if (hearing.answer->failure.wording)
		grading_error(grading, question->file, hearing.answer->failure);
	else if (!hearing.readings)
		grading_wait(grading, MESSAGE(WAITS_FOR_STEP, PLAIN(question->run->number),
		                              question->run->output->path));
	else
		hear(&hearing);
}

static bool read_stage(struct loader *loader, const struct yaml *node, void *target)
{
	size_t index = 0;
	bool known = read_choice(loader, node, &(strings){(const char *[]){"largest", "any"}, 2},
	                         &index);
	*(bool *)target = index == 1;
	return known;
}

static void fold_all(struct arena *arena, strings *words)
{
	EACH (word, *words)
		*word = text_fold(arena, span_of(*word));
}

static bool read_keys(struct loader *loader, const struct yaml *node, void *target)
{
	static const struct field fields[] = {
		{"stage", read_texts, offsetof(struct question, words[FIGURE_STAGE])},
		{"max", read_texts, offsetof(struct question, words[FIGURE_MAX]), REQUIRED},
		{"median", read_texts, offsetof(struct question, words[FIGURE_MEDIAN]), REQUIRED},
		{"prefer", read_texts, offsetof(struct question, prefer)},
		{"avoid", read_texts, offsetof(struct question, avoid)},
		{0},
	};
	struct question *question = target;
	if (!read_fields(loader, node, fields, question))
		return false;
	for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
		strings *words = &question->words[figure];
		question->keys[figure] = words->count ? words->items[0] : NULL;
		fold_all(loader->arena, words);
	}
	fold_all(loader->arena, &question->prefer);
	fold_all(loader->arena, &question->avoid);
	return true;
}

static const struct field fields[] = {
	{"file", read_path, offsetof(struct question, file), REQUIRED},
	{"run", read_run, offsetof(struct question, run), REQUIRED},
	{"stage", read_stage, offsetof(struct question, any_stage), REQUIRED},
	{"keys", read_keys, 0, REQUIRED},
	{0},
};

const struct kind stage_answer_kind = {
	.name = "stage-answer",
	.title = &M_TITLE_ANSWER,
	.fields = fields,
	.size = sizeof(struct question),
	.grade = grade_stage_answer,
};
