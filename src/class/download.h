/* A class as it was handed in, a folder or one archive, listed without reading anybody's work. */
#ifndef CLASS_DOWNLOAD_H
#define CLASS_DOWNLOAD_H

#include "files/archive.h"
#include "lms/platform.h"
#include "rubric/rubric.h"

struct download {
	struct arena arena;
	struct file source;
	struct tree *tree;             /* of a folder, one level; of an archive, every name */
	struct archive_reader *reader; /* NULL for a folder */
	entries entries;               /* all that lies beside the submissions, or above them */
};

struct download_options {
	const char *out;      /* the folder for the outputs, which may lie inside the class */
	const char *encoding; /* of those names that are not UTF-8; or NULL */
};

/* Reads the entries by their names alone. Returns NULL on failure. */
struct download *download_open(const struct rubric *rubric, const char *path,
                               const struct download_options *options, struct message *why);

/* Settles whose each entry is, by the platform's records and the roster, which may be NULL. */
bool download_identify(struct download *download, const struct roster *roster, struct message *why);

/*
 * A tree of these entries and all below them, with their contents if the class is an archive. Links
 * can't lead out of it. The caller frees it. NULL on failure.
 */
typedef VEC(const struct entry *) entry_list;
struct tree *download_load(const struct download *download, entry_list some, struct message *why);

void download_free(struct download *download);

#endif
