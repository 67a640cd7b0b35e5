#include "files/archive.h"

#include <archive_entry.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/library.h"
#include "base/limits.h"
#include "base/text.h"
#include "files/cursor.h"
#include "files/listing.h"

#include "result/messages/files.def"

/* An entry's stated size may be false, so at most this much is allocated ahead of its data. */
enum { READ_AHEAD = 1024 * 1024 };

struct archive_reader {
	struct cursor cursor;
};

struct archive_reader *archive_reader_open(const struct file *file, struct message *why)
{
	struct archive_reader *reader = xcalloc(1, sizeof(*reader));
	if (file_open(file, &reader->cursor.handle, why))
		return reader;
	free(reader);
	return NULL;
}

void archive_reader_close(struct archive_reader *reader)
{
	if (reader)
		cursor_free(&reader->cursor);
	free(reader);
}

enum name_kind { NAME_FINE, NAME_IGNORED, NAME_UNSAFE, NAME_TOO_DEEP };

static enum name_kind add_parts(struct arena *scratch, const char *name, strings *parts)
{
	while (*name) {
		struct span part = {name, strcspn(name, "/\\")};
		name += part.size + (name[part.size] != '\0');
		if (!part.size || span_is(part, "."))
			continue;
		if (span_is(part, ".."))
			return NAME_UNSAFE;
		if (listing_ignores(part))
			return NAME_IGNORED;
		/*
		 * Each part of the path is decoded by itself, as folders may be named in different
		 * encodings.
		 */
		*VEC_PUSH(scratch, parts) = text_compose(scratch, part);
		if (parts->count > LIMIT_FOLDER_DEPTH)
			return NAME_TOO_DEEP;
	}
	return parts->count ? NAME_FINE : NAME_IGNORED;
}

/* Turns an entry's name, which may be NULL, into a tree's path. */
static enum name_kind clean_name(struct arena *arena, const char *name, const char **path)
{
	struct arena scratch = {0};
	strings parts = {0};
	bool readable = name && strlen(name) < PATH_MAX;
	enum name_kind kind = readable ? add_parts(&scratch, name, &parts) : NAME_UNSAFE;
	if (kind == NAME_UNSAFE)
		*VEC_PUSH(&scratch, &parts) = "(unsafe)";
	*path = kind == NAME_IGNORED ? "" : arena_join(arena, &parts, "/");
	arena_free(&scratch);
	return kind;
}

/* A hard link is one more name of an earlier entry. It stays a regular file with a `link`. */
static void describe(struct tree *tree, struct archive_entry *header, struct file *file)
{
	const char *name = LIBARCHIVE(archive_entry_pathname)(header);
	const char *symlink = LIBARCHIVE(archive_entry_symlink)(header);
	if (LIBARCHIVE(archive_entry_hardlink)(header)) {
		clean_name(&tree->arena, LIBARCHIVE(archive_entry_hardlink)(header), &file->link);
	} else if (LIBARCHIVE(archive_entry_filetype)(header) == AE_IFDIR ||
	           ends_with(name, "\\")) {
		file->type = FILE_FOLDER;
	} else if (LIBARCHIVE(archive_entry_is_encrypted)(header)) {
		listing_refuse(tree, file, MESSAGE(ARCHIVE_ENCRYPTED, file->path));
	} else if (LIBARCHIVE(archive_entry_filetype)(header) == AE_IFLNK) {
		if (symlink && strlen(symlink) < PATH_MAX)
			file->link = text_compose(&tree->arena, span_of(symlink));
		listing_refuse(tree, file, MESSAGE(FILE_LINK_BROKEN, file->path));
	} else if (LIBARCHIVE(archive_entry_filetype)(header) != AE_IFREG) {
		listing_refuse(tree, file, MESSAGE(FILE_IS_SPECIAL, file->path));
	} else if ((file->size = LIBARCHIVE(archive_entry_size)(header)) < 0) {
		listing_refuse(tree, file, MESSAGE(ARCHIVE_WRONG_SIZE, file->path));
	}
}

static void add_entry(struct tree *tree, struct archive_entry *header, size_t entry)
{
	struct file file = {.entry = entry};
	enum name_kind kind =
		clean_name(&tree->arena, LIBARCHIVE(archive_entry_pathname)(header), &file.path);
	if (kind == NAME_IGNORED)
		return;
	if (kind == NAME_UNSAFE)
		listing_refuse(tree, &file, MESSAGE(ARCHIVE_BAD_NAME, file.path));
	else if (kind == NAME_TOO_DEEP)
		listing_refuse(tree, &file,
		               MESSAGE(FILE_TOO_DEEP, file.path, PLAIN(LIMIT_FOLDER_DEPTH)));
	else
		describe(tree, header, &file);
	*VEC_PUSH(&tree->arena, &tree->files) = file;
}

static void join_hard_links(struct tree *tree)
{
	EACH (file, tree->files) {
		if (file->type != FILE_REGULAR || !file->link)
			continue;
		const struct file *target = tree_find(tree, file->link);
		if (target && target->type == FILE_REGULAR && !target->link) {
			file->entry = target->entry;
			file->size = target->size;
		} else {
			listing_refuse(tree, file, MESSAGE(FILE_LINK_BROKEN, file->path));
		}
		file->link = NULL;
	}
}

/* Whether passing over this entry would take the decompressed data beyond the limit. */
static bool passes_limit(struct archive *library, struct archive_entry *header, int64_t limit)
{
	return (LIBARCHIVE(archive_format)(library) & ARCHIVE_FORMAT_BASE_MASK) ==
	               ARCHIVE_FORMAT_TAR &&
	       LIBARCHIVE(archive_entry_size)(header) >
	               limit - LIBARCHIVE(archive_filter_bytes)(library, 0);
}

bool archive_reader_list(struct archive_reader *reader, struct tree *tree, size_t most_entries,
                         int64_t most_bytes, struct message *why)
{
	struct cursor *cursor = &reader->cursor;
	const struct file *file = cursor->handle.file;
	if (!cursor_rewind(cursor, why))
		return false;
	struct archive_entry *header;
	enum cursor_step step;
	while ((step = cursor_next(cursor, &header)) == CURSOR_ENTRY) {
		if (cursor->entry > most_entries)
			return FAIL(why, FILE_TOO_MANY, file->path, GROUPED(most_entries));
		if (passes_limit(cursor->library, header, most_bytes))
			return FAIL(why, ARCHIVE_TOO_LARGE, file->path, GROUPED(most_bytes));
		add_entry(tree, header, cursor->entry);
	}
	if (step == CURSOR_DAMAGED || !cursor_verify(cursor, most_bytes))
		return FAIL(why, ARCHIVE_DAMAGED, file->path);
	if (!listing_finish(tree, file->path, most_entries, why))
		return false;
	join_hard_links(tree);
	return true;
}

/* libarchive tells a compression method that it lacks from damage only in its wording. */
static bool unpack_failed(struct archive *library, const struct file *file, struct message *why)
{
	if (LIBARCHIVE(archive_errno)(library) == ENOMEM)
		die("out of memory");
	const char *error = LIBARCHIVE(archive_error_string)(library);
	struct arena scratch = {0};
	const char *reason =
		arena_span(&scratch, text_trim(span_of(error ? error : strerror(EIO))));
	*why = starts_with(reason, "Unsupported ZIP compression")
	               ? MESSAGE(ARCHIVE_UNKNOWN_METHOD, file->path, reason)
	               : MESSAGE(ARCHIVE_BAD_ENTRY, file->path, reason);
	arena_free(&scratch);
	return false;
}

/* Asks for a byte more than is stated: only at the end of the data is the checksum compared. */
static bool read_entry(struct archive *library, const struct file *file, struct buffer *out,
                       struct message *why)
{
	for (la_ssize_t got = 1; got && (int64_t)out->size <= file->size;
	     out->size += (size_t)got) {
		size_t left = (size_t)file->size - out->size;
		size_t room = MIN(left, READ_AHEAD);
		got = LIBARCHIVE(archive_read_data)(library, buffer_reserve(out, room), room + 1);
		if (got < 0)
			return unpack_failed(library, file, why);
	}
	return (int64_t)out->size == file->size || FAIL(why, ARCHIVE_WRONG_SIZE, file->path);
}

static int by_entry(const void *a, const void *b)
{
	return ORDER((*(struct file *const *)a)->entry, (*(struct file *const *)b)->entry);
}

typedef VEC(struct file *) wanted_files;

/* Hard links give one entry several files. They are adjacent in this list, and share its bytes. */
static bool load_files(struct cursor *cursor, struct tree *tree, const wanted_files *wanted,
                       struct message *why)
{
	struct buffer *contents = NULL;
	struct message fault;
	bool fine = false;
	for (size_t i = 0; i < wanted->count; i++) {
		struct file *file = wanted->items[i];
		if (!contents || file->entry != wanted->items[i - 1]->entry) {
			if (!cursor_seek(cursor, file->entry))
				return FAIL(why, ARCHIVE_DAMAGED, cursor->handle.file->path);
			contents = VEC_PUSH(&tree->arena, &tree->contents);
			fine = read_entry(cursor->library, file, contents, &fault);
		}
		if (fine)
			file->bytes = contents->data;
		else if (fault.wording == &M_ARCHIVE_UNKNOWN_METHOD)
			return message_fail(why, fault);
		else
			listing_refuse(tree, file, fault);
	}
	return true;
}

bool archive_reader_load(struct archive_reader *reader, struct tree *tree, struct message *why)
{
	const char *name = reader->cursor.handle.file->path;
	listing_drop_environments(tree);
	if (!links_resolve(tree, name, why))
		return false;
	wanted_files wanted = {0};
	int64_t room = LIMIT_ARCHIVE_BYTES;
	EACH (file, tree->files) {
		if (file->type == FILE_REFUSED && file->refusal->wording == &M_ARCHIVE_ENCRYPTED)
			return message_fail(why, *file->refusal);
		if (file->type != FILE_REGULAR || !file->entry || file->bytes)
			continue;
		if (file->size > room)
			return FAIL(why, ARCHIVE_TOO_LARGE, name, GROUPED(LIMIT_ARCHIVE_BYTES));
		room -= file->size;
		*VEC_PUSH(&tree->arena, &wanted) = file;
	}
	VEC_SORT(&wanted, by_entry);
	return load_files(&reader->cursor, tree, &wanted, why);
}

struct span archive_stem(const char *name)
{
	static const char *const suffixes[] = {
		".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst", ".tar.lz", ".tar.lz4", ".tar.lzma",
		".tar.Z",  ".tar",     ".tgz",    ".tbz",     ".tbz2",   ".txz",     ".zip",
		".zipx",   ".zip.001", ".z01",    ".7z",      ".7z.001", ".rar",     ".alz",
		".egg",    ".lzh",     ".cab",    ".arj",     ".iso",    ".dmg",     ".sitx"};
	struct span stem = span_of(name);
	for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
		size_t size = strlen(suffixes[i]);
		if (stem.size > size && strcasecmp(name + stem.size - size, suffixes[i]) == 0)
			return (struct span){name, stem.size - size};
	}
	return stem;
}

bool archive_is_named(const char *name)
{
	return archive_stem(name).size < strlen(name);
}
