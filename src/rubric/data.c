#include "rubric/data.h"

#include "sql/sql.h"

#include "result/messages/rubric.def"
#include "result/messages/table.def"

static bool define(struct loader *loader, const struct yaml *node, const char *name,
                   const strings *columns)
{
	if (strcasecmp(name, "nodes") == 0 || strcasecmp(name, "found") == 0 ||
	    rubric_has_table(loader->rubric, name))
		return REJECT(loader, node, NAME_TAKEN, name);
	struct message fault;
	return sql_add_table(loader->sql, name, &(struct table){columns->items, columns->count},
	                     &fault) ||
	       loader_reject(loader, node, fault);
}

static bool define_key(struct loader *loader, const struct yaml *node, const strings *columns)
{
	return read_key(loader, node, &(const char *){NULL}) &&
	       define(loader, node, node->key, columns);
}

static bool read_rollup(struct loader *loader, const struct yaml *node, void *target)
{
	struct rollup {
		struct rollup_request request;
		const char *count;
	} rollup = {.count = "count"};
	static const struct field fields[] = {
		{"by", read_texts, offsetof(struct rollup, request.by), REQUIRED},
		{"count", read_text, offsetof(struct rollup, count)},
		{"sum", read_texts, offsetof(struct rollup, request.sum)},
		{0},
	};
	struct source *source = target;
	if (!read_fields(loader, node, fields, &rollup))
		return false;
	source->rollup = rollup.request;
	EACH (name, rollup.request.by)
		*VEC_PUSH(loader->arena, &source->columns) = *name;
	*VEC_PUSH(loader->arena, &source->columns) = rollup.count;
	EACH (name, rollup.request.sum)
		*VEC_PUSH(loader->arena, &source->columns) = *name;
	return true;
}

bool read_format(struct loader *loader, const struct yaml *node, void *target)
{
	size_t index = 0;
	bool known = read_choice(
		loader, node, &(strings){(const char **)table_format_keys, FORMAT_COUNT}, &index);
	*(enum table_format *)target = known ? (enum table_format)index : FORMAT_CSV;
	return known;
}

/* Not by read_text, which would trim a tab away. */
bool read_separator(struct loader *loader, const struct yaml *node, void *target)
{
	if (!expect_type(loader, node, YAML_SCALAR))
		return false;
	*(char *)target = node->text[0];
	return (strlen(node->text) == 1 && !strchr("\"\r\n", node->text[0])) ||
	       REJECT(loader, node, NOT_A_SEPARATOR, node->text);
}

bool read_typed_columns(struct loader *loader, const struct yaml *node, void *target)
{
	struct typed_columns *columns = target;
	if (!expect_type(loader, node, YAML_MAP))
		return false;
	if (!node->children.count)
		return REJECT(loader, node, EMPTY_VALUE, node->key);
	bool fine = true;
	columns->types = arena_array(loader->arena, node->children.count, sizeof(struct type));
	EACH (child, node->children) {
		struct type *type = &columns->types[columns->names.count];
		const char *text = NULL;
		*VEC_PUSH(loader->arena, &columns->names) = child->key;
		fine = fine && read_text(loader, child, &text) &&
		       (type_parse(loader->arena, span_of(text), type) ||
		        REJECT(loader, child, NOT_A_TYPE, text));
	}
	return fine;
}

static bool read_columns(struct loader *loader, const struct yaml *node, void *target)
{
	struct source *source = target;
	struct typed_columns columns = {0};
	bool fine = node->type == YAML_MAP ? read_typed_columns(loader, node, &columns)
	                                   : read_texts(loader, node, &columns.names);
	source->columns = columns.names;
	source->types = columns.types;
	return fine;
}

/* A folder may be written with a final slash. */
static bool read_file_or_folder(struct loader *loader, const struct yaml *node, void *target)
{
	struct yaml plain = *node;
	if (node->type == YAML_SCALAR && ends_with(node->text, "/") && node->text[1])
		plain.text = arena_span(loader->arena,
		                        (struct span){node->text, strlen(node->text) - 1});
	return read_path(loader, &plain, target);
}

static bool read_generator(struct loader *loader, const struct yaml *node, void *target)
{
	return query_read(loader, node, target, NULL);
}

static bool read_source(struct loader *loader, const struct yaml *node, struct source *source)
{
	static const char *line_columns[] = {
		[LINE_TEXT] = "line", [LINE_FILE] = "file", [LINE_NUMBER] = "number"};
	static const struct field fields[] = {
		{"file", read_file_or_folder, offsetof(struct source, file), REQUIRED},
		{"format", read_format, offsetof(struct source, format)},
		{"separator", read_separator, offsetof(struct source, separator)},
		{"columns", read_columns},
		{"rollup", read_rollup},
		{"files_as", read_text, offsetof(struct source, listing)},
		{"generate", read_generator, offsetof(struct source, generate)},
		{"generate_per_student", read_generator,
	         offsetof(struct source, generate_per_student)},
		{0},
	};
	*source = (struct source){.name = node->key, .format = FORMAT_COUNT};
	if (!read_fields(loader, node, fields, source))
		return false;
	source->rollup.separator = source->separator;
	if (source->format != FORMAT_TEXT)
		return !yaml_find(node, "columns") != !yaml_find(node, "rollup") ||
		       REJECT(loader, node, ONE_OF_TWO, "columns", "rollup");
	const char *other = yaml_find(node, "columns")  ? "columns"
	                    : yaml_find(node, "rollup") ? "rollup"
	                    : source->separator         ? "separator"
	                                                : NULL;
	source->columns = (strings){line_columns, LINE_COLUMNS};
	return !other || REJECT(loader, node, KEY_NOT_FOR_FORMAT, other, "text");
}

bool read_sources(struct loader *loader, const struct yaml *node, void *target)
{
	struct rubric *rubric = target;
	if (!expect_type(loader, node, YAML_MAP))
		return false;
	/* All are read before any is defined, because a generator sees no tables. */
	struct source *sources = arena_array(loader->arena, node->children.count, sizeof(*sources));
	bool fine = true;
	for (size_t i = 0; i < node->children.count; i++)
		fine &= read_source(loader, &node->children.items[i], &sources[i]);
	for (size_t i = 0; i < node->children.count; i++) {
		const struct yaml *child = &node->children.items[i];
		fine &= sources[i].columns.count && define_key(loader, child, &sources[i].columns);
		fine &= !sources[i].listing || define(loader, child, sources[i].listing,
		                                      &(strings){(const char *[]){FILE_COLUMN}, 1});
		*VEC_PUSH(loader->arena, &rubric->sources) = sources[i];
	}
	return fine;
}

bool read_expected(struct loader *loader, const struct yaml *node, void *target)
{
	struct rubric *rubric = target;
	if (!expect_type(loader, node, YAML_MAP))
		return false;
	bool fine = true;
	EACH (child, node->children) {
		struct expected expected = {.name = child->key};
		if (read_expected_table(loader, child, &expected) &&
		    define_key(loader, child, &expected.columns))
			*VEC_PUSH(loader->arena, &rubric->expected) = expected;
		else
			fine = false;
	}
	return fine;
}
