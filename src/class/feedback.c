/* What is written for each student: two files to hand back, and the instructor's review. */
#include "base/text.h"
#include "class/outputs.h"
#include "class/review.h"
#include "report/report.h"

#include "result/messages/batch.def"

/* Writes the result, or the error if `result` is NULL. */
static bool hand_back(const struct batch *batch, const struct student *student,
                      const struct report_format *format, const struct result *result,
                      const struct message *error, struct message *why)
{
	struct arena arena = {0};
	struct report_style style = {batch->lang, .student = student->name};
	if (student->group)
		style.student = arena_printf(&arena, "%s · %s", style.student,
		                             text_shown(&arena, span_of(student->group)));
	struct buffer out = {0};
	if (result)
		format->write(&out, result, &style);
	else
		format->write_error(&out, error, &style);
	const char *name =
		arena_printf(&arena, OUTPUT_STUDENTS "/%s.%s", student->key, format->name);
	bool fine = outputs_write(batch->out, name, &out, why);
	arena_free(&arena);
	return fine;
}

bool feedback_write(const struct batch *batch, const struct student *student,
                    const struct handin *handin, struct evidence *evidence, struct result *result,
                    struct message *why)
{
	if (!review_draft(batch, student, handin, evidence, result, why))
		return false;
	result_conceal(result);
	return hand_back(batch, student, &json_format, result, NULL, why) &&
	       hand_back(batch, student, &html_format, result, NULL, why);
}

/* A total given by hand is the student's score, but a result can't have one without steps. */
bool feedback_write_error(const struct batch *batch, const struct student *student,
                          const struct message *error, struct message *why)
{
	const struct rubric *rubric = batch->rubric;
	const struct adjustment *given = overrides_total(batch->overrides, student->key);
	struct adjustment total = given ? *given : (struct adjustment){0};
	struct result by_hand = {.title = rubric->title,
	                         .score = total.after,
	                         .max_score = rubric->max_score,
	                         .adjustments = {&total, 1}};
	const struct result *scored = given ? &by_hand : NULL;
	struct message told = given ? MESSAGE(SCORED_BY_INSTRUCTOR, POINTS(total.after),
	                                      POINTS(rubric->max_score), total.reason)
	                            : *error;
	return review_write_error(batch, student, error, scored, why) &&
	       hand_back(batch, student, &json_format, NULL, &told, why) &&
	       hand_back(batch, student, &html_format, scored, error, why);
}
