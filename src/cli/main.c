/*
 * skewgrade grades Spark labs from evidence. Data flows one way: files, then evidence (tables
 * and runs), then checks, then a result, then a report. Includes point down this list.
 *
 *	cli/        one file for each command: options in, exit status out
 *	watch/      the daemon's loop and its board
 *	class/      batch: workers, gradebook, marks, lateness, its pages
 *	lms/        one file for each platform: its downloads, its roster, its feedback
 *	copying/    evidence of copying
 *	author/     tools for a rubric's author: draft, test, the students' copy
 *	explain/    diagnosing a log, with its reports
 *	keys/       hot keys, with its reports
 *	report/     one file for each format of a result; what all pages share
 *	../checks/  one file for each kind of check
 *	grade/      runs a rubric's checks on evidence
 *	evidence/   what a submission shows, as tables; which run made which output
 *	submission/ a student's files: the workspace, its outputs and logs; packing
 *	rubric/     YAML to a validated rubric
 *	data/       a lab's data: load, roll up, generate
 *	sql/        the SQLite sandbox and its functions
 *	spark/      event logs to applications, queries, jobs, plans, stages and settings
 *	table/      typed tables from CSV, JSON Lines, text and Parquet; the comparer
 *	files/      folders, archives and codecs
 *	result/     results, and every message in both languages
 *	base/       memory, threads, text, numbers, JSON and limits
 *
 * This file picks the command and parses its options.
 */
#include <fcntl.h>
#include <getopt.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/command.h"

#include "result/messages/cli.def"

#define COMMAND(name) extern const struct command name##_command;
#include "cli/commands.def"
#undef COMMAND

#define COMMAND(name) &name##_command,
static const struct command *const commands[] = {
#include "cli/commands.def"
};

/* What getopt_long returns. A command's own options follow OPTION_FIRST. */
enum { OPERAND = 1, OPTION_HELP = 'h', OPTION_LANG = 256, OPTION_VERSION, OPTION_FIRST };

enum request { REQUEST_RUN, REQUEST_HELP, REQUEST_VERSION };

/* The variables are read as gettext reads them, but no locale need be installed. */
static enum lang lang_from_environment(void)
{
	static const char *const variables[] = {"LC_ALL", "LC_MESSAGES", "LANG"};
	const char *locale = NULL;
	for (size_t i = 0; i < COUNT_OF(variables) && !(locale && *locale); i++)
		locale = getenv(variables[i]);
	if (locale && (strcmp(locale, "C") == 0 || strcmp(locale, "POSIX") == 0))
		return LANG_EN;
	const char *preferred = getenv("LANGUAGE");
	if (preferred && *preferred)
		locale = preferred;
	bool korean = locale && starts_with(locale, "ko") && strchr("_.:-@", locale[2]);
	return korean ? LANG_KO : LANG_EN;
}

static bool choose_lang(struct call *call, const char *name, struct message *why)
{
	for (enum lang lang = 0; lang < LANG_COUNT; lang++) {
		if (strcmp(name, lang_names[lang]) == 0) {
			call->lang = lang;
			return true;
		}
	}
	return FAIL(why, BAD_CHOICE, "lang", "en, ko", name);
}

static void help_row(struct buffer *out, const struct call *call, const char *term, size_t width,
                     const struct wording *help, strings choices)
{
	buffer_puts(out, "  ");
	text_pad(out, term, width);
	buffer_printf(out, " %s", help->text.in[call->lang]);
	EACH (choice, choices)
		buffer_printf(out, "%s %s", choice == choices.items ? "" : ",", *choice);
	buffer_putc(out, '\n');
}

static void help_option(struct buffer *out, struct call *call, const struct command_option *option)
{
	const char *argument = option->argument ? option->argument : "";
	help_row(out, call, arena_printf(&call->arena, "--%s %s", option->name, argument), 20,
	         option->help, option->choices ? option->choices(&call->arena) : (strings){0});
}

static void help(struct buffer *out, struct call *call)
{
	const struct command *command = call->command;
	SAY(out, call->lang, HELP_USAGE, command ? command->name : "COMMAND",
	    command ? command->synopsis : "[OPERAND]...");
	buffer_printf(out, "\n%s\n\n",
	              (command ? command->summary : &M_HELP_PROGRAM)->text.in[call->lang]);
	for (size_t i = 0; !command && i < COUNT_OF(commands); i++)
		help_row(out, call, commands[i]->name, 8, commands[i]->summary, (strings){0});
	buffer_puts(out, command ? "" : "\n");
	for (size_t i = 0; command && i < MOST_OPTIONS && command->options[i].name; i++)
		help_option(out, call, &command->options[i]);
	help_option(out, call, &(struct command_option){"lang", "en|ko", &M_HELP_LANG});
	help_option(out, call, &(struct command_option){"help", NULL, &M_HELP_HELP});
	help_option(out, call, &(struct command_option){"version", NULL, &M_HELP_VERSION});
	buffer_printf(out, "\n%s\n", M_HELP_MORE.text.in[call->lang]);
}

static enum status print_help_or_version(struct call *call, enum request request)
{
	struct buffer out = {0};
	if (request == REQUEST_HELP)
		help(&out, call);
	else
		buffer_puts(&out, PACKAGE_STRING "\nCopyright (C) 2027 The skewgrade authors\n"
		                                 "License MIT: free to change and redistribute, "
		                                 "with NO WARRANTY.\n");
	return call_print(call, &out, STATUS_OK);
}

/* The table for getopt_long, ended by a zeroed row. */
static struct option *long_options(struct call *call)
{
	struct option *options = arena_array(&call->arena, MOST_OPTIONS + 4, sizeof(*options));
	options[0] = (struct option){"help", no_argument, NULL, OPTION_HELP};
	options[1] = (struct option){"version", no_argument, NULL, OPTION_VERSION};
	options[2] = (struct option){"lang", required_argument, NULL, OPTION_LANG};
	for (int i = 0; call->command && i < MOST_OPTIONS; i++) {
		const struct command_option *own = &call->command->options[i];
		options[3 + i] =
			(struct option){own->name, own->argument != NULL, NULL, OPTION_FIRST + i};
	}
	return options;
}

static bool unknown_option(struct call *call, const struct option *options, const char *typed,
                           struct message *why)
{
	strings names = {0};
	for (; options->name; options++)
		*VEC_PUSH(&call->arena, &names) = arena_printf(&call->arena, "--%s", options->name);
	struct span rest = span_of(typed);
	const char *name = arena_span(&call->arena, span_cut(&rest, '='));
	return FAIL(why, UNKNOWN_OPTION, typed, text_nearest(name, &names));
}

static bool find_command(struct call *call, const char *name, struct message *why)
{
	strings names = {0};
	for (size_t i = 0; i < COUNT_OF(commands); i++) {
		*VEC_PUSH(&call->arena, &names) = commands[i]->name;
		if (strcmp(name, commands[i]->name) == 0)
			call->command = commands[i];
	}
	return call->command || FAIL(why, UNKNOWN_COMMAND, name, text_nearest(name, &names));
}

static bool take_operand(struct call *call, const char *operand, struct message *why)
{
	if (!call->command)
		return find_command(call, operand, why);
	*VEC_PUSH(&call->arena, &call->operands) = operand;
	return true;
}

static bool parse(struct call *call, int argc, char **argv, enum request *request,
                  struct message *why)
{
	for (bool fine = true;;) {
		const struct option *options = long_options(call);
		const char *word = argv[optind];
		int option = getopt_long(argc, argv, "-:h", options, NULL);
		const char *value = optarg ? optarg : "";
		if (option == -1)
			break;
		if (option == OPERAND)
			fine = take_operand(call, value, why);
		else if (option == OPTION_LANG)
			fine = choose_lang(call, value, why);
		else if (option == OPTION_HELP || option == OPTION_VERSION)
			*request = option == OPTION_HELP ? REQUEST_HELP : REQUEST_VERSION;
		else if (option >= OPTION_FIRST)
			*VEC_PUSH(&call->arena, &call->values[option - OPTION_FIRST]) = value;
		else if (option == ':')
			fine = FAIL(why, MISSING_ARGUMENT, word);
		else
			fine = unknown_option(call, options, word, why);
		if (!fine)
			return false;
	}
	while (optind < argc)
		if (!take_operand(call, argv[optind++], why))
			return false;
	return true;
}

static enum status run(struct call *call, int argc, char **argv)
{
	struct message why;
	enum request request = REQUEST_RUN;
	if (!parse(call, argc, argv, &request, &why))
		return call_error(call, why);
	if (request != REQUEST_RUN)
		return print_help_or_version(call, request);
	const struct command *command = call->command;
	if (!command)
		return call_error(call, MESSAGE(NO_COMMAND));
	if (call->operands.count < command->fewest_operands ||
	    call->operands.count > command->most_operands)
		return call_error(call, MESSAGE(WRONG_OPERANDS, command->name, command->synopsis));
	return command->run(call);
}

/*
 * A closed descriptor 0 to 2 would be given to the next file opened, and libuv aborts on that.
 * Reopened for reading only, it still makes every write fail.
 */
static void fill_standard_descriptors(void)
{
	for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++)
		if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0)
			die("cannot open /dev/null");
}

int main(int argc, char **argv)
{
	fill_standard_descriptors();
	/* A failed write is reported where it happens. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	struct call call = {.lang = lang_from_environment()};
	enum status status = run(&call, argc, argv);
	arena_free(&call.arena);
	return (int)status;
}
