#include "cli/session.h"

#include <unistd.h>

#include "base/limits.h"
#include "checks/kinds.h"
#include "data/student-id.h"
#include "evidence/tables.h"
#include "rubric/builtin.h"
#include "submission/workspace.h"

#include "result/messages/cli.def"
#include "result/messages/own-data.def"

struct rubric *session_load_rubric(const char *name, struct message *why)
{
	struct arena arena = {0};
	struct file file;
	struct rubric *rubric = builtin_or_file(&arena, name, &file, why)
	                                ? rubric_load(&file, kinds, evidence_tables, why)
	                                : NULL;
	arena_free(&arena);
	return rubric;
}

static bool is_in_workspace(const struct rubric *rubric)
{
	EACH (step, rubric->steps)
		EACH (path, step->paths)
			if (access(*path, F_OK) == 0)
				return true;
	return false;
}

bool session_open(struct call *call, struct session *session, struct message *why)
{
	struct arena *arena = &call->arena;
	const char *operand = call->operands.count ? call->operands.items[0] : NULL;
	struct workspace marked = {.rubric = builtin_names(arena).items[0]};
	bool by_setup = workspace_read(arena, operand ? operand : ".", &marked);
	/* A pack that lies in its workspace is graded with that workspace's rubric and data. */
	struct file file;
	if (operand && file_at(arena, operand, &file, why) && file.type == FILE_REGULAR)
		workspace_read(arena, ".", &marked);
	const char *named = call_option(call, "rubric");
	*session = (struct session){.rubric_name = named ? named : marked.rubric, .path = operand};
	session->rubric = session_load_rubric(session->rubric_name, why);
	if (!session->rubric)
		return false;
	if (!operand && (by_setup || is_in_workspace(session->rubric))) {
		session->path = ".";
	} else if (!operand) {
		session->path = session->rubric->workspace;
		workspace_read(arena, session->path, &marked);
	}
	session->data = call_option(call, "data");
	if (!session->data)
		session->data = marked.data ? marked.data : session->rubric->data_folder;
	return true;
}

bool session_has_workspace(const struct session *session, struct message *why)
{
	return session->path != session->rubric->workspace || access(session->path, F_OK) == 0 ||
	       FAIL(why, NO_WORKSPACE, session->path);
}

bool session_own_data(struct call *call, struct own_data_options *options, struct message *why)
{
	const char *typed = call_option(call, "student");
	*options = (struct own_data_options){DEFAULT_SEED,
	                                     typed ? student_id(&call->arena, typed) : NULL};
	if (typed && !options->student)
		return FAIL(why, BAD_STUDENT_ID, typed, PLAIN(LIMIT_STUDENT_ID_BYTES));
	return call_number(call, "seed", 0, INT64_MAX, &options->seed, why);
}
