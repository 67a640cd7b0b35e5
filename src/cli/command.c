#include "cli/command.h"

#include <assert.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "result/messages/cli.def"

enum { USUAL_WIDTH = 80, NARROWEST = 40, WIDEST = 100 };

strings call_options(const struct call *call, const char *name)
{
	const struct command_option *options = call->command->options;
	for (size_t i = 0;; i++) {
		assert(i < MOST_OPTIONS && options[i].name);
		if (strcmp(options[i].name, name) == 0)
			return call->values[i];
	}
}

const char *call_option(const struct call *call, const char *name)
{
	strings values = call_options(call, name);
	return values.count ? values.items[values.count - 1] : NULL;
}

bool call_number(const struct call *call, const char *name, int64_t least, int64_t most,
                 int64_t *number, struct message *why)
{
	const char *text = call_option(call, name);
	if (text && !(number_integer(span_of(text), number) && *number >= least && *number <= most))
		return FAIL(why, BAD_NUMBER_OPTION, name, PLAIN(least), PLAIN(most), text);
	return true;
}

bool call_choice(const struct call *call, const char *name, const char *const *choices,
                 size_t count, size_t *choice, struct message *why)
{
	const char *text = call_option(call, name);
	if (!text)
		return true;
	for (*choice = 0; *choice < count; ++*choice)
		if (strcmp(text, choices[*choice]) == 0)
			return true;
	struct arena arena = {0};
	strings names = {(const char **)choices, count};
	*why = MESSAGE(BAD_CHOICE, name, arena_join(&arena, &names, ", "), text);
	arena_free(&arena);
	return false;
}

enum status call_error(const struct call *call, struct message why)
{
	struct buffer text = {0};
	buffer_puts(&text, "skewgrade: ");
	message_text(&text, &why, call->lang);
	buffer_putc(&text, '\n');
	size_t without_hint = text.size;
	message_hint(&text, &why, call->lang);
	if (text.size > without_hint)
		buffer_putc(&text, '\n');
	fputs(buffer_text(&text), stderr);
	buffer_free(&text);
	return STATUS_ERROR;
}

enum status call_print(const struct call *call, struct buffer *text, enum status status)
{
	if (fwrite(buffer_span(text).data, 1, text->size, stdout) != text->size || fflush(stdout))
		status = call_error(call, MESSAGE(OUTPUT_FAILED, strerror(errno)));
	buffer_free(text);
	return status;
}

static bool terminal_colour(void)
{
	const char *refusal = getenv("NO_COLOR");
	const char *terminal = getenv("TERM");
	return isatty(STDOUT_FILENO) && !(refusal && *refusal) &&
	       !(terminal && strcmp(terminal, "dumb") == 0);
}

static size_t terminal_width(void)
{
	struct winsize size = {0};
	if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0)
		return USUAL_WIDTH;
	return size.ws_col < NARROWEST ? NARROWEST : size.ws_col > WIDEST ? WIDEST : size.ws_col;
}

struct report_style call_style(const struct call *call)
{
	return (struct report_style){call->lang, terminal_colour(), terminal_width()};
}

enum status call_error_in(const struct call *call, const struct report_format *format,
                          struct message why)
{
	struct buffer out = {0};
	struct report_style style = call_style(call);
	if (format->write_error)
		format->write_error(&out, &why, &style);
	call_error(call, why);
	return call_print(call, &out, STATUS_ERROR);
}
