#include "result/message.h"

#include "base/text.h"

enum { NO_SUCH_PARAMETER = -1, SPARE_PER_ARGUMENT = 64 };

const char *const lang_names[LANG_COUNT] = {[LANG_EN] = "en", [LANG_KO] = "ko"};

struct message message_make(const struct wording *wording, const char *const *arguments,
                            size_t count)
{
	struct message message = {.wording = wording};
	struct buffer packed = {0};
	for (size_t i = 0; i < count && packed.size < sizeof(message.arguments) - 1; i++) {
		/* A long argument may take all the room but what the later ones need. */
		size_t room = sizeof(message.arguments) - packed.size - 2;
		size_t spare = (count - i - 1) * SPARE_PER_ARGUMENT;
		size_t share = room / (count - i);
		text_visible(&packed, span_of(arguments[i]),
		             room > spare + share ? room - spare : share);
		buffer_putc(&packed, '\0');
	}
	memcpy(message.arguments, buffer_span(&packed).data, packed.size);
	buffer_free(&packed);
	return message;
}

static int parameter_index(const char *parameters, struct span name)
{
	struct span rest = {parameters + 1, strlen(parameters) - 2};
	for (int index = 0; rest.size; index++)
		if (span_equal(text_trim(span_cut(&rest, ',')), name))
			return index;
	return NO_SUCH_PARAMETER;
}

static const char *argument_at(const struct message *message, int index)
{
	const char *argument = message->arguments;
	const char *last = argument + sizeof(message->arguments) - 1;
	while (index-- && argument < last)
		argument += strlen(argument) + 1;
	return argument;
}

/* The inside of the next {name} or {name|one|many}. Other braces, as in JSON, are text. */
static struct span next_placeholder(const char *template)
{
	for (const char *open = template; (open = strchr(open, '{')); open++) {
		size_t size = strspn(open + 1, "abcdefghijklmnopqrstuvwxyz0123456789_");
		const char *close = strchr(open, '}');
		if (size && close && (close == open + 1 + size || open[1 + size] == '|'))
			return span_between(open + 1, close);
	}
	return (struct span){0};
}

static void fill(struct buffer *out, const struct message *message, struct span placeholder)
{
	int index = parameter_index(message->wording->parameters, span_cut(&placeholder, '|'));
	const char *argument = index == NO_SUCH_PARAMETER ? "" : argument_at(message, index);
	if (!placeholder.size) {
		buffer_puts(out, argument);
		return;
	}
	struct span one = span_cut(&placeholder, '|');
	buffer_add(out, strcmp(argument, "1") == 0 ? one : placeholder);
}

static void render(struct buffer *out, const struct message *message, const char *template)
{
	for (struct span next; (next = next_placeholder(template)).size;) {
		buffer_add(out, span_between(template, next.data - 1));
		fill(out, message, next);
		template = next.data + next.size + 1;
	}
	buffer_puts(out, template);
}

void message_text(struct buffer *out, const struct message *message, enum lang lang)
{
	if (*message->place)
		buffer_printf(out, "%s: ", message->place);
	render(out, message, message->wording->text.in[lang]);
}

void message_hint(struct buffer *out, const struct message *message, enum lang lang)
{
	if (message->wording->hint.in[lang])
		render(out, message, message->wording->hint.in[lang]);
}

void message_say(struct buffer *out, enum lang lang, struct message message)
{
	message_text(out, &message, lang);
}

const char *message_string(struct arena *arena, enum lang lang, struct message message)
{
	struct buffer text = {0};
	message_text(&text, &message, lang);
	const char *copy = arena_span(arena, buffer_span(&text));
	buffer_free(&text);
	return copy;
}

void message_line(struct buffer *out, enum lang lang, struct message message)
{
	message_text(out, &message, lang);
	buffer_putc(out, '\n');
}

struct span message_unknown_parameter(const char *template, const char *parameters)
{
	for (struct span next; (next = next_placeholder(template)).size;) {
		template = next.data + next.size;
		struct span name = span_cut(&next, '|');
		if (parameter_index(parameters, name) == NO_SUCH_PARAMETER)
			return name;
	}
	return (struct span){0};
}
