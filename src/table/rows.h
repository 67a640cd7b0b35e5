/* The readers of tables, which all hand their rows to a sink, one at a time. */
#ifndef TABLE_ROWS_H
#define TABLE_ROWS_H

#include "files/file.h"
#include "table/value.h"

/* A callback stops the reader by setting `why` and returning false. It borrows its arguments. */
struct row_sink {
	/* Called once, before any row. `names` is NULL for a CSV file read without a header. */
	bool (*columns)(void *context, const char *const *names, size_t count, struct message *why);
	bool (*row)(void *context, const struct value *values, struct message *why);
	void *context;
	/* Optional. A reader that can count one column's rows by value calls this, not `row`. */
	bool (*rows)(void *context, const struct value *value, int64_t count, struct message *why);
	/* Optional. Called just before `columns` if the file declares types, as Parquet does. */
	void (*types)(void *context, const struct type *types, size_t count);
};

/* The `columns` of a sink that knows them from its request. */
bool rows_any_columns(void *context, const char *const *names, size_t count, struct message *why);

struct row_request {
	/*
	 * The only columns to deliver, in this order. A name matches exactly or else, like Spark's,
	 * in any letter case. A file that has rows but not the column is an error that lists those
	 * it has. NULL asks for all, which JSON Lines takes from its first record.
	 */
	const char *const *names;
	size_t count;
	bool headless; /* deliver a CSV file's first row as a row; not together with `names` */
	int64_t limit; /* on the decompressed bytes */
	/*
	 * If `to` is set, only the rows that start at bytes `from` to `to` - 1 of an uncompressed
	 * file, or thereabouts. Slices that meet deliver each row once, unless one of them fails,
	 * as it does if its edge falls within a quoted cell. Its message then means nothing.
	 * Not together with `headless`.
	 */
	int64_t from, to;
	bool verbatim;    /* read CSV as Spark does: with padding, stray quotes and ragged rows */
	char separator;   /* of a CSV file's cells; 0 leaves it to be found */
	bool json_source; /* give each value of JSON Lines but null as TYPE_JSON: its source text */
	/*
	 * Among `names`, the columns whose times and decimals Parquet is to give as plain numbers
	 * of no type: a time as the count of days, or of the file's unit, since 1970.
	 */
	strings as_numbers;
};

/* Whether a request's `as_numbers` applies to the column. */
static inline bool rows_as_numbers(const strings *as_numbers, const char *name,
                                   const struct type *type)
{
	return (type_is_time(type) || type->kind == TYPE_DECIMAL) &&
	       strings_find(as_numbers, name, NULL);
}

/*
 * Every cell is text, or null if it is empty and unquoted. Spark's backslash quoting holds in
 * files named part-*, and RFC 4180 elsewhere. Commas, semicolons or tabs separate; a BOM, blank
 * rows and padding around cells are dropped. An empty file calls neither callback.
 */
bool csv_rows(const struct file *file, const struct row_request *request,
              const struct row_sink *sink, struct message *why);

/*
 * A missing field is null. Booleans, arrays and objects come as their source text. With `verbatim`,
 * a record that has a number such as 007 is all nulls, as it is to Spark.
 */
bool jsonl_rows(const struct file *file, const struct row_request *request,
                const struct row_sink *sink, struct message *why);

/* Values are held as value.h says for the types that the file declares. */
bool parquet_rows(const struct file *file, const struct row_request *request,
                  const struct row_sink *sink, struct message *why);

/*
 * A row for each line, without its line end, and with no names. With a separator, the line is cut
 * into `count` cells: the last takes all the rest, and too few is an error.
 */
bool text_rows(const struct file *file, const struct row_request *request,
               const struct row_sink *sink, struct message *why);

enum table_format { FORMAT_CSV, FORMAT_JSONL, FORMAT_PARQUET, FORMAT_TEXT, FORMAT_COUNT };

/* As in messages ("JSON Lines"), and as in a rubric ("json"). */
extern const char *const table_format_names[FORMAT_COUNT], *const table_format_keys[FORMAT_COUNT];

/* By the file's suffix or, where that says nothing, by its first bytes. Never FORMAT_TEXT. */
enum table_format rows_format(const struct file *file);

/* Calls the reader for that format. */
bool rows_read_as(enum table_format format, const struct file *file,
                  const struct row_request *request, const struct row_sink *sink,
                  struct message *why);

/* Calls the reader for rows_format(file). */
bool rows_read(const struct file *file, const struct row_request *request,
               const struct row_sink *sink, struct message *why);

/* For readers of text: opens the file, or the slice of it that is asked for. NULL on failure. */
struct stream *rows_open(const struct file *file, const struct row_request *request,
                         struct message *why);

/*
 * For readers: stores in `indexes` where each requested column is among a file's own `names`,
 * or says which is missing. A request for all gets `count` indexes.
 */
bool rows_select(const struct file *file, const struct row_request *request,
                 const char *const *names, size_t count, size_t *indexes, struct message *why);

#endif
