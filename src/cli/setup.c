/* skewgrade setup: readies a lab VM, and overwrites nothing. */
#include <stdio.h>
#include <unistd.h>

#include "cli/session.h"
#include "data/install.h"
#include "grade/own-data.h"
#include "rubric/builtin.h"
#include "spark/conf.h"
#include "submission/workspace.h"

#include "result/messages/cli.def"
#include "result/messages/files.def"
#include "result/messages/setup.def"

struct setup {
	struct call *call;
	struct session session;
	struct own_data_options own;
	bool kept_data;
	struct buffer out;
	struct message why;
};

static void tell(struct setup *setup, struct message message)
{
	message_line(&setup->out, setup->call->lang, message);
}

static bool exists(const char *path)
{
	return access(path, F_OK) == 0;
}

static const char *data_path(struct setup *setup, const struct source *source)
{
	return arena_printf(&setup->call->arena, "%s/%s", setup->session.data, source->file);
}

/* Keeps data that is there already, but fails if the options ask for other data than that. */
static bool provide_source(struct setup *setup, const struct source *source, int64_t seed)
{
	const char *path = data_path(setup, source);
	const char *student = setup->own.student;
	bool existed = exists(path);
	setup->kept_data |= existed && source->generate;
	bool needed =
		!existed || (source->generate && (student || call_option(setup->call, "seed")));
	struct generated generated = {0};
	bool fine = !needed || source_generate(source, seed, GENERATE_ALL, &generated, &setup->why);
	const char *other =
		fine && existed ? generated_differs(&generated, setup->session.data) : NULL;
	if (other)
		fine = FAIL(&setup->why, SETUP_OTHER_DATA, other,
		            arena_printf(&setup->call->arena, "--seed %s%s%s",
		                         PLAIN(setup->own.seed), student ? " --student " : "",
		                         student ? student : ""));
	else if (fine && !existed)
		fine = generated_install(&generated, source, setup->session.data, &setup->why);
	generated_free(&generated);
	if (fine)
		tell(setup, existed ? MESSAGE(SETUP_KEPT, path) : MESSAGE(SETUP_MADE, path));
	return fine;
}

/* Generates all the data files or none, as a new one might not match those that are there. */
static bool may_make_data(struct setup *setup)
{
	const char *present = NULL;
	const char *absent = NULL;
	EACH (source, setup->session.rubric->sources) {
		const char *path = data_path(setup, source);
		if (!source->generate && !exists(path))
			return FAIL(&setup->why, SETUP_NO_GENERATOR, path);
		if (source->generate)
			*(exists(path) ? &present : &absent) = path;
	}
	return !present || !absent || FAIL(&setup->why, SETUP_PARTIAL_DATA, present, absent);
}

static bool make_data(struct setup *setup)
{
	const struct rubric *rubric = setup->session.rubric;
	int64_t seed = setup->own.seed;
	if (setup->own.student) {
		struct lab *lab =
			own_data_lab(rubric, setup->own.seed, setup->own.student, &setup->why);
		if (!lab)
			return false;
		seed = lab->seed;
		lab_free(lab);
	}
	bool fine = may_make_data(setup);
	EACH (source, rubric->sources)
		fine = fine && provide_source(setup, source, seed);
	return fine;
}

/* When setup is run again without --student, the workspace keeps the ID that it has. */
static const char *student_of(struct setup *setup, const struct workspace *workspace)
{
	struct workspace before;
	if (setup->own.student || !workspace_read(&setup->call->arena, workspace->path, &before))
		return setup->own.student;
	return setup->kept_data && strcmp(before.data, workspace->data) == 0 ? before.student
	                                                                     : NULL;
}

static bool make_workspace(struct setup *setup, const char *path, struct workspace *workspace)
{
	struct arena *arena = &setup->call->arena;
	const struct session *session = &setup->session;
	const char *events = arena_printf(arena, "%s/events", path);
	bool existed = exists(events);
	if (!file_make_folder(events, &setup->why))
		return false;
	tell(setup, existed ? MESSAGE(SETUP_KEPT, events) : MESSAGE(SETUP_MADE, events));
	*workspace = (struct workspace){workspace_resolve(arena, path), session->rubric_name,
	                                workspace_resolve(arena, session->data)};
	/* A lab without tables has no folder of data, but a marker must name one. */
	if (!workspace->data && *session->data == '/')
		workspace->data = session->data;
	else if (!workspace->data)
		workspace->data =
			arena_printf(arena, "%s/%s", workspace_resolve(arena, "."), session->data);
	if (!builtin_exists(session->rubric_name))
		workspace->rubric = workspace_resolve(arena, session->rubric_name);
	workspace->student = student_of(setup, workspace);
	if (workspace->student)
		tell(setup, MESSAGE(SETUP_OWN_DATA, workspace->student));
	return workspace_mark(workspace, &setup->why);
}

static bool append(struct setup *setup, const char *path, const char *lines)
{
	if (!file_make_parent(&setup->call->arena, path, &setup->why))
		return false;
	FILE *file = fopen(path, "ae");
	if (!file)
		return false;
	bool written = fprintf(file, "\n# skewgrade grades from the event logs.\n%s", lines) > 0;
	return fclose(file) == 0 && written;
}

/* The folder is a plain path, as Spark would not take a URI with a space in it. */
static void turn_on_logging(struct setup *setup, const char *workspace)
{
	struct arena *arena = &setup->call->arena;
	struct conf conf = conf_find(arena);
	const char *lines = arena_printf(
		arena, "spark.eventLog.enabled true\nspark.eventLog.dir %s/events\n", workspace);
	bool may_edit = conf.path && !conf.configures_logs && !call_option(setup->call, "no-spark");
	if (conf.logs && exists(conf.events)) {
		tell(setup, MESSAGE(SETUP_LOGS_ALREADY_ON, conf.events));
	} else if (may_edit && append(setup, conf.path, lines)) {
		tell(setup, MESSAGE(SETUP_LOGS_TURNED_ON, conf.path));
	} else {
		tell(setup,
		     MESSAGE(SETUP_LOGS_BY_HAND,
		             conf.path ? conf.path : "$SPARK_HOME/conf/spark-defaults.conf"));
		buffer_printf(&setup->out, "\n%s\n", lines);
	}
}

static bool set_up(struct setup *setup)
{
	const strings *operands = &setup->call->operands;
	const char *path = operands->count ? operands->items[0] : setup->session.rubric->workspace;
	struct workspace workspace;
	if (!make_data(setup) || !make_workspace(setup, path, &workspace))
		return false;
	turn_on_logging(setup, workspace.path);
	tell(setup, MESSAGE(SETUP_NEXT, workspace.path));
	return true;
}

static enum status run(struct call *call)
{
	struct setup setup = {call};
	bool done = session_own_data(call, &setup.own, &setup.why) &&
	            session_open(call, &setup.session, &setup.why) && set_up(&setup);
	enum status status = call_print(call, &setup.out, STATUS_OK);
	/* The rubric's folders are often root's, so this fault gets a hint of its own. */
	if (setup.why.wording == &M_FILE_WRITE_FAILED)
		setup.why.wording = &M_SETUP_WRITE_FAILED;
	if (!done)
		status = call_error(call, setup.why);
	rubric_free(setup.session.rubric);
	return status;
}

const struct command setup_command = {
	.name = "setup",
	.synopsis = "[WORKSPACE]",
	.summary = &M_HELP_SETUP,
	.most_operands = 1,
	.options = {{"seed", "N", &M_HELP_SEED},
                    {"student", "ID", &M_HELP_SETUP_STUDENT},
                    {"no-spark", NULL, &M_HELP_NO_SPARK},
                    RUBRIC_OPTION,
                    DATA_OPTION},
	.run = run,
};
