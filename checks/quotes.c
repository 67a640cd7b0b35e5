/* A section of a report quotes the true maximum and median that another step asks for. */
#include <math.h>
#include <stdlib.h>

#include "base/prose.h"
#include "checks/answer.h"
#include "checks/document.h"
#include "checks/kinds.h"

#include "result/messages/checks.def"
#include "result/messages/rubric.def"

struct parameters {
	const char *file;
	struct heading section;
	const struct step *step; /* with the stage-answer check */
	const struct question *question;
};

/* The true reading that a text comes nearest to quoting. */
struct quotation {
	const struct reading *reading; /* NULL if there is none to quote */
	bool has_max, has_median;
};

static int by_size(const void *a, const void *b)
{
	return ORDER(*(const int64_t *)a, *(const int64_t *)b);
}

static integers numbers_in(struct arena *arena, const char *text)
{
	integers numbers = {0};
	prose_numbers(arena, span_of(text), &numbers);
	VEC_SORT(&numbers, by_size);
	return numbers;
}

static bool holds(const integers *numbers, double wanted)
{
	int64_t whole = 0;
	return numbers->count && number_whole(wanted, &whole) &&
	       bsearch(&whole, numbers->items, numbers->count, sizeof(whole), by_size);
}

static int weight(struct quotation quotation)
{
	return 4 * quotation.has_max + 2 * quotation.has_median + quotation.reading->largest;
}

/*
 * A stray count() leaves a stage of one task, whose one figure, such as 8, turns up in any report
 * by chance. Such a stage is worth quoting only if it is the one that the student answered with.
 */
static bool is_quotable(const struct question *question, const struct answer *answer,
                        const struct reading *reading)
{
	const struct spread *records = &reading->records;
	return question_allows(question, reading) &&
	       (reading->largest || records->max != records->median ||
	        answer->values[FIGURE_MAX] == (double)records->max);
}

static struct quotation find_quotation(struct grading *grading, const struct question *question,
                                       const struct passage *passage)
{
	const struct readings *readings = question_readings(grading->evidence, question);
	const struct answer *answer = answer_of(grading->evidence, question);
	integers numbers = numbers_in(grading->arena, passage->text);
	struct quotation best = {0};
	EACH (reading, readings->all) {
		struct quotation quotation = {reading,
		                              holds(&numbers, (double)reading->records.max),
		                              holds(&numbers, (double)reading->records.median)};
		if (is_quotable(question, answer, reading) &&
		    (!best.reading || weight(quotation) > weight(best)))
			best = quotation;
	}
	return best;
}

static const struct passage *quoting_passage(struct grading *grading,
                                             const struct parameters *parameters,
                                             const struct markdown *markdown)
{
	/* Each costs a look at every stage, and only a hint is at stake. */
	enum { MOST_SEARCHED = 200 };
	for (size_t i = 0; i < markdown->passages.count && i < MOST_SEARCHED; i++) {
		const struct passage *passage = &markdown->passages.items[i];
		struct quotation quotation = find_quotation(grading, parameters->question, passage);
		if (quotation.has_max && quotation.has_median && quotation.reading->largest)
			return passage;
	}
	return NULL;
}

/* Whether the section has the student's own answer, which must then be wrong. */
static bool repeats_answer(struct grading *grading, const struct parameters *parameters,
                           const struct passage *section)
{
	const struct answer *answer = answer_of(grading->evidence, parameters->question);
	integers numbers = numbers_in(grading->arena, section->text);
	double median = answer->values[FIGURE_MEDIAN];
	char digits[NUMBER_SIZE];
	bool fraction_quoted = median != floor(median) &&
	                       (strstr(section->text, number_shortest(digits, median)) ||
	                        (fabs(median) < 1e15 && strstr(section->text, GROUPED(median))));
	return !answer->failure.wording && holds(&numbers, answer->values[FIGURE_MAX]) &&
	       (holds(&numbers, median) || fraction_quoted);
}

static struct message explain(struct grading *grading, const struct parameters *parameters,
                              const struct markdown *markdown, const struct passage *section,
                              struct quotation quotation)
{
	const char *heading = heading_source(grading->arena, &parameters->section);
	const char *step = PLAIN(parameters->step->number);
	if (repeats_answer(grading, parameters, section))
		return MESSAGE(REPEATS_WRONG_ANSWER, heading, step, parameters->question->file);
	const struct passage *elsewhere = quoting_passage(grading, parameters, markdown);
	if (elsewhere && elsewhere->heading.level)
		return MESSAGE(NUMBERS_ELSEWHERE, step,
		               heading_source(grading->arena, &elsewhere->heading), heading);
	if (elsewhere)
		return MESSAGE(NUMBERS_BEFORE_HEADINGS, step, heading);
	if (quotation.has_max)
		return MESSAGE(LACKS_MEDIAN, heading, step);
	return quotation.has_median && quotation.reading->largest
	               ? MESSAGE(LACKS_MAX, heading, step)
	               : MESSAGE(LACKS_NUMBERS, heading, step);
}

static void contrast(struct grading *grading, const struct question *question,
                     struct quotation quotation)
{
	const struct spread *records = &quotation.reading->records;
	if (!quotation.has_max)
		grading_contrast(grading, question->keys[FIGURE_MAX], PLAIN(records->max), "-");
	if (!quotation.has_median)
		grading_contrast(grading, question->keys[FIGURE_MEDIAN], PLAIN(records->median),
		                 "-");
}

static void grade_section(struct grading *grading, const struct parameters *parameters,
                          const struct markdown *markdown, const struct passage *section)
{
	const struct question *question = parameters->question;
	const struct step *run = question->run;
	const struct readings *readings = question_readings(grading->evidence, question);
	struct quotation quotation =
		readings ? find_quotation(grading, question, section) : (struct quotation){0};
	bool quoted = quotation.has_max && quotation.has_median;
	if (!readings || (readings->partial && !(quoted && question->any_stage))) {
		grading_wait(grading,
		             MESSAGE(WAITS_FOR_STEP, PLAIN(run->number), run->output->path));
	} else if (!quotation.reading) {
		grading_wait(grading, MESSAGE(WAITS_FOR_SHUFFLE, PLAIN(run->number)));
	} else if (!quoted && evidence_origin(grading->evidence, run->output)->displaced &&
	           repeats_answer(grading, parameters, section)) {
		grading_wait(grading,
		             MESSAGE(WAITS_FOR_OWN_RUN, PLAIN(run->number), run->output->path));
	} else if (!quoted) {
		grading_error(grading, parameters->file,
		              explain(grading, parameters, markdown, section, quotation));
		contrast(grading, question, quotation);
	}
}

static void grade_quotes(struct grading *grading, const void *subject)
{
	const struct parameters *parameters = subject;
	struct message why;
	struct passage section;
	const struct markdown *markdown = document_at(grading->evidence, parameters->file, &why);
	if (markdown && markdown_section(grading->arena, markdown, &parameters->section, &section))
		grade_section(grading, parameters, markdown, &section);
	else
		grading_wait(grading, MESSAGE(WAITS_FOR_SECTION,
		                              heading_source(grading->arena, &parameters->section),
		                              parameters->file));
}

static bool read_answer_step(struct loader *loader, const struct yaml *node, void *target)
{
	struct parameters *parameters = target;
	if (!read_step(loader, node, &parameters->step))
		return false;
	parameters->question = kind_parameters(&stage_answer_kind, parameters->step);
	return parameters->question || REJECT(loader, node, STEP_WITHOUT_CHECK,
	                                      parameters->step->id, stage_answer_kind.name);
}

static const struct field fields[] = {
	{"file", read_path, offsetof(struct parameters, file), REQUIRED},
	{"section", read_heading, offsetof(struct parameters, section), REQUIRED},
	{"answer", read_answer_step, 0, REQUIRED},
	{0},
};

const struct kind quotes_kind = {
	.name = "quotes",
	.title = &M_TITLE_QUOTES,
	.fields = fields,
	.size = sizeof(struct parameters),
	.grade = grade_quotes,
};
