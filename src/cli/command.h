/* What a command is to main.c, which parses its options and prints its help from this. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "base/arena.h"
#include "report/report.h"

enum status { STATUS_OK, STATUS_NOT_PASSED, STATUS_ERROR };

enum { MOST_OPTIONS = 16, ANY_NUMBER = 1 << 30 };

struct command_option {
	const char *name;
	const char *argument; /* as help shows it, such as "DIR"; NULL for a flag */
	const struct wording *help;
	/* Unless it is NULL, gives the arguments that help lists after its words. */
	strings (*choices)(struct arena *arena);
};

/* One use of a command. */
struct call {
	const struct command *command;
	strings values[MOST_OPTIONS]; /* one for each time that the option was given */
	strings operands;
	enum lang lang;
	struct arena arena; /* freed when the command returns */
};

struct command {
	const char *name;
	const char *synopsis; /* what follows the name */
	const struct wording *summary;
	size_t fewest_operands, most_operands;
	struct command_option options[MOST_OPTIONS]; /* --lang and --help come by themselves */
	enum status (*run)(struct call *call);
};

/* The arguments of an option that may be repeated. The command must have this option. */
strings call_options(const struct call *call, const char *name);

/* The option's last argument, "" for a flag that was given, or NULL. */
const char *call_option(const struct call *call, const char *name);

/* Reads a whole number within bounds into `number`, which is left alone if there is no option. */
bool call_number(const struct call *call, const char *name, int64_t least, int64_t most,
                 int64_t *number, struct message *why);

/* Finds the option's argument among `count` choices; `choice` is left alone if there is none. */
bool call_choice(const struct call *call, const char *name, const char *const *choices,
                 size_t count, size_t *choice, struct message *why);

/* Prints the message and its hint on standard error, and returns STATUS_ERROR. */
enum status call_error(const struct call *call, struct message why);

/* Writes the text to standard output and frees it. Returns `status`, unless that failed. */
enum status call_print(const struct call *call, struct buffer *text, enum status status);

/* As call_error, and also on standard output if the format has a way to say it. */
enum status call_error_in(const struct call *call, const struct report_format *format,
                          struct message why);

/* The language, and the colour and width that suit standard output. */
struct report_style call_style(const struct call *call);

#endif
