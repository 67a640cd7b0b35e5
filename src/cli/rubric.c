/* skewgrade rubric: tools for those who write rubrics. */
#include <stdlib.h>
#include <unistd.h>

#include "author/cases.h"
#include "author/draft.h"
#include "author/student.h"
#include "base/text.h"
#include "checks/kinds.h"
#include "cli/session.h"
#include "evidence/tables.h"
#include "files/save.h"
#include "grade/reference.h"
#include "rubric/builtin.h"

#include "result/messages/author.def"
#include "result/messages/cli.def"
#include "result/messages/table.def"

static enum status list(struct call *call, const char *const *operands)
{
	(void)operands;
	struct buffer out = {0};
	struct message why;
	strings names = builtin_names(&call->arena);
	EACH (name, names) {
		struct rubric *rubric = session_load_rubric(*name, &why);
		if (!rubric)
			return call_print(call, &out, call_error(call, why));
		text_pad(&out, *name, 22);
		buffer_printf(&out, " %s\n", rubric->title.in[call->lang]);
		rubric_free(rubric);
	}
	return call_print(call, &out, STATUS_OK);
}

static enum status show(struct call *call, const char *const *operands)
{
	const char *name =
		call->operands.count > 1 ? *operands : *builtin_names(&call->arena).items;
	struct buffer out = {0};
	struct message why;
	struct file file;
	struct span text;
	if (!builtin_or_file(&call->arena, name, &file, &why) ||
	    !file_read_text(&call->arena, &file, &text, &why))
		return call_error(call, why);
	buffer_add(&out, text);
	return call_print(call, &out, STATUS_OK);
}

/* Adds what only the data can show. Returns whether the rubric can grade on it. */
static bool lint_with_data(struct arena *arena, const struct rubric *rubric, const char *data,
                           faults *found)
{
	struct message why;
	struct lab *lab = lab_open(rubric, data, &why);
	if (!lab) {
		*VEC_PUSH(arena, found) = why;
		return false;
	}
	for (size_t i = 0; i < rubric->expected.count; i++) {
		const struct expected *expected = &rubric->expected.items[i];
		why = MESSAGE(EXPECTED_EMPTY, expected->name);
		if (!lab->expected[i].rows)
			*VEC_PUSH(arena, found) = rubric_blame(rubric, expected->line, &why);
	}
	for (size_t i = 0; i < rubric->expected_uses.count; i++) {
		const struct reference *reference = &lab->references[i];
		if (!reference->too_long)
			continue;
		why = MESSAGE(EXPECTED_TOO_LONG, reference->too_long);
		*VEC_PUSH(arena, found) = rubric_blame(rubric, reference->expected->line, &why);
	}
	lab_free(lab);
	return true;
}

static int by_place(const void *left, const void *right)
{
	const struct message *a = left;
	const struct message *b = right;
	int order = strverscmp(a->place, b->place);
	return order ? order : memcmp(a->arguments, b->arguments, sizeof(a->arguments));
}

static enum status lint(struct call *call, const char *const *operands)
{
	const char *data = call_option(call, "data");
	struct buffer out = {0};
	struct message why;
	struct file file;
	faults found = {0};
	if (!builtin_or_file(&call->arena, *operands, &file, &why))
		return call_error(call, why);
	struct rubric *rubric = rubric_lint(&file, kinds, evidence_tables, &call->arena, &found);
	bool grades = rubric && (!data || lint_with_data(&call->arena, rubric, data, &found));
	VEC_SORT(&found, by_place);
	EACH (fault, found)
		call_error(call, *fault);
	if (grades && !found.count)
		SAY_LINE(&out, call->lang, RUBRIC_IS_SOUND, rubric->file,
		         PLAIN(rubric->steps.count), POINTS(rubric->max_score));
	else if (grades)
		SAY_LINE(&out, call->lang, LINT_STILL_GRADES, PLAIN(found.count));
	rubric_free(rubric);
	return call_print(call, &out,
	                  !grades       ? STATUS_ERROR
	                  : found.count ? STATUS_NOT_PASSED
	                                : STATUS_OK);
}

static enum status test(struct call *call, const char *const *operands)
{
	struct buffer out = {0};
	struct message why;
	struct rubric *rubric = session_load_rubric(operands[0], &why);
	if (!rubric)
		return call_error(call, why);
	const char *beside = arena_printf(&call->arena, "%s/data", operands[1]);
	const char *data = call_option(call, "data");
	if (!data)
		data = access(beside, F_OK) == 0 ? beside : rubric->data_folder;
	struct lab *lab = lab_open(rubric, data, &why);
	size_t differing = 0;
	enum status status =
		!lab || !cases_test(lab, operands[1], &out, call->lang, &differing, &why)
			? call_error(call, why)
		: differing ? STATUS_NOT_PASSED
			    : STATUS_OK;
	lab_free(lab);
	rubric_free(rubric);
	return call_print(call, &out, status);
}

/* Saves the rubric once all of it has compiled, and says what it is worth. */
static bool save_rubric(struct call *call, struct span text, struct buffer *out,
                        struct message *why)
{
	const char *path = call_option(call, "output");
	struct file file = file_in_memory(path, text);
	faults found = {0};
	struct rubric *rubric = rubric_lint(&file, kinds, evidence_tables, &call->arena, &found);
	if (!rubric)
		*why = found.items[0];
	bool saved = rubric && save_file(path, SAVED_RECORDED, text, why);
	int pending = 0;
	if (saved) {
		SAY_LINE(out, call->lang, RUBRIC_WRITTEN, path, PLAIN(rubric->steps.count),
		         POINTS(rubric->max_score));
		EACH (step, rubric->steps)
			EACH (check, step->checks)
				if (check->kind == &hidden_kind || check->kind == &manual_kind)
					pending += check->points;
	}
	if (pending)
		SAY_LINE(out, call->lang, RUBRIC_WRITTEN_PENDING, POINTS(pending));
	rubric_free(rubric);
	return saved;
}

static bool may_save(const struct call *call, struct message *why)
{
	const char *path = call_option(call, "output");
	return path ? save_allowed(path, SAVED_RECORDED, why) : FAIL(why, MISSING_OPTION, "output");
}

static enum status draft(struct call *call, const char *const *operands)
{
	struct draft_request request = {*operands, call_option(call, "data"),
	                                call_option(call, "events"), call_option(call, "output"),
	                                call->lang};
	struct buffer text = {0};
	struct buffer out = {0};
	struct message why = MESSAGE(MISSING_OPTION, "data");
	bool saved = request.data && may_save(call, &why) &&
	             draft_write(&request, &text, &out, &why) &&
	             save_rubric(call, buffer_span(&text), &out, &why);
	buffer_free(&text);
	return call_print(call, &out, saved ? STATUS_OK : call_error(call, why));
}

static enum status student(struct call *call, const char *const *operands)
{
	const char *data = call_option(call, "data");
	struct buffer text = {0};
	struct buffer out = {0};
	struct message why;
	struct rubric *rubric = may_save(call, &why) ? session_load_rubric(*operands, &why) : NULL;
	struct lab *lab = NULL;
	bool ready = rubric &&
	             (!rubric->copy_of || FAIL(&why, COPY_CANNOT, *operands, "rubric student")) &&
	             (!data || (lab = lab_open(rubric, data, &why)));
	if (ready)
		student_copy(rubric, lab, &text, &out, call->lang);
	bool saved = ready && save_rubric(call, buffer_span(&text), &out, &why);
	if (!saved)
		buffer_free(&out);
	enum status status = saved ? STATUS_OK : call_error(call, why);
	buffer_free(&text);
	lab_free(lab);
	rubric_free(rubric);
	return call_print(call, &out, status);
}

static const struct action {
	const char *name;
	size_t fewest_operands, most_operands; /* after the name */
	size_t options; /* it takes so many of the command's, from the first */
	enum status (*run)(struct call *call, const char *const *operands);
} actions[] = {
	{"list", 0, 0, 0, list}, {"show", 0, 1, 0, show},   {"lint", 1, 1, 1, lint},
	{"test", 2, 2, 1, test}, {"draft", 1, 1, 3, draft}, {"student", 1, 1, 2, student},
};

static enum status run_action(struct call *call, const struct action *action)
{
	for (const struct command_option *option = call->command->options + action->options;
	     option->name; option++)
		if (call_option(call, option->name))
			return call_error(
				call, MESSAGE(OPTION_NOT_FOR_ACTION, option->name, action->name));
	return action->run(call, call->operands.items + 1);
}

static enum status run(struct call *call)
{
	size_t count = call->operands.count - 1;
	for (const struct action *action = actions; action < actions + COUNT_OF(actions); action++)
		if (strcmp(action->name, call->operands.items[0]) == 0 &&
		    count >= action->fewest_operands && count <= action->most_operands)
			return run_action(call, action);
	return call_error(call,
	                  MESSAGE(WRONG_OPERANDS, call->command->name, call->command->synopsis));
}

const struct command rubric_command = {
	.name = "rubric",
	.synopsis =
		"list | show [NAME] | lint FILE | test FILE CASES | draft SOLUTION | student FILE",
	.summary = &M_HELP_RUBRIC,
	.fewest_operands = 1,
	.most_operands = 3,
	.options = {{"data", "DIR", &M_HELP_AUTHOR_DATA},
                    {"output", "FILE", &M_HELP_AUTHOR_OUTPUT},
                    EVENTS_OPTION},
	.run = run,
};
