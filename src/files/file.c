#include "files/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/limits.h"
#include "base/text.h"

#include "result/messages/files.def"

struct message file_error(const char *path, int error)
{
	if (error == ENOENT)
		return MESSAGE(FILE_ABSENT, path);
	if (error == EACCES || error == EPERM)
		return MESSAGE(FILE_DENIED, path);
	return MESSAGE(FILE_UNREADABLE, path, strerror(error));
}

bool file_was_inaccessible(const struct message *why)
{
	return why->wording == &M_FILE_DENIED || why->wording == &M_ARCHIVE_BAD_ENTRY ||
	       why->wording == &M_ARCHIVE_WRONG_SIZE;
}

/* Wraps round, rather than overflow, for a time centuries away. */
static uint64_t nanoseconds(struct timespec time)
{
	return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

struct file file_from_status(const struct stat *status)
{
	const uint64_t facts[] = {status->st_ino, (uint64_t)status->st_size,
	                          nanoseconds(status->st_mtim), nanoseconds(status->st_ctim)};
	struct file file = {.type = S_ISDIR(status->st_mode) ? FILE_FOLDER : FILE_REFUSED,
	                    .stamp = XXH3_64bits(facts, sizeof(facts)),
	                    .modified_ns = (int64_t)nanoseconds(status->st_mtim)};
	if (S_ISREG(status->st_mode)) {
		file.type = FILE_REGULAR;
		file.size = status->st_size;
	}
	return file;
}

bool file_at(struct arena *arena, const char *disk_path, struct file *file, struct message *why)
{
	struct stat status;
	const char *path = text_compose(arena, span_of(disk_path));
	if (stat(disk_path, &status) != 0)
		return message_fail(why, file_error(path, errno));
	*file = file_from_status(&status);
	file->path = path;
	file->disk_path = arena_text(arena, disk_path);
	return file->type != FILE_REFUSED || FAIL(why, FILE_IS_SPECIAL, path);
}

struct file file_in_memory(const char *path, struct span bytes)
{
	return (struct file){
		.path = path, .size = (int64_t)bytes.size, .bytes = bytes.data ? bytes.data : ""};
}

const char *file_name(const char *path)
{
	const char *slash = strrchr(path, '/');
	return slash ? slash + 1 : path;
}

/*
 * The path may have been replaced since it was listed, so its type is checked again once it is
 * open.
 */
static bool open_on_disk(struct open_file *handle, struct message *why)
{
	const struct file *file = handle->file;
	struct stat status;
	int flags = O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
	handle->descriptor = open(file->disk_path, flags | (file->no_follow ? O_NOFOLLOW : 0));
	if (handle->descriptor < 0 || fstat(handle->descriptor, &status) != 0)
		return message_fail(why, file_error(file->path, errno));
	handle->size = status.st_size;
	return S_ISREG(status.st_mode) || FAIL(why, FILE_IS_SPECIAL, file->path);
}

bool file_open(const struct file *file, struct open_file *handle, struct message *why)
{
	*handle = (struct open_file){file, -1, file->size};
	if (file->type == FILE_REFUSED)
		return message_fail(why, *file->refusal);
	if (file->type == FILE_FOLDER)
		return FAIL(why, FILE_IS_FOLDER, file->path);
	if (!file->disk_path)
		return file->bytes || FAIL(why, FILE_ABSENT, file->path);
	if (open_on_disk(handle, why))
		return true;
	file_close(handle);
	return false;
}

void file_close(struct open_file *handle)
{
	if (handle->descriptor >= 0)
		close(handle->descriptor);
	handle->descriptor = -1;
}

/* Copies a range that lay within the file when it was opened. */
static bool copy_range(const struct open_file *handle, int64_t offset, size_t size, char *out,
                       struct message *why)
{
	if (!handle->file->disk_path) {
		memcpy(out, handle->file->bytes + offset, size);
		return true;
	}
	for (size_t done = 0; done < size;) {
		ssize_t got =
			pread(handle->descriptor, out + done, size - done, offset + (int64_t)done);
		if (got > 0)
			done += (size_t)got;
		else if (got == 0)
			return FAIL(why, FILE_SHRANK, handle->file->path);
		else if (errno != EINTR)
			return message_fail(why, file_error(handle->file->path, errno));
	}
	return true;
}

bool file_read_at(const struct open_file *handle, int64_t offset, size_t size, struct buffer *out,
                  struct message *why)
{
	if (offset < 0 || offset > handle->size || size > (uint64_t)(handle->size - offset))
		return FAIL(why, FILE_CUT, handle->file->path);
	if (!copy_range(handle, offset, size, buffer_reserve(out, size), why))
		return false;
	out->size += size;
	return true;
}

bool file_read(const struct file *file, int64_t limit, struct buffer *out, struct message *why)
{
	struct open_file handle;
	if (!file_open(file, &handle, why))
		return false;
	bool fine = handle.size <= limit ? file_read_at(&handle, 0, (size_t)handle.size, out, why)
	                                 : FAIL(why, FILE_TOO_LARGE, file->path, GROUPED(limit));
	file_close(&handle);
	return fine;
}

struct span file_head(const struct file *file, char *room, size_t size)
{
	struct open_file handle;
	struct message ignored;
	bool fine = file_open(file, &handle, &ignored);
	if ((uint64_t)handle.size < size)
		size = (size_t)handle.size;
	fine = fine && copy_range(&handle, 0, size, room, &ignored);
	file_close(&handle);
	return (struct span){room, fine ? size : 0};
}

bool file_read_text(struct arena *arena, const struct file *file, struct span *text,
                    struct message *why)
{
	struct buffer raw = {0};
	bool fine = file_read(file, LIMIT_DOCUMENT_BYTES, &raw, why);
	struct span bytes = text_without_bom(buffer_span(&raw));
	size_t valid = text_valid_size(bytes);
	if (valid < bytes.size)
		fine = FAIL(why, FILE_NOT_UTF8, file->path, PLAIN(text_line_at(bytes, valid)));
	if (fine)
		*text = span_of(text_compose(arena, bytes));
	buffer_free(&raw);
	return fine;
}

/* Creates a hidden file beside `disk_path`, where a rename can't cross file systems. */
static int create_temporary(const char *disk_path, mode_t mode, struct buffer *name)
{
	for (unsigned attempt = 0;; attempt++) {
		name->size = 0;
		buffer_add(name, span_between(disk_path, file_name(disk_path)));
		buffer_printf(name, FILE_TEMPORARY "%ld-%u.tmp", (long)getpid(), attempt);
		int descriptor =
			open(buffer_text(name), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
		if (descriptor >= 0 || errno != EEXIST)
			return descriptor;
	}
}

/* Returns 0 or an errno. Network file systems report a full disk only on closing. */
static int write_and_close(int descriptor, struct span rest)
{
	int error = 0;
	while (rest.size && !error) {
		ssize_t written = write(descriptor, rest.data, rest.size);
		if (written >= 0)
			rest = span_after(rest, (size_t)written);
		else if (errno != EINTR)
			error = errno;
	}
	return close(descriptor) != 0 && !error ? errno : error;
}

/*
 * Keeps the old file's mode and owner. Only root can set the owner, but others may still set the
 * group.
 */
static void copy_access(int descriptor, const struct stat *old)
{
	mode_t mode = old->st_mode & FILE_PERMISSIONS;
	if (fchown(descriptor, old->st_uid, old->st_gid) != 0 &&
	    fchown(descriptor, (uid_t)-1, old->st_gid) != 0)
		mode &= ~(mode_t)S_IRWXG; /* they were another group's rights */
	fchmod(descriptor, mode);
}

/* There is no fsync: what is written can be made again, and a class has thousands of files. */
bool file_replace(const char *disk_path, struct span contents, struct message *why)
{
	struct stat status;
	bool exists = lstat(disk_path, &status) == 0;
	if (exists && !S_ISREG(status.st_mode))
		return FAIL(why, FILE_NOT_REPLACED, disk_path);
	struct buffer temporary = {0};
	int descriptor = create_temporary(disk_path, exists ? 0600 : 0666, &temporary);
	if (exists && descriptor >= 0)
		copy_access(descriptor, &status);
	int error = descriptor < 0 ? errno : write_and_close(descriptor, contents);
	if (!error && rename(temporary.data, disk_path) != 0)
		error = errno;
	if (error && descriptor >= 0)
		unlink(temporary.data);
	buffer_free(&temporary);
	return !error || FAIL(why, FILE_WRITE_FAILED, disk_path, strerror(error));
}

/* Returns 0 or an errno. */
static int make_one_folder(const char *disk_path)
{
	struct stat status;
	int error = mkdir(disk_path, 0777) == 0 ? 0 : errno;
	if (error && stat(disk_path, &status) == 0)
		return S_ISDIR(status.st_mode) ? 0 : ENOTDIR;
	return error;
}

bool file_make_folder(const char *disk_path, struct message *why)
{
	char *path = xstrdup(disk_path);
	int error = 0;
	for (char *slash = path; !error && *slash && (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		error = make_one_folder(path);
		*slash = '/';
	}
	if (!error)
		error = make_one_folder(path);
	free(path);
	return !error || FAIL(why, FILE_WRITE_FAILED, disk_path, strerror(error));
}

bool file_make_parent(struct arena *arena, const char *disk_path, struct message *why)
{
	return file_make_folder(arena_span(arena, span_between(disk_path, file_name(disk_path))),
	                        why);
}
