/* The table `files`. */
#include "base/json.h"
#include "base/limits.h"
#include "evidence/tables.h"
#include "table/parts.h"

struct file_range scope_files(const struct scope *scope)
{
	const struct submission *submission = scope->submission;
	if (!submission)
		return (struct file_range){0};
	struct arena scratch = {0};
	struct span root = span_of(submission->root);
	root.size -= root.size > 0; /* its slash */
	struct file_range files = tree_below(submission->tree, arena_span(&scratch, root));
	arena_free(&scratch);
	return files;
}

static void fill(struct rows *rows)
{
	const struct evidence *evidence = rows->scope->evidence;
	struct file_range files = scope_files(rows->scope);
	const struct target **outputs =
		arena_array(&rows->arena, files.count, sizeof(const struct target *));
	for (size_t i = 0; evidence && i < evidence->rubric->outputs.count; i++) {
		const struct target *output = &evidence->rubric->outputs.items[i];
		EACH (part, evidence_output(evidence, output)->parts)
			if (*part >= files.items && *part < files.items + files.count)
				outputs[*part - files.items] = output;
	}
	EACH (file, files)
		if (file->type != FILE_FOLDER)
			ADD_ROW(rows, .file = file, .output = outputs[file - files.items]);
}

struct value file_path(const struct cell *cell)
{
	return text_value(submission_path(cell->scope->submission, cell->row->file));
}

static struct value name(const struct cell *cell)
{
	return text_value(file_name(cell->row->file->path));
}

/* A CSV file doesn't say whether it has a header, but the write that made it does. */
static enum header header_of(const struct cell *cell)
{
	const struct query *query =
		evidence_origin(cell->scope->evidence, cell->row->output)->run.query;
	if (!query || !query->write || strcmp(query->write->format, "CSV") != 0)
		return HEADER_IF_WORDS;
	const char *options = query->write->options;
	return strcasestr(options, "header=true") || strcasestr(options, "header -> true")
	               ? HEADER_FIRST
	               : HEADER_NONE;
}

static struct value part_rows(const struct cell *cell)
{
	const struct file *file = cell->row->file;
	if (!cell->row->output)
		return NULL_VALUE;
	struct parts parts = {.path = file->path,
	                      .files = {&file, 1},
	                      .header = header_of(cell),
	                      .limit = LIMIT_OUTPUT_BYTES};
	parts.format = parts_format(&parts.files);
	struct message why;
	int64_t rows = 0;
	bool read = parts_open(cell->arena, &parts, &why) && parts_count(&parts, 0, &rows, &why);
	return read ? count_value(rows) : NULL_VALUE;
}

static struct value partition_values(const struct cell *cell)
{
	if (!cell->row->output)
		return NULL_VALUE;
	partition_list folders = partitions_of(
		cell->arena, file_path(cell).text.data + strlen(cell->row->output->path));
	cJSON *object = cJSON_CreateObject();
	EACH (folder, folders)
		if (folder->value.type == VALUE_NULL)
			cJSON_AddNullToObject(object, folder->name);
		else
			cJSON_AddStringToObject(object, folder->name,
			                        arena_span(cell->arena, folder->value.text));
	char *printed = allocated(cJSON_PrintUnformatted(object));
	struct value value = text_value(arena_text(cell->arena, printed));
	cJSON_free(printed);
	cJSON_Delete(object);
	return value;
}

static const struct builtin_column columns[] = {
	{"path", COLUMN_TEXT, file_path},
	{"name", COLUMN_TEXT, name},
	MEMBER("size", file, size),
	MEMBER("output", output, path),
	{"rows", COLUMN_NUMBER, part_rows, .costly = true},
	{"partition_values", COLUMN_TEXT, partition_values, .costly = true},
	{0},
};

const struct builtin_table files_table = {"files", fill, {columns}};
