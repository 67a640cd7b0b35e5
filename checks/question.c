#include "checks/question.h"

#include <math.h>

#include "base/json.h"
#include "base/text.h"
#include "checks/program.h"
#include "table/literal.h"
#include "table/scale.h"

#include "result/messages/checks.def"
#include "result/messages/grade.def"
#include "result/messages/rubric.def"

bool question_read_run(struct loader *loader, const struct yaml *node, void *target)
{
	struct question *question = target;
	EACH (output, loader->rubric->outputs) {
		if (node->text && strcmp(output->path, node->text) == 0) {
			question->output = output;
			question->step = *VEC_PUSH(loader->arena, &loader->check->needs) =
				output->step;
			return true;
		}
	}
	if (!read_step(loader, node, &question->step))
		return false;
	question->output = question->step->output;
	return question->step->app || REJECT(loader, node, STEP_WITHOUT_RUN, question->step->id);
}

void question_give_arguments(struct loader *loader, const struct question *question)
{
	loader->arguments = (arguments){0};
	*VEC_PUSH(loader->arena, &loader->arguments) =
		argument_from_text(loader->arena, "file", question->file);
	if (question->step)
		arguments_add_step(loader->arena, &loader->arguments, question->step,
		                   question->output);
}

bool question_read_query(struct loader *loader, const struct yaml *node, void *target)
{
	struct question *question = target;
	question->place = node;
	question_give_arguments(loader, question);
	bool fine = query_read(loader, node, &question->query, &question->columns);
	question->tables = loader->check->tables_read;
	return fine;
}

size_t question_column(const struct question *question, const char *name)
{
	size_t column = SIZE_MAX;
	strings_find(&question->columns, name, &column);
	return column;
}

bool question_read_tolerance(struct loader *loader, const struct yaml *node, void *target)
{
	struct question *question = target;
	struct tolerances *tolerances = &question->tolerances;
	*tolerances = (struct tolerances){0};
	if (!tolerance_is_by_column(node, &question->columns))
		return tolerance_read(loader, node, &tolerances->fractions);
	tolerances->by_column =
		arena_array(loader->arena, question->columns.count, sizeof(struct tolerance));
	EACH (child, node->children) {
		struct yaml key = yaml_key(child);
		size_t column = 0;
		if (!read_choice(loader, &key, &question->columns, &column) ||
		    !tolerance_read(loader, child, &tolerances->by_column[column]))
			return false;
	}
	return true;
}

struct grading question_grading(const struct grading *grading, const struct question *question)
{
	struct grading about = *grading;
	if (question->step) {
		about.step = question->step;
		about.output = question->output;
		about.run = evidence_run(about.evidence, about.step, about.output);
	}
	return about;
}

bool question_waits(struct grading *grading, const struct question *question)
{
	if (!question->step || question_grading(grading, question).run.app)
		return false;
	grading_wait(grading, question->output
	                              ? MESSAGE(WAITS_FOR_STEP, PLAIN(question->step->number),
	                                        question->output->path)
	                              : MESSAGE(WAITS_FOR_APP, question->step->app));
	return true;
}

struct table question_rows(const struct grading *grading, const struct question *question)
{
	struct table none = {question->columns.items, question->columns.count};
	struct grading about = question_grading(grading, question);
	if (question->step && !about.run.app)
		return none;
	struct scope scope = scope_of(about.evidence, about.step, about.output, about.run);
	scope.lacks_tasks = query_misses_tasks(question->query, &question->tables, &scope);
	struct table rows;
	struct message why;
	sql_set_scope(grading->lab->sql, &scope);
	bool answered = sql_table(grading->lab->sql, question->query, &grading->evidence->arena,
	                          &rows, &why);
	sql_set_scope(grading->lab->sql, NULL);
	if (!answered)
		*grading->broken = yaml_blame(question->place, &why);
	return answered && !scope.lacks_tasks ? rows : none;
}

/* In the form that a student's text has once it is read: plain, trimmed, and a list unspaced. */
static const char *comparable(struct arena *arena, const struct value *value)
{
	struct span text = text_trim(span_of(text_plain(arena, value->text)));
	cJSON *list = span_starts(text, "[") ? json_parse(text, &(size_t){0}) : NULL;
	char *printed = list ? allocated(cJSON_PrintUnformatted(list)) : NULL;
	const char *copy = arena_span(arena, printed ? span_of(printed) : text);
	cJSON_free(printed);
	cJSON_Delete(list);
	return copy;
}

bool question_is_exact(const struct grading *grading, const struct question *question,
                       const struct table *right)
{
	for (size_t i = 0; i < right->rows * right->columns; i++) {
		const struct value *cell = &right->cells[i];
		if (cell->type == VALUE_REAL &&
		    decimal_is_long(cell->real, real_scale(cell->real))) {
			struct grading about = question_grading(grading, question);
			return !program_uses_doubles(&about);
		}
	}
	return false;
}

bool question_accepts(const struct question *question, size_t column, const struct value *right,
                      const struct value *given, bool exact)
{
	if (right->type == VALUE_NULL || given->type == VALUE_NULL)
		return right->type == given->type;
	/* SQL has the data's booleans and times as text, and JSON spells them in its own ways. */
	struct value flags[2] = {[1] = *given};
	int64_t times[2];
	if (answer_boolean(right, &flags[0]) &&
	    (given->type == VALUE_INTEGER || answer_boolean(given, &flags[1])))
		return flags[0].integer == flags[1].integer;
	/* In SQL a comparison gives the same 1 as a count, so true can't be called wrong. */
	if (value_is_number(right) && answer_boolean(given, &flags[1]))
		given = &flags[1];
	if (right->type == VALUE_TEXT && given->type == VALUE_TEXT &&
	    literal_time(right->text, &times[0]) && literal_time(given->text, &times[1]))
		return times[0] == times[1];
	if (right->type == VALUE_TEXT || given->type == VALUE_TEXT) {
		struct arena arena = {0};
		struct value texts[] = {
			{VALUE_TEXT, .text = value_text(right, (char[NUMBER_SIZE]){0})},
			{VALUE_TEXT, .text = value_text(given, (char[NUMBER_SIZE]){0})}};
		bool same =
			strcmp(comparable(&arena, &texts[0]), comparable(&arena, &texts[1])) == 0;
		arena_free(&arena);
		return same;
	}
	struct column_rule rule = {0};
	if (question->tolerances.by_column)
		rule.tolerance = question->tolerances.by_column[column];
	else if (right->type == VALUE_REAL)
		rule.tolerance = question->tolerances.fractions;
	if (right->type == VALUE_INTEGER && !has_tolerance(&rule.tolerance))
		return value_real(right) == value_real(given);
	rule.scale = has_tolerance(&rule.tolerance) ? 0 : real_scale(value_real(right));
	/* A number with further places is a double, whatever the program says. */
	double factor = scale_factor(rule.scale);
	rule.exact = exact && rint(value_real(given) * factor) / factor == value_real(given);
	return values_match(&rule, right, given);
}

static const char *spelt(struct arena *arena, const struct value *value)
{
	char digits[NUMBER_SIZE];
	return value->type == VALUE_NULL ? "null" : arena_span(arena, value_text(value, digits));
}

void question_contrast(struct grading *grading, const char *name, const struct value *right,
                       const struct value *given)
{
	grading_contrast(grading, name, spelt(grading->arena, right),
	                 given ? spelt(grading->arena, given) : "-");
}
