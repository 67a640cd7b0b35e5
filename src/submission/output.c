#include "submission/output.h"

#include <stdlib.h>

enum { UUID_SIZE = 36 };

/* As for Spark, data lies directly in the folder or in name=value folders, and not under "_". */
static bool is_data(const struct file *file, const struct file *folder)
{
	struct span rest = span_of(file->path + strlen(folder->path) + 1);
	for (struct span name; (name = span_cut(&rest, '/')).size;) {
		bool partition = memchr(name.data, '=', name.size);
		if (rest.size ? !partition : span_starts(name, "_"))
			return false;
	}
	return file->type != FILE_FOLDER;
}

/* Editors and Windows leave files named after the ones that they touch. */
static bool is_part(const struct file *file)
{
	const char *name = file_name(file->path);
	return starts_with(name, "part-") && !ends_with(name, "~") && !ends_with(name, ".bak") &&
	       !ends_with(name, "Zone.Identifier");
}

static void find_parts(struct arena *arena, const struct tree *tree, struct output *output)
{
	struct file_range below = tree_below(tree, output->entry->path);
	bool by_spark = false;
	EACH (file, below)
		by_spark |= is_part(file) && is_data(file, output->entry);
	EACH (file, below)
		if (is_data(file, output->entry) && (!by_spark || is_part(file)))
			*VEC_PUSH(arena, &output->parts) = file;
}

/* From part-00003-UUID-c000.csv. */
static struct span uuid_of(const struct file *file)
{
	const char *name = file_name(file->path);
	const char *dash = starts_with(name, "part-") ? strchr(name + strlen("part-"), '-') : NULL;
	if (!dash || strspn(dash + 1, "0123456789abcdef-") < UUID_SIZE)
		return span_of("");
	return (struct span){dash + 1, UUID_SIZE};
}

static struct litter *litter_of(struct arena *arena, struct output *output, struct span uuid)
{
	EACH (litter, output->litters)
		if (span_is(uuid, litter->uuid))
			return litter;
	struct litter *litter = VEC_PUSH(arena, &output->litters);
	litter->uuid = arena_span(arena, uuid);
	return litter;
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
		/* No student appends this often, and the search for a litter is linear. */
		enum { MOST_LITTERS = 256 };
		struct span uuid =
			output.litters.count < MOST_LITTERS ? uuid_of(*part) : span_of("");
		struct litter *litter = litter_of(arena, &output, uuid);
		litter->files++;
		litter->bytes += (*part)->size;
	}
	return output;
}

bool output_is_plain(const struct output *output)
{
	return output->parts.count == 1 && !*output->litters.items->uuid;
}

bool outputs_share_parts(const struct output *a, const struct output *b)
{
	EACH (ours, a->litters)
		EACH (theirs, b->litters)
			if (*ours->uuid && strcmp(ours->uuid, theirs->uuid) == 0)
				return true;
	return false;
}

enum fit output_fit(const struct output *output, const struct write *write)
{
	enum fit fit = FIT_NONE;
	EACH (litter, output->litters) {
		if (litter->files != write->files || write->bytes < 0)
			continue;
		int64_t gap = llabs(litter->bytes - write->bytes);
		if (gap == 0)
			return FIT_EXACT;
		if (gap == write->rows || gap - write->files == write->rows)
			fit = FIT_BUT_LINE_ENDS;
	}
	return fit;
}
