/*
 * HTML from templates. C fills a view with named values, and a template places them. No value is
 * ever taken as markup. List templates as `templates += %D%/a-b.html` in a local.mk, and the
 * build compiles each to `const struct piece a_b_html[]`.
 *
 *	{{name}}               the value, escaped for an element or a quoted attribute
 *	{{*name}}              the same, with backquoted parts as <code>
 *	{{@ID}}                words from the catalogue that take no arguments
 *	{{#name}}...{{/name}}  once for each item of the list, with that item's values alone
 *	{{?name}}...{{/name}}  once, if the value or list is there and not empty
 *	{{^name}}...{{/name}}  once, if it is not
 *	{{>other.html}}        another template, with the same values
 *	{{! a comment }}
 *
 * Indentation is dropped, and so is the end of a line that has only tags of the last five kinds.
 */
#ifndef REPORT_VIEW_H
#define REPORT_VIEW_H

#include "base/arena.h"
#include "result/message.h"

struct view {
	struct arena *arena;
	enum lang lang;
	struct view_value *values;
	struct view *next; /* in its list */
};

struct view *view_new(struct arena *arena, enum lang lang);

/* Each sets a value. Names must outlive the view; texts are copied, and may be NULL. */
void view_text(struct view *view, const char *name, const char *text);
void view_span(struct view *view, const char *name, struct span text);
void view_flag(struct view *view, const char *name, bool on);
void view_message(struct view *view, const char *name, const struct message *message);
#define VIEW_SAY(view, name, ...) view_message(view, name, (struct message[]){MESSAGE(__VA_ARGS__)})

/* Sets `message`, `hint` and `code`, as fault.html shows them. */
void view_fault(struct view *view, const struct message *message);

/* Appends an empty item to the list of this name, and returns it. */
struct view *view_add(struct view *view, const char *list);

/* A compiled template is an array of these. It ends, as each section does, with PIECE_END. */
struct piece {
	enum {
		PIECE_END,
		PIECE_MARKUP,
		PIECE_VALUE,
		PIECE_PROSE,
		PIECE_WORDS,
		PIECE_EACH,
		PIECE_IF,
		PIECE_UNLESS,
		PIECE_INCLUDE,
	} type;
	unsigned size; /* of markup, in bytes; of a section, in pieces after this one */
	union {
		const char *text; /* markup, or a name */
		const struct wording *words;
		const struct piece *pieces;
	};
};

/* Makes {{name}} stand for a template, which is filled from the same view. It may be NULL. */
void view_template(struct view *view, const char *name, const struct piece *template);

void view_render(struct buffer *out, const struct piece *template, const struct view *view);

/* Appends text that stays text in an element or a quoted attribute, of HTML or XML. */
void view_escape(struct buffer *out, struct span text);

#endif
