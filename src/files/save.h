/*
 * We replace only what we wrote. Every file that a command leaves behind is written here.
 *
 * A pack or a marker is known by its first bytes. Files that people edit are known by a hash: a
 * page holds its own, and the others' are recorded in the hidden file SAVE_RECORD beside them. A
 * file that was edited, or that has no hash, is not ours.
 */
#ifndef FILES_SAVE_H
#define FILES_SAVE_H

#include "files/file.h"

#define SAVE_RECORD ".skewgrade-written"

enum saved_kind {
	SAVED_PAGE,     /* HTML */
	SAVED_RESULT,   /* a grade or an error, as JSON */
	SAVED_PACK,     /* a zip whose first entry is the manifest */
	SAVED_MARKER,   /* of a workspace */
	SAVED_DATA,     /* never replaced, since work may rest on it */
	SAVED_RECORDED, /* sheets, rubrics and feedback zips */
};

/* Whether the file begins as ours of this kind do, be it edited or not. */
bool save_recognises(const struct file *file, enum saved_kind kind);

/* Puts into a whole page the hash by which an edit will be noticed. */
void save_add_page_hash(struct buffer *page);

/* Whether the path is free, or holds an empty file or ours. Ask before work that takes long. */
bool save_allowed(const char *disk_path, enum saved_kind kind, struct message *why);

/* file_replace, if save_allowed. A file that already has these contents is not touched. */
bool save_file(const char *disk_path, enum saved_kind kind, struct span contents,
               struct message *why);

/* file_replace, for a caller who knows that the file there is its own. */
bool save_over(const char *disk_path, enum saved_kind kind, struct span contents,
               struct message *why);

/* save_allowed, or else the file was once ours, and save_file_keeping may set it aside. */
bool save_allowed_keeping(const char *disk_path, enum saved_kind kind, struct message *why);

/*
 * As save_file, but a file in the way that is not ours is first given to save_set_aside. One that
 * has no hash goes into the folder `unmarked` instead, unless that is NULL.
 */
bool save_file_keeping(const char *disk_path, enum saved_kind kind, struct span contents,
                       const char *unmarked, struct message *why);

/* Sorts a folder's record, which several writers leave in the order in which they finished. */
void save_sort_record(const char *folder);

/* Renames a.csv to the first free one of a.kept-1.csv, a.kept-2.csv... Returns that, or NULL. */
#define SAVE_KEPT ".kept-"
const char *save_set_aside(struct arena *arena, const char *disk_path, struct message *why);

#endif
