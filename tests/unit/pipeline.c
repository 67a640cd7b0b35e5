#include <criterion/criterion.h>

#include "base/parallel.h"
#include "files/pipeline.h"

TestSuite(pipeline, .timeout = 60);

struct copier {
	const char *prepared[MOST_THREADS];
	struct buffer out;
	size_t enough, threads;
	bool wrong;
};

static void prepare(void *context, size_t thread, struct span lines)
{
	struct copier *copier = context;
	copier->prepared[thread] = lines.data;
}

static bool consume(void *context, size_t thread, struct span lines)
{
	struct copier *copier = context;
	copier->wrong |= (copier->threads > 1 && copier->prepared[thread] != lines.data) ||
	                 copier->out.size >= copier->enough;
	buffer_add(&copier->out, lines);
	return copier->out.size < copier->enough;
}

Test(pipeline, lines_are_consumed_in_order_until_enough_have_been)
{
	struct buffer text = {0};
	for (unsigned i = 0; i < 500000; i++)
		buffer_printf(&text, "%u\n", i);
	buffer_puts(&text, "no newline");
	struct file file = file_in_memory("f", buffer_span(&text));
	for (size_t threads = 1; threads <= 3; threads++) {
		for (int whole = 0; whole < 2; whole++) {
			struct message why;
			struct copier copier = {.enough = whole ? SIZE_MAX : text.size / 2,
			                        .threads = threads};
			struct stream *stream = stream_open(&file, CODEC_NONE, INT64_MAX, &why);
			cr_expect_eq(
				pipeline_run(&(struct pipeline){prepare, consume, &copier, threads},
			                     stream),
				whole);
			cr_expect(!copier.wrong);
			cr_expect_eq(copier.out.size == text.size, whole);
			cr_expect_arr_eq(copier.out.data, text.data, copier.out.size);
			stream_close(stream, &why);
			buffer_free(&copier.out);
		}
	}
	buffer_free(&text);
}
