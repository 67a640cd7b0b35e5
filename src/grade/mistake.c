#include "grade/mistake.h"

#include <strings.h>

#include "rubric/query.h"
#include "table/difference.h"

static bool is_true(const struct value *value)
{
	return value->type == VALUE_INTEGER ? value->integer != 0
	       : value->type == VALUE_REAL  ? value->real != 0
	                                    : value->type == VALUE_TEXT;
}

/* A column after the first, or else an argument. An unknown value is a question mark. */
static const char *parameter_text(struct arena *arena, const struct mistake *mistake,
                                  const struct table *answer, const char *name)
{
	char digits[NUMBER_SIZE];
	for (size_t i = 1; mistake->when && i < answer->columns; i++)
		if (strcasecmp(answer->names[i], name) == 0)
			return answer->rows && answer->cells[i].type != VALUE_NULL
			               ? arena_span(arena, value_text(&answer->cells[i], digits))
			               : "?";
	const struct argument *argument = argument_find(&mistake->arguments, span_of(name));
	return argument ? argument->text : "?";
}

static const struct chain_node *named_node(const struct chain *chain, const struct table *answer)
{
	for (size_t i = 1; chain && answer->rows && i < answer->columns; i++) {
		const struct value *id = &answer->cells[i];
		if (strcasecmp(answer->names[i], "node") == 0 && id->type == VALUE_INTEGER &&
		    (uint64_t)id->integer < chain->nodes.count)
			return &chain->nodes.items[id->integer];
	}
	return NULL;
}

static bool run_lacks_tasks(struct run run)
{
	bool lacks = run.app && (run.app->lacks_events || run.app->lacking.count);
	if (run.chain)
		EACH (link, run.chain->links)
			lacks |= run_lacks_tasks((struct run){link->execution.app});
	return lacks;
}

bool query_misses_tasks(const char *query, const strings *tables, const struct scope *scope)
{
	struct evidence *evidence = scope->evidence;
	if (!evidence || !(strings_have_caseless(tables, "builtin_tasks") ||
	                   (strings_have_caseless(tables, "tasks") &&
	                    !rubric_has_table(evidence->rubric, "tasks"))))
		return false;
	bool lacks = run_lacks_tasks(scope->run);
	if (!scope->output && !strings_have_caseless(tables, "graded"))
		EACH (step, evidence->rubric->steps)
			lacks |= run_lacks_tasks(evidence_run(evidence, step, step->output));
	return lacks && !strcasestr(query, "lacks_tasks");
}

/*
 * Runs one of the mistake's queries, and gives MISTAKE_NONE if its answer can be trusted. `found`
 * is the name under which SQLite has the student's table, or NULL.
 */
static enum mistake_outcome ask(struct arena *arena, struct lab *lab, const char *found,
                                const struct mistake *mistake, const char *query,
                                struct subject *subject, struct table *answer,
                                struct message *message)
{
	subject->scope.lacks_tasks = query_misses_tasks(query, &mistake->tables, &subject->scope);
	subject->scope.unreadable = NULL;
	if (found)
		query = query_rename_table(arena, query, "found", found);
	bool answered = sql_table(lab->sql, query, arena, answer, message);
	if (subject->scope.lacks_tasks)
		return MISTAKE_UNKNOWABLE;
	if (subject->scope.unreadable) {
		*message = *subject->scope.unreadable;
		return MISTAKE_MADE;
	}
	if (!answered) {
		*message = yaml_blame(mistake->place, message);
		return MISTAKE_BROKEN;
	}
	return MISTAKE_NONE;
}

static enum mistake_outcome try_one(struct arena *arena, struct lab *lab, const char *found,
                                    const struct mistake *mistake, struct subject *subject,
                                    struct message *message)
{
	struct evidence *evidence = subject->scope.evidence;
	EACH (argument, mistake->arguments)
		if (argument->is_file && evidence &&
		    !evidence_file(evidence, argument->text, message))
			return MISTAKE_MADE;
	struct table answer;
	enum mistake_outcome outcome = MISTAKE_NONE;
	if (mistake->only_if) {
		outcome = ask(arena, lab, found, mistake, mistake->only_if, subject, &answer,
		              message);
		if (outcome != MISTAKE_NONE || !answer.rows || !is_true(answer.cells))
			return outcome;
	}
	outcome = ask(arena, lab, found, mistake, mistake->when ? mistake->when : mistake->gives,
	              subject, &answer, message);
	if (outcome != MISTAKE_NONE)
		return outcome;
	bool made = mistake->when
	                    ? (answer.rows && is_true(answer.cells)) != mistake->required
	                    : subject->comparison && answer.columns == subject->found->columns &&
	                              table_has_rows(arena, subject->comparison, &answer,
	                                             subject->found);
	struct mistake_counts *counts = &lab->mistake_counts[mistake->index];
	counts->tried++;
	counts->answered += answer.rows && (mistake->gives || answer.cells->type != VALUE_NULL);
	counts->fired += made;
	if (!made)
		return MISTAKE_NONE;
	subject->about = named_node(subject->scope.run.chain, &answer);
	strings texts = {0};
	EACH (name, mistake->parameters)
		*VEC_PUSH(arena, &texts) = parameter_text(arena, mistake, &answer, *name);
	*message = message_make(&mistake->wording, texts.items, texts.count);
	return MISTAKE_MADE;
}

enum mistake_outcome mistake_find(struct lab *lab, const mistakes *list, struct subject *subject,
                                  size_t *at, struct message *message)
{
	struct arena arena = {0};
	const char *found = NULL;
	if (subject->found && list->count) {
		struct table table = table_for_sql(&arena, subject->found);
		if (!(found = sql_show_rows(lab->sql, &table, message))) {
			arena_free(&arena);
			return MISTAKE_BROKEN;
		}
	}
	sql_set_scope(lab->sql, &subject->scope);
	enum mistake_outcome outcome = MISTAKE_NONE;
	for (; *at < list->count; ++*at)
		if ((outcome = try_one(&arena, lab, found, list->items[*at], subject, message)) !=
		    MISTAKE_NONE)
			break;
	sql_set_scope(lab->sql, NULL);
	arena_free(&arena);
	return outcome;
}
