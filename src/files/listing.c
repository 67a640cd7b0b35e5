#include "files/listing.h"

#include <assert.h>
#include <stdlib.h>

#include "result/messages/files.def"

bool listing_ignores(struct span name)
{
	/* Moodle names a folder ". Kim" for one who gave a dot as their first name. */
	return (span_starts(name, ".") && !span_starts(name, ". ")) || span_is(name, "__MACOSX") ||
	       span_is(name, "__pycache__") || span_is(name, "node_modules") ||
	       span_is(name, "site-packages");
}

bool listing_marks_environment(const char *name)
{
	return strcmp(name, "pyvenv.cfg") == 0 || strcmp(name, "conda-meta") == 0;
}

bool listing_marks_work(const char *name)
{
	return !strchr(name, '/') &&
	       (ends_with(name, ".py") || ends_with(name, ".ipynb") || ends_with(name, ".md"));
}

void listing_refuse(struct tree *tree, struct file *file, struct message why)
{
	struct message *refusal = ARENA_NEW(&tree->arena, struct message);
	*refusal = why;
	file->type = FILE_REFUSED;
	file->size = 0;
	file->refusal = refusal;
}

static int rank(char byte)
{
	return byte == '/' ? 1 : 2 * (unsigned char)byte;
}

static size_t shared_size(const char *a, const char *b)
{
	size_t size = 0;
	while (a[size] && a[size] == b[size])
		size++;
	return size;
}

int listing_order(const char *a, const char *b)
{
	size_t shared = shared_size(a, b);
	return rank(a[shared]) - rank(b[shared]);
}

bool listing_is_below(const char *path, const char *folder)
{
	return span_is_below(span_of(path), span_of(folder));
}

static int by_path_then_arrival(const void *left, const void *right)
{
	const struct file *a = *(const struct file *const *)left;
	const struct file *b = *(const struct file *const *)right;
	int order = listing_order(a->path, b->path);
	return order ? order : ORDER(a, b);
}

/* Appends an entry that sorts at or after the last one, and any missing folders above it. */
static void append(struct tree *tree, const struct file *file)
{
	const char *unlisted = file->path;
	if (tree->files.count) {
		struct file *last = &tree->files.items[tree->files.count - 1];
		assert(listing_order(last->path, file->path) <= 0);
		unlisted += shared_size(last->path, file->path);
		if (!*unlisted) {
			if (last->disk_path || last->type != FILE_FOLDER)
				*VEC_PUSH(&tree->arena, &tree->doubled) = file->path;
			*last = *file;
			return;
		}
		if (listing_is_below(file->path, last->path)) {
			if (last->type != FILE_FOLDER)
				*last = (struct file){.path = last->path, .type = FILE_FOLDER};
			unlisted++;
		}
	}
	for (const char *slash = unlisted; (slash = strchr(slash, '/')); slash++) {
		const char *path = arena_span(&tree->arena, span_between(file->path, slash));
		*VEC_PUSH(&tree->arena, &tree->files) =
			(struct file){.path = path, .type = FILE_FOLDER};
	}
	*VEC_PUSH(&tree->arena, &tree->files) = *file;
}

bool listing_finish(struct tree *tree, const char *name, size_t limit, struct message *why)
{
	size_t count = tree->files.count;
	const struct file **sorted = arena_array(&tree->arena, count + 1, sizeof(*sorted));
	for (size_t i = 0; i < count; i++)
		sorted[i] = &tree->files.items[i];
	qsort(sorted, count, sizeof(*sorted), by_path_then_arrival);
	tree->files.count = 0;
	tree->files.capacity = count + 1;
	tree->files.items = arena_array(&tree->arena, count + 1, sizeof(struct file));
	for (size_t i = 0; i < count && tree->files.count <= limit; i++)
		append(tree, sorted[i]);
	return tree->files.count <= limit || FAIL(why, FILE_TOO_MANY, name, GROUPED(limit));
}

static bool is_environment(struct file_range below, const char *folder)
{
	size_t start = strlen(folder) + 1;
	bool marked = false;
	EACH (file, below) {
		if (listing_marks_work(file->path + start))
			return false;
		marked |= listing_marks_environment(file->path + start);
	}
	return marked;
}

void listing_drop_environments(struct tree *tree)
{
	struct file *files = tree->files.items;
	size_t count = tree->files.count;
	size_t kept = 0;
	bool holds_all = true;
	for (size_t i = 0; i < count; i++) {
		struct file_range below = {files + i + 1, 0};
		while (i + 1 + below.count < count &&
		       listing_is_below(below.items[below.count].path, files[i].path))
			below.count++;
		holds_all = holds_all && i + 1 + below.count == count;
		if (!holds_all && is_environment(below, files[i].path))
			i += below.count;
		else
			files[kept++] = files[i];
	}
	tree->files.count = kept;
}
