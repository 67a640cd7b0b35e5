/* A class as it was handed in, a folder or one archive: who is in it, and what each uploaded. */
#ifndef CLASS_COHORT_H
#define CLASS_COHORT_H

#include "files/archive.h"
#include "result/student.h"
#include "rubric/rubric.h"

/* One entry of the class: an archive, a folder or a loose file. */
struct upload {
	const struct file *file;
	const char *own; /* as in struct entry_name, like the next */
	int64_t serial;
};

struct uploads {
	const struct upload *items;
	size_t count;
};

struct cohort {
	struct arena arena;
	struct file source;
	struct tree *tree;             /* of a folder, one level; of an archive, every name */
	struct archive_reader *reader; /* NULL for a folder */
	students students;
	struct uploads *uploads; /* for each student */
	size_t *order;           /* the students in the order in which they are best read */
	strings passed_over;     /* the entries that are nobody's submission, safe to show */
};

struct cohort_options {
	const char *out;      /* the folder for the outputs, which may lie inside the class */
	const char *encoding; /* of those names that are not UTF-8; or NULL */
};

/* Lists the class without reading any submission. Returns NULL on failure, or if it is empty. */
struct cohort *cohort_open(const struct rubric *rubric, const char *path,
                           const struct cohort_options *options, struct message *why);

void cohort_free(struct cohort *cohort);

#endif
