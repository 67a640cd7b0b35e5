/* skewgrade rubric: tools for those who write rubrics. */
#include "base/text.h"
#include "cli/session.h"
#include "grade/lab.h"
#include "rubric/builtin.h"

#include "result/messages/cli.def"

static bool list(struct call *call, struct buffer *out, struct message *why)
{
	strings names = builtin_names(&call->arena);
	EACH (name, names) {
		struct rubric *rubric = session_load_rubric(*name, why);
		if (!rubric)
			return false;
		text_pad(out, *name, 22);
		buffer_printf(out, " %s\n", rubric->title.in[call->lang]);
		rubric_free(rubric);
	}
	return true;
}

static bool show(struct call *call, const char *name, struct buffer *out, struct message *why)
{
	struct file file;
	struct span text;
	if (!builtin_or_file(&call->arena, name, &file, why) ||
	    !file_read_text(&call->arena, &file, &text, why))
		return false;
	buffer_add(out, text);
	return true;
}

static enum status lint(const struct call *call, const char *name)
{
	struct buffer out = {0};
	struct message why;
	const char *data = call_option(call, "data");
	struct rubric *rubric = session_load_rubric(name, &why);
	struct lab *lab = rubric && data ? lab_open(rubric, data, &why) : NULL;
	bool sound = rubric && (lab || !data);
	if (sound)
		SAY_LINE(&out, call->lang, RUBRIC_IS_SOUND, rubric->file,
		         PLAIN(rubric->steps.count), POINTS(rubric->max_score));
	enum status status = sound ? call_print(call, &out, STATUS_OK) : call_error(call, why);
	lab_free(lab);
	rubric_free(rubric);
	return status;
}

static enum status run(struct call *call)
{
	const char *action = call->operands.items[0];
	const char *name = call->operands.count > 1 ? call->operands.items[1] : NULL;
	struct buffer out = {0};
	struct message why = MESSAGE(WRONG_OPERANDS, call->command->name, call->command->synopsis);
	bool done = false;
	if (strcmp(action, "lint") == 0 && name)
		return lint(call, name);
	if (strcmp(action, "list") == 0 && !name)
		done = list(call, &out, &why);
	else if (strcmp(action, "show") == 0)
		done = show(call, name ? name : builtin_names(&call->arena).items[0], &out, &why);
	return call_print(call, &out, done ? STATUS_OK : call_error(call, why));
}

const struct command rubric_command = {
	.name = "rubric",
	.synopsis = "list | show [NAME] | lint FILE",
	.summary = &M_HELP_RUBRIC,
	.fewest_operands = 1,
	.most_operands = 2,
	.options = {{"data", "DIR", &M_HELP_LINT_DATA}},
	.run = run,
};
