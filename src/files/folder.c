/* Lists a folder on disk. */
#include "files/listing.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/text.h"

#include "result/messages/files.def"

struct walk {
	struct tree *tree;
	bool shallow;
	const char *root;
	char *real_root; /* without links; found when the first link is met */
	size_t seen;
};

/* A folder that is being listed. */
struct level {
	const struct level *parent;
	struct file file;
	dev_t device;
	ino_t inode;
	int depth;
	bool holds_all; /* it is the root, or merely wraps everything else */
};

static const char *join(struct arena *arena, const char *folder, const char *name)
{
	char *path = arena_array(arena, strlen(folder) + strlen(name) + 2, 1);
	stpcpy(stpcpy(stpcpy(path, folder), *folder && !ends_with(folder, "/") ? "/" : ""), name);
	return path;
}

static bool is_inside(struct walk *walk, const char *real_path)
{
	if (!walk->real_root)
		walk->real_root = realpath(walk->root, NULL);
	const char *root = walk->real_root;
	return root && (strcmp(root, "/") == 0 || strcmp(root, real_path) == 0 ||
	                listing_is_below(real_path, root));
}

static bool is_being_listed(const struct level *level, const struct stat *status)
{
	for (; level; level = level->parent)
		if (level->device == status->st_dev && level->inode == status->st_ino)
			return true;
	return false;
}

/* Changes the disk path and the status from the link's to its target's. */
static bool follow(struct walk *walk, struct file *link, struct stat *status, struct message *why)
{
	char *target = realpath(link->disk_path, NULL);
	if (!target && errno == EACCES)
		return FAIL(why, FILE_DENIED, link->path);
	if (!target)
		return FAIL(why, FILE_LINK_BROKEN, link->path);
	bool inside = is_inside(walk, target);
	if (inside)
		link->disk_path = arena_text(&walk->tree->arena, target);
	free(target);
	if (!inside)
		return FAIL(why, FILE_LINK_OUTSIDE, link->path);
	return lstat(link->disk_path, status) == 0 || FAIL(why, FILE_LINK_BROKEN, link->path);
}

/* Describes what has this name in the parent, perhaps as refused; false if it has gone. */
static bool describe(struct walk *walk, int folder, const char *name, struct level *entry)
{
	struct arena *arena = &walk->tree->arena;
	const struct level *parent = entry->parent;
	struct file named = {
		.path = join(arena, parent->file.path, text_compose(arena, span_of(name))),
		.disk_path = join(arena, parent->file.disk_path, name)};
	struct stat status = {0};
	struct message why;
	bool fine = fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0;
	if (!fine && errno == ENOENT)
		return false;
	if (!fine)
		why = file_error(named.path, errno);
	else if (S_ISLNK(status.st_mode))
		fine = follow(walk, &named, &status, &why);
	entry->file = file_from_status(&status);
	entry->file.path = named.path;
	entry->file.disk_path = named.disk_path;
	entry->file.no_follow = true;
	entry->device = status.st_dev;
	entry->inode = status.st_ino;
	if (fine && entry->file.type == FILE_REFUSED)
		fine = FAIL(&why, FILE_IS_SPECIAL, named.path);
	else if (fine && entry->file.type == FILE_FOLDER && is_being_listed(parent, &status))
		fine = FAIL(&why, FILE_LINK_BROKEN, named.path);
	else if (fine && entry->depth > LIMIT_FOLDER_DEPTH)
		fine = FAIL(&why, FILE_TOO_DEEP, named.path, PLAIN(LIMIT_FOLDER_DEPTH));
	if (!fine)
		listing_refuse(walk->tree, &entry->file, why);
	return true;
}

/*
 * Returns 0 or an errno. The names are sorted, so that of two spellings of one name the same is
 * kept on every file system.
 */
static int read_names(struct walk *walk, DIR *folder, strings *names)
{
	struct arena *arena = &walk->tree->arena;
	const struct dirent *entry;
	while (errno = 0, walk->seen <= LIMIT_FILES && (entry = readdir(folder))) {
		if (listing_ignores(span_of(entry->d_name)))
			continue;
		*VEC_PUSH(arena, names) = arena_text(arena, entry->d_name);
		walk->seen++;
	}
	int error = errno;
	VEC_SORT(names, strings_order);
	return error;
}

static bool is_environment(const strings *names)
{
	bool marked = false;
	EACH (name, *names) {
		if (listing_marks_work(*name))
			return false;
		marked |= listing_marks_environment(*name);
	}
	return marked;
}

static int list(struct walk *walk, const struct level *level);

static void add_entries(struct walk *walk, const struct level *level, int folder,
                        const strings *names)
{
	struct tree *tree = walk->tree;
	for (size_t i = 0; i < names->count && walk->seen <= LIMIT_FILES; i++) {
		struct level entry = {.parent = level,
		                      .depth = level->depth + 1,
		                      .holds_all = level->holds_all && names->count == 1};
		if (!describe(walk, folder, names->items[i], &entry))
			continue;
		if (entry.file.type == FILE_FOLDER && !walk->shallow) {
			int error = list(walk, &entry);
			if (!error || error == ENOENT)
				continue;
			listing_refuse(tree, &entry.file, file_error(entry.file.path, error));
		}
		*VEC_PUSH(&tree->arena, &tree->files) = entry.file;
	}
}

/* Adds the folder and what is in it, unless it is a Python environment. Returns 0 or an errno. */
static int list(struct walk *walk, const struct level *level)
{
	int flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC | (level->file.no_follow ? O_NOFOLLOW : 0);
	int descriptor = open(level->file.disk_path, flags);
	if (descriptor < 0)
		return errno;
	DIR *folder = allocated(fdopendir(descriptor));
	strings names = {0};
	int error = read_names(walk, folder, &names);
	if (!error && (level->holds_all || !is_environment(&names))) {
		if (level->parent)
			*VEC_PUSH(&walk->tree->arena, &walk->tree->files) = level->file;
		add_entries(walk, level, descriptor, &names);
	}
	closedir(folder);
	return error;
}

bool folder_list(struct tree *tree, const struct file *root, bool shallow, struct message *why)
{
	struct stat status;
	if (stat(root->disk_path, &status) != 0)
		return message_fail(why, file_error(root->path, errno));
	struct level top = {
		.file = *root, .device = status.st_dev, .inode = status.st_ino, .holds_all = true};
	top.file.path = "";
	struct walk walk = {.tree = tree, .shallow = shallow, .root = root->disk_path};
	int error = list(&walk, &top);
	free(walk.real_root);
	if (error)
		return message_fail(why, file_error(root->path, error));
	if (walk.seen > LIMIT_FILES)
		return FAIL(why, FILE_TOO_MANY, root->path, GROUPED(LIMIT_FILES));
	return listing_finish(tree, root->path, LIMIT_FILES, why);
}
