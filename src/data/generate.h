/* Makes a source's files from its query. A seed always gives the same bytes. */
#ifndef DATA_GENERATE_H
#define DATA_GENERATE_H

#include "data/source.h"

/* Zero-initialise, and free with generated_free. */
struct generated {
	struct arena arena;
	VEC(struct file) files;      /* in memory, by path; paths are below the data folder */
	VEC(struct buffer) contents; /* which they borrow */
};

enum generated_columns {
	GENERATE_ALL,
	GENERATE_READ, /* only those that grading reads: quicker, and the same table */
};

bool source_generate(const struct source *source, int64_t seed, enum generated_columns which,
                     struct generated *generated, struct message *why);

void generated_free(struct generated *generated);

#endif
