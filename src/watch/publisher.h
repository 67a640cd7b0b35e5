/* Where verdicts go besides the board: lines on standard output, and the status file. */
#ifndef WATCH_PUBLISHER_H
#define WATCH_PUBLISHER_H

#include "files/save.h"
#include "watch/grader.h"

enum lines { LINES_NONE, LINES_TEXT, LINES_JSON };

/* Zero-initialise, and set the first two. Its calls may block. */
struct publisher {
	enum lines lines;
	const char *status_file; /* or NULL */
	struct buffer status;    /* what that should hold */
	bool status_is_stale;    /* that has changed since it was written */
	uint64_t status_stamp;   /* of the file as we last wrote it; 0 before that */
	struct message status_error;
	struct live_status live;
	uint64_t printed; /* the hash of the last verdict printed; 0 to print it again */
	uint64_t *steps;  /* the hash of each of its steps */
	size_t step_count;
	int print_error; /* an errno */
};

/* A page or JSON, as the name says. */
enum saved_kind publisher_status_kind(const char *status_file);

/* Prints the verdict and writes the status file, each only if it has changed. */
void publisher_deliver(struct publisher *publisher, const struct verdict *verdict, enum lang lang);

/*
 * Writes the status file if it is not as it should be: deleted, refused the last time, or a page
 * that is due to show that we still run. The verdict is the last that was delivered.
 */
void publisher_keep_status(struct publisher *publisher, const struct verdict *verdict,
                           enum lang lang);

/* Leaves a status page saying that it is no longer kept up to date. */
void publisher_stop(struct publisher *publisher, const struct verdict *verdict, enum lang lang);

/* Writes all of the text to standard output. Returns 0 or an errno. */
int publisher_print(struct span text);

void publisher_free(struct publisher *publisher);

#endif
