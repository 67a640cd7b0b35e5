/* One file to read, on disk or in memory. Readers take these and never open a path themselves. */
#ifndef FILES_FILE_H
#define FILES_FILE_H

#include "base/arena.h"
#include "result/message.h"

enum file_type {
	FILE_REGULAR,
	FILE_FOLDER,
	FILE_REFUSED, /* a FIFO, a device, a link that leads out, a folder that can't be listed */
};

struct file {
	const char *path; /* as messages name it: relative to its tree, composed, with slashes */
	enum file_type type;
	bool no_follow; /* a tree vouched for it, so a link put in its place is not followed */
	int64_t size;
	const char *disk_path;         /* where it is opened; NULL if it is in memory */
	const char *bytes;             /* the contents, if it is in memory */
	const struct message *refusal; /* why it is FILE_REFUSED */
	uint64_t stamp;                /* differs when the file on disk has changed */
	int64_t modified_ns;           /* for watch alone: no grade depends on a file's time */
	size_t entry;                  /* its place in its archive, from 1; else 0 */
	const char *link; /* the target of a link in an archive, until that is loaded */
};

/* Describes the regular file or folder that a user named, following links. */
bool file_at(struct arena *arena, const char *disk_path, struct file *file, struct message *why);

/* A file in memory. It borrows both arguments. */
struct file file_in_memory(const char *path, struct span bytes);

/* The last part of a path. */
const char *file_name(const char *path);

/* Appends the file's bytes as they are, unless there are more than `limit`. */
bool file_read(const struct file *file, int64_t limit, struct buffer *out, struct message *why);

/* Up to `size` of the file's first bytes, stored in `room`; none if it can't be read. */
struct span file_head(const struct file *file, char *room, size_t size);

/* An open file. It has no position, so threads and forked processes can share it. */
struct open_file {
	const struct file *file;
	int descriptor; /* -1 if it is in memory */
	int64_t size;   /* when it was opened; what is added later is not read */
};

/* Opens a regular file, never blocking. The file must outlive the handle. */
bool file_open(const struct file *file, struct open_file *handle, struct message *why);

/* Appends exactly the `size` bytes at `offset`. A file that lacks them is an error. */
bool file_read_at(const struct open_file *handle, int64_t offset, size_t size, struct buffer *out,
                  struct message *why);

void file_close(struct open_file *handle);

/*
 * Reads a document that a person saved, up to LIMIT_DOCUMENT_BYTES: it must be UTF-8, and comes
 * back composed, without a BOM, and ended by a NUL.
 */
bool file_read_text(struct arena *arena, const struct file *file, struct span *text,
                    struct message *why);

/* How the names of file_replace's temporary files begin. A killed process may leave one. */
#define FILE_TEMPORARY ".skewgrade-"

enum { FILE_PERMISSIONS = 0777 };

/*
 * Replaces the file at `disk_path` in one step: a reader sees the old contents or the new, even
 * if the process is killed or the disk is full. It keeps its mode and, where we may, its owner. A
 * link or a device there is refused. Commands use save.h, which first asks whose file it is.
 */
bool file_replace(const char *disk_path, struct span contents, struct message *why);

/* Makes the folder, and any that are missing above it. */
bool file_make_folder(const char *disk_path, struct message *why);

/* The same for the folder that is to hold a file. */
bool file_make_parent(struct arena *arena, const char *disk_path, struct message *why);

/* Why `path` can't be read, given errno. */
struct message file_error(const char *path, int error);

/* Whether the message says that we may not read a file or can't unpack it: no fault of the work. */
bool file_was_inaccessible(const struct message *why);

/* An entry with the type, size, stamp and time that the system gave, but no paths yet. */
struct stat;
struct file file_from_status(const struct stat *status);

#endif
