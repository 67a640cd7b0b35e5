/* skewgrade watch: grades a workspace whenever it changes. */
#include "watch/watch.h"

#include "cli/session.h"
#include "rubric/builtin.h"
#include "watch/publisher.h"

#include "result/messages/cli.def"
#include "result/messages/watch.def"

enum { USUAL_QUIET_SECONDS = 60, LONGEST_QUIET_SECONDS = 86400 };
enum { AS_TEXT, AS_JSON };

/* Decided anew each time, as `check` would: setup may run only after the daemon has started. */
static bool locate(const void *context, struct arena *arena, struct watch_target *target,
                   struct message *why)
{
	struct call call = *(const struct call *)context;
	struct session session;
	call.arena = *arena;
	bool found = session_open(&call, &session, why) && session_has_workspace(&session, why);
	*arena = call.arena;
	*target = (struct watch_target){builtin_exists(session.rubric_name) ? NULL
	                                                                    : session.rubric_name,
	                                session.rubric, session.data, session.path};
	return found;
}

static enum status run(struct call *call)
{
	static const char *const formats[] = {[AS_TEXT] = "text", [AS_JSON] = "json"};
	size_t format = AS_TEXT;
	int64_t quiet = USUAL_QUIET_SECONDS;
	struct message why;
	if (!call_choice(call, "format", formats, COUNT_OF(formats), &format, &why) ||
	    !call_number(call, "quiet-time", 0, LONGEST_QUIET_SECONDS, &quiet, &why))
		return call_error(call, why);
	struct watch_options options = {
		.locate = locate,
		.context = call,
		.guesses_path = call->operands.count == 0,
		.events = call_option(call, "events"),
		.status_file = call_option(call, "status"),
		.quiet_seconds = (int)quiet,
		.poll = call_option(call, "poll") != NULL,
		.json = format == AS_JSON,
		.style = call_style(call),
	};
	const char *status = options.status_file;
	if (status && !save_allowed_keeping(status, publisher_status_kind(status), &why))
		return call_error(call, why);
	return watch_run(&options, &why) ? STATUS_OK : call_error(call, why);
}

const struct command watch_command = {
	.name = "watch",
	.synopsis = "[WORKSPACE]",
	.summary = &M_HELP_WATCH,
	.most_operands = 1,
	.options = {{"format", "text|json", &M_HELP_WATCH_FORMAT},
                    {"status", "FILE", &M_HELP_STATUS},
                    {"poll", NULL, &M_HELP_POLL},
                    {"quiet-time", "SECONDS", &M_HELP_QUIET_TIME},
                    RUBRIC_OPTION,
                    DATA_OPTION,
                    EVENTS_OPTION},
	.run = run,
};
