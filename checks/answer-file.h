/*
 * Finds the values that a rubric asks for in a student's JSON file, under keys of their choosing.
 */
#ifndef CHECKS_ANSWER_FILE_H
#define CHECKS_ANSWER_FILE_H

#include "evidence/evidence.h"

enum { DEEPEST_KEY = 3 }; /* among nested objects */

/* One value that is asked for. */
struct answer_key {
	const char *name; /* the key that feedback suggests */
	strings words;   /* folded; any key with one will do. If there are none, only `name` does */
	bool identifier; /* it says what the others are about, so their keys may have its words */
};

struct answer_form {
	const char *file;
	VEC(struct answer_key) keys;
	strings prefer, avoid; /* folded words that decide between two keys for one value */
};

struct answer {
	const char **keys;    /* as the student spelt them; these two have one for each asked for */
	struct value *values; /* a boolean or a list is its JSON text */
	struct message failure; /* why it could not be read; or no message */
};

/*
 * `numeric` says of each key whether its value must be a number. Where no number is given, true or
 * false will do, except for an identifier. In the evidence's arena.
 */
struct answer answer_read(struct evidence *evidence, const struct answer_form *form,
                          const bool *numeric);

/* Whether the value is the text true or false. If so, `number` gets 1 or 0. */
bool answer_boolean(const struct value *value, struct value *number);

#endif
