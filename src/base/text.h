/* UTF-8 text: checking it, comparing it as people mean it, and showing it safely. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/arena.h"
#include "base/buffer.h"

/* The size of the longest prefix that is UTF-8 without a NUL: text.size when all of it is. */
size_t text_valid_size(struct span text);

/* The number, from 1, of the line that holds byte `offset`. */
size_t text_line_at(struct span text, size_t offset);

struct span text_without_bom(struct span text);

/* Without white space at either end, no-break, ideographic and zero-width spaces included. */
struct span text_trim(struct span text);

/* A copy in normal form C, which composes Hangul. What is not UTF-8 is copied as it is. */
char *text_compose(struct arena *arena, struct span text);

/* A copy, composed, with full-width forms and odd spaces made ordinary, and nothing invisible. */
char *text_plain(struct arena *arena, struct span text);

/* A copy with each %XX, as in a URI, replaced by its byte. A NUL follows it. */
struct span text_unpercent(struct arena *arena, struct span text);

/*
 * A copy for comparing names and headings, never data: composed, in lower case, without
 * full-width or invisible forms, and with only its letters and digits left.
 */
char *text_fold(struct arena *arena, struct span text);

/*
 * Appends text that is safe to show anywhere: bytes that are not UTF-8 become \xNN, and
 * control and invisible characters \n, \t or <U+NNNN>. Stops with an ellipsis rather than add
 * more than `limit` bytes.
 */
void text_visible(struct buffer *out, struct span text, size_t limit);

/* The same as a string, of a length fit to stand in a report. */
char *text_shown(struct arena *arena, struct span text);

/* Terminal columns. */
size_t text_width(struct span text);

/* The longest prefix that fits `width` columns. */
struct span text_fit(struct span text, size_t width);

/* Appends the text and then spaces, up to `width` columns. */
void text_pad(struct buffer *out, const char *text, size_t width);

/* Appends whole lines, each after `indent` spaces and, words allowing, within `width` columns. */
void text_wrap(struct buffer *out, struct span text, size_t indent, size_t width);

/* How many edits turn one into the other, ASCII case aside; SIZE_MAX for very long texts. */
size_t text_distance(const char *a, const char *b);

/* Whether `typed` looks like a slip for `meant`. */
bool text_resembles(const char *typed, const char *meant);

/* The name closest to `typed`, or NULL if there are no names. */
const char *text_nearest(const char *typed, const strings *names);

/* The same, but NULL unless it is near enough to be what was meant. */
const char *text_near(const char *typed, const strings *names);

#endif
