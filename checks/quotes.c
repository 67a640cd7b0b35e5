/* A section of a report quotes the values of some row of a query. */
#include <assert.h>
#include <stdlib.h>

#include "base/prose.h"
#include "checks/document.h"
#include "checks/kinds.h"
#include "checks/question.h"

#include "result/messages/checks.def"
#include "result/messages/rubric.def"

struct parameters {
	struct question question; /* the answer's, if the check has no query of its own */
	struct heading section;
	const struct step *answer_step; /* these two are NULL unless it repeats an answer */
	const struct answer_check *answer;
	strings answer_names; /* the columns of `found` */
	strings names;        /* of the values to quote */
};

/* A passage, ready to be searched. */
struct passage_text {
	const char *text;
	reals numbers; /* sorted */
};

/* Some values that could be quoted, under their columns' names. */
struct named_row {
	const struct table *table;
	const struct value *cells;
	bool exact; /* see question_is_exact */
};

static int ascending(const void *a, const void *b)
{
	return ORDER(*(const double *)a, *(const double *)b);
}

static struct passage_text prepare(struct arena *arena, const struct passage *passage)
{
	struct passage_text searched = {passage->text,
	                                prose_numbers(arena, span_of(passage->text))};
	VEC_SORT(&searched.numbers, ascending);
	return searched;
}

/* Of sorted numbers, only the two on either side of the value can be near enough. */
static bool has_number(const struct question *question, size_t column, const reals *numbers,
                       const struct value *value, bool exact)
{
	double wanted = value_real(value);
	size_t low = 0;
	for (size_t high = numbers->count; low < high;) {
		size_t middle = (low + high) / 2;
		if (numbers->items[middle] < wanted)
			low = middle + 1;
		else
			high = middle;
	}
	for (size_t i = low - (low > 0); i <= low && i < numbers->count; i++)
		if (question_accepts(question, column, value,
		                     &(struct value){VALUE_REAL, .real = numbers->items[i]}, exact))
			return true;
	return false;
}

/* NULL if the row lacks that column. */
static const struct value *cell_named(struct named_row row, const char *name)
{
	for (size_t i = 0; i < row.table->columns; i++)
		if (strcmp(row.table->names[i], name) == 0)
			return &row.cells[i];
	return NULL;
}

/* A value that is NULL has nothing to quote. */
static bool quotes_value(const struct parameters *parameters, const struct passage_text *text,
                         struct named_row row, const char *name)
{
	const struct value *value = cell_named(row, name);
	if (!value || value->type == VALUE_NULL)
		return value != NULL;
	if (value->type == VALUE_TEXT)
		return prose_has_phrase(span_of(text->text), value->text);
	return has_number(&parameters->question, question_column(&parameters->question, name),
	                  &text->numbers, value, row.exact);
}

static size_t count_quoted(const struct parameters *parameters, const struct passage_text *text,
                           struct named_row row)
{
	size_t count = 0;
	EACH (name, parameters->names)
		count += quotes_value(parameters, text, row, *name);
	return count;
}

/* One grading of the check. */
struct quoting {
	struct grading *grading;
	const struct parameters *parameters;
	const struct markdown *markdown;
	struct passage_text section;
	struct table right;
	bool exact;
	const struct answer_outcome *answer; /* or NULL */
};

static bool quotes_all(const struct quoting *quoting, const struct passage_text *text,
                       struct named_row row)
{
	return count_quoted(quoting->parameters, text, row) == quoting->parameters->names.count;
}

static bool repeats_answer(const struct quoting *quoting)
{
	const struct table *found = quoting->answer ? &quoting->answer->found : NULL;
	return found && found->rows &&
	       quotes_all(quoting, &quoting->section,
	                  (struct named_row){found, found->cells, quoting->answer->exact});
}

/* The first of the right rows of which the section quotes most. */
static struct named_row nearest_row(const struct quoting *quoting)
{
	assert(quoting->right.rows > 0);
	struct named_row best = {&quoting->right, quoting->right.cells, quoting->exact};
	size_t most = 0;
	for (size_t i = 0; i < quoting->right.rows; i++) {
		struct named_row row = {&quoting->right, table_row(&quoting->right, i),
		                        quoting->exact};
		size_t count = count_quoted(quoting->parameters, &quoting->section, row);
		if (count > most) {
			best = row;
			most = count;
		}
	}
	return best;
}

/* The passage that quotes the first right row, or NULL. Other rows could match by chance. */
static const struct passage *quoting_passage(const struct quoting *quoting)
{
	struct named_row first = {&quoting->right, quoting->right.cells, quoting->exact};
	EACH (passage, quoting->markdown->passages) {
		struct passage_text text = prepare(quoting->grading->arena, passage);
		if (quotes_all(quoting, &text, first))
			return passage;
	}
	return NULL;
}

static struct message explain(const struct quoting *quoting, const strings *lacking)
{
	const struct parameters *parameters = quoting->parameters;
	struct arena *arena = quoting->grading->arena;
	const char *heading = heading_source(arena, &parameters->section);
	if (repeats_answer(quoting))
		return MESSAGE(REPEATS_WRONG_ANSWER, heading,
		               PLAIN(parameters->answer_step->number),
		               answer_question(parameters->answer)->file);
	const struct passage *elsewhere = quoting_passage(quoting);
	if (elsewhere && elsewhere->heading.level)
		return MESSAGE(VALUES_ELSEWHERE, heading_source(arena, &elsewhere->heading),
		               heading);
	if (elsewhere)
		return MESSAGE(VALUES_BEFORE_HEADINGS, heading);
	const char *names = arena_join(arena, lacking, "`, `");
	return parameters->answer ? MESSAGE(LACKS_ANSWER_VALUES, heading, names,
	                                    PLAIN(parameters->answer_step->number))
	                          : MESSAGE(LACKS_VALUES, heading, names);
}

static void report_missing_values(const struct quoting *quoting)
{
	const struct parameters *parameters = quoting->parameters;
	struct named_row nearest = nearest_row(quoting);
	strings lacking = {0};
	EACH (name, parameters->names)
		if (!quotes_value(parameters, &quoting->section, nearest, *name))
			*VEC_PUSH(quoting->grading->arena, &lacking) = *name;
	grading_error(quoting->grading, parameters->question.file, explain(quoting, &lacking));
	EACH (name, lacking)
		question_contrast(quoting->grading, *name, cell_named(nearest, *name), NULL);
}

static void grade_section(struct quoting *quoting)
{
	struct grading *grading = quoting->grading;
	const struct parameters *parameters = quoting->parameters;
	const struct question *question = &parameters->question;
	quoting->answer = parameters->answer ? answer_outcome(grading, parameters->answer) : NULL;
	if ((quoting->answer && quoting->answer->is_right && repeats_answer(quoting)) ||
	    question_waits(grading, question))
		return;
	assert(question->place || quoting->answer);
	quoting->right =
		question->place ? question_rows(grading, question) : quoting->answer->right;
	quoting->exact = question_is_exact(grading, question, &quoting->right);
	if (quoting->right.rows && quotes_all(quoting, &quoting->section, nearest_row(quoting)))
		return;
	struct grading about = question_grading(grading, question);
	if (grading_try(&about, &question->mistakes,
	                quoting->answer ? &quoting->answer->found : NULL, question->file,
	                &(struct message){0}) == MISTAKE_MADE)
		return;
	if (quoting->right.rows)
		report_missing_values(quoting);
	else
		grading_wait(grading, MESSAGE(WAITS_FOR_VALUES, question->file));
}

static void grade_quotes(struct grading *grading, const void *subject)
{
	const struct parameters *parameters = subject;
	const char *file = parameters->question.file;
	struct passage section;
	const struct markdown *markdown =
		document_at(grading->evidence, file, &(struct message){0});
	if (markdown && markdown_section(grading->arena, markdown, &parameters->section, &section))
		grade_section(&(struct quoting){grading, parameters, markdown,
		                                prepare(grading->arena, &section)});
	else
		grading_wait(grading,
		             MESSAGE(WAITS_FOR_SECTION,
		                     heading_source(grading->arena, &parameters->section), file));
}

/* The answer's run, values and tolerance hold unless the check's later keys give others. */
static bool read_answer_step(struct loader *loader, const struct yaml *node, void *target)
{
	struct parameters *parameters = target;
	if (!read_step(loader, node, &parameters->answer_step))
		return false;
	parameters->answer = answer_check_of(parameters->answer_step);
	if (!parameters->answer)
		return REJECT(loader, node, STEP_WITHOUT_CHECK, parameters->answer_step->id,
		              answer_kind.name);
	const struct question *asked = answer_question(parameters->answer);
	parameters->question =
		(struct question){parameters->question.file, asked->step, asked->output,
	                          .columns = asked->columns, .tolerances = asked->tolerances};
	parameters->answer_names = answer_names(loader->arena, parameters->answer, true);
	parameters->names = answer_names(loader->arena, parameters->answer, false);
	return true;
}

static bool read_own_query(struct loader *loader, const struct yaml *node, void *target)
{
	struct parameters *parameters = target;
	parameters->question.tolerances = (struct tolerances){0};
	bool read = question_read_query(loader, node, target);
	parameters->names = parameters->question.columns;
	return read;
}

static bool read_quote_mistakes(struct loader *loader, const struct yaml *node, void *target)
{
	struct parameters *parameters = target;
	question_give_arguments(loader, &parameters->question);
	return read_table_mistakes(loader, node,
	                           parameters->answer ? &parameters->answer_names : NULL,
	                           &parameters->question.mistakes);
}

static bool finish(struct loader *loader, const struct yaml *node, void *target)
{
	const struct parameters *parameters = target;
	return parameters->answer || parameters->question.place ||
	       REJECT(loader, node, NEITHER_KEY, "answer", "equals");
}

static const struct field fields[] = {
	{"file", read_path, offsetof(struct question, file), REQUIRED},
	{"section", read_heading, offsetof(struct parameters, section), REQUIRED},
	{"answer", read_answer_step},
	{"run", question_read_run},
	{"equals", read_own_query},
	{"tolerance", question_read_tolerance},
	{"mistakes", read_quote_mistakes},
	{0},
};

const struct kind quotes_kind = {
	.name = "quotes",
	.title = &M_TITLE_QUOTES,
	.fields = fields,
	.size = sizeof(struct parameters),
	.finish = finish,
	.grade = grade_quotes,
};
