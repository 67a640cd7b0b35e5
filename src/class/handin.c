#include "class/handin.h"

#include <stdlib.h>

#include "base/text.h"
#include "lms/entry-name.h"

#include "result/messages/batch.def"

/* As in a Moodle folder that holds a zip of the pack and the report. */
enum { DEEPEST_BUNDLE = 2 };

/* An upload, or something in one. */
struct piece {
	const struct file *file;
	const struct tree *tree; /* the one that `file` is in */
	const char *path;        /* what the student called it; then its place in the workspace */
	int64_t serial;
	int depth;
};

typedef VEC(struct piece) pieces;

struct sorting {
	struct handin *handin;
	struct arena *arena;
	const struct rubric *rubric;
	enum lms lms;
	bool alone; /* the student has one upload */
	pieces loose;
};

static bool fail(struct handin *handin, enum student_status status, struct message why)
{
	handin->status = status;
	handin->submission = NULL;
	return message_fail(&handin->why, why);
}

static void list(struct sorting *sorting, strings *names, const struct piece *piece)
{
	const char *path = piece->file->path;
	*VEC_PUSH(sorting->arena, names) =
		text_shown(sorting->arena, span_of(piece->depth ? path : file_name(path)));
}

static int latest_first(const void *left, const void *right)
{
	const struct piece *a = left, *b = right;
	int order = ORDER(b->serial, a->serial);
	order = order ? order : entry_name_order(b->file->path, a->file->path);
	return order ? order : ORDER(a->depth, b->depth);
}

static struct submission *adopt(struct sorting *sorting, struct tree *tree, struct message *why)
{
	struct submission *submission =
		tree ? submission_of_tree(sorting->rubric, tree, why) : NULL;
	if (submission)
		*VEC_PUSH(sorting->arena, &sorting->handin->opened) = submission;
	return submission;
}

static struct submission *open_bundle(struct sorting *sorting, const struct piece *bundle,
                                      struct message *why)
{
	const struct file *file = bundle->file;
	if (file->type == FILE_FOLDER && !file->disk_path) {
		struct file_range below = tree_below(bundle->tree, file->path);
		return adopt(sorting, tree_of_files(below.items, below.count, file->path, why),
		             why);
	}
	struct submission *submission = adopt(sorting, tree_open_file(file, why), why);
	if (submission && file->type == FILE_FOLDER)
		submission_locate(submission, file->disk_path);
	return submission;
}

static bool holds_archive(const struct submission *submission)
{
	EACH (file, submission->tree->files)
		if (file->type != FILE_FOLDER && entry_name_is_archive(file->path))
			return true;
	return false;
}

/* Whether it is not the work itself, but only holds that, or something that goes with it. */
static bool is_envelope(const struct sorting *sorting, const struct piece *bundle,
                        const struct submission *submission)
{
	if (submission->manifest.format)
		return false;
	EACH (target, sorting->rubric->outputs)
		if (submission_find(submission, target->path))
			return false;
	if (holds_archive(submission) && bundle->depth < DEEPEST_BUNDLE)
		return true;
	bool made_by_lms = sorting->lms == LMS_MOODLE && bundle->file->type == FILE_FOLDER;
	return !submission->named && (made_by_lms || !sorting->alone || bundle->depth);
}

/* As a section's folder does, or an LMS's download that lies in the class's folder. */
static bool holds_several_students(const struct submission *submission)
{
	struct span first = {0};
	EACH (file, submission->tree->files) {
		struct span id = entry_name_of(file_name(file->path)).id;
		if (id.size && first.size && !span_equal(id, first))
			return true;
		first = id.size ? id : first;
	}
	return false;
}

static bool take_pieces(struct sorting *sorting, pieces *all);

static bool take_contents(struct sorting *sorting, const struct piece *envelope,
                          const struct submission *submission)
{
	if (!sorting->lms && holds_several_students(submission))
		return fail(sorting->handin, STUDENT_UNREADABLE, MESSAGE(UPLOAD_IS_CLASS));
	pieces contents = {0};
	EACH (file, submission->tree->files)
		if (file->type != FILE_FOLDER)
			*VEC_PUSH(sorting->arena, &contents) = (struct piece){
				file, submission->tree, submission_path(submission, file),
				envelope->serial, envelope->depth + 1};
	return take_pieces(sorting, &contents);
}

/* An earlier upload never stands in for a later one that can't be opened: a person must decide. */
static bool take_bundle(struct sorting *sorting, const struct piece *bundle)
{
	struct handin *handin = sorting->handin;
	struct message why;
	struct submission *submission = open_bundle(sorting, bundle, &why);
	bool decided = handin->submission || handin->status != STUDENT_GRADED;
	if (submission && is_envelope(sorting, bundle, submission))
		return take_contents(sorting, bundle, submission);
	list(sorting, decided ? &handin->set_aside : &handin->used, bundle);
	if (decided)
		return true;
	handin->submission = submission;
	bool empty = bundle->file->type == FILE_REGULAR && !bundle->file->size;
	return submission || fail(handin, empty ? STUDENT_EMPTY : STUDENT_UNREADABLE, why);
}

static bool is_bundle(const struct sorting *sorting, const struct piece *piece)
{
	if (piece->depth)
		return piece->depth <= DEEPEST_BUNDLE && entry_name_is_archive(piece->path);
	/* Canvas counts before the last dot, which makes lab.tar-1.gz of lab.tar.gz. */
	return !sorting->lms || piece->file->type == FILE_FOLDER ||
	       entry_name_is_archive(entry_name_without_count(sorting->arena, piece->path));
}

static bool take_pieces(struct sorting *sorting, pieces *all)
{
	bool fine = true;
	pieces bundles = {0};
	EACH (piece, *all) {
		pieces *kind = is_bundle(sorting, piece) ? &bundles : &sorting->loose;
		*VEC_PUSH(sorting->arena, kind) = *piece;
	}
	VEC_SORT(&bundles, latest_first);
	EACH (bundle, bundles)
		fine &= take_bundle(sorting, bundle);
	return fine;
}

/* An upload has no folder, so a file goes where the rubric wants one of its name. */
static const char *place_of(const struct sorting *sorting, const char *name)
{
	const char *original = entry_name_without_count(sorting->arena, name);
	if (rubric_names_path(sorting->rubric, name))
		return name;
	EACH (step, sorting->rubric->steps)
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

static bool add_loose_files(struct sorting *sorting)
{
	struct handin *handin = sorting->handin;
	const struct submission *base = handin->submission;
	VEC(struct file) files = {0};
	for (size_t i = 0; base && i < base->tree->files.count; i++)
		*VEC_PUSH(sorting->arena, &files) = base->tree->files.items[i];
	EACH (piece, sorting->loose)
		piece->path = place_of(sorting, piece->path);
	VEC_SORT(&sorting->loose, by_path);
	EACH (piece, sorting->loose) {
		if ((base && submission_find(base, piece->path)) ||
		    (piece > sorting->loose.items && strcmp(piece->path, piece[-1].path) == 0)) {
			list(sorting, &handin->set_aside, piece);
			continue;
		}
		list(sorting, &handin->used, piece);
		struct file *file = VEC_PUSH(sorting->arena, &files);
		*file = *piece->file;
		file->path =
			arena_printf(sorting->arena, "%s%s", base ? base->root : "", piece->path);
	}
	struct message why;
	handin->submission =
		adopt(sorting, tree_of_files(files.items, files.count, "", &why), &why);
	if (!handin->submission)
		return fail(handin, STUDENT_UNREADABLE, why);
	return handin->submission->named ||
	       fail(handin, STUDENT_EMPTY,
	            MESSAGE(UPLOAD_IS_NO_WORK, arena_join(sorting->arena, &handin->used, ", ")));
}

/* Zero would be a wrong grade for an upload that never arrived, or that has a password. */
static void refuse_if_void(struct handin *handin)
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

/* Reads the student's part of the class's archive, whose links then can't lead to another's. */
static bool load(struct handin *handin, const struct cohort *cohort, const struct uploads *uploads)
{
	VEC(struct file) files = {0};
	EACH (upload, *uploads) {
		size_t count = 1 + tree_below(cohort->tree, upload->file->path).count;
		for (size_t i = 0; i < count; i++)
			*VEC_PUSH(&handin->arena, &files) = upload->file[i];
	}
	struct message why;
	handin->loaded = tree_of_files(files.items, files.count, "", &why);
	return (handin->loaded && archive_reader_load(cohort->reader, handin->loaded, &why)) ||
	       fail(handin, STUDENT_UNREADABLE, why);
}

void handin_open(struct handin *handin, const struct rubric *rubric, const struct cohort *cohort,
                 size_t student)
{
	const struct uploads *uploads = &cohort->uploads[student];
	struct sorting sorting = {handin, &handin->arena, rubric,
	                          cohort->students.items[student].lms, uploads->count == 1};
	*handin = (struct handin){.status = STUDENT_GRADED};
	if (cohort->reader && !load(handin, cohort, uploads))
		return;
	const struct tree *tree = cohort->reader ? handin->loaded : cohort->tree;
	pieces all = {0};
	EACH (upload, *uploads) {
		const struct file *file = tree_find(tree, upload->file->path);
		if (file)
			*VEC_PUSH(sorting.arena, &all) =
				(struct piece){file, tree, upload->own, upload->serial};
	}
	if (take_pieces(&sorting, &all) && (!sorting.loose.count || add_loose_files(&sorting)))
		refuse_if_void(handin);
}

void handin_free(struct handin *handin)
{
	EACH (submission, handin->opened)
		submission_free(*submission);
	tree_free(handin->loaded);
	arena_free(&handin->arena);
}
