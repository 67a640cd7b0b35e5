#include "data/generate.h"

#include <sqlite3.h>
#include <stdlib.h>
#include <zlib.h>

#include "base/limits.h"
#include "data/student-id.h"
#include "sql/sql.h"
#include "table/write.h"

#include "result/messages/setup.def"

/* Sends each row of the query to its file's writer. */
struct generator {
	const struct source *source;
	struct arena *arena;
	size_t file_column; /* SIZE_MAX if there is one file */
	strings names;      /* these three are of the other columns */
	VEC(struct type) types;
	struct value *row;
	VEC(struct table_writer) writers;
	size_t latest; /* of the writers; rows usually come file by file */
};

static bool take_columns(void *context, const char *const *names, size_t count, struct message *why)
{
	struct generator *generator = context;
	const struct source *source = generator->source;
	for (size_t i = 0, declared = 0; i < count; i++) {
		if (strcmp(names[i], FILE_COLUMN) == 0) {
			generator->file_column = i;
			continue;
		}
		*VEC_PUSH(generator->arena, &generator->names) =
			arena_text(generator->arena, names[i]);
		struct type *type = VEC_PUSH(generator->arena, &generator->types);
		if (source->types && strings_find_caseless(&source->columns, names[i], &declared))
			*type = source->types[declared];
	}
	generator->row = arena_array(generator->arena, count, sizeof(*generator->row));
	return generator->names.count || FAIL(why, GENERATED_NOTHING, source->file);
}

/* Spark passes over names that start with a dot or an underscore, and `..` would lead outside. */
static bool is_plain_path(struct span path)
{
	bool plain = path.size && !span_ends(path, "/") && !memchr(path.data, '\0', path.size);
	while (plain && path.size) {
		struct span name = span_cut(&path, '/');
		plain = name.size && !strchr("._", name.data[0]);
	}
	return plain;
}

static void add_writer(struct generator *generator, const char *path)
{
	const struct source *source = generator->source;
	struct file empty = file_in_memory(path, span_of(""));
	enum table_format format =
		source->format == FORMAT_COUNT ? rows_format(&empty) : source->format;
	bool tabs = format == FORMAT_TEXT || strstr(file_name(path), ".tsv");
	generator->latest = generator->writers.count;
	*VEC_PUSH(generator->arena, &generator->writers) =
		(struct table_writer){format,
	                              (char)(source->separator ? source->separator
	                                     : tabs            ? '\t'
	                                                       : ','),
	                              path, generator->names, generator->types.items};
}

/* Points `latest` at the writer of the file with this name in the source's folder. */
static bool select_writer(struct generator *generator, struct span name, struct message *why)
{
	const char *folder = generator->source->file;
	size_t count = generator->writers.count;
	for (size_t tried = 0; tried < count; tried++) {
		if (span_is(name,
		            generator->writers.items[generator->latest].path + strlen(folder) + 1))
			return true;
		generator->latest = (generator->latest + 1) % count;
	}
	const char *text = arena_span(generator->arena, name);
	if (!is_plain_path(name) || count == LIMIT_GENERATED_FILES)
		return FAIL(why, GENERATED_BAD_FILE, folder, text, GROUPED(LIMIT_GENERATED_FILES));
	add_writer(generator, arena_printf(generator->arena, "%s/%s", folder, text));
	return true;
}

static bool take_row(void *context, const struct value *values, struct message *why)
{
	struct generator *generator = context;
	size_t file = generator->file_column;
	if (file != SIZE_MAX) {
		if (!select_writer(generator, value_text(&values[file], (char[NUMBER_SIZE]){0}),
		                   why))
			return false;
		for (size_t i = 0; i < generator->names.count; i++)
			generator->row[i] = values[i + (i >= file)];
		values = generator->row;
	} else if (!generator->writers.count) {
		add_writer(generator, generator->source->file);
	}
	return table_writer_add(&generator->writers.items[generator->latest], values, why);
}

/* It is stored and not deflated, because versions of zlib deflate in different ways. */
static struct buffer gzip(struct buffer plain)
{
	enum { GZIP_WINDOW = MAX_WBITS + 16, GZIP_WRAPPER = 18 };
	struct buffer out = {0};
	z_stream stream = {.next_in = (Bytef *)plain.data, .avail_in = (uInt)plain.size};
	if (deflateInit2(&stream, Z_NO_COMPRESSION, Z_DEFLATED, GZIP_WINDOW, MAX_MEM_LEVEL,
	                 Z_DEFAULT_STRATEGY) != Z_OK)
		die("out of memory");
	stream.avail_out = (uInt)compressBound(plain.size) + GZIP_WRAPPER;
	stream.next_out = (Bytef *)buffer_reserve(&out, stream.avail_out);
	if (deflate(&stream, Z_FINISH) != Z_STREAM_END)
		die("gzip outgrew its bound");
	out.size = stream.total_out;
	deflateEnd(&stream);
	buffer_free(&plain);
	return out;
}

static int by_path(const void *a, const void *b)
{
	return strcmp(((const struct file *)a)->path, ((const struct file *)b)->path);
}

/* Puts a SELECT of the columns that the source reads around its query. SQLite skips the rest. */
static const char *narrow_query(struct arena *arena, struct sql *sql, const struct source *source,
                                const char *query)
{
	strings all, wanted = {0};
	if (source->format == FORMAT_TEXT ||
	    !sql_check(sql, query, arena, &all, &(struct message){0}))
		return query;
	EACH (name, all) {
		if (strcmp(*name, FILE_COLUMN) != 0 &&
		    !strings_have_caseless(&source->columns, *name))
			continue;
		char *quoted = allocated(sqlite3_mprintf("\"%w\"", *name));
		*VEC_PUSH(arena, &wanted) = arena_text(arena, quoted);
		sqlite3_free(quoted);
	}
	/* A line of CSV that is one null would be blank, and so be lost. */
	return wanted.count < 2 ? query
	                        : arena_printf(arena, "SELECT %s FROM (%s\n)",
	                                       arena_join(arena, &wanted, ", "), query);
}

bool source_generate(const struct source *source, int64_t seed, enum generated_columns which,
                     struct generated *generated, struct message *why)
{
	struct arena *arena = &generated->arena;
	struct generator generator = {source, arena, SIZE_MAX};
	struct sql *sql = sql_open(seed);
	const char *query = seed_is_students(seed) && source->generate_per_student
	                            ? source->generate_per_student
	                            : source->generate;
	if (which == GENERATE_READ)
		query = narrow_query(arena, sql, source, query);
	bool made =
		sql_rows(sql, query, &(struct row_sink){take_columns, take_row, &generator}, why);
	sql_close(sql);
	EACH (writer, generator.writers) {
		struct buffer bytes = table_writer_finish(writer);
		bytes = *VEC_PUSH(arena, &generated->contents) =
			ends_with(writer->path, ".gz") ? gzip(bytes) : bytes;
		*VEC_PUSH(arena, &generated->files) =
			file_in_memory(writer->path, buffer_span(&bytes));
	}
	VEC_SORT(&generated->files, by_path);
	return made && (generator.writers.count || FAIL(why, GENERATED_NOTHING, source->file));
}

void generated_free(struct generated *generated)
{
	EACH (bytes, generated->contents)
		buffer_free(bytes);
	arena_free(&generated->arena);
	*generated = (struct generated){0};
}
