/* Tells which files are event logs, and which belong together. */
#include <stdlib.h>
#include <strings.h>
#include <xxhash.h>

#include "files/stream.h"
#include "spark/log.h"
#include "spark/reader.h"

#define DIGITS "0123456789"

/* Databricks' rolled files all get this number, and so are sorted by the dates in their names. */
enum { DATED = -1 };

/* A file that is a log, or a part of one. */
struct piece {
	const struct file *file;
	const char *group; /* the same for the parts of one log */
	int64_t number;    /* its place among them; 0 for a whole log */
};

typedef VEC(struct piece) pieces;

static bool has_suffix_among(const char *name, const char *const *suffixes, size_t count)
{
	const char *dot = strrchr(name, '.');
	for (size_t i = 0; dot && i < count; i++)
		if (strcasecmp(dot + 1, suffixes[i]) == 0)
			return true;
	return false;
}

static bool is_something_else(const char *name)
{
	static const char *const suffixes[] = {
		"py",  "pyc", "ipynb", "scala", "java", "class", "jar",  "sh",   "sql",     "md",
		"csv", "tsv", "orc",   "avro",  "xlsx", "docx",  "hwp",  "hwpx", "parquet", "pdf",
		"png", "jpg", "jpeg",  "gif",   "svg",  "html",  "yaml", "yml",  "conf",    "xml",
		"zip", "tar", "tgz",   "crc",   "dat",  "db",    "so",   "c",    "h",       "o",
	};
	return starts_with(name, "part-") || starts_with(name, ROLLING_MARKER) || *name == '_' ||
	       ends_with(name, ".tar.gz") || has_suffix_among(name, suffixes, COUNT_OF(suffixes));
}

/* Whether only the suffixes that Spark gives follow the first dot. */
static bool has_sparks_suffixes(const char *name)
{
	const char *suffixes = strchrnul(name, '.');
	if (codec_of_log(name) != CODEC_NONE)
		suffixes = strchrnul(suffixes + 1, '.');
	return !*suffixes || strcmp(suffixes, ".inprogress") == 0 ||
	       strcmp(suffixes, ".compact") == 0;
}

static bool is_named_by_app(const char *name)
{
	static const char *const prefixes[] = {"local-", "app-", "application_", "spark-"};
	enum { SHORTEST_ID = 10 };
	for (size_t i = 0; i < COUNT_OF(prefixes); i++)
		if (starts_with(name, prefixes[i]))
			return strspn(name + strlen(prefixes[i]), DIGITS "abcdef-_") >=
			               SHORTEST_ID &&
			       has_sparks_suffixes(name);
	return false;
}

int64_t log_part_number(const char *name)
{
	if (!starts_with(name, "events_"))
		return 0;
	struct span digits = {name + strlen("events_"), strspn(name + strlen("events_"), DIGITS)};
	int64_t number = 0;
	return digits.data[digits.size] == '_' && number_integer(digits, &number) ? number : 0;
}

bool log_part_is_compacted(const char *name)
{
	return ends_with(name, ".compact");
}

enum codec log_part_codec(const struct file *part)
{
	static const struct {
		const char *magic;
		enum codec codec;
	} marks[] = {
		{"\x28\xB5\x2F\xFD", CODEC_ZSTD},  {"LZ4Block", CODEC_LZ4_JAVA},
		{"\x82SNAPPY", CODEC_SNAPPY_JAVA}, {"ZV", CODEC_LZF},
		{"\x1F\x8B", CODEC_GZIP},
	};
	enum codec named = codec_of_log(part->path);
	char room[8];
	struct span head = named == CODEC_NONE ? file_head(part, room, sizeof(room)) : span_of("");
	for (size_t i = 0; i < COUNT_OF(marks); i++)
		if (span_starts(head, marks[i].magic))
			return marks[i].codec;
	return named;
}

/* Whether its first line is that of a log. One too small to hold a run is not opened. */
static bool opens_like_log(const struct file *file)
{
	enum { SMALLEST = 256, HEAD = 4096 };
	if (file->type != FILE_REGULAR || file->size < SMALLEST)
		return false;
	struct message why;
	struct stream *stream = stream_open(file, log_part_codec(file), HEAD, &why);
	if (!stream)
		return false;
	struct span lines = span_of("");
	bool readable = stream_lines(stream, &lines);
	struct scan scan = event_field(readable ? span_cut(&lines, '\n') : span_of(""), "Event");
	struct span event = scan_raw_string(&scan);
	bool is_log = span_starts(event, "SparkListener") || span_starts(event, "DBCEventLogging");
	stream_close(stream, &why);
	return is_log;
}

/* Fills in the piece, and returns whether the file is one. */
static bool recognise(struct arena *arena, const struct file *file, struct piece *piece)
{
	const char *name = file_name(file->path);
	int folder = (int)(name - file->path);
	*piece = (struct piece){file, file->path, log_part_number(name)};
	if (file->type == FILE_FOLDER || is_something_else(name))
		return false;
	if (piece->number) {
		const char *id = strchr(name + strlen("events_"), '_');
		piece->group = arena_printf(arena, "%.*s/%.*s", folder, file->path,
		                            (int)strcspn(id, ". "), id);
		return has_sparks_suffixes(name) || strstr(file->path, ROLLING_FOLDER) ||
		       file->type == FILE_REFUSED || opens_like_log(file);
	}
	/* Databricks dates the files that are full, and leaves the current one bare. */
	bool current = strcmp(name, "eventlog") == 0;
	if (current || (starts_with(name, "eventlog-2") && strstr(name, "--"))) {
		piece->group = arena_printf(arena, "%.*s/", folder, file->path);
		piece->number = current ? INT64_MAX : DATED;
		return true;
	}
	if (file->type == FILE_REFUSED && starts_with(name, ROLLING_FOLDER))
		return true;
	return is_named_by_app(name) || opens_like_log(file);
}

/* Of files with one number, the one that Spark would read comes first. */
static int rank(const struct piece *piece)
{
	const char *name = file_name(piece->file->path);
	if (log_part_is_compacted(name))
		return 0;
	return !has_sparks_suffixes(name) ? 3 : codec_of_log(name) == CODEC_NONE ? 2 : 1;
}

static int compare_pieces(const void *left, const void *right)
{
	const struct piece *a = left, *b = right;
	int order = strcmp(a->group, b->group);
	if (!order)
		order = ORDER(a->number, b->number);
	if (!order && a->number != DATED)
		order = ORDER(rank(a), rank(b));
	return order ? order : strcmp(a->file->path, b->file->path);
}

/* Whether it is a second copy of the part before it, such as a decompressed one. */
static bool is_copy(const struct piece *piece, const struct piece *before)
{
	if (piece->number != DATED || before->number != DATED)
		return piece->number == before->number;
	const char *a = file_name(piece->file->path), *b = file_name(before->file->path);
	return strncmp(a, b, strcspn(a, ".")) == 0;
}

/* A rolling log is named after its folder, unless other logs share that folder. */
static const char *path_of(struct arena *arena, const struct piece *piece)
{
	const char *path = piece->file->path, *name = file_name(path);
	if (!piece->number || name == path)
		return path;
	const char *folder = arena_span(arena, span_between(path, name - 1));
	bool own = !log_part_number(name) || starts_with(file_name(folder), ROLLING_FOLDER);
	return own ? folder : path;
}

static void add_part(struct arena *arena, struct log *log, const struct file *part)
{
	if (log_part_is_compacted(part->path))
		log->parts.count = 0; /* a compacted part replaces all earlier ones */
	*VEC_PUSH(arena, &log->parts) = part;
	log->stamp = XXH3_64bits_withSeed(&part->stamp, sizeof(part->stamp), log->stamp);
	if (part->modified_ns > log->modified_ns)
		log->modified_ns = part->modified_ns;
}

static int compare_logs(const void *left, const void *right)
{
	return strcmp(((const struct log *)left)->path, ((const struct log *)right)->path);
}

void log_find(struct arena *arena, struct file_range files, logs *found)
{
	pieces all = {0};
	EACH (file, files) {
		struct piece piece;
		if (recognise(arena, file, &piece))
			*VEC_PUSH(arena, &all) = piece;
	}
	VEC_SORT(&all, compare_pieces);
	size_t before = found->count;
	EACH (piece, all) {
		if (piece == all.items || strcmp(piece->group, piece[-1].group) != 0)
			VEC_PUSH(arena, found)->path = path_of(arena, piece);
		else if (is_copy(piece, piece - 1))
			continue;
		add_part(arena, &found->items[found->count - 1], piece->file);
	}
	if (found->count > before)
		qsort(found->items + before, found->count - before, sizeof(struct log),
		      compare_logs);
}
