#include "files/pipeline.h"

#include <assert.h>
#include <stdatomic.h>

#include "base/parallel.h"

/* Large enough that threads seldom wait for each other, and small enough to stay in a cache. */
enum { BATCH_SIZE = 384 * 1024 };

struct progress {
	const struct pipeline *pipeline;
	struct stream *stream;
	pthread_mutex_t reading, consuming;
	pthread_cond_t turn;
	size_t read, consumed; /* batches */
	atomic_bool stopped;
};

/* Returns its number. The batch is empty at the end of the stream. */
static size_t read_batch(struct progress *progress, struct buffer *batch)
{
	pthread_mutex_lock(&progress->reading);
	struct span lines;
	for (batch->size = 0; batch->size < BATCH_SIZE && !progress->stopped &&
	                      stream_lines(progress->stream, &lines);)
		buffer_add(batch, lines);
	size_t number = batch->size ? progress->read++ : 0;
	pthread_mutex_unlock(&progress->reading);
	return number;
}

static void work(void *context, size_t thread)
{
	struct progress *progress = context;
	const struct pipeline *pipeline = progress->pipeline;
	struct buffer batch = {0};
	for (size_t number; number = read_batch(progress, &batch), batch.size;) {
		pipeline->prepare(pipeline->context, thread, buffer_span(&batch));
		pthread_mutex_lock(&progress->consuming);
		while (progress->consumed != number)
			pthread_cond_wait(&progress->turn, &progress->consuming);
		if (!progress->stopped)
			progress->stopped =
				!pipeline->consume(pipeline->context, thread, buffer_span(&batch));
		progress->consumed++;
		pthread_mutex_unlock(&progress->consuming);
		pthread_cond_broadcast(&progress->turn);
	}
	buffer_free(&batch);
}

bool pipeline_run(const struct pipeline *pipeline, struct stream *stream)
{
	assert(pipeline->threads >= 1 && pipeline->threads <= MOST_THREADS);
	if (pipeline->threads > 1) {
		struct progress progress = {pipeline, stream, PTHREAD_MUTEX_INITIALIZER,
		                            PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
		parallel_for(pipeline->threads, pipeline->threads, work, &progress);
		return !progress.stopped;
	}
	/* A lone thread need neither copy the lines nor prepare them. */
	for (struct span lines; stream_lines(stream, &lines);)
		if (!pipeline->consume(pipeline->context, 0, lines))
			return false;
	return true;
}
