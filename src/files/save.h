/*
 * We replace only what we wrote. Every file that a command leaves behind is written here.
 *
 * Most of our files are known by their first bytes. Those that people edit, or that have no fixed
 * beginning, are known by a hash, which is recorded in the hidden file SAVE_RECORD beside them.
 * A class has too many pages for that, so each holds its own hash. Once edited, a file with a hash
 * is no longer ours.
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
	SAVED_RECORDED, /* sheets, rubrics and feedback zips; one writer at a time in a folder */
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

/* As save_file, but a file in the way that is not ours is first given to save_set_aside. */
bool save_file_keeping(const char *disk_path, enum saved_kind kind, struct span contents,
                       struct message *why);

/* Renames a.csv to the first free one of a.kept-1.csv, a.kept-2.csv... Returns that, or NULL. */
#define SAVE_KEPT ".kept-"
const char *save_set_aside(struct arena *arena, const char *disk_path, struct message *why);

#endif
