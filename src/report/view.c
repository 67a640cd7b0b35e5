#include "report/view.h"

#include <assert.h>
#include <limits.h>

/* A text, a list or a template. */
struct view_value {
	const char *name;
	struct span text;
	struct view *first, *last;
	const struct piece *template;
	struct view_value *next;
};

struct view *view_new(struct arena *arena, enum lang lang)
{
	struct view *view = ARENA_NEW(arena, struct view);
	*view = (struct view){arena, lang};
	return view;
}

static struct view_value *find(const struct view *view, const char *name)
{
	struct view_value *value = view->values;
	while (value && (*value->name != *name || strcmp(value->name, name) != 0))
		value = value->next;
	return value;
}

/* It hides any earlier value of this name. */
static struct view_value *new_value(struct view *view, const char *name)
{
	struct view_value *value = ARENA_NEW(view->arena, struct view_value);
	*value = (struct view_value){name, .next = view->values};
	return view->values = value;
}

void view_span(struct view *view, const char *name, struct span text)
{
	new_value(view, name)->text = (struct span){arena_span(view->arena, text), text.size};
}

void view_text(struct view *view, const char *name, const char *text)
{
	view_span(view, name, span_of(text ? text : ""));
}

void view_flag(struct view *view, const char *name, bool on)
{
	new_value(view, name)->text = span_of(on ? name : "");
}

void view_template(struct view *view, const char *name, const struct piece *template)
{
	new_value(view, name)->template = template;
}

void view_message(struct view *view, const char *name, const struct message *message)
{
	new_value(view, name)->text = span_of(message_string(view->arena, view->lang, *message));
}

void view_fault(struct view *view, const struct message *message)
{
	struct buffer hint = {0};
	message_hint(&hint, message, view->lang);
	view_message(view, "message", message);
	view_span(view, "hint", buffer_span(&hint));
	view_text(view, "code", message->wording->code);
	buffer_free(&hint);
}

struct view *view_add(struct view *view, const char *list)
{
	struct view_value *value = find(view, list);
	if (!value)
		value = new_value(view, list);
	assert(!value->text.data && !value->template);
	struct view *item = view_new(view->arena, view->lang);
	*(value->last ? &value->last->next : &value->first) = item;
	return value->last = item;
}

void view_escape(struct buffer *out, struct span text)
{
	static const char *const entities[UCHAR_MAX + 1] = {['&'] = "&amp;",
	                                                    ['<'] = "&lt;",
	                                                    ['>'] = "&gt;",
	                                                    ['"'] = "&quot;",
	                                                    ['\''] = "&#39;"};
	size_t start = 0;
	for (size_t at = 0; at < text.size; at++) {
		const char *entity = entities[(unsigned char)text.data[at]];
		if (entity) {
			buffer_add(out, (struct span){text.data + start, at - start});
			buffer_puts(out, entity);
			start = at + 1;
		}
	}
	buffer_add(out, start ? span_after(text, start) : text);
}

static void render_prose(struct buffer *out, const char *text)
{
	for (const char *open, *close;
	     (open = strchr(text, '`')) && (close = strchr(open + 1, '`')); text = close + 1) {
		view_escape(out, span_between(text, open));
		buffer_puts(out, "<code>");
		view_escape(out, span_between(open + 1, close));
		buffer_puts(out, "</code>");
	}
	view_escape(out, span_of(text));
}

/* A piece that names a value. */
static void render_value(struct buffer *out, const struct piece *piece, const struct view *view)
{
	static const struct view_value absent;
	const struct view_value *value = find(view, piece->text);
	value = value ? value : &absent;
	bool present = value->text.size || value->first || value->template;
	if (piece->type == PIECE_EACH) {
		for (const struct view *item = value->first; item; item = item->next)
			view_render(out, piece + 1, item);
	} else if (piece->type == PIECE_IF || piece->type == PIECE_UNLESS) {
		if (present == (piece->type == PIECE_IF))
			view_render(out, piece + 1, view);
	} else if (value->template) {
		view_render(out, value->template, view);
	} else if (piece->type == PIECE_PROSE && value->text.size) {
		render_prose(out, value->text.data);
	} else {
		view_escape(out, value->text);
	}
}

void view_render(struct buffer *out, const struct piece *template, const struct view *view)
{
	for (const struct piece *piece = template; piece->type != PIECE_END; piece++) {
		if (piece->type == PIECE_MARKUP) {
			buffer_add(out, (struct span){piece->text, piece->size});
		} else if (piece->type == PIECE_WORDS) {
			render_prose(out, piece->words->text.in[view->lang]);
		} else if (piece->type == PIECE_INCLUDE) {
			view_render(out, piece->pieces, view);
		} else {
			render_value(out, piece, view);
			piece += piece->size;
		}
	}
}
