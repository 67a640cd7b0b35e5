/* Tells a script's code from its comments and strings. */
#ifndef EVIDENCE_SCRIPT_H
#define EVIDENCE_SCRIPT_H

#include "base/buffer.h"

enum script_language {
	SCRIPT_PYTHON,
	SCRIPT_SCALA,
	SCRIPT_JAVA,
	SCRIPT_SQL,
	SCRIPT_R,
	SCRIPT_NONE
};

/* As in "python"; NULL for SCRIPT_NONE. */
extern const char *const script_language_names[];

/* The language with this name or file suffix, in any letter case. */
enum script_language script_language(struct span name);

/*
 * Appends the text without its comments and the insides of its strings. Quotes stay, and so does
 * every line end, as a LF. A block comment leaves a space.
 */
void script_strip(struct buffer *out, struct span text, enum script_language language);

/* Takes a line from `rest`, and drops the LF, CRLF or CR after it. */
struct span script_cut_line(struct span *rest);

#endif
