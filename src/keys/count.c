/* Counts the keys of files and of Spark's output folders, and converts them to one type. */
#include <math.h>
#include <strings.h>

#include "base/scan.h"
#include "keys/infer.h"
#include "keys/keys.h"
#include "table/cast.h"
#include "table/partition.h"
#include "table/rollup.h"

#include "result/messages/keys.def"

/* One of the command's paths. */
struct operand {
	const char *path;
	const char *column;
	struct arena arena;
	VEC(struct file) files; /* without those whose key is in a folder's name, as in key=7 */
	struct groups counts;   /* of the keys as they were read */
	enum origin origin;
	struct type type; /* that Spark would give the column in this operand alone */
};

static bool count_row(void *context, const struct value *values, struct message *why)
{
	(void)values, (void)why;
	++*(int64_t *)context;
	return true;
}

static bool count_whole_file(struct operand *operand, const struct file *file,
                             const struct value *key, struct message *why)
{
	int64_t rows = 0;
	struct row_request no_columns = {&operand->column, 0, .limit = INT64_MAX, .verbatim = true};
	if (!rows_read(file, &no_columns, &(struct row_sink){rows_any_columns, count_row, &rows},
	               why))
		return false;
	if (rows)
		groups_add(&operand->counts, key, rows);
	return true;
}

static bool take_part(struct operand *operand, const struct file *file, struct message *why)
{
	partition_list folders = partitions_of(&operand->arena, file->path + strlen(operand->path));
	EACH (folder, folders)
		if (strcasecmp(folder->name, operand->column) == 0)
			return count_whole_file(operand, file, &folder->value, why);
	*VEC_PUSH(&operand->arena, &operand->files) = *file;
	return true;
}

/* Lists the operand's files, and counts those whose key is a folder's name. */
static bool find_files(struct operand *operand, struct message *why)
{
	file_list parts = {0};
	if (!partition_files_at(&operand->arena, operand->path, &parts, why))
		return false;
	EACH (part, parts)
		if (!take_part(operand, *part, why))
			return false;
	groups_flush(&operand->counts);
	operand->origin = FROM_FOLDERS;
	operand->type = infer_column(&operand->counts, FROM_FOLDERS, operand->column);
	return parts.count || FAIL(why, KEYS_NO_FILES, operand->path);
}

/* JSON's reader gives true and NaN as text, just as it gives the strings "true" and "NaN". */
static bool may_be_unquoted(const struct groups *counts)
{
	struct key_count each;
	for (size_t cursor = 0; groups_next(counts, &cursor, &each.key, &each.rows);) {
		if (each.key.type != VALUE_TEXT)
			continue;
		const char *end = each.key.text.data + each.key.text.size;
		if (scan_unquoted_end(each.key.text.data, end) == end &&
		    !number_integer(each.key.text, &(int64_t){0}))
			return true;
	}
	return false;
}

static bool count_files(struct operand *operand, struct message *why)
{
	const struct file *files = operand->files.items;
	size_t count = operand->files.count;
	enum table_format format = rows_format(files);
	struct rollup_request request = {.by = {&operand->column, 1}, .verbatim = true};
	bool reals = false;
	if (!rollup_into(&operand->counts, files, count, &request, &reals, why))
		return false;
	operand->origin = format == FORMAT_PARQUET ? FROM_PARQUET
	                  : format == FORMAT_CSV   ? FROM_CSV
	                                           : FROM_JSON;
	if (format == FORMAT_PARQUET)
		return rollup_column_type(&operand->arena, files, count, operand->column,
		                          &operand->type, why);
	/* The slower reading is needed only where the type depends on how the keys are spelled. */
	if (format == FORMAT_JSONL && (reals || may_be_unquoted(&operand->counts))) {
		operand->origin = FROM_JSON_SOURCE;
		request.json_source = true;
		groups_free(&operand->counts);
		if (!rollup_into(&operand->counts, files, count, &request, &reals, why))
			return false;
	}
	operand->type = infer_column(&operand->counts, operand->origin, operand->column);
	return true;
}

/* Refuses what the job's time zone or Java's way of printing would decide, and nested keys. */
static bool check_hashable(const struct operand *operand, const struct type *to,
                           struct message *why)
{
	const struct type *from = &operand->type;
	bool declared = operand->origin == FROM_PARQUET;
	if (type_is_nested(to))
		return FAIL(why, KEYS_NESTED, operand->path, operand->column, keys_type_name(to));
	if (to->kind == TYPE_TIMESTAMP && from->kind != TYPE_UNKNOWN &&
	    !(declared && from->kind == TYPE_TIMESTAMP))
		return FAIL(why, KEYS_LOCAL_TIME, operand->path, operand->column);
	if (to->kind == TYPE_STRING && declared &&
	    (from->kind == TYPE_FLOAT || from->kind == TYPE_DOUBLE ||
	     from->kind == TYPE_TIMESTAMP || type_is_nested(from)))
		return FAIL(why, KEYS_UNKNOWN_SPELLING, operand->path, operand->column,
		            keys_type_name(from));
	return true;
}

/* Text stays as it is written, but Spark reads even a quoted empty CSV cell as null. */
static void keep_as_text(struct operand *operand, struct value *key)
{
	if (operand->origin == FROM_CSV && key->type == VALUE_TEXT && key->text.size == 0)
		key->type = VALUE_NULL;
	else if (operand->origin == FROM_JSON_SOURCE || key->type != VALUE_TEXT)
		value_cast(&(struct cast){&operand->arena}, key,
		           TYPE(operand->origin == FROM_JSON_SOURCE ? TYPE_JSON : TYPE_UNKNOWN),
		           TYPE(TYPE_STRING));
}

/* Converts the key, so that all spellings of a value are alike; false if the type lacks it. */
static bool convert(struct operand *operand, struct value *key, const struct type *to)
{
	struct type from = operand->type;
	if (operand->origin != FROM_PARQUET && (to->kind == TYPE_STRING || !to->kind)) {
		keep_as_text(operand, key);
		return true;
	}
	if (infer_is_heading(key, operand->origin, operand->column))
		key->type = VALUE_NULL;
	if (operand->origin != FROM_PARQUET)
		from = infer_key(&operand->arena, key, operand->origin);
	/* The number that a date or a timestamp is stored as hashes as it does. */
	if (type_is_nested(to) || (from.kind == TYPE_DATE && to->kind == TYPE_INT) ||
	    (from.kind == TYPE_TIMESTAMP && to->kind == TYPE_LONG && key->type != VALUE_TEXT))
		return true;
	/* These are not held as their type says: a rollup makes 12 of 12.0; a time is text. */
	if (from.kind == TYPE_FLOAT || from.kind == TYPE_DOUBLE ||
	    (from.kind == TYPE_TIMESTAMP && key->type == VALUE_TEXT))
		from.kind = TYPE_UNKNOWN;
	if (!value_cast(&(struct cast){&operand->arena}, key, &from, to))
		return to->kind == TYPE_TIMESTAMP;
	if (key->type == VALUE_REAL)
		key->real = isnan(key->real) ? NAN : key->real + 0.0; /* one NaN, and one zero */
	return to->kind != TYPE_INT || key->type == VALUE_NULL ||
	       key->integer == (int32_t)key->integer;
}

static bool needs_converting(struct operand *operand, const struct type *to)
{
	struct key_count each;
	for (size_t cursor = 0; groups_next(&operand->counts, &cursor, &each.key, &each.rows);) {
		struct value key = each.key;
		if (!convert(operand, &key, to) || key.type != each.key.type ||
		    key.type == VALUE_REAL ||
		    (key.type == VALUE_INTEGER && key.integer != each.key.integer) ||
		    (key.type == VALUE_TEXT && key.text.data != each.key.text.data))
			return true;
	}
	return false;
}

/* Moves the operand's keys into `counts`. Two spellings, such as 7 and 007, may become one key. */
static bool add_keys(struct keys *keys, struct groups *counts, struct operand *operand,
                     struct message *why)
{
	if (keys->type.kind == TYPE_UNKNOWN && operand->counts.count) {
		const struct type *type = &operand->type;
		keys->type = (struct type){type->kind == TYPE_BINARY ? TYPE_STRING : type->kind,
		                           type->precision, type->scale};
	}
	if (keys->request->partitions && !check_hashable(operand, &keys->type, why))
		return false;
	/* Merging is faster, and leaves the loop below nothing to do. */
	if (!needs_converting(operand, &keys->type))
		groups_merge(counts, &operand->counts);
	struct key_count each;
	for (size_t cursor = 0; groups_next(&operand->counts, &cursor, &each.key, &each.rows);) {
		if (!convert(operand, &each.key, &keys->type))
			return FAIL(why, KEYS_WRONG_TYPE, operand->path, operand->column,
			            keys_name(&operand->arena, &each.key, TYPE(TYPE_UNKNOWN)),
			            keys_type_name(&keys->type));
		groups_add(counts, &each.key, each.rows);
	}
	groups_flush(counts);
	groups_free(&operand->counts);
	return true;
}

bool keys_count(struct keys *keys, struct groups *counts, struct message *why)
{
	EACH (path, keys->request->paths) {
		struct operand operand = {*path, keys->request->column, .counts.key_width = 1};
		bool fine = find_files(&operand, why) && add_keys(keys, counts, &operand, why) &&
		            (!operand.files.count ||
		             (count_files(&operand, why) && add_keys(keys, counts, &operand, why)));
		groups_free(&operand.counts);
		arena_free(&operand.arena);
		if (!fine)
			return false;
	}
	return true;
}
