/* Counts the keys of files and of Spark's output folders, one operand after another. */
#include <stdlib.h>
#include <strings.h>

#include "base/text.h"
#include "files/tree.h"
#include "keys/keys.h"
#include "table/rollup.h"

#include "result/messages/keys.def"

struct operand {
	const char *path;
	const char *column;
	struct arena arena;
	struct tree *tree;
	VEC(struct file) files; /* but for those whose key is a folder's name */
	struct groups counts;
	bool real_keys;
};

/* Finds a folder named column=value on the path. */
static bool key_from_folder(struct operand *operand, const char *path, struct value *key)
{
	for (struct span rest = span_between(path, file_name(path)); rest.size;) {
		struct span value = span_cut(&rest, '/'), name = span_cut(&value, '=');
		if (!value.size ||
		    strcasecmp(text_unpercent(&operand->arena, name).data, operand->column) != 0)
			continue;
		*key = (struct value){VALUE_TEXT, .text = text_unpercent(&operand->arena, value)};
		if (span_is(value, "__HIVE_DEFAULT_PARTITION__"))
			key->type = VALUE_NULL;
		return true;
	}
	return false;
}

/* Spark passes over _SUCCESS and _temporary, but not the folders of a column named _id. */
static bool is_bookkeeping(const char *path)
{
	for (struct span rest = span_of(path); rest.size;) {
		struct span name = span_cut(&rest, '/');
		if (span_starts(name, "_") && !memchr(name.data, '=', name.size))
			return true;
	}
	return false;
}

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

static bool take_folder(struct operand *operand, struct message *why)
{
	if (!(operand->tree = tree_open(operand->path, why)))
		return false;
	bool any = false;
	EACH (entry, operand->tree->files) {
		if (entry->type == FILE_FOLDER || is_bookkeeping(entry->path))
			continue;
		if (entry->type == FILE_REFUSED)
			return message_fail(why, *entry->refusal);
		struct file file = *entry;
		struct value key;
		file.path = arena_printf(&operand->arena, "%s%s%s", operand->path,
		                         ends_with(operand->path, "/") ? "" : "/", entry->path);
		if (!key_from_folder(operand, entry->path, &key))
			*VEC_PUSH(&operand->arena, &operand->files) = file;
		else if (!count_whole_file(operand, &file, &key, why))
			return false;
		any = true;
	}
	return any || FAIL(why, KEYS_NO_FILES, operand->path);
}

static bool read_operand(struct operand *operand, struct message *why)
{
	struct file file;
	if (!file_at(&operand->arena, operand->path, &file, why))
		return false;
	if (file.type != FILE_FOLDER)
		*VEC_PUSH(&operand->arena, &operand->files) = file;
	else if (!take_folder(operand, why))
		return false;
	return rollup_into(&operand->counts, operand->files.items, operand->files.count,
	                   &(struct rollup_request){.by = {&operand->column, 1}, .verbatim = true},
	                   &operand->real_keys, why);
}

/* Folder names are typed as CSV is. */
static enum table_format format_of(const struct operand *operand)
{
	return operand->files.count ? rows_format(operand->files.items) : FORMAT_CSV;
}

static bool choose_type(struct keys *keys, const struct operand *operand, struct message *why)
{
	enum table_format format = format_of(operand);
	if (keys->type == KEY_UNKNOWN && format != FORMAT_PARQUET)
		keys->type = key_type_infer(&operand->counts, format == FORMAT_JSONL,
		                            operand->real_keys);
	else if (keys->type == KEY_UNKNOWN && operand->counts.count &&
	         !key_type_declared(operand->files.items, operand->column, &keys->type, why))
		return false;
	if (!keys->request->partitions || keys->type == KEY_UNKNOWN)
		return true;
	if (keys->type > KEY_LAST_HASHED)
		return FAIL(why, KEYS_UNHASHED_TYPE, operand->path, operand->column,
		            key_type_names[keys->type]);
	/* Spark would hash 1.50 as it is spelled, which the readers don't keep. */
	return keys->type != KEY_STRING || !operand->real_keys ||
	       FAIL(why, KEYS_REAL_AS_STRING, operand->path, operand->column);
}

/* Spark reads even a quoted empty cell as null. */
static bool is_empty_cell(const struct value *key, bool csv)
{
	return csv && key->type == VALUE_TEXT && key->text.size == 0;
}

static bool all_conform(const struct groups *counts, enum key_type type, bool csv)
{
	struct key_count each;
	for (size_t cursor = 0; groups_next(counts, &cursor, &each.key, &each.rows);)
		if (!key_conforms(&each.key, type) || is_empty_cell(&each.key, csv))
			return false;
	return true;
}

/* Adds the operand's keys to the others. Two spellings, such as 7 and 007, may become one key. */
static bool add_converted(struct groups *counts, struct operand *operand, enum key_type type,
                          struct message *why)
{
	bool csv = format_of(operand) == FORMAT_CSV;
	if (all_conform(&operand->counts, type, csv)) {
		groups_merge(counts, &operand->counts);
		return true;
	}
	struct key_count each;
	char room[NUMBER_SIZE];
	for (size_t cursor = 0; groups_next(&operand->counts, &cursor, &each.key, &each.rows);) {
		if (is_empty_cell(&each.key, csv))
			each.key.type = VALUE_NULL;
		if (!key_convert(&each.key, type, room))
			return FAIL(why, KEYS_WRONG_TYPE, operand->path, operand->column,
			            keys_name(&operand->arena, &each.key), key_type_names[type]);
		groups_add(counts, &each.key, each.rows);
	}
	groups_settle(counts);
	return true;
}

bool keys_count(struct keys *keys, struct groups *counts, struct message *why)
{
	EACH (path, keys->request->paths) {
		struct operand operand = {*path, keys->request->column, .counts.key_width = 1};
		bool fine = read_operand(&operand, why) && choose_type(keys, &operand, why) &&
		            add_converted(counts, &operand, keys->type, why);
		groups_free(&operand.counts);
		if (operand.tree)
			tree_free(operand.tree);
		arena_free(&operand.arena);
		if (!fine)
			return false;
	}
	return true;
}
