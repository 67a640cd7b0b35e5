/* Whatever an archive holds, its tree is in order, has every folder, and stays inside itself. */
#include <stdlib.h>

#include "files/tree.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct message why;
	struct file archive = file_in_memory("upload", (struct span){(const char *)data, size});
	struct tree *tree = tree_open_file(&archive, &why);
	if (!tree)
		return 0;
	EACH (file, tree->files) {
		const char *name = file_name(file->path);
		bool hidden = *name == '.' && name[1] != ' '; /* ". Kim" is a name from Moodle */
		if (tree_find(tree, file->path) != file || hidden || !*name ||
		    (file->type == FILE_REGULAR && !file->bytes))
			abort();
		if (name != file->path &&
		    tree_find(tree, arena_span(&tree->arena, span_between(file->path, name - 1)))
		                    ->type != FILE_FOLDER)
			abort();
	}
	tree_free(tree);
	return 0;
}
