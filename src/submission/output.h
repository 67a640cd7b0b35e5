/* What lies at a step's output path: a folder of part files, or a single file. */
#ifndef SUBMISSION_OUTPUT_H
#define SUBMISSION_OUTPUT_H

#include "submission/submission.h"

/* The part files of one write, which share a UUID. */
struct part_set {
	const char *uuid; /* "" for files whose names have none */
	int64_t files, bytes;
};

struct output {
	const char *path;         /* below the workspace */
	const struct file *entry; /* NULL if nothing is there */
	VEC(const struct file *) parts;
	VEC(struct part_set) sets;
	bool streamed; /* a stream's sink has committed its parts */
};

struct output output_find(struct arena *arena, const struct submission *submission,
                          const char *path);

/* Whether it has files, and no DataFrame's write named them. */
bool output_is_plain(const struct output *output);

/* Whether its parts are named as an RDD's are: part-00000, perhaps with a codec's suffix. */
bool output_is_by_rdd(const struct output *output);

/* The lines in all its parts; NOT_LOGGED if one can't be read. */
int64_t output_count_lines(const struct output *output);

/* How many rows it has at least, whatever its format and whether or not it has headers. */
int64_t output_fewest_rows(const struct output *output);

/* Whether one write made parts of both. */
bool outputs_share_parts(const struct output *a, const struct output *b);

enum fit {
	FIT_NONE,
	FIT_BUT_LINE_ENDS, /* off by a byte a line, as when git or an editor converts them */
	FIT_EXACT,
};

/* How well the files match the counts that a write logged. */
enum fit output_fit(const struct output *output, const struct write *write);

#endif
