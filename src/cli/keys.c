/* skewgrade keys: finds the hot keys of a column, and predicts a shuffle by it. */

#include "cli/command.h"
#include "keys/report.h"

#include "result/messages/cli.def"
#include "result/messages/keys.def"

/* The default number of partitions is Spark's own, for --salt without --partitions. */
enum { USUAL_TOP = 10, USUAL_PARTITIONS = 200 };

enum { AS_TEXT, AS_JSON };

static bool read_request(const struct call *call, struct keys_request *request, struct message *why)
{
	int64_t top = USUAL_TOP, salts = 0;
	int64_t partitions = call_option(call, "salt") ? USUAL_PARTITIONS : 0;
	static const char *const names[] = {"string", "int", "long"};
	static const enum type_kind types[] = {TYPE_STRING, TYPE_INT, TYPE_LONG, TYPE_UNKNOWN};
	size_t type = COUNT_OF(names);
	if (!call_number(call, "top", 1, MOST_TOP, &top, why) ||
	    !call_number(call, "partitions", 1, MOST_PARTITIONS, &partitions, why) ||
	    !call_number(call, "salt", 2, MOST_SALTS, &salts, why) ||
	    !call_choice(call, "type", names, COUNT_OF(names), &type, why))
		return false;
	*request = (struct keys_request){.paths = call->operands,
	                                 .column = call_option(call, "key"),
	                                 .type = types[type],
	                                 .top = (size_t)top,
	                                 .partitions = (size_t)partitions,
	                                 .salts = (size_t)salts,
	                                 .since = call_option(call, "since")};
	return request->column || FAIL(why, MISSING_OPTION, "key");
}

static enum status run(struct call *call)
{
	static const char *const formats[] = {[AS_TEXT] = "text", [AS_JSON] = "json"};
	const struct report_style style = call_style(call);
	size_t format = AS_TEXT;
	struct keys_request request;
	struct keys keys;
	struct message why;
	struct buffer out = {0};
	if (!call_choice(call, "format", formats, COUNT_OF(formats), &format, &why) ||
	    !read_request(call, &request, &why) ||
	    !keys_diagnose(&call->arena, &request, &keys, &why))
		return call_error_in(call, format == AS_JSON ? &json_format : &text_format, why);
	if (format == AS_JSON)
		keys_write_json(&out, &keys);
	else
		keys_write_text(&out, &keys, &style);
	return call_print(call, &out, STATUS_OK);
}

const struct command keys_command = {
	.name = "keys",
	.synopsis = "FILE... --key COLUMN",
	.summary = &M_HELP_KEYS,
	.fewest_operands = 1,
	.most_operands = ANY_NUMBER,
	.options = {{"key", "COLUMN", &M_HELP_KEYS_KEY},
                    {"partitions", "N", &M_HELP_KEYS_PARTITIONS},
                    {"type", "TYPE", &M_HELP_KEYS_TYPE},
                    {"top", "N", &M_HELP_KEYS_TOP},
                    {"salt", "N", &M_HELP_KEYS_SALT},
                    {"since", "FILE", &M_HELP_KEYS_SINCE},
                    {"format", "FORMAT", &M_HELP_KEYS_FORMAT}},
	.run = run,
};
