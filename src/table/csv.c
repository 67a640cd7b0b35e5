/* libcsv can't be stopped and tells no positions, so it is fed one line at a time. */
#include "table/csv.h"

#include <assert.h>
#include <csv.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/limits.h"
#include "base/simd.h"
#include "base/text.h"
#include "files/stream.h"
#include "table/csv-dialect.h"

#include "result/messages/csv.def"
#include "result/messages/files.def"

enum { FIELD_GROWTH = 1024, LARGEST_FEED = 64 * 1024 };

struct csv_reader {
	const struct file *file;
	const char *path;
	struct row_request request;
	struct stream *stream;
	struct dialect dialect;
	struct csv_parser parser;
	struct span run;         /* the lines that are yet to be parsed */
	bool plain;              /* dialect_is_plain holds for the whole run */
	bool bare_returns;       /* the run has a CR without an LF */
	size_t needed;           /* the only cell that the caller needs; SIZE_MAX for all */
	size_t line;             /* how many have been taken */
	struct buffer rewritten; /* a line, in libcsv's dialect */

	struct csv_record record;
	struct value *cells;
	size_t capacity;
	struct buffer texts; /* of the cells, one after another */
	bool complete;       /* the record has ended */

	bool ended;
	struct message fault;
};

static void fail(struct csv_reader *reader, struct message why)
{
	if (!reader->fault.wording)
		reader->fault = why;
	reader->ended = true;
}

static void fail_long_cell(struct csv_reader *reader)
{
	fail(reader, MESSAGE(CSV_LONG_CELL, reader->path, PLAIN(reader->record.line),
	                     GROUPED(LIMIT_FIELD_BYTES)));
}

static __attribute__((noinline)) bool make_room(struct csv_reader *reader, size_t size)
{
	if (size > LIMIT_FIELD_BYTES) {
		fail_long_cell(reader);
	} else if (reader->texts.size > LIMIT_LINE_BYTES) {
		fail(reader, MESSAGE(FILE_LINE_TOO_LONG, reader->path, GROUPED(LIMIT_LINE_BYTES)));
	} else if (reader->record.count == LIMIT_COLUMNS) {
		fail(reader, MESSAGE(CSV_WIDE_ROW, reader->path, PLAIN(reader->record.line),
		                     GROUPED(LIMIT_COLUMNS)));
	} else if (reader->record.count == reader->capacity) {
		reader->cells =
			xreallocarray(reader->cells, ++reader->capacity, sizeof(struct value));
	}
	return !reader->ended;
}

/* Whether a cell of this size may be added to the record. */
static bool has_room(struct csv_reader *reader, size_t size)
{
	bool roomy = reader->record.count < reader->capacity &&
	             reader->texts.size + size <= LIMIT_FIELD_BYTES;
	return !reader->ended && (roomy || make_room(reader, size));
}

static void take_cell(void *bytes, size_t size, void *context)
{
	struct csv_reader *reader = context;
	if (!has_room(reader, size))
		return;
	struct value *cell = &reader->cells[reader->record.count++];
	if (!bytes) {
		*cell = (struct value){VALUE_NULL};
		return;
	}
	struct span typed = {bytes, size};
	struct span trimmed = text_trim(typed);
	struct span text = reader->request.verbatim ? typed : trimmed;
	buffer_add(&reader->texts, text);
	cell->type = VALUE_TEXT;
	cell->text.size = text.size;
	if (trimmed.size)
		reader->record.filled = reader->record.count;
}

/* The buffer of texts may move as it grows, so the cells point into it only now. */
static void end_record(int terminator, void *context)
{
	struct csv_reader *reader = context;
	(void)terminator;
	const char *text = reader->texts.data;
	for (size_t i = 0; i < reader->record.count; i++) {
		reader->cells[i].text.data = text;
		text += reader->cells[i].text.size;
	}
	reader->record.cells = reader->cells;
	reader->complete = true;
}

static size_t count_lines(struct span text)
{
	size_t count = 0;
	for (; text.size; count++)
		dialect_take_line(&text);
	return count;
}

static bool has_bare_return(struct span text)
{
	for (span_cut(&text, '\r'); text.size; span_cut(&text, '\r'))
		if (text.data[0] != '\n')
			return true;
	return false;
}

static bool next_run(struct csv_reader *reader)
{
	struct span run;
	if (!stream_lines(reader->stream, &run))
		return false;
	size_t valid = text_valid_size(run);
	if (valid < run.size) {
		size_t line = reader->line + count_lines((struct span){run.data, valid + 1});
		fail(reader, MESSAGE(FILE_NOT_UTF8, reader->path, PLAIN(line)));
		return false;
	}
	reader->run = run;
	reader->plain = reader->dialect.separator && dialect_is_plain(&reader->dialect, run);
	reader->bare_returns = has_bare_return(run);
	return true;
}

static int nothing_is_space(unsigned char byte)
{
	(void)byte;
	return 0;
}

/* Passes over a BOM and a `sep=` line. */
static struct dialect take_opening(struct csv_reader *reader)
{
	next_run(reader);
	struct span start = reader->run = text_without_bom(reader->run);
	struct dialect dialect = dialect_find(reader->path, &reader->request, &reader->run);
	reader->line = reader->run.size < start.size;
	return dialect;
}

struct csv_reader *csv_open(const struct file *file, const struct row_request *request,
                            struct message *why)
{
	struct stream *stream = stream_open(file, codec_of_part(file->path), request->limit, why);
	if (!stream)
		return NULL;
	struct csv_reader *reader = xmalloc(sizeof(*reader));
	*reader = (struct csv_reader){file,   file->path,         *request,
	                              stream, .run = span_of(""), .needed = SIZE_MAX};
	buffer_reserve(&reader->texts, 0);
	reader->dialect = take_opening(reader);

	csv_init(&reader->parser, CSV_STRICT | CSV_STRICT_FINI | CSV_EMPTY_IS_NULL);
	csv_set_delim(&reader->parser, (unsigned char)reader->dialect.separator);
	csv_set_blk_size(&reader->parser, FIELD_GROWTH);
	if (request->verbatim)
		csv_set_space_func(&reader->parser, nothing_is_space);
	return reader;
}

bool csv_narrow(struct csv_reader *reader, struct message *why)
{
	struct stream *slice = rows_open(reader->file, &reader->request, why);
	if (!slice)
		return false;
	stream_close(reader->stream, why);
	reader->stream = slice;
	reader->run = span_of("");
	reader->ended = false;
	if (reader->request.from == 0)
		take_opening(reader);
	return true;
}

void csv_need_only(struct csv_reader *reader, size_t cell)
{
	assert(cell < reader->capacity);
	reader->needed = cell;
}

static struct span take_line(struct csv_reader *reader)
{
	const char *start = reader->run.data;
	reader->line++;
	if (!reader->dialect.quoted) {
		reader->record.line = reader->line;
		reader->record.starts_quoted = *start == '"';
	}
	if (reader->bare_returns)
		return dialect_take_line(&reader->run);
	span_cut(&reader->run, '\n');
	return span_between(start, reader->run.data);
}

/* A quote that is out of place on a record's later line most likely closes one left open. */
static void fail_parse(struct csv_reader *reader)
{
	if (csv_error(&reader->parser) != CSV_EPARSE)
		die("out of memory");
	if (reader->line == reader->record.line)
		fail(reader, MESSAGE(CSV_STRAY_QUOTE, reader->path, PLAIN(reader->line)));
	else
		fail(reader, MESSAGE(CSV_OPEN_QUOTE, reader->path, PLAIN(reader->record.line)));
}

/* A long line goes in pieces, so that a cell is stopped soon after it passes its limit. */
static void feed(struct csv_reader *reader, struct span line)
{
	struct csv_parser *parser = &reader->parser;
	while (line.size && !reader->ended) {
		size_t size = MIN(line.size, LARGEST_FEED);
		if (csv_parse(parser, line.data, size, take_cell, end_record, reader) != size) {
			fail_parse(reader);
		} else if (csv_get_buffer_size(parser) > LIMIT_FIELD_BYTES + FIELD_GROWTH) {
			fail_long_cell(reader);
		}
		line = span_after(line, size);
	}
}

/* A last line without a newline arrives only now. */
static void finish(struct csv_reader *reader)
{
	if (csv_fini(&reader->parser, take_cell, end_record, reader) != 0)
		fail(reader, MESSAGE(CSV_OPEN_QUOTE, reader->path, PLAIN(reader->record.line)));
	reader->ended = true;
}

/* Passes over the cells before the needed one, which become null, and returns where it starts. */
static const char *skip_unneeded(struct csv_reader *reader, struct span line)
{
	const char *start = line.data, *end = line.data + line.size;
	char spare[SIMD_BLOCK];
	size_t count = 0;
	for (const char *at = start; at < end && count < reader->needed; at += SIMD_BLOCK) {
		const char *block = simd_block(at, reader->run.data + reader->run.size, 0, spare);
		uint64_t found = simd_block_mask(block, (signed char)reader->dialect.separator, 0);
		if (end - at < SIMD_BLOCK)
			found &= (UINT64_C(1) << (end - at)) - 1;
		for (; found && count < reader->needed; found &= found - 1) {
			start = at + __builtin_ctzll(found) + 1;
			reader->cells[count++] = (struct value){VALUE_NULL};
		}
	}
	reader->record.count = count;
	return start;
}

/*
 * libcsv takes most of the time, going byte by byte. Of a plain line it need see only the
 * needed cell and what ends it. An empty last cell keeps its separator, or it would be a blank
 * line.
 */
static void feed_needed(struct csv_reader *reader, struct span line)
{
	const char *start = skip_unneeded(reader, line), *end = line.data + line.size;
	const char *separator = memchr(start, reader->dialect.separator, (size_t)(end - start));
	if (!separator && start > line.data && (start == end || *start == '\n' || *start == '\r')) {
		start--;
		reader->record.count--;
	}
	feed(reader, span_between(start, separator ? separator + 1 : end));
	csv_fini(&reader->parser, take_cell, end_record, reader);
}

static void feed_line(struct csv_reader *reader)
{
	struct span line = take_line(reader);
	if (!reader->plain && !dialect_is_plain(&reader->dialect, line)) {
		reader->rewritten.size = 0;
		dialect_rewrite(&reader->dialect, line, &reader->rewritten);
		feed(reader, buffer_span(&reader->rewritten));
	} else if (reader->needed != SIZE_MAX) {
		feed_needed(reader, line);
	} else {
		feed(reader, line);
	}
}

bool csv_next(struct csv_reader *reader, struct csv_record *record)
{
	reader->record = (struct csv_record){0};
	reader->texts.size = 0;
	reader->complete = false;
	while (!reader->complete && !reader->ended) {
		if (reader->run.size || next_run(reader))
			feed_line(reader);
		else
			finish(reader);
	}
	*record = reader->record;
	return reader->complete && !reader->fault.wording;
}

bool csv_close(struct csv_reader *reader, struct message *why)
{
	/* Damage to the compressed data comes first, because it is what breaks the text. */
	bool fine = stream_close(reader->stream, why) == STREAM_COMPLETE &&
	            (!reader->fault.wording || message_fail(why, reader->fault));
	csv_free(&reader->parser);
	buffer_free(&reader->rewritten);
	buffer_free(&reader->texts);
	free(reader->cells);
	free(reader);
	return fine;
}
