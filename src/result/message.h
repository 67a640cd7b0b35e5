/*
 * Everything that skewgrade says is a message: a wording from the catalogue, and its arguments.
 * A message gets its language only when it is shown.
 *
 * The catalogue is the files in messages/. A source file includes those whose entries it uses,
 * after this header. They hold two kinds of entry:
 *
 *	WORDS(ID, (arguments), "English", "Korean")
 *	FAULT(ID, "stable-code", (arguments), "English", "Korean", "English hint", "Korean hint")
 *
 * In a wording, {name} stands for an argument, and {name|one|many} for the word that agrees
 * with it in number. Backquotes mark code. A hint may be "", and only a hint may have newlines.
 */
#ifndef RESULT_MESSAGE_H
#define RESULT_MESSAGE_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/number.h"

enum lang { LANG_EN, LANG_KO, LANG_COUNT };

/* "en" and "ko". */
extern const char *const lang_names[LANG_COUNT];

struct phrase {
	const char *in[LANG_COUNT];
};

struct wording {
	const char *code;       /* NULL for plain words */
	const char *parameters; /* as in "(file, line)" */
	struct phrase text;
	struct phrase hint; /* what to change */
};

/* A plain value that owns nothing, to be copied freely. Zeroed, it is no message. */
struct message {
	const struct wording *wording;
	char place[200];     /* FILE:LINE, said first as a compiler would; usually empty */
	char arguments[816]; /* one after another, each ended by a NUL */
};

/*
 * Arguments may be anybody's text: they are made visible (text_visible) and, when very long,
 * cut short. The wording must outlive the message.
 */
struct message message_make(const struct wording *wording, const char *const *arguments,
                            size_t count);

/* MESSAGE(ID, strings...) makes one from the catalogue. A wrong count does not compile. */
#define MESSAGE(...) MESSAGE_(__VA_ARGS__, NULL)
#define MESSAGE_(id, ...) \
	message_make(&M_##id, (const char *const[]){__VA_ARGS__}, \
	             sizeof(char[COUNT_OF(((const char *[]){__VA_ARGS__})) == M_##id##_ARITY + 1 \
	                                 ? M_##id##_ARITY + 1 \
	                                 : -1]) - \
	                     1)

/* For `return FAIL(why, ID, strings...)` in a function that explains why it returns false. */
#define FAIL(why, ...) message_fail(why, MESSAGE(__VA_ARGS__))
static inline bool message_fail(struct message *why, struct message message)
{
	*why = message;
	return false;
}

/* Each appends to `out`. */
void message_text(struct buffer *out, const struct message *message, enum lang lang);
void message_hint(struct buffer *out, const struct message *message, enum lang lang);

/* SAY(out, lang, ID, strings...) appends words from the catalogue. */
#define SAY(out, lang, ...) message_say(out, lang, MESSAGE(__VA_ARGS__))
void message_say(struct buffer *out, enum lang lang, struct message message);

/* The same as a whole line. */
#define SAY_LINE(out, lang, ...) message_line(out, lang, MESSAGE(__VA_ARGS__))
void message_line(struct buffer *out, enum lang lang, struct message message);

/* The same as a string in the arena. */
const char *message_string(struct arena *arena, enum lang lang, struct message message);

/* The first {name} in the template that is not among the parameters; empty if there is none. */
struct span message_unknown_parameter(const char *template, const char *parameters);

/* Every wording that is built in, ended by NULL. */
extern const struct wording *const catalogue[];

/* What an entry of the catalogue declares. catalogue.c defines the wordings. */
#define WORDS(id, parameters, ...) \
	extern const struct wording M_##id; \
	enum { M_##id##_ARITY = sizeof(#parameters) > sizeof("()") ? ARITY parameters : 0 };
#define FAULT(id, code, parameters, ...) WORDS(id, parameters, __VA_ARGS__)
#define ARITY(...) ARITY_(__VA_ARGS__, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define ARITY_(a, b, c, d, e, f, g, h, count, ...) count

#endif
