#include "class/download.h"

#include <stdlib.h>

#include "base/limits.h"
#include "base/text.h"
#include "class/outputs.h"
#include "submission/workspace.h"

#include "result/messages/batch.def"

/* A folder with so many of the rubric's files is a submission, and not a class. */
enum { FEWEST_LAB_FILES = 3 };

/* What is directly in one folder of the class. */
struct level {
	entries entries;
	size_t candidates;            /* how many may be a student's or the platform's */
	struct entry candidate;       /* the last of those */
	const struct file *above_out; /* the folder with the outputs deeper in it */
	size_t lab_files;             /* how many have a name from the rubric */
};

struct lister {
	struct download *download;
	struct arena *arena;
	const struct rubric *rubric;
	const char *out; /* without links; "" if it does not exist yet */
	const char *encoding;
};

static bool begins_lab_path(const struct rubric *rubric, const char *name)
{
	EACH (step, rubric->steps)
		EACH (path, step->paths)
			if (span_is((struct span){*path, strcspn(*path, "/")}, name))
				return true;
	return false;
}

/* Whether batch writes or wrote its outputs there, in this run or in another. */
static bool is_output_folder(struct lister *lister, const struct file *folder)
{
	if (folder->disk_path)
		return strcmp(folder->disk_path, lister->out) == 0 ||
		       outputs_were_written(lister->arena, folder->disk_path);
	const struct tree *tree = lister->download->tree;
	return tree_find(tree, arena_printf(lister->arena, "%s/" OUTPUT_PAGE, folder->path)) &&
	       tree_find(tree, arena_printf(lister->arena, "%s/" OUTPUT_GRADES, folder->path));
}

/* Windows writes the names in a zip in its own code page, and does not say which. */
static const char *decoded_name(struct lister *lister, const struct file *file)
{
	struct span name = span_of(file_name(file->path));
	struct buffer decoded = {0};
	struct message ignored;
	if (lister->encoding && text_valid_size(name) < name.size &&
	    sheet_decode("", lister->encoding, name, &decoded, &ignored))
		name = buffer_span(&decoded);
	const char *copy = arena_span(lister->arena, name);
	buffer_free(&decoded);
	return copy;
}

static void add_entry(struct lister *lister, const struct file *file, struct level *level)
{
	struct entry entry = platform_read_name(lister->arena, file, decoded_name(lister, file));
	if (file->type == FILE_FOLDER) {
		if (file->disk_path &&
		    span_is_below(span_of(lister->out), span_of(file->disk_path)))
			level->above_out = file;
		if (level->above_out == file || is_output_folder(lister, file))
			entry = (struct entry){file, entry.name, .role = ENTRY_OTHER};
	}
	level->lab_files += begins_lab_path(lister->rubric, entry.name);
	*VEC_PUSH(lister->arena, &level->entries) = entry;
	if (entry.role != ENTRY_OTHER) {
		level->candidates++;
		level->candidate = entry;
	}
}

static struct level list_level(struct lister *lister, const struct tree *tree, const char *folder)
{
	struct level level = {0};
	struct file_range below = tree_below(tree, folder);
	EACH (file, below)
		if (file_name(file->path) == file->path + strlen(folder) + (*folder != '\0'))
			add_entry(lister, file, &level);
	return level;
}

/* The one folder that may merely wrap the class, or NULL. */
static const struct file *only_folder(const struct level *level)
{
	const struct entry *only = &level->candidate;
	if (!level->candidates)
		return level->above_out;
	bool lone = level->candidates == 1 && only->file->type == FILE_FOLDER;
	return lone && only->platform == &plain_platform ? only->file : NULL;
}

/*
 * Goes into the lone folder, and any lone folders in that, if they lead to students and not to one
 * student's work. It then replaces `level`, and for a class on disk the tree.
 */
static bool unwrap(struct lister *lister, struct level *level, int depth)
{
	struct download *download = lister->download;
	const struct file *folder = only_folder(level);
	struct message ignored;
	struct tree *tree = NULL, *outer = download->tree;
	if (!folder || depth > LIMIT_FOLDER_DEPTH ||
	    (folder->disk_path && !(tree = tree_open_shallow(folder->disk_path, &ignored))))
		return false;
	struct level inner = list_level(lister, tree ? tree : outer, tree ? "" : folder->path);
	download->tree = tree ? tree : outer;
	bool wraps = inner.lab_files < 2 &&
	             (inner.candidates > 1 || unwrap(lister, &inner, depth + 1) ||
	              (inner.candidates && inner.candidate.platform != &plain_platform));
	if (wraps) {
		EACH (entry, level->entries)
			if (entry->file != folder)
				*VEC_PUSH(lister->arena, &inner.entries) =
					(struct entry){.name = entry->name, .role = ENTRY_OTHER};
		*level = inner;
	} else {
		download->tree = outer;
	}
	if (tree)
		tree_free(wraps ? outer : tree);
	return wraps;
}

static bool list_source(struct download *download, const char *path, struct message *why)
{
	if (!file_at(&download->arena, path, &download->source, why))
		return false;
	if (download->source.type == FILE_FOLDER) {
		const char *real = workspace_resolve(&download->arena, path);
		return (download->tree = tree_open_shallow(real ? real : path, why));
	}
	download->tree = tree_new();
	download->reader = archive_reader_open(&download->source, why);
	return download->reader && archive_reader_list(download->reader, download->tree,
	                                               LIMIT_CLASS_FILES, LIMIT_CLASS_BYTES, why);
}

static bool list_entries(struct lister *lister, const char *path, struct message *why)
{
	struct download *download = lister->download;
	if (!list_source(download, path, why))
		return false;
	struct level level = list_level(lister, download->tree, "");
	if (level.lab_files >= FEWEST_LAB_FILES)
		return FAIL(why, CLASS_IS_SUBMISSION, path);
	unwrap(lister, &level, 0);
	if (!download->reader && strcmp(download->tree->disk_path, lister->out) == 0)
		return FAIL(why, CLASS_IS_OUT, path);
	download->entries = level.entries;
	platform_prefer_commonest(lister->arena, &download->entries);
	return true;
}

struct download *download_open(const struct rubric *rubric, const char *path,
                               const struct download_options *options, struct message *why)
{
	struct download *download = xcalloc(1, sizeof(*download));
	const char *out = workspace_resolve(&download->arena, options->out);
	struct lister lister = {download, &download->arena, rubric, out ? out : "",
	                        options->encoding};
	if (list_entries(&lister, path, why))
		return download;
	download_free(download);
	return NULL;
}

struct tree *download_load(const struct download *download, entry_list some, struct message *why)
{
	struct arena arena = {0};
	VEC(struct file) files = {0};
	EACH (entry, some) {
		const struct file *file = (*entry)->file;
		size_t count = 1 + tree_below(download->tree, file->path).count;
		for (size_t i = 0; i < count; i++)
			*VEC_PUSH(&arena, &files) = file[i];
	}
	struct tree *tree = tree_of_files(files.items, files.count, "", why);
	arena_free(&arena);
	if (!tree || !download->reader || archive_reader_load(download->reader, tree, why))
		return tree;
	tree_free(tree);
	return NULL;
}

static bool read_records(struct download *download, struct arena *arena, struct message *why)
{
	entry_list records = {0};
	EACH (entry, download->entries)
		if (entry->role == ENTRY_RECORD)
			*VEC_PUSH(arena, &records) = entry;
	if (!records.count)
		return true;
	struct tree *tree = download_load(download, records, why);
	struct buffer text = {0};
	bool fine = tree;
	EACH (entry, download->entries) {
		if (!fine || entry->role != ENTRY_RECORD)
			continue;
		text.size = 0;
		fine = file_read(tree_find(tree, entry->file->path), LIMIT_ARCHIVE_BYTES, &text,
		                 why);
		entry->text = (struct span){arena_span(arena, buffer_span(&text)), text.size};
	}
	buffer_free(&text);
	tree_free(tree);
	return fine;
}

bool download_identify(struct download *download, const struct roster *roster, struct message *why)
{
	struct arena texts = {0};
	bool fine = read_records(download, &texts, why) &&
	            platform_read_download(&download->arena, &download->entries, roster, why);
	arena_free(&texts);
	bool has_work = false;
	EACH (entry, download->entries) {
		entry->text = span_of("");
		has_work |= entry->role == ENTRY_WORK;
	}
	return fine && (has_work || FAIL(why, CLASS_EMPTY, download->source.path));
}

void download_free(struct download *download)
{
	if (!download)
		return;
	archive_reader_close(download->reader);
	tree_free(download->tree);
	arena_free(&download->arena);
	free(download);
}
