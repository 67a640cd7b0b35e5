#include "class/handin.h"

#include <assert.h>
#include <stdlib.h>

#include "base/text.h"

#include "result/messages/batch.def"
#include "result/messages/class.def"

/*
 * A container is an archive or a folder. They nest this deep in a Moodle folder that holds a zip of
 * the pack and the report.
 */
enum { DEEPEST_CONTAINER = 2 };

/* How many of the rubric's files make a folder a workspace; one could be a stray. */
enum { FEWEST_WORKSPACE_FILES = 2 };

/* An upload, or something in one. */
struct piece {
	const struct file *file;
	const struct tree *tree; /* the one that `file` is in */
	const char *path;        /* what the student called it; then its place in the workspace */
	int64_t serial;
	int depth;
};

typedef VEC(struct piece) pieces;

struct unpacking {
	struct handin *handin;
	struct arena *arena;
	const struct rubric *rubric;
	const struct platform *platform;
	bool alone; /* the student has one upload */
	const struct piece *chosen;
	pieces loose;
};

static bool fail(struct handin *handin, enum student_status status, struct message why)
{
	handin->status = status;
	handin->submission = NULL;
	return message_fail(&handin->why, why);
}

static const char *name_of(struct unpacking *unpacking, const struct piece *piece)
{
	const char *path = piece->file->path;
	return text_shown(unpacking->arena, span_of(piece->depth ? path : file_name(path)));
}

static void list(struct unpacking *unpacking, strings *list, const struct piece *piece)
{
	*VEC_PUSH(unpacking->arena, list) = name_of(unpacking, piece);
}

static int latest_first(const void *left, const void *right)
{
	const struct piece *a = left, *b = right;
	int order = ORDER(b->serial, a->serial);
	order = order ? order : entry_name_order(b->file->path, a->file->path);
	return order ? order : ORDER(a->depth, b->depth);
}

static struct submission *open_submission(struct unpacking *unpacking, struct tree *tree,
                                          struct message *why)
{
	struct submission *submission =
		tree ? submission_of_tree(unpacking->rubric, tree, why) : NULL;
	if (submission)
		*VEC_PUSH(unpacking->arena, &unpacking->handin->opened) = submission;
	return submission;
}

static struct submission *open_container(struct unpacking *unpacking, const struct piece *container,
                                         struct message *why)
{
	const struct file *file = container->file;
	if (file->type == FILE_FOLDER && !file->disk_path) {
		struct file_range below = tree_below(container->tree, file->path);
		return open_submission(
			unpacking, tree_of_files(below.items, below.count, file->path, why), why);
	}
	struct submission *submission = open_submission(unpacking, tree_open_file(file, why), why);
	if (submission && file->type == FILE_FOLDER)
		submission_locate(submission, file->disk_path);
	return submission;
}

/* Whether a file is an archive of work under another name, as handin or lab.zip.txt may be. */
static bool is_renamed_archive(const struct unpacking *unpacking, const struct file *file)
{
	char room[4];
	struct span head = file_head(file, room, sizeof(room));
	bool is_zip = span_is(head, "PK\3\4");
	if (!is_zip && !span_starts(head, "\x1f\x8b"))
		return false;
	/* A Word file is a zip too. One that can't be opened may be a download that broke off. */
	struct message why;
	struct tree *tree = tree_open_file(file, &why);
	struct submission *submission =
		tree ? submission_of_tree(unpacking->rubric, tree, &why) : NULL;
	bool is_work = submission ? submission->named : is_zip;
	submission_free(submission);
	return is_work;
}

/* A file in a folder is judged by its name alone, since outputs and logs are many and often
 * gzipped. */
static bool is_archive(const struct unpacking *unpacking, const struct file *file, const char *path)
{
	return archive_is_named(path) ||
	       (!strchr(path, '/') && is_renamed_archive(unpacking, file));
}

static bool holds_archive(const struct unpacking *unpacking, const struct submission *submission)
{
	EACH (file, submission->tree->files)
		if (file->type != FILE_FOLDER &&
		    is_archive(unpacking, file, submission_path(submission, file)))
			return true;
	return false;
}

/* Whether it is a pack or has an output, and so is more than just scripts or a report. */
static bool has_results(const struct unpacking *unpacking, const struct submission *submission)
{
	return submission->manifest.format || submission_has_output(submission, unpacking->rubric);
}

/* Whether the container is no workspace, but only holds archives or loose files. */
static bool is_wrapper(const struct unpacking *unpacking, const struct piece *container,
                       const struct submission *submission)
{
	if (has_results(unpacking, submission))
		return false;
	if (container->depth < DEEPEST_CONTAINER && holds_archive(unpacking, submission))
		return true;
	bool made_by_lms =
		unpacking->platform->makes_folders && container->file->type == FILE_FOLDER;
	return !submission->named && (made_by_lms || !unpacking->alone || container->depth);
}

/* Whether its files' names have several students' ids, as in a download that was not unpacked. */
static bool holds_several_students(struct arena *arena, const struct submission *submission)
{
	const char *first = NULL;
	EACH (file, submission->tree->files) {
		struct entry entry = platform_read_name(arena, file, file_name(file->path));
		const char *id = entry.owners.count ? entry.owners.items->id : NULL;
		if (id && first && strcmp(id, first) != 0)
			return true;
		first = id ? id : first;
	}
	return false;
}

static bool take_pieces(struct unpacking *unpacking, pieces *all);

static bool take_contents(struct unpacking *unpacking, const struct piece *wrapper,
                          const struct submission *submission)
{
	if (unpacking->platform == &plain_platform &&
	    holds_several_students(unpacking->arena, submission))
		return fail(unpacking->handin, STUDENT_UNREADABLE, MESSAGE(UPLOAD_IS_CLASS));
	pieces contents = {0};
	EACH (file, submission->tree->files)
		if (file->type != FILE_FOLDER)
			*VEC_PUSH(unpacking->arena, &contents) = (struct piece){
				file, submission->tree, submission_path(submission, file),
				wrapper->serial, wrapper->depth + 1};
	return take_pieces(unpacking, &contents);
}

enum choice { KEEP_CHOSEN, TAKE_OTHER, CANNOT_TELL };

/* Chooses between the upload chosen so far and an older one. `opened` is NULL if it is damaged. */
static enum choice choose(const struct unpacking *unpacking, const struct piece *other,
                          const struct submission *opened)
{
	const struct piece *chosen = unpacking->chosen;
	assert(chosen && unpacking->handin->submission);
	if (strcmp(chosen->path, other->path) != 0 &&
	    entry_names_are_copies(chosen->path, other->path))
		return KEEP_CHOSEN;
	if (opened &&
	    has_results(unpacking, opened) != has_results(unpacking, unpacking->handin->submission))
		return has_results(unpacking, opened) ? TAKE_OTHER : KEEP_CHOSEN;
	return chosen->serial != other->serial ? KEEP_CHOSEN : CANNOT_TELL;
}

/* An earlier upload never stands in for a later one that can't be opened: a person must decide. */
static bool take_container(struct unpacking *unpacking, const struct piece *container)
{
	struct handin *handin = unpacking->handin;
	struct message why;
	struct submission *submission = open_container(unpacking, container, &why);
	if (submission && is_wrapper(unpacking, container, submission))
		return take_contents(unpacking, container, submission);
	enum choice choice = handin->status != STUDENT_GRADED ? KEEP_CHOSEN
	                     : handin->submission ? choose(unpacking, container, submission)
	                                          : TAKE_OTHER;
	if (choice == CANNOT_TELL)
		return fail(handin, STUDENT_AMBIGUOUS,
		            MESSAGE(UPLOAD_AMBIGUOUS, name_of(unpacking, unpacking->chosen),
		                    name_of(unpacking, container)));
	if (choice == KEEP_CHOSEN) {
		list(unpacking, &handin->set_aside, container);
		return true;
	}
	if (unpacking->chosen)
		list(unpacking, &handin->set_aside, unpacking->chosen);
	handin->used.count = 0;
	list(unpacking, &handin->used, unpacking->chosen = container);
	handin->submission = submission;
	bool empty = container->file->type == FILE_REGULAR && !container->file->size;
	return submission || fail(handin, empty ? STUDENT_EMPTY : STUDENT_UNREADABLE, why);
}

static bool is_container(const struct unpacking *unpacking, const struct piece *piece)
{
	if (piece->depth)
		return piece->depth <= DEEPEST_CONTAINER &&
		       is_archive(unpacking, piece->file, piece->path);
	/* Canvas numbers a second upload before the last dot: lab.tar.gz becomes lab.tar-1.gz. */
	return unpacking->platform == &plain_platform || piece->file->type == FILE_FOLDER ||
	       is_archive(unpacking, piece->file,
	                  entry_name_without_count(unpacking->arena, piece->path));
}

static bool take_pieces(struct unpacking *unpacking, pieces *all)
{
	bool fine = true;
	pieces containers = {0};
	EACH (piece, *all) {
		pieces *kind = is_container(unpacking, piece) ? &containers : &unpacking->loose;
		*VEC_PUSH(unpacking->arena, kind) = *piece;
	}
	VEC_SORT(&containers, latest_first);
	EACH (container, containers)
		fine &= take_container(unpacking, container);
	return fine;
}

/* An upload has no folder, so a file goes where the rubric wants one of its name. */
static const char *place_of(const struct unpacking *unpacking, const char *name)
{
	const char *original = entry_name_without_count(unpacking->arena, name);
	if (rubric_names_path(unpacking->rubric, name))
		return name;
	EACH (step, unpacking->rubric->steps)
		EACH (path, step->paths)
			if (strcmp(file_name(*path), name) == 0 ||
			    strcmp(file_name(*path), original) == 0)
				return *path;
	return name;
}

static int by_path(const void *a, const void *b)
{
	int order = strcmp(((const struct piece *)a)->path, ((const struct piece *)b)->path);
	return order ? order : latest_first(a, b);
}

static bool add_loose_files(struct unpacking *unpacking)
{
	struct handin *handin = unpacking->handin;
	const struct submission *base = handin->submission;
	VEC(struct file) files = {0};
	for (size_t i = 0; base && i < base->tree->files.count; i++)
		*VEC_PUSH(unpacking->arena, &files) = base->tree->files.items[i];
	EACH (piece, unpacking->loose)
		piece->path = place_of(unpacking, piece->path);
	VEC_SORT(&unpacking->loose, by_path);
	EACH (piece, unpacking->loose) {
		if ((base && submission_find(base, piece->path)) ||
		    (piece > unpacking->loose.items && strcmp(piece->path, piece[-1].path) == 0)) {
			list(unpacking, &handin->set_aside, piece);
			continue;
		}
		list(unpacking, &handin->used, piece);
		struct file *file = VEC_PUSH(unpacking->arena, &files);
		*file = *piece->file;
		file->path =
			arena_printf(unpacking->arena, "%s%s", base ? base->root : "", piece->path);
	}
	struct message why;
	handin->submission =
		open_submission(unpacking, tree_of_files(files.items, files.count, "", &why), &why);
	if (!handin->submission)
		return fail(handin, STUDENT_UNREADABLE, why);
	return handin->submission->named ||
	       fail(handin, STUDENT_EMPTY,
	            MESSAGE(UPLOAD_IS_NO_WORK, arena_join(unpacking->arena, &handin->used, ", ")));
}

/* Zero would be a wrong grade for an upload that never arrived, or that has a password. */
static void refuse_if_empty(struct handin *handin)
{
	const struct message *refusal = NULL;
	for (size_t i = 0; handin->submission && i < handin->submission->tree->files.count; i++) {
		const struct file *file = &handin->submission->tree->files.items[i];
		if (file->type == FILE_REGULAR && file->size)
			return;
		refusal = refusal ? refusal : file->refusal;
	}
	if (refusal)
		fail(handin, STUDENT_UNREADABLE, *refusal);
	else
		fail(handin, STUDENT_EMPTY, MESSAGE(UPLOAD_EMPTY));
}

static bool is_workspace(struct unpacking *unpacking, const struct tree *tree, const char *folder)
{
	size_t named = 0;
	EACH (step, unpacking->rubric->steps)
		EACH (path, step->paths)
			named += tree_find(tree, arena_printf(unpacking->arena, "%s/%s", folder,
			                                      *path)) != NULL;
	return named >= FEWEST_WORKSPACE_FILES;
}

/* Beside the workspace may lie an older copy or, in a section's folder, another student's. */
static void list_other_workspaces(struct unpacking *unpacking)
{
	const struct submission *submission = unpacking->handin->submission;
	const struct tree *tree = submission->tree;
	struct handin *handin = unpacking->handin;
	size_t before = handin->set_aside.count;
	EACH (file, tree->files) {
		struct span root = span_of(submission->root), path = span_of(file->path);
		if (starts_with(file->path, submission->root) || span_is_below(root, path))
			continue;
		if (file->type == FILE_FOLDER ? is_workspace(unpacking, tree, file->path)
		                              : archive_is_named(file->path))
			*VEC_PUSH(unpacking->arena, &handin->set_aside) =
				text_shown(unpacking->arena, path);
	}
	if (handin->set_aside.count > before)
		*VEC_PUSH(unpacking->arena, &handin->used) =
			text_shown(unpacking->arena, span_of(submission->root));
}

/* Whether the listing dropped a file here whose name differs from another only in Unicode form. */
static bool is_doubled(const struct download *download, const struct file *file)
{
	EACH (path, download->tree->doubled)
		if (strcmp(*path, file->path) == 0 ||
		    span_is_below(span_of(*path), span_of(file->path)))
			return true;
	return false;
}

int64_t handin_attempt(entry_list uploads)
{
	assert(uploads.count > 0);
	int64_t attempt = (*uploads.items)->attempt;
	EACH (upload, uploads)
		attempt = (*upload)->attempt > attempt ? (*upload)->attempt : attempt;
	return attempt;
}

static bool load_latest(struct handin *handin, const struct download *download, entry_list uploads,
                        pieces *all)
{
	entry_list latest = {0};
	int64_t attempt = handin_attempt(uploads);
	EACH (each, uploads) {
		const struct entry *upload = *each;
		const char *name = text_shown(&handin->arena, span_of(upload->name));
		if (upload->role == ENTRY_WORK && upload->attempt != attempt)
			*VEC_PUSH(&handin->arena, &handin->set_aside) = name;
		else if (upload->role == ENTRY_WORK && is_doubled(download, upload->file))
			return fail(handin, STUDENT_AMBIGUOUS, MESSAGE(UPLOAD_DOUBLED, name));
		else if (upload->role == ENTRY_WORK)
			*VEC_PUSH(&handin->arena, &latest) = upload;
	}
	struct message why;
	if (!(handin->loaded = download_load(download, latest, &why)))
		return fail(handin, STUDENT_UNREADABLE, why);
	EACH (upload, latest) {
		const struct file *file = tree_find(handin->loaded, (*upload)->file->path);
		if (file)
			*VEC_PUSH(&handin->arena, all) = (struct piece){
				file, handin->loaded, (*upload)->own_name, (*upload)->serial};
	}
	return true;
}

void handin_open(struct handin *handin, const struct rubric *rubric,
                 const struct download *download, entry_list uploads)
{
	*handin = (struct handin){.status = STUDENT_GRADED};
	pieces all = {0};
	if (!load_latest(handin, download, uploads, &all))
		return;
	struct unpacking unpacking = {handin, &handin->arena, rubric, (*uploads.items)->platform,
	                              all.count == 1};
	if (!take_pieces(&unpacking, &all) ||
	    (unpacking.loose.count && !add_loose_files(&unpacking)))
		return;
	refuse_if_empty(handin);
	if (handin->submission)
		list_other_workspaces(&unpacking);
}

void handin_free(struct handin *handin)
{
	EACH (submission, handin->opened)
		submission_free(*submission);
	tree_free(handin->loaded);
	arena_free(&handin->arena);
}
