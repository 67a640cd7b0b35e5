#include "table/partition.h"

#include "base/text.h"

partition_list partitions_of(struct arena *arena, const char *path)
{
	partition_list found = {0};
	struct span rest = span_of(path);
	for (struct span folder = span_cut(&rest, '/'); rest.size; folder = span_cut(&rest, '/')) {
		if (!memchr(folder.data, '=', folder.size))
			continue;
		struct partition *partition = VEC_PUSH(arena, &found);
		partition->name = text_unpercent(arena, span_cut(&folder, '=')).data;
		if (!span_is(folder, "__HIVE_DEFAULT_PARTITION__"))
			partition->value =
				(struct value){VALUE_TEXT, .text = text_unpercent(arena, folder)};
	}
	return found;
}

static bool is_data(const char *path)
{
	struct span rest = span_of(path);
	for (struct span name; (name = span_cut(&rest, '/')).size;)
		if (rest.size ? !memchr(name.data, '=', name.size) : span_starts(name, "_"))
			return false;
	return true;
}

file_list partition_files(struct arena *arena, const struct tree *tree, const char *folder)
{
	file_list files = {0};
	struct file_range below = tree_below(tree, folder);
	EACH (file, below)
		if (file->type != FILE_FOLDER &&
		    is_data(file->path + strlen(folder) + (*folder != '\0')))
			*VEC_PUSH(arena, &files) = file;
	return files;
}

bool partition_files_at(struct arena *arena, const char *path, file_list *files,
                        struct message *why)
{
	struct file *entry = ARENA_NEW(arena, struct file);
	*files = (file_list){0};
	if (!file_at(arena, path, entry, why))
		return false;
	if (entry->type != FILE_FOLDER) {
		*VEC_PUSH(arena, files) = entry;
		return true;
	}
	struct tree *tree = tree_open(path, why);
	if (!tree)
		return false;
	*files = partition_files(arena, tree, "");
	/* Whoever names a folder on disk also trusts its links, so each file is found anew. */
	bool fine = true;
	EACH (file, *files) {
		const char *named = arena_printf(arena, "%s/%s", path, (*file)->path);
		struct file *copy = ARENA_NEW(arena, struct file);
		fine = fine &&
		       file_at(arena,
		               (*file)->disk_path ? arena_text(arena, (*file)->disk_path) : named,
		               copy, why);
		copy->path = named;
		*file = copy;
	}
	tree_free(tree);
	return fine;
}
