/* Reads an expected table: a query, files beside the rubric, or a digest. */
#include <stdlib.h>

#include "rubric/data.h"
#include "rubric/include.h"
#include "table/parts.h"
#include "table/scale.h"

#include "base/limits.h"
#include "result/messages/table.def"

struct file_fields {
	const char *file;
	struct parts parts;
	bool header;
	strings columns;
};

static bool name_columns(struct loader *loader, const struct yaml *node, const strings *given,
                         struct expected *expected)
{
	const struct parts *parts = expected->parts;
	if (!parts->shaped && !given->count)
		return REJECT(loader, node, DATA_WITHOUT_COLUMNS, parts->path);
	if (parts->shaped && given->count && given->count != parts->own)
		return REJECT(loader, node, OTHER_WIDTH, parts->path, PLAIN(parts->own),
		              PLAIN(given->count));
	expected->columns = *given;
	for (size_t i = given->count; i < parts->names.count; i++)
		*VEC_PUSH(loader->arena, &expected->columns) =
			parts->names.items[i] ? parts->names.items[i]
					      : arena_printf(loader->arena, "_c%zu", i);
	return true;
}

/* The rubric's hash covers its expected files, and `watch` looks at them as at included ones. */
static bool add_to_rubric(struct loader *loader, const struct parts *parts, struct message *why)
{
	struct rubric *rubric = loader->rubric;
	EACH (each, parts->files) {
		const struct file *file = *each;
		*VEC_PUSH(loader->arena, &rubric->included) = file->path;
		/* A part's folders give columns, but its name is new whenever Spark writes it. */
		const char *below = file->path + strlen(parts->path);
		rubric->hash = include_hash(span_between(below, file_name(below)), rubric->hash);
		struct buffer bytes = {0};
		bool fine = file_read(file, LIMIT_EVIDENCE_BYTES, &bytes, why);
		rubric->hash = include_hash(buffer_span(&bytes), rubric->hash);
		buffer_free(&bytes);
		if (!fine)
			return false;
	}
	return true;
}

static bool read_files(struct loader *loader, const struct yaml *node, struct expected *expected)
{
	static const struct field fields[] = {
		{"file", read_text, offsetof(struct file_fields, file), REQUIRED},
		{"format", read_format, offsetof(struct file_fields, parts.format)},
		{"separator", read_separator, offsetof(struct file_fields, parts.separator)},
		{"header", read_flag, offsetof(struct file_fields, header)},
		{"columns", read_texts, offsetof(struct file_fields, columns)},
		{0},
	};
	struct file_fields *given = ARENA_NEW(loader->arena, struct file_fields);
	struct parts *parts = &given->parts;
	struct message fault;
	if (!read_fields(loader, node, fields, given))
		return false;
	int folder = *given->file == '/' ? 0 : (int)(file_name(node->file) - node->file);
	int size = (int)strlen(given->file) - ends_with(given->file, "/");
	parts->path =
		arena_printf(loader->arena, "%.*s%.*s", folder, node->file, size, given->file);
	*VEC_PUSH(loader->arena, &loader->rubric->included) = parts->path;
	if (!partition_files_at(loader->arena, parts->path, &parts->files, &fault) ||
	    !add_to_rubric(loader, parts, &fault))
		return loader_reject(loader, node, fault);
	if (!yaml_find(node, "format"))
		parts->format = parts_format(&parts->files);
	if (parts->format == FORMAT_TEXT && !parts->separator)
		parts->separator = '\t';
	parts->header = !yaml_find(node, "header") ? HEADER_IF_WORDS
	                : given->header            ? HEADER_FIRST
	                                           : HEADER_NONE;
	parts->fields = given->columns.count;
	parts->limit = INT64_MAX;
	expected->parts = parts;
	if (!parts_open(loader->arena, parts, &fault))
		return loader_reject(loader, node, fault);
	return name_columns(loader, node, &given->columns, expected);
}

static bool read_hash(struct loader *loader, const struct yaml *node, void *target)
{
	const char *text = NULL;
	if (!read_text(loader, node, &text))
		return false;
	*(uint64_t *)target = strtoull(text, NULL, 16);
	return strcmp(text, HASH(*(uint64_t *)target)) == 0 ||
	       REJECT(loader, node, NOT_A_DIGEST, text);
}

static bool read_integer(struct loader *loader, const struct yaml *node, void *target)
{
	const char *text = NULL;
	return read_text(loader, node, &text) &&
	       (number_integer(span_of(text), target) || REJECT(loader, node, NOT_A_DIGEST, text));
}

static bool read_scales(struct loader *loader, const struct yaml *node, void *target)
{
	struct salted_digest *digest = target;
	struct yaml_items items = items_of(node);
	EACH (item, items) {
		int64_t scale = 0;
		if (!read_integer(loader, item, &scale))
			return false;
		if (scale < 0 || scale > MOST_SCALE)
			return REJECT(loader, item, NOT_A_DIGEST, item->text);
		*VEC_PUSH(loader->arena, &digest->scales) = (int)scale;
	}
	return true;
}

struct digest_fields {
	struct salted_digest digest;
	struct typed_columns columns;
};

static bool read_digest(struct loader *loader, const struct yaml *node, struct expected *expected)
{
	static const struct field fields[] = {
		{"digest", read_hash, offsetof(struct digest_fields, digest.digest), REQUIRED},
		{"salt", read_hash, offsetof(struct digest_fields, digest.salt), REQUIRED},
		{"rows", read_integer, offsetof(struct digest_fields, digest.rows), REQUIRED},
		{"columns", read_typed_columns, offsetof(struct digest_fields, columns), REQUIRED},
		{"scales", read_scales, offsetof(struct digest_fields, digest)},
		{"column_digests"},
		{0},
	};
	struct digest_fields *given = ARENA_NEW(loader->arena, struct digest_fields);
	if (!read_fields(loader, node, fields, given))
		return false;
	given->digest.types = given->columns.types;
	expected->columns = given->columns.names;
	expected->digest = &given->digest;
	const struct yaml *list = yaml_find(node, "column_digests");
	struct yaml_items items = list ? items_of(list) : (struct yaml_items){0};
	EACH (item, items)
		if (!read_hash(loader, item, VEC_PUSH(loader->arena, &given->digest.columns)))
			return false;
	return true;
}

bool read_expected_table(struct loader *loader, const struct yaml *node, struct expected *expected)
{
	expected->line = node->line;
	if (node->type != YAML_MAP)
		return query_read(loader, node, &expected->query, &expected->columns);
	return expected->in_check && yaml_find(node, "digest") ? read_digest(loader, node, expected)
	                                                       : read_files(loader, node, expected);
}
