/*
 * The files are treated as one run of bytes, of which each thread rolls up an equal share. Two
 * things depend on the order of rows: which error comes first, and a sum of reals. A thread that
 * meets either abandons the attempt, and everything is read again on one thread.
 */
#include "table/rollup.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/parallel.h"
#include "files/stream.h"
#include "table/jsonl.h"
#include "table/parquet/parquet.h"

#include "result/messages/jsonl.def"
#include "result/messages/parquet.def"

enum { BYTES_FOR_A_THREAD = 2 << 20 };

/* What all shares have in common. */
struct rollup {
	const struct file *files;
	size_t file_count;
	int64_t bytes;
	const struct rollup_request *request;
	struct row_request columns; /* each once, though a column may be both key and sum */
	size_t *places;             /* of the key's columns and then the sums, among those */
	size_t share_count;
	atomic_bool abandoned;
};

struct share {
	struct rollup *rollup;
	int64_t from, to;
	struct groups groups;
	const struct file *file; /* being read */
	int64_t row;             /* in that file */
	const struct file *first_with_rows;
	struct value *key;
	bool *seen; /* for each column */
	bool real_keys, fine;
	struct arena arena;
	struct message why;
};

static __attribute__((noinline)) bool start_sum(struct share *share, size_t index,
                                                const struct value *given, struct sum *sum)
{
	if (!sum_start(sum, given))
		return FAIL(&share->why, ROLLUP_NOT_NUMBER, share->file->path, PLAIN(share->row),
		            share->rollup->request->sum.items[index],
		            arena_span(&share->arena, given->text));
	return sum->type != VALUE_REAL || share->rollup->share_count == 1;
}

static bool ignore_row(void *context, const struct value *values, struct message *why)
{
	(void)context, (void)values, (void)why;
	return true;
}

/* The row's key, with each whole real made an integer. */
static __attribute__((noinline)) const struct value *copy_key(struct share *share,
                                                              const struct value *values)
{
	for (size_t i = 0; i < share->groups.key_width; i++) {
		share->key[i] = values[share->rollup->places[i]];
		share->real_keys |= share->key[i].type == VALUE_REAL;
		rollup_narrow(&share->key[i]);
	}
	return share->key;
}

static bool take_row(void *context, const struct value *values, struct message *why)
{
	(void)why; /* it is the share's */
	struct share *share = context;
	const size_t *place = share->rollup->places + share->groups.key_width;
	share->row++;
	/* A key's first column is the row's first, so the usual key needs no copy. */
	bool as_it_is = share->groups.key_width == 1 && values->type != VALUE_REAL;
	struct sum *sums =
		groups_add(&share->groups, as_it_is ? values : copy_key(share, values), 1);
	for (size_t i = 0; i < share->groups.sum_width; i++, place++) {
		const struct value *value = &values[*place];
		if (value->type == VALUE_INTEGER)
			sums[i] = (struct sum){value->integer, .type = VALUE_INTEGER};
		else if (!start_sum(share, i, value, &sums[i]))
			return false;
	}
	return !atomic_load_explicit(&share->rollup->abandoned, memory_order_relaxed);
}

static bool take_rows(void *context, const struct value *value, int64_t count, struct message *why)
{
	(void)why;
	struct share *share = context;
	share->row += count;
	groups_add(&share->groups, copy_key(share, value), count);
	return true;
}

/* Reads the share's part of the file at `start`. A compressed one goes to one share. */
static bool read_part(struct share *share, const struct file *file, int64_t start)
{
	struct row_request request = share->rollup->columns;
	const struct row_sink sink = {rows_any_columns, take_row, share,
	                              share->groups.sum_width ? NULL : take_rows};
	int64_t from = share->from - start, to = share->to - start;
	if (to <= 0 || (from > 0 && from >= file->size))
		return true;
	if (codec_of_part(file->path) != CODEC_NONE) {
		if (file->size / 2 < from || file->size / 2 >= to)
			return true;
	} else if (from > 0 || to < file->size) {
		request.from = MAX(from, 0);
		request.to = to;
	}
	if (rows_format(file) == FORMAT_JSONL)
		return jsonl_part(file, &request, &sink, share->seen, &share->why);
	return rows_read(file, &request, &sink, &share->why);
}

static void read_share(void *shares, size_t index)
{
	struct share *share = (struct share *)shares + index;
	struct rollup *rollup = share->rollup;
	share->key = arena_array(&share->arena, share->groups.key_width, sizeof(*share->key));
	share->seen = arena_array(&share->arena, rollup->columns.count, sizeof(*share->seen));
	share->fine = true;
	int64_t start = 0;
	for (size_t i = 0; share->fine && i < rollup->file_count;
	     start += rollup->files[i++].size) {
		share->file = &rollup->files[i];
		share->row = 0;
		share->fine = read_part(share, share->file, start);
		if (share->row && !share->first_with_rows)
			share->first_with_rows = share->file;
	}
	if (share->fine)
		groups_flush(&share->groups);
	else
		rollup->abandoned = true;
}

/*
 * Spark leaves null fields out of JSON, so one part may lack a column that others have. If all
 * do, the first is read alone for its reader's message.
 */
static bool check_columns(struct share *shares, size_t count, struct message *why)
{
	struct share *first = shares;
	while (first < shares + count - 1 && !first->first_with_rows)
		first++;
	const struct file *file = first->first_with_rows;
	if (!file || rows_format(file) != FORMAT_JSONL)
		return true;
	const struct row_request *columns = &first->rollup->columns;
	for (size_t column = 0; column < columns->count; column++) {
		bool seen = false;
		for (size_t i = 0; i < count; i++)
			seen |= shares[i].seen[column];
		if (!seen)
			return jsonl_rows(file,
			                  &(struct row_request){&columns->names[column], 1,
			                                        .limit = columns->limit},
			                  &(struct row_sink){rows_any_columns, ignore_row}, why);
	}
	return true;
}

static void read_shares(struct rollup *rollup, struct share *shares)
{
	size_t count = rollup->share_count;
	int64_t step = rollup->bytes / (int64_t)count + 1;
	for (size_t i = 0; i < count; i++)
		shares[i] = (struct share){rollup,
		                           step * (int64_t)i,
		                           step * (int64_t)(i + 1),
		                           {rollup->request->by.count, rollup->request->sum.count}};
	parallel_for(count, count, read_share, shares);
}

/* Sets rollup->abandoned if it is worth trying again with one share. */
static bool try_rollup(struct rollup *rollup, struct groups *groups, bool *real_keys,
                       struct message *why)
{
	struct share shares[MOST_THREADS];
	read_shares(rollup, shares);
	bool fine = rollup->abandoned ? message_fail(why, shares[0].why)
	                              : check_columns(shares, rollup->share_count, why);
	for (struct share *share = shares; share < shares + rollup->share_count; share++) {
		if (fine) {
			groups_merge(groups, &share->groups);
			*real_keys |= share->real_keys;
		}
		groups_free(&share->groups);
		arena_free(&share->arena);
	}
	return fine;
}

static size_t count_shares(const struct rollup *rollup)
{
	size_t asked = rollup->request->threads;
	if (!asked)
		return parallel_threads(rollup->bytes, BYTES_FOR_A_THREAD);
	return MIN(asked, MOST_THREADS);
}

static size_t place_column(struct arena *arena, strings *names, const char *name)
{
	for (size_t i = 0; i < names->count; i++)
		if (strcmp(names->items[i], name) == 0)
			return i;
	*VEC_PUSH(arena, names) = name;
	return names->count - 1;
}

bool rollup_into(struct groups *groups, const struct file *files, size_t count,
                 const struct rollup_request *request, bool *real_keys, struct message *why)
{
	struct arena arena = {0};
	struct rollup rollup = {files, count, .request = request};
	strings names = {0};
	size_t *place = rollup.places =
		arena_array(&arena, request->by.count + request->sum.count, sizeof(*place));
	EACH (name, request->by)
		*place++ = place_column(&arena, &names, *name);
	EACH (name, request->sum)
		*place++ = place_column(&arena, &names, *name);
	rollup.columns = (struct row_request){names.items,
	                                      names.count,
	                                      .limit = INT64_MAX,
	                                      .verbatim = request->verbatim,
	                                      .json_source = request->json_source,
	                                      .separator = request->separator,
	                                      .as_numbers = request->as_numbers};
	for (size_t i = 0; i < count; i++)
		rollup.bytes += files[i].size;
	rollup.share_count = count_shares(&rollup);
	bool fine = try_rollup(&rollup, groups, real_keys, why);
	if (rollup.abandoned && rollup.share_count > 1) {
		rollup.abandoned = false;
		rollup.share_count = 1;
		fine = try_rollup(&rollup, groups, real_keys, why);
	}
	arena_free(&arena);
	return fine;
}

bool rollup_column_type(struct arena *arena, const struct file *files, size_t count,
                        const char *name, struct type *type, struct message *why)
{
	*type = (struct type){TYPE_UNKNOWN};
	for (const struct file *file = files; file < files + count; file++) {
		struct type declared;
		/* A file without rows need not have the column. */
		if (rows_format(file) != FORMAT_PARQUET ||
		    !parquet_column_type(arena, file, name, &declared, &(struct message){0}))
			continue;
		if (type->kind == TYPE_UNKNOWN)
			*type = declared;
		if (declared.scale != type->scale)
			return FAIL(why, PARQUET_MIXED_SCALES, file->path, name);
	}
	return true;
}

static bool declare_types(struct arena *arena, const struct file *files, size_t count,
                          const struct rollup_request *request, struct type *types,
                          struct message *why)
{
	EACH (name, request->by) {
		if (!rollup_column_type(arena, files, count, *name, types, why))
			return false;
		if (rows_as_numbers(&request->as_numbers, *name, types))
			*types = (struct type){TYPE_UNKNOWN};
		types++;
	}
	*types++ = (struct type){TYPE_LONG};
	EACH (name, request->sum) {
		struct type added;
		if (!rollup_column_type(arena, files, count, *name, &added, why))
			return false;
		*types++ = added.kind == TYPE_DECIMAL &&
		                           !rows_as_numbers(&request->as_numbers, *name, &added)
		                   ? (struct type){TYPE_DECIMAL, DECIMAL_DIGITS, added.scale}
		                   : (struct type){TYPE_UNKNOWN};
	}
	return true;
}

/* Fills the table's cells, and returns the name of a sum that overflowed, or NULL. */
static const char *tabulate(struct arena *arena, const struct groups *groups,
                            const struct rollup_request *request, struct table *table,
                            float **errors)
{
	table->rows = groups->count;
	struct value *cell = table->cells =
		arena_array(arena, table->rows, table->columns * sizeof(*cell));
	const struct sum *sums = NULL;
	int64_t rows = 0;
	for (size_t cursor = 0; (sums = groups_next(groups, &cursor, cell, &rows));) {
		const struct type *type = table->types;
		for (size_t i = 0; i < groups->key_width; i++, cell++, type++)
			if (cell->type == VALUE_TEXT)
				cell->text.data = arena_span(arena, cell->text);
			else if (cell->type == VALUE_INTEGER &&
			         (type->kind == TYPE_FLOAT || type->kind == TYPE_DOUBLE))
				*cell = (struct value){VALUE_REAL, .real = (double)cell->integer};
		*cell++ = (struct value){VALUE_INTEGER, .integer = rows};
		for (size_t i = 0; i < groups->sum_width; i++, cell++) {
			if (!sum_finish(arena, &sums[i], ++type, cell))
				return request->sum.items[i];
			if (!isnormal(sums[i].error))
				continue;
			if (!*errors)
				*errors = arena_array(arena, table->rows,
				                      table->columns * sizeof(float));
			(*errors)[cell - table->cells] = sums[i].error;
		}
	}
	return NULL;
}

bool rollup_files(struct arena *arena, const struct file *files, size_t count,
                  const struct rollup_request *request, struct table *table, float **errors,
                  struct message *why)
{
	struct groups groups = {request->by.count, request->sum.count};
	size_t columns = groups.key_width + 1 + groups.sum_width;
	struct type *types = arena_array(arena, columns, sizeof(*types));
	*table = (struct table){.columns = columns, .types = types};
	*errors = NULL;
	bool fine = rollup_into(&groups, files, count, request, &(bool){0}, why) &&
	            declare_types(arena, files, count, request, types, why);
	const char *overflowed = fine ? tabulate(arena, &groups, request, table, errors) : NULL;
	groups_free(&groups);
	return overflowed ? FAIL(why, ROLLUP_OVERFLOW, files[0].path, overflowed) : fine;
}
