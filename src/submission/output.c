#include "submission/output.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/json.h"
#include "base/limits.h"
#include "files/stream.h"
#include "table/parquet/parquet.h"
#include "table/partition.h"

enum { UUID_SIZE = 36 };

/*
 * Whether it is a part file, and not a backup or a marker that an editor or Windows named after
 * one.
 */
static bool is_part(const struct file *file)
{
	const char *name = file_name(file->path);
	return starts_with(name, "part-") && !ends_with(name, "~") && !ends_with(name, ".bak") &&
	       !ends_with(name, "Zone.Identifier");
}

/* The sorted names of the files that a stream's sink has committed; none if that is not known. */
static strings committed_names(struct arena *arena, const struct tree *tree, const char *folder)
{
	struct file_range batches =
		tree_below(tree, arena_printf(arena, "%s/_spark_metadata", folder));
	strings names = {0};
	struct buffer text = {0};
	bool known = true;
	EACH (batch, batches) {
		if (known && *file_name(batch->path) != '.')
			known = file_read(batch, LIMIT_OUTPUT_BYTES, &text, &(struct message){0});
		for (struct span rest = buffer_span(&text); known && rest.size;) {
			cJSON *entry = json_parse(span_cut(&rest, '\n'), &(size_t){0});
			const char *path = json_text(arena, entry, "path");
			if (path)
				*VEC_PUSH(arena, &names) = file_name(path);
			cJSON_Delete(entry);
		}
		buffer_free(&text);
	}
	VEC_SORT(&names, strings_order);
	return known ? names : (strings){0};
}

/* A stream that was killed leaves files that it never committed, and Spark doesn't read them. */
static void drop_uncommitted(struct arena *arena, const struct tree *tree, struct output *output)
{
	strings names = committed_names(arena, tree, output->entry->path);
	size_t kept = 0;
	for (size_t i = 0; names.count && i < output->parts.count; i++) {
		const char *name = file_name(output->parts.items[i]->path);
		if (bsearch(&name, names.items, names.count, sizeof(name), strings_order))
			output->parts.items[kept++] = output->parts.items[i];
	}
	output->parts.count = kept ? kept : output->parts.count;
	output->streamed = kept > 0;
}

static void find_parts(struct arena *arena, const struct tree *tree, struct output *output)
{
	file_list data = partition_files(arena, tree, output->entry->path);
	bool by_spark = false;
	EACH (file, data)
		by_spark |= is_part(*file);
	EACH (file, data)
		if (!by_spark || is_part(*file))
			*VEC_PUSH(arena, &output->parts) = *file;
	drop_uncommitted(arena, tree, output);
}

/* The UUID in a name such as part-00003-UUID-c000.csv, which all files of one write share. */
static struct span uuid_of(const struct file *file)
{
	const char *name = file_name(file->path);
	const char *dash = starts_with(name, "part-") ? strchr(name + strlen("part-"), '-') : NULL;
	if (!dash || strspn(dash + 1, "0123456789abcdef-") < UUID_SIZE)
		return span_of("");
	return (struct span){dash + 1, UUID_SIZE};
}

static struct part_set *set_of(struct arena *arena, struct output *output, struct span uuid)
{
	EACH (set, output->sets)
		if (span_is(uuid, set->uuid))
			return set;
	struct part_set *set = VEC_PUSH(arena, &output->sets);
	set->uuid = arena_span(arena, uuid);
	return set;
}

struct output output_find(struct arena *arena, const struct submission *submission,
                          const char *path)
{
	struct output output = {path, submission_find(submission, path)};
	if (output.entry && output.entry->type == FILE_FOLDER)
		find_parts(arena, submission->tree, &output);
	else if (output.entry)
		*VEC_PUSH(arena, &output.parts) = output.entry;
	EACH (part, output.parts) {
		/*
		 * Grouping parts by write takes quadratic time, so it stops at more writes than
		 * anyone appends.
		 */
		enum { MOST_SETS = 256 };
		struct span uuid = output.sets.count < MOST_SETS ? uuid_of(*part) : span_of("");
		struct part_set *set = set_of(arena, &output, uuid);
		set->files++;
		set->bytes += (*part)->size;
	}
	return output;
}

bool output_is_plain(const struct output *output)
{
	return output->sets.count == 1 && !*output->sets.items->uuid;
}

bool output_is_by_rdd(const struct output *output)
{
	EACH (part, output->parts) {
		const char *name = file_name((*part)->path);
		if (!starts_with(name, "part-"))
			return false;
		name += strlen("part-");
		name += starts_with(name, "r-") || starts_with(name, "m-") ? 2 : 0;
		if (!strchr(".", name[strspn(name, "0123456789")]))
			return false;
	}
	return output->parts.count > 0;
}

/* Counts the file's lines. Empty ones, and in UTF-16 a line end's NUL, count only `with_empty`. */
static int64_t count_lines(const struct output *output, const struct file *part, bool with_empty)
{
	struct message ignored;
	struct stream *stream =
		stream_open(part, codec_of_part(part->path),
	                    LIMIT_OUTPUT_BYTES / (int64_t)output->parts.count, &ignored);
	if (!stream)
		return NOT_LOGGED;
	int64_t count = 0;
	for (struct span lines; stream_lines(stream, &lines);) {
		while (lines.size) {
			struct span line = span_cut(&lines, '\n');
			count += with_empty || (line.size && *line.data && !span_is(line, "\r"));
		}
	}
	return stream_close(stream, &ignored) == STREAM_COMPLETE ? count : NOT_LOGGED;
}

int64_t output_count_lines(const struct output *output)
{
	int64_t total = 0;
	EACH (part, output->parts) {
		int64_t lines = count_lines(output, *part, true);
		if (lines == NOT_LOGGED)
			return NOT_LOGGED;
		total += lines;
	}
	return total;
}

int64_t output_fewest_rows(const struct output *output)
{
	int64_t total = 0;
	EACH (part, output->parts) {
		int64_t rows = 0;
		if (rows_format(*part) == FORMAT_PARQUET)
			parquet_count_rows(*part, &rows, &(struct message){0});
		else
			rows = count_lines(output, *part, false) - 1;
		total = count_sum(total, rows);
	}
	return total;
}

bool outputs_share_parts(const struct output *a, const struct output *b)
{
	EACH (ours, a->sets)
		EACH (theirs, b->sets)
			if (*ours->uuid && strcmp(ours->uuid, theirs->uuid) == 0)
				return true;
	return false;
}

static enum fit size_fit(int64_t files, int64_t bytes, const struct write *write)
{
	int64_t gap = llabs(bytes - write->bytes);
	if (gap == 0)
		return FIT_EXACT;
	return gap == write->rows || gap - files == write->rows ? FIT_BUT_LINE_ENDS : FIT_NONE;
}

enum fit output_fit(const struct output *output, const struct write *write)
{
	enum fit fit = FIT_NONE;
	if (write->bytes < 0)
		return fit;
	/* A stream whose path is not logged wrote one batch, each part with a UUID of its own. */
	if (write->kind == WRITE_STREAM && !*write->path && output->streamed) {
		int64_t bytes = 0;
		EACH (set, output->sets)
			bytes += set->bytes;
		return size_fit((int64_t)output->parts.count, bytes, write);
	}
	EACH (set, output->sets)
		if (write->kind == WRITE_BATCH && set->files == write->files)
			fit = MAX(fit, size_fit(set->files, set->bytes, write));
	return fit;
}
