#include "table/parquet/footer.h"

/* The numbers of parquet.thrift. */
enum { FILE_SCHEMA = 2, FILE_ROWS = 3, FILE_GROUPS = 4, FILE_PROPERTIES = 5 };
enum { PROPERTY_KEY = 1, PROPERTY_VALUE = 2 };
enum { GROUP_CHUNKS = 1, GROUP_ROWS = 3 };
enum { CHUNK_PATH = 1, CHUNK_METADATA = 3, CHUNK_CRYPTO = 8 };
enum {
	METADATA_CODEC = 4,
	METADATA_VALUES = 5,
	METADATA_STORED_SIZE = 7,
	METADATA_DATA_OFFSET = 9,
	METADATA_DICTIONARY_OFFSET = 11,
};

static void read_metadata(struct cursor *in, struct chunk *chunk)
{
	int64_t dictionary = 0;
	for (struct thrift_field each = {0}; thrift_next(in, &each);)
		if (each.id == METADATA_CODEC)
			chunk->codec = thrift_count(in, each.type);
		else if (each.id == METADATA_VALUES)
			chunk->values = thrift_count(in, each.type);
		else if (each.id == METADATA_STORED_SIZE)
			chunk->size = thrift_count(in, each.type);
		else if (each.id == METADATA_DATA_OFFSET)
			chunk->offset = thrift_count(in, each.type);
		else if (each.id == METADATA_DICTIONARY_OFFSET)
			dictionary = thrift_integer(in, each.type);
		else
			thrift_skip(in, each.type);
	/* Some writers say 0 for no dictionary, and some point the data's offset at it. */
	if (dictionary > 0 && dictionary < chunk->offset)
		chunk->offset = dictionary;
}

static struct chunk read_chunk(struct cursor *in)
{
	struct chunk chunk = {0};
	for (struct thrift_field each = {0}; thrift_next(in, &each);) {
		chunk.encrypted |= each.id == CHUNK_CRYPTO;
		if (each.id == CHUNK_PATH)
			chunk.external = thrift_binary(in, each.type).size > 0;
		else if (each.id == CHUNK_METADATA && thrift_struct(in, each.type))
			read_metadata(in, &chunk);
		else
			thrift_skip(in, each.type);
	}
	return chunk;
}

/* Whether there is exactly one for each leaf. */
static bool read_chunks(struct cursor *in, size_t count, size_t leaves, struct chunk *chunks)
{
	for (size_t i = 0; count == leaves && i < count; i++)
		chunks[i] = read_chunk(in);
	return count == leaves;
}

int64_t footer_next_group(struct footer *footer, struct chunk *chunks)
{
	struct cursor *in = &footer->next_group;
	int64_t rows = -1;
	bool complete = false;
	footer->groups--;
	for (struct thrift_field each = {0}; thrift_next(in, &each);)
		if (each.id == GROUP_CHUNKS)
			complete = read_chunks(in, thrift_structs(in, each.type),
			                       footer->root.leaves, chunks);
		else if (each.id == GROUP_ROWS)
			rows = thrift_count(in, each.type);
		else
			thrift_skip(in, each.type);
	return complete && !in->failed ? rows : -1;
}

static void find_groups(struct cursor *in, enum thrift_type type, struct footer *footer)
{
	footer->groups = thrift_structs(in, type);
	footer->next_group = *in;
	footer->rows = 0;
	for (size_t group = 0; group < footer->groups; group++)
		for (struct thrift_field each = {0}; thrift_next(in, &each);)
			if (each.id != GROUP_ROWS)
				thrift_skip(in, each.type);
			else if (__builtin_add_overflow(footer->rows, thrift_count(in, each.type),
			                                &footer->rows))
				cursor_fail(in);
}

/* Spark notes its LEGACY rebase mode, which was its only one until 3.0, and for INT96 until 3.1. */
static void read_property(struct cursor *in, struct footer *footer)
{
	struct span key = span_of(""), value = span_of("");
	for (struct thrift_field each = {0}; thrift_next(in, &each);)
		if (each.id == PROPERTY_KEY)
			key = thrift_binary(in, each.type);
		else if (each.id == PROPERTY_VALUE)
			value = thrift_binary(in, each.type);
		else
			thrift_skip(in, each.type);
	bool version = span_is(key, "org.apache.spark.version");
	footer->legacy_times |= span_is(key, "org.apache.spark.legacyDateTime") ||
	                        (version && span_starts(value, "2."));
	footer->legacy_int96 |=
		span_is(key, "org.apache.spark.legacyINT96") ||
		(version && (span_starts(value, "2.") || span_starts(value, "3.0.")));
}

bool footer_read(struct arena *arena, struct span bytes, struct footer *footer)
{
	struct cursor in = {bytes};
	bool has_schema = false;
	int64_t stated_rows = 0;
	*footer = (struct footer){.rows = -1};
	for (struct thrift_field each = {0}; !footer->too_complex && thrift_next(&in, &each);) {
		if (each.id == FILE_SCHEMA && !has_schema)
			footer->too_complex = !schema_read(arena, &in, each.type, &footer->root);
		else if (each.id == FILE_ROWS)
			stated_rows = thrift_count(&in, each.type);
		else if (each.id == FILE_GROUPS)
			find_groups(&in, each.type, footer);
		else if (each.id == FILE_PROPERTIES)
			for (size_t left = thrift_structs(&in, each.type); left; left--)
				read_property(&in, footer);
		else
			thrift_skip(&in, each.type);
		has_schema |= each.id == FILE_SCHEMA;
	}
	/*
	 * Some writers leave the total 0, which Spark ignores. A larger one means lost row groups.
	 */
	return !in.failed && !footer->too_complex && has_schema && footer->rows >= stated_rows;
}
