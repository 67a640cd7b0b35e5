#include "table/parquet/column.h"

#include <assert.h>
#include <zlib.h>

#include "base/limits.h"
#include "table/parquet/header.h"

#include "result/messages/parquet.def"

/* Spark's LEGACY mode moves earlier timestamps by the history of the writer's time zone. */
#define MICROSECONDS_AT_1900 (-INT64_C(2208988800000000))

/* A message is large. These keep it out of the frames of the functions that run for each value. */
#define COLD_ERROR static __attribute__((cold, noinline)) bool

__attribute__((noinline)) bool column_damaged(const struct column *column)
{
	return FAIL(column->source->why, PARQUET_BAD_PAGE, column->source->path, column->name);
}

COLD_ERROR unsupported(const struct column *column, const char *feature, const char *name)
{
	return FAIL(column->source->why, PARQUET_UNSUPPORTED, column->source->path, column->name,
	            feature, name);
}

COLD_ERROR in_legacy_calendar(const struct column *column)
{
	return FAIL(column->source->why, PARQUET_LEGACY_CALENDAR, column->source->path,
	            column->name);
}

COLD_ERROR too_wide(const struct column *column)
{
	return FAIL(column->source->why, PARQUET_VALUE_TOO_LARGE, column->source->path,
	            column->name, GROUPED(column->widest));
}

bool column_open(struct column *column, struct source *source, const struct footer *footer,
                 const struct field *field, const char *name)
{
	enum logical_type logical = field->storage.logical;
	*column = (struct column){source, field, name, .values.storage = &field->storage};
	if (logical == LOGICAL_INTERVAL || logical == LOGICAL_FLOAT16)
		return unsupported(column, "type",
		                   logical == LOGICAL_INTERVAL ? "INTERVAL" : "FLOAT16");
	bool legacy = field->storage.physical == PHYSICAL_INT96 ? footer->legacy_int96
	                                                        : footer->legacy_times;
	column->legacy_timestamps = legacy && field->type.kind == TYPE_TIMESTAMP;
	column->convert = legacy && logical == LOGICAL_DATE ? convert_legacy_date
	                                                    : convert_for(&field->storage);
	column->widest = logical == LOGICAL_DECIMAL ? WIDEST_DECIMAL : LIMIT_FIELD_BYTES;
	return true;
}

void column_as_numbers(struct column *column)
{
	const struct field *field = column->field;
	column->legacy_timestamps = false;
	if (type_is_time(&field->type))
		column->convert = convert_for_epoch(&field->storage);
	else
		column->scale = field->type.scale;
}

bool column_begin(struct column *column, const struct chunk *chunk)
{
	struct source *source = column->source;
	if (chunk->encrypted)
		return FAIL(source->why, PARQUET_ENCRYPTED, source->path);
	if (chunk->external)
		return unsupported(column, "ColumnChunk", "file_path");
	const struct page_codec *codec = page_codec_find(chunk->codec);
	if (!codec)
		return column_damaged(column);
	if (chunk->codec != PAGE_CODEC_NONE && !codec->decompress)
		return unsupported(column, "compression", codec->name);
	column->codec = codec;
	column->left_in_later_pages = chunk->values;
	column->values.dictionary.count = 0;
	return source_range(source, chunk->offset, chunk->size, &column->chunk_room,
	                    &column->pages.rest);
}

/* Replaces a page's stored bytes with the `size` that they stand for. */
static bool decompress(struct column *column, struct span *page, int64_t size, struct buffer *room)
{
	struct source *source = column->source;
	int64_t stored = (int64_t)page->size;
	if (!column->codec->decompress)
		return size == stored || column_damaged(column);
	if (size < 0 || size / column->codec->greatest_ratio > stored)
		return column_damaged(column);
	if (size > LIMIT_PARQUET_PAGE_BYTES)
		return FAIL(source->why, PARQUET_PAGE_TOO_LARGE, source->path, column->name,
		            GROUPED(LIMIT_PARQUET_PAGE_BYTES));
	if (!source_spend(source, &source->page_bytes_left, size > stored ? size - stored : 0))
		return false;
	char *out = buffer_reserve(room, (size_t)size);
	if (size && !column->codec->decompress(*page, out, (size_t)size))
		return column_damaged(column);
	*page = (struct span){out, (size_t)size};
	return true;
}

static bool read_dictionary(struct column *column, const struct page_header *header,
                            struct span page)
{
	if (column->values.dictionary.count)
		return column_damaged(column); /* there may be only one */
	if (header->encoding != ENCODING_PLAIN && header->encoding != ENCODING_PLAIN_DICTIONARY)
		return column_damaged(column);
	return decompress(column, &page, header->size, &column->dictionary_room) &&
	       (values_set_dictionary(&column->values, page, header->values) ||
	        column_damaged(column));
}

/* Levels take just enough bits for the highest. */
static struct hybrid start_levels(struct span bytes, unsigned highest)
{
	return hybrid_start(bytes, highest ? 32 - (unsigned)__builtin_clz(highest) : 0);
}

static bool begin_values(struct column *column, const struct page_header *header,
                         struct span repetitions, struct span definitions, struct cursor values)
{
	if (values.failed || header->values > column->left_in_later_pages)
		return column_damaged(column);
	column->left_in_page = header->values;
	column->left_in_later_pages -= header->values;
	column->repetitions = start_levels(repetitions, column->field->repetition);
	column->definitions = start_levels(definitions, column->field->definition);
	return values_start(&column->values, header->encoding, values.rest) ||
	       column_damaged(column);
}

/* Version 1 compresses the levels together with the values. */
static bool read_v1(struct column *column, const struct page_header *header, struct span page)
{
	const struct field *field = column->field;
	if ((field->repetition && header->repetition_encoding != ENCODING_RLE) ||
	    (field->definition && header->definition_encoding != ENCODING_RLE))
		return unsupported(column, "level encoding", "BIT_PACKED");
	if (!decompress(column, &page, header->size, &column->page_room))
		return false;
	struct cursor in = {page};
	struct span repetitions = field->repetition ? cursor_prefixed(&in) : span_of("");
	struct span definitions = field->definition ? cursor_prefixed(&in) : span_of("");
	return begin_values(column, header, repetitions, definitions, in);
}

static bool read_v2(struct column *column, const struct page_header *header, struct span page)
{
	struct cursor in = {page};
	struct span repetitions = cursor_take(&in, (uint64_t)header->repetition_size);
	struct span definitions = cursor_take(&in, (uint64_t)header->definition_size);
	int64_t size = header->size - (int64_t)(page.size - in.rest.size);
	return (header->uncompressed || decompress(column, &in.rest, size, &column->page_room)) &&
	       begin_values(column, header, repetitions, definitions, in);
}

static __attribute__((noinline)) bool read_page(struct column *column)
{
	struct page_header header = header_read(&column->pages);
	struct span page = cursor_take(&column->pages, (uint64_t)header.stored_size);
	if (column->pages.failed)
		return column_damaged(column);
	if (header.has_crc && crc32_z(0, (const Bytef *)page.data, page.size) != header.crc)
		return FAIL(column->source->why, PARQUET_BAD_CHECKSUM, column->source->path,
		            column->name);
	switch (header.type) {
	case PAGE_DICTIONARY:
		return read_dictionary(column, &header, page);
	case PAGE_DATA:
		return read_v1(column, &header, page);
	case PAGE_DATA_V2:
		return read_v2(column, &header, page);
	default:
		return true; /* The format tells readers to pass over other pages. */
	}
}

/* Moves to the next entry, and reads its definition level. */
static inline bool next_entry(struct column *column)
{
	while (column->left_in_page == 0)
		if (!read_page(column))
			return false;
	column->left_in_page--;
	unsigned highest = column->field->definition;
	column->definition = highest ? hybrid_next(&column->definitions) : 0;
	return (column->definition <= highest && !column->definitions.in.failed) ||
	       column_damaged(column);
}

static inline bool convert(struct column *column, struct span bytes, struct value *value)
{
	if (column->values.in.failed)
		return column_damaged(column);
	if (bytes.size > column->widest)
		return too_wide(column);
	column->convert(bytes, column->value_room, value);
	if (column->scale)
		convert_unscaled(value, column->scale);
	if (column->legacy_timestamps && value->integer < MICROSECONDS_AT_1900)
		return in_legacy_calendar(column);
	return source_spend(column->source, &column->source->value_bytes_left, (int64_t)bytes.size);
}

bool column_next(struct column *column, struct value *value)
{
	value->type = VALUE_NULL;
	return next_entry(column) && (column->definition < column->field->definition ||
	                              convert(column, column->values.next(&column->values), value));
}

bool column_advance(struct column *column)
{
	column->repetition = column->definition = 0;
	column->ended = column->left_in_page == 0 && column->left_in_later_pages == 0;
	if (column->ended)
		return true;
	/* Even an entry without a value counts as a byte, since a run repeats it without end. */
	if (!next_entry(column) ||
	    !source_spend(column->source, &column->source->value_bytes_left, 1))
		return false;
	if (column->field->repetition)
		column->repetition = hybrid_next(&column->repetitions);
	return !column->repetitions.in.failed || column_damaged(column);
}

bool column_value(struct column *column, struct value *value)
{
	assert(column->definition == column->field->definition);
	return convert(column, column->values.next(&column->values), value);
}

static bool deliver(struct column *column, struct span bytes, int64_t count,
                    const struct row_sink *sink)
{
	struct value value;
	return convert(column, bytes, &value) &&
	       sink->rows(sink->context, &value, count, column->source->why);
}

/* Uses of a dictionary's entries are only counted; each entry is converted once, at the end. */
bool column_count_values(struct column *column, int64_t rows, const struct row_sink *sink)
{
	struct values *values = &column->values;
	int64_t nulls = 0;
	while (rows--) {
		if (!next_entry(column))
			return false;
		if (column->definition < column->field->definition)
			nulls++;
		else if (!values_count(values) && !deliver(column, values->next(values), 1, sink))
			return false;
	}
	for (size_t i = 0; i < values->dictionary.count; i++)
		if (values->dictionary.uses[i] &&
		    !deliver(column, values_entry(values, i), values->dictionary.uses[i], sink))
			return false;
	return !nulls ||
	       sink->rows(sink->context, &(struct value){VALUE_NULL}, nulls, column->source->why);
}

void column_free(struct column *column)
{
	values_free(&column->values);
	buffer_free(&column->chunk_room);
	buffer_free(&column->page_room);
	buffer_free(&column->dictionary_room);
}
