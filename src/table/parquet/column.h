/* The values of one leaf of the schema, a row group at a time, with one page of it decompressed. */
#ifndef TABLE_PARQUET_COLUMN_H
#define TABLE_PARQUET_COLUMN_H

#include "table/parquet/codec.h"
#include "table/parquet/convert.h"
#include "table/parquet/footer.h"
#include "table/parquet/source.h"
#include "table/parquet/values.h"
#include "table/rows.h"

struct column {
	struct source *source;
	const struct field *field;
	const char *name; /* of the top-level field */
	converter *convert;
	size_t widest; /* value allowed */
	bool legacy_timestamps;
	int scale; /* of a decimal that is to be a plain number; or 0 */
	const struct page_codec *codec;
	struct cursor pages;
	int64_t left_in_page, left_in_later_pages;
	struct hybrid repetitions, definitions;
	unsigned repetition, definition; /* of the entry that column_advance moved to */
	bool ended;                      /* there was none; both levels are 0 */
	struct values values;
	struct buffer chunk_room, page_room, dictionary_room;
	char value_room[CONVERT_ROOM];
};

/* Each that returns false has set the source's `why`. A column that fails to open needs no free. */
bool column_open(struct column *column, struct source *source, const struct footer *footer,
                 const struct field *field, const char *name);

/* For an open column of times or decimals: see `as_numbers` in a row_request. */
void column_as_numbers(struct column *column);

/* Moves to just before the first entry of a row group. */
bool column_begin(struct column *column, const struct chunk *chunk);

/* For a top-level leaf: the next row's value. Every value is valid until the next call. */
bool column_next(struct column *column, struct value *value);

/* In place of column_next: gives all the row group's values to the sink's `rows`. */
bool column_count_values(struct column *column, int64_t rows, const struct row_sink *sink);

/* For a nested leaf: moves to the next entry; gives the value of one that is fully defined. */
bool column_advance(struct column *column);
bool column_value(struct column *column, struct value *value);

/* Says that the column is damaged, and returns false. */
bool column_damaged(const struct column *column) __attribute__((cold));

void column_free(struct column *column);

#endif
