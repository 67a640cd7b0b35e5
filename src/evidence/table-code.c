/* The table `code`. */
#include "base/json.h"
#include "base/limits.h"
#include "base/text.h"
#include "evidence/script.h"
#include "evidence/tables.h"

#include "result/messages/sql.def"

/* A script, or one cell of a notebook. */
struct script {
	const struct file *file;
	enum script_language language;
	int cell; /* from 1, or NOT_LOGGED in a script */
};

/* A file that can't be read has one line, with only `problem`. */
struct code_line {
	struct script script;
	int number;
	struct span text, code;
	const struct message *problem;
};

static void add_line(struct rows *rows, struct code_line line)
{
	struct code_line *kept = ARENA_NEW(&rows->arena, struct code_line);
	*kept = line;
	ADD_ROW(rows, .file = line.script.file, .item = kept);
}

static void add_script(struct rows *rows, struct script script, struct span source)
{
	struct buffer stripped = {0};
	script_strip(&stripped, source, script.language);
	struct span text = span_of(arena_span(&rows->arena, source));
	struct span code = span_of(arena_span(&rows->arena, buffer_span(&stripped)));
	buffer_free(&stripped);
	for (int number = 1; text.size && !rows->overflowed; number++)
		add_line(rows, (struct code_line){script, number, script_cut_line(&text),
		                                  script_cut_line(&code)});
}

/* A cell's source is one string or a list of them. */
static void add_cell(struct rows *rows, struct script script, const cJSON *source)
{
	struct buffer text = {0};
	const cJSON *piece;
	if (cJSON_IsString(source))
		buffer_puts(&text, source->valuestring);
	cJSON_ArrayForEach (piece, source)
		if (cJSON_IsString(piece))
			buffer_puts(&text, piece->valuestring);
	/* Jupyter's %%sql, or Databricks' %sql, gives a cell a language of its own. */
	const char *start = buffer_text(&text), *magic = start + strspn(start, "%");
	enum script_language own = script_language((struct span){magic, strcspn(magic, " \r\n")});
	if (magic > start && own != SCRIPT_NONE)
		script.language = own;
	add_script(rows, script, buffer_span(&text));
	buffer_free(&text);
}

static bool add_notebook(struct rows *rows, const struct file *file, struct span text)
{
	cJSON *notebook = json_parse(text, &(size_t){0});
	const cJSON *cell, *cells = cJSON_GetObjectItem(notebook, "cells");
	const cJSON *kernel =
		cJSON_GetObjectItem(cJSON_GetObjectItem(notebook, "metadata"), "kernelspec");
	const char *name = cJSON_GetStringValue(cJSON_GetObjectItem(kernel, "language"));
	enum script_language language = script_language(span_of(name ? name : ""));
	struct script script = {file, language == SCRIPT_NONE ? SCRIPT_PYTHON : language};
	cJSON_ArrayForEach (cell, cells) {
		const char *type = cJSON_GetStringValue(cJSON_GetObjectItem(cell, "cell_type"));
		script.cell++;
		if (type && strcmp(type, "code") == 0)
			add_cell(rows, script, cJSON_GetObjectItem(cell, "source"));
	}
	bool readable = cJSON_IsArray(cells);
	cJSON_Delete(notebook);
	return readable;
}

/* `language` is SCRIPT_NONE for a notebook. */
static bool add_text(struct rows *rows, const struct file *file, enum script_language language,
                     struct span text, struct message *why)
{
	if (memchr(text.data, '\0', text.size))
		return FAIL(why, SCRIPT_NOT_TEXT, file->path);
	if (language == SCRIPT_NONE)
		return add_notebook(rows, file, text) || FAIL(why, NOT_A_NOTEBOOK, file->path);
	add_script(rows, (struct script){file, language, NOT_LOGGED}, text);
	return true;
}

static void add_file(struct rows *rows, const struct file *file, enum script_language language)
{
	struct buffer bytes = {0};
	struct message why;
	if (file->type == FILE_REFUSED)
		why = *file->refusal;
	if (file->type == FILE_REFUSED || !file_read(file, LIMIT_SCRIPT_BYTES, &bytes, &why) ||
	    !add_text(rows, file, language, text_without_bom(buffer_span(&bytes)), &why)) {
		struct message *problem = ARENA_NEW(&rows->arena, struct message);
		*problem = why;
		add_line(rows, (struct code_line){{file, language, NOT_LOGGED},
		                                  NOT_LOGGED,
		                                  .problem = problem});
	}
	buffer_free(&bytes);
}

static void fill(struct rows *rows)
{
	struct file_range files = scope_files(rows->scope);
	EACH (file, files) {
		const char *dot = strrchr(file_name(file->path), '.');
		if (!dot || file->type == FILE_FOLDER || rows->overflowed)
			continue;
		enum script_language language = script_language(span_of(dot + 1));
		if (language != SCRIPT_NONE || strcasecmp(dot, ".ipynb") == 0)
			add_file(rows, file, language);
	}
}

static const struct code_line *line_of(const struct cell *cell)
{
	return cell->row->item;
}

static struct value language(const struct cell *cell)
{
	return text_value(script_language_names[line_of(cell)->script.language]);
}

static struct value notebook_cell(const struct cell *cell)
{
	return count_value(line_of(cell)->script.cell);
}

static struct value number(const struct cell *cell)
{
	return count_value(line_of(cell)->number);
}

/* A rule that asks what an unreadable script says must not pass for want of an answer. */
static struct value contents(const struct cell *cell, struct span text)
{
	const struct message *problem = line_of(cell)->problem;
	if (!problem)
		return (struct value){VALUE_TEXT, .text = text};
	cell->scope->unreadable = problem;
	return NULL_VALUE;
}

static struct value text(const struct cell *cell)
{
	return contents(cell, line_of(cell)->text);
}

static struct value code(const struct cell *cell)
{
	return contents(cell, line_of(cell)->code);
}

static const struct builtin_column columns[] = {
	{"path", COLUMN_TEXT, file_path},
	{"language", COLUMN_TEXT, language, script_language_names},
	{"cell", COLUMN_NUMBER, notebook_cell},
	{"line", COLUMN_NUMBER, number},
	{"text", COLUMN_TEXT, text, .costly = true},
	{"code", COLUMN_TEXT, code, .costly = true},
	{0},
};

const struct builtin_table code_table = {"code", fill, {columns}};
