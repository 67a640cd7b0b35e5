#include "class/cohort.h"

#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/text.h"
#include "class/outputs.h"
#include "lms/entry-name.h"
#include "lms/sheet.h"
#include "submission/workspace.h"

#include "result/messages/batch.def"

/* So many archives to a name, on average, are not one student's. */
enum { FEWEST_LOOKALIKES = 3 };

/* A folder with so many of the rubric's files is a submission, and not a class. */
enum { FEWEST_LAB_FILES = 3 };

struct entry {
	const struct file *file;
	struct entry_name naming;
};

/* What is directly in one folder of the class. */
struct level {
	VEC(struct entry) entries;     /* those that may be submissions */
	VEC(const struct file *) rest; /* the others */
	const struct file *above_out; /* among the rest, the folder with the outputs deeper in it */
	size_t lab_files;             /* how many have a name from the rubric */
};

struct census {
	struct arena arena;
	struct cohort *cohort;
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

/* This run's, or another's. */
static bool is_output_folder(struct census *census, const struct file *folder)
{
	const char *disk_path = folder->disk_path;
	const char *page = arena_printf(&census->arena, "%s/" OUTPUT_PAGE,
	                                disk_path ? disk_path : folder->path);
	if (!disk_path)
		return tree_find(census->cohort->tree, page);
	return strcmp(disk_path, census->out) == 0 || access(page, F_OK) == 0;
}

static void sort_out(struct census *census, const struct file *file, struct level *level)
{
	const char *name = file_name(file->path);
	struct entry_name naming = entry_name_of(name);
	bool submission = naming.lms || file->type != FILE_REGULAR || entry_name_is_archive(name);
	if (file->type == FILE_FOLDER) {
		if (file->disk_path && starts_with(census->out, file->disk_path) &&
		    census->out[strlen(file->disk_path)] == '/')
			level->above_out = file;
		submission = level->above_out != file && !is_output_folder(census, file);
	}
	level->lab_files += begins_lab_path(census->rubric, name);
	if (submission)
		*VEC_PUSH(&census->arena, &level->entries) = (struct entry){file, naming};
	else
		*VEC_PUSH(&census->arena, &level->rest) = file;
}

static struct level list_level(struct census *census, const struct tree *tree, const char *folder)
{
	struct level level = {0};
	struct file_range below = tree_below(tree, folder);
	EACH (file, below)
		if (file_name(file->path) == file->path + strlen(folder) + (*folder != '\0'))
			sort_out(census, file, &level);
	return level;
}

static void pass_over(struct cohort *cohort, const struct level *level, const struct file *except)
{
	EACH (file, level->rest)
		if (*file != except)
			*VEC_PUSH(&cohort->arena, &cohort->passed_over) =
				text_shown(&cohort->arena, span_of((*file)->path));
}

/* The one folder that may merely wrap the class, or NULL. */
static const struct file *lone_folder(const struct level *level)
{
	const struct entry *only = level->entries.items;
	if (!level->entries.count)
		return level->above_out;
	bool lone = level->entries.count == 1 && only->file->type == FILE_FOLDER;
	return lone && !only->naming.lms ? only->file : NULL;
}

/*
 * Goes into the lone folder, and any lone folders in that, if they lead to students and not to one
 * student's work. It then replaces `level`, and for a class on disk the tree.
 */
static bool unwrap(struct census *census, struct level *level, int depth)
{
	struct cohort *cohort = census->cohort;
	const struct file *folder = lone_folder(level);
	struct message ignored;
	struct tree *tree = NULL;
	if (!folder || depth > LIMIT_FOLDER_DEPTH ||
	    (folder->disk_path && !(tree = tree_open_shallow(folder->disk_path, &ignored))))
		return false;
	struct level inner =
		list_level(census, tree ? tree : cohort->tree, tree ? "" : folder->path);
	struct tree *outer = cohort->tree;
	cohort->tree = tree ? tree : outer;
	bool wraps = inner.lab_files < 2 &&
	             (inner.entries.count > 1 || unwrap(census, &inner, depth + 1) ||
	              (inner.entries.count && inner.entries.items->naming.lms));
	if (wraps) {
		pass_over(cohort, level, folder);
		*level = inner;
	} else {
		cohort->tree = outer;
	}
	if (tree)
		tree_free(wraps ? outer : tree);
	return wraps;
}

static int span_order(struct span a, struct span b)
{
	int order = memcmp(a.data, b.data, a.size < b.size ? a.size : b.size);
	return order ? order : ORDER(a.size, b.size);
}

static int owner_order(const struct entry_name *a, const struct entry_name *b)
{
	int order = ORDER(a->lms, b->lms);
	order = order ? order : span_order(a->id, b->id);
	return order ? order : span_order(a->student, b->student);
}

static int by_owner(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;
	int order = owner_order(&a->naming, &b->naming);
	return order ? order : ORDER(a->file, b->file);
}

/*
 * Names such as lab_3_20270001_kim.zip have Canvas's form, and would make a class one student. In a
 * real download that form is the rule, and few students have several archives.
 */
static bool has_lookalikes(struct level *level)
{
	size_t plain = 0, uploads = 0, bundles = 0, owners = 0;
	VEC_SORT(&level->entries, by_owner);
	EACH (entry, level->entries) {
		plain += entry->naming.lms == LMS_NONE;
		if (entry->naming.lms != LMS_CANVAS)
			continue;
		owners += !uploads++ || owner_order(&entry->naming, &entry[-1].naming) != 0;
		bundles += entry->file->type == FILE_FOLDER ||
		           entry_name_is_archive(entry->file->path);
	}
	return uploads && (plain > uploads || bundles >= FEWEST_LOOKALIKES * owners);
}

static void unmask_lookalikes(struct level *level)
{
	if (!has_lookalikes(level))
		return;
	EACH (entry, level->entries)
		if (entry->naming.lms == LMS_CANVAS)
			entry->naming = entry_name_plain(file_name(entry->file->path));
}

/* Windows writes the names in a zip in its own code page, and does not say which. */
static const char *readable_name(struct census *census, struct span name)
{
	struct buffer decoded = {0};
	struct message ignored;
	if (census->encoding && text_valid_size(name) < name.size &&
	    sheet_decode("", census->encoding, name, &decoded, &ignored))
		name = buffer_span(&decoded);
	const char *copy = text_shown(&census->cohort->arena, name);
	buffer_free(&decoded);
	return copy;
}

struct enrolment {
	struct student student;
	struct uploads uploads;
};

typedef VEC(struct enrolment) enrolments;

static struct student student_of(struct census *census, const struct entry_name *naming)
{
	struct arena *arena = &census->cohort->arena;
	struct student student = {readable_name(census, naming->student), .lms = naming->lms};
	student.lms_id = naming->lms ? text_shown(arena, naming->id) : NULL;
	student.key = entry_name_key(arena, student.name, student.lms_id);
	return student;
}

static enrolments enrol(struct census *census, struct level *level)
{
	enrolments all = {arena_array(&census->arena, level->entries.count, sizeof(*all.items))};
	struct upload *upload =
		arena_array(&census->cohort->arena, level->entries.count, sizeof(*upload));
	unmask_lookalikes(level);
	VEC_SORT(&level->entries, by_owner);
	EACH (entry, level->entries) {
		const struct entry_name *naming = &entry->naming;
		if (!all.count || owner_order(naming, &entry[-1].naming) != 0)
			all.items[all.count++] =
				(struct enrolment){student_of(census, naming), {upload}};
		*upload++ = (struct upload){entry->file, naming->own.data, naming->serial};
		all.items[all.count - 1].uploads.count++;
		all.items[all.count - 1].student.late |= naming->late;
	}
	return all;
}

static int by_key(const void *left, const void *right)
{
	const struct enrolment *a = left, *b = right;
	int order = strcmp(a->student.key, b->student.key);
	return order ? order : ORDER(a->uploads.items, b->uploads.items);
}

static int by_key_in_any_case(const void *left, const void *right)
{
	const struct enrolment *a = left, *b = right;
	int order = strcasecmp(a->student.key, b->student.key);
	return order ? order : by_key(a, b);
}

/*
 * Two names come to one file when they differ only in what a file's name can't have or, on Windows
 * and macOS, in case. Leaves the class in order of key.
 */
static void make_keys_unique(struct arena *arena, enrolments *all)
{
	for (bool changed = true; changed;) {
		changed = false;
		VEC_SORT(all, by_key_in_any_case);
		for (size_t first = 0, i = 1; i < all->count; i++) {
			const char **key = &all->items[i].student.key;
			if (strcasecmp(*key, all->items[first].student.key) != 0) {
				first = i;
				continue;
			}
			*key = arena_printf(arena, "%s~%zu", *key, i - first + 1);
			changed = true;
		}
	}
	VEC_SORT(all, by_key);
}

/* Where the upload begins in the class's archive. A folder need have no entry of its own. */
static size_t first_entry(const struct uploads *uploads)
{
	const struct file *file = uploads->items->file;
	while (file->type == FILE_FOLDER && !file->entry && !file->disk_path)
		file++;
	return file->entry;
}

static int by_place(const void *left, const void *right, void *uploads)
{
	size_t a = *(const size_t *)left, b = *(const size_t *)right;
	const struct uploads *all = uploads;
	int order = ORDER(first_entry(&all[a]), first_entry(&all[b]));
	return order ? order : ORDER(a, b);
}

static void seat(struct cohort *cohort, const enrolments *all)
{
	size_t count = all->count;
	cohort->students = (students){arena_array(&cohort->arena, count, sizeof(struct student)),
	                              count, count};
	cohort->uploads = arena_array(&cohort->arena, count, sizeof(*cohort->uploads));
	cohort->order = arena_array(&cohort->arena, count, sizeof(*cohort->order));
	for (size_t i = 0; i < count; i++) {
		cohort->students.items[i] = all->items[i].student;
		cohort->uploads[i] = all->items[i].uploads;
		cohort->order[i] = i;
	}
	qsort_r(cohort->order, count, sizeof(*cohort->order), by_place, cohort->uploads);
}

static bool list_source(struct cohort *cohort, const char *path, struct message *why)
{
	if (!file_at(&cohort->arena, path, &cohort->source, why))
		return false;
	if (cohort->source.type == FILE_FOLDER) {
		const char *real = workspace_resolve(&cohort->arena, path);
		return (cohort->tree = tree_open_shallow(real ? real : path, why));
	}
	cohort->tree = tree_new();
	cohort->reader = archive_reader_open(&cohort->source, why);
	return cohort->reader && archive_reader_list(cohort->reader, cohort->tree,
	                                             LIMIT_CLASS_FILES, LIMIT_CLASS_BYTES, why);
}

static bool take_census(struct census *census, const char *path, struct message *why)
{
	struct cohort *cohort = census->cohort;
	if (!list_source(cohort, path, why))
		return false;
	struct level level = list_level(census, cohort->tree, "");
	if (level.lab_files >= FEWEST_LAB_FILES)
		return FAIL(why, CLASS_IS_SUBMISSION, path);
	unwrap(census, &level, 0);
	if (!cohort->reader && strcmp(cohort->tree->disk_path, census->out) == 0)
		return FAIL(why, CLASS_IS_OUT, path);
	if (!level.entries.count)
		return FAIL(why, CLASS_EMPTY, path);
	pass_over(cohort, &level, NULL);
	enrolments all = enrol(census, &level);
	make_keys_unique(&cohort->arena, &all);
	seat(cohort, &all);
	return true;
}

struct cohort *cohort_open(const struct rubric *rubric, const char *path,
                           const struct cohort_options *options, struct message *why)
{
	struct cohort *cohort = xcalloc(1, sizeof(*cohort));
	struct census census = {.cohort = cohort, .rubric = rubric, .encoding = options->encoding};
	const char *out = workspace_resolve(&census.arena, options->out);
	census.out = out ? out : "";
	bool fine = take_census(&census, path, why);
	arena_free(&census.arena);
	if (fine)
		return cohort;
	cohort_free(cohort);
	return NULL;
}

void cohort_free(struct cohort *cohort)
{
	if (!cohort)
		return;
	archive_reader_close(cohort->reader);
	tree_free(cohort->tree);
	arena_free(&cohort->arena);
	free(cohort);
}
