/*
 * Shares a stream's lines among threads. Each in its turn takes the next batch from the stream,
 * prepares it while the others do theirs, and consumes it once all earlier batches have been.
 */
#ifndef FILES_PIPELINE_H
#define FILES_PIPELINE_H

#include "files/stream.h"

struct pipeline {
	/*
	 * Does ahead what `consume` would else have to, so a lone thread leaves it out. `thread`
	 * counts from 0, so that each can have room of its own for what it prepares.
	 */
	void (*prepare)(void *context, size_t thread, struct span lines);
	/* Never runs on two threads at once. After it returns false, it is not called again. */
	bool (*consume)(void *context, size_t thread, struct span lines);
	void *context;
	size_t threads; /* from 1 to MOST_THREADS */
};

/* Returns whether every line was consumed. */
bool pipeline_run(const struct pipeline *pipeline, struct stream *stream);

#endif
