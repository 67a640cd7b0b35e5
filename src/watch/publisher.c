#include "watch/publisher.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>
#include <xxhash.h>

#include "report/describe.h"

#include "result/messages/html.def"
#include "result/messages/watch.def"

int publisher_print(struct span text)
{
	while (text.size) {
		ssize_t written = write(STDOUT_FILENO, text.data, text.size);
		if (written >= 0)
			text = span_after(text, (size_t)written);
		else if (errno == EAGAIN)
			poll(&(struct pollfd){STDOUT_FILENO, POLLOUT}, 1, -1);
		else if (errno != EINTR)
			return errno;
	}
	return 0;
}

static void write_verdict(struct buffer *out, const struct report_format *format,
                          const struct verdict *verdict, const struct report_style *style)
{
	if (verdict->result)
		format->write(out, verdict->result, style);
	else
		format->write_error(out, &verdict->error, style);
}

static bool step_has_changed(struct publisher *publisher, struct describer *describer,
                             const struct step_result *step)
{
	const char *account = step->status == STEP_TODO ? "" : describe_step(describer, step);
	uint64_t hash = XXH3_64bits_withSeed(account, strlen(account), step->status);
	uint64_t *printed = &publisher->steps[step->number - 1];
	bool changed = *printed != hash;
	*printed = hash;
	return changed;
}

/* The score, the steps that have changed, and what is wrong with the first of them that failed. */
static void write_changes(struct buffer *out, struct publisher *publisher,
                          struct describer *describer, const struct result *result)
{
	if (!publisher->printed || publisher->step_count != result->steps.count) {
		free(publisher->steps);
		publisher->step_count = result->steps.count;
		publisher->steps = xcalloc(publisher->step_count, sizeof(*publisher->steps));
	}
	const struct finding *cause = NULL;
	EACH (step, result->steps) {
		if (!step_has_changed(publisher, describer, step))
			continue;
		if (out->size)
			buffer_puts(out, ", ");
		else
			buffer_printf(out, "%s/%s  ", POINTS(result->score),
			              POINTS(result->max_score));
		SAY(out, describer->lang, WATCH_STEP_IS, PLAIN(step->number),
		    describe_step_status(step, describer->lang));
		if (!cause && step->status == STEP_FAIL)
			cause = result_cause(step);
	}
	if (cause)
		buffer_printf(out, ". %s", describe_message(describer, &cause->message));
	if (out->size)
		buffer_putc(out, '\n');
}

static void write_line(struct buffer *out, struct publisher *publisher,
                       const struct verdict *verdict, enum lang lang)
{
	struct describer describer = {lang};
	if (verdict->result) {
		write_changes(out, publisher, &describer, verdict->result);
	} else {
		buffer_printf(out, "%s: %s\n", M_PAGE_NOT_GRADED.text.in[lang],
		              describe_message(&describer, &verdict->error));
		publisher->step_count = 0;
	}
	arena_free(&describer.arena);
}

static void print(struct publisher *publisher, const struct verdict *verdict, enum lang lang)
{
	struct buffer text = {0};
	write_verdict(&text, &json_format, verdict, &(struct report_style){lang});
	uint64_t hash = XXH3_64bits(text.data, text.size);
	if (hash != publisher->printed) {
		if (publisher->lines == LINES_TEXT) {
			text.size = 0;
			write_line(&text, publisher, verdict, lang);
		}
		publisher->print_error = publisher_print(buffer_span(&text));
		publisher->printed = hash;
	}
	buffer_free(&text);
}

enum saved_kind publisher_status_kind(const char *status_file)
{
	return ends_with(status_file, ".html") ? SAVED_PAGE : SAVED_RESULT;
}

static bool writes_page(const struct publisher *publisher)
{
	return publisher->status_file &&
	       publisher_status_kind(publisher->status_file) == SAVED_PAGE;
}

/* Unless the file is up to date. One that someone has edited is set aside. */
static void save_status(struct publisher *publisher)
{
	const char *path = publisher->status_file;
	enum saved_kind kind = publisher_status_kind(path);
	struct span contents = buffer_span(&publisher->status);
	struct message *why = &publisher->status_error;
	bool untouched = publisher->status_stamp && publisher->status_stamp == snapshot_stamp(path);
	if (untouched && !publisher->status_is_stale)
		return;
	bool written = untouched ? save_over(path, kind, contents, why)
	                         : save_allowed_keeping(path, kind, why) &&
	                                   save_file_keeping(path, kind, contents, NULL, why);
	if (written) {
		why->wording = NULL;
		publisher->status_stamp = snapshot_stamp(path);
		publisher->status_is_stale = false;
	}
}

static void store(struct publisher *publisher, const struct verdict *verdict, enum lang lang)
{
	struct buffer text = {0};
	publisher->live.written = time(NULL);
	write_verdict(&text, writes_page(publisher) ? &html_format : &json_format, verdict,
	              &(struct report_style){lang, .live = &publisher->live});
	if (writes_page(publisher))
		save_add_page_hash(&text);
	publisher->status_is_stale |=
		!span_equal(buffer_span(&text), buffer_span(&publisher->status));
	buffer_free(&publisher->status);
	publisher->status = text;
	save_status(publisher);
}

/* The file comes first, so that it is never behind a line that someone has read. */
void publisher_deliver(struct publisher *publisher, const struct verdict *verdict, enum lang lang)
{
	if (publisher->status_file)
		store(publisher, verdict, lang);
	if (publisher->lines != LINES_NONE)
		print(publisher, verdict, lang);
}

void publisher_keep_status(struct publisher *publisher, const struct verdict *verdict,
                           enum lang lang)
{
	if (!publisher->status.size)
		return;
	if (writes_page(publisher) &&
	    llabs(time(NULL) - publisher->live.written) >= LIVE_REWRITE_SECONDS)
		store(publisher, verdict, lang);
	else
		save_status(publisher);
}

void publisher_stop(struct publisher *publisher, const struct verdict *verdict, enum lang lang)
{
	publisher->live.stopped = true;
	if (publisher->status.size && writes_page(publisher))
		store(publisher, verdict, lang);
}

void publisher_free(struct publisher *publisher)
{
	buffer_free(&publisher->status);
	free(publisher->steps);
}
