/* What lies at a step's output path: a folder of part files, or a single file. */
#ifndef SUBMISSION_OUTPUT_H
#define SUBMISSION_OUTPUT_H

#include "submission/submission.h"

/* The part files of one write, which share a UUID. */
struct litter {
	const char *uuid; /* "" for files whose names have none */
	int64_t files, bytes;
};

struct output {
	const char *path;         /* below the workspace */
	const struct file *entry; /* NULL if nothing is there */
	VEC(const struct file *) parts;
	VEC(struct litter) litters;
};

struct output output_find(struct arena *arena, const struct submission *submission,
                          const char *path);

/* Whether it is one file that Spark did not name. */
bool output_is_plain(const struct output *output);

bool outputs_share_parts(const struct output *a, const struct output *b);

enum fit {
	FIT_NONE,
	FIT_BUT_LINE_ENDS, /* off by a byte a line, as when git or an editor converts them */
	FIT_EXACT,
};

/* How well the files match the counts that a write logged. */
enum fit output_fit(const struct output *output, const struct write *write);

#endif
