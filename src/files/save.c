#include "files/save.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/limits.h"

#include "result/messages/files.def"

enum { LONGEST_SIGNATURE = 160 };

#define PAGE_HASH "<!-- skewgrade "
#define PAGE_END "</html>\n"

/* How each kind of file begins, in every release. A question mark stands for any byte. */
static const struct {
	enum saved_kind kind;
	const char *bytes;
} signatures[] = {
	{SAVED_PAGE, "<!DOCTYPE html>\n<html lang=\"??\">\n<head>\n<meta charset=\"utf-8\"/>\n"
                     "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "},
	{SAVED_RESULT, "{\"format\":?,\"rubric\":\""},
	{SAVED_RESULT, "{\"format\":?,\"error\":{"},
	{SAVED_PACK, "PK\3\4??????????????????????????skewgrade-pack.json"},
	{SAVED_MARKER, "{\"format\":?,\"workspace\":\""},
	/* Sheets of release 1.0, which recorded no hashes. They may have been edited since. */
	{SAVED_RECORDED, "\xEF\xBB\xBFstudent,score,max_score,"},
	{SAVED_RECORDED, "\xEF\xBB\xBFgroup,reason,student,files"},
};

bool save_recognises(const struct file *file, enum saved_kind kind)
{
	char room[LONGEST_SIGNATURE];
	struct span head = file_head(file, room, sizeof(room));
	for (size_t i = 0; i < COUNT_OF(signatures); i++) {
		const char *wanted = signatures[i].bytes;
		size_t size = 0;
		while (wanted[size] && size < head.size &&
		       (wanted[size] == '?' || wanted[size] == head.data[size]))
			size++;
		if (signatures[i].kind == kind && !wanted[size])
			return true;
	}
	return false;
}

static struct file on_disk(const char *disk_path)
{
	return (struct file){disk_path, .disk_path = disk_path, .no_follow = true};
}

static const char *record_beside(struct buffer *path, const char *disk_path)
{
	buffer_add(path, span_between(disk_path, file_name(disk_path)));
	buffer_puts(path, SAVE_RECORD);
	return buffer_text(path);
}

/* The record has a line "HASH NAME" for all that was ever written in its folder. */
static void write_entry(struct buffer *line, const char *disk_path, struct span contents)
{
	buffer_printf(line, "%s %s\n", HASH(XXH3_64bits(contents.data, contents.size)),
	              file_name(disk_path));
}

/* One append, so that batch's workers can share a record. If it fails, the file is only kept. */
static void record(const char *disk_path, struct span contents)
{
	struct buffer path = {0}, line = {0};
	write_entry(&line, disk_path, contents);
	int descriptor =
		open(record_beside(&path, disk_path),
	             O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0666);
	if (descriptor >= 0) {
		(void)!write(descriptor, line.data, line.size);
		close(descriptor);
	}
	buffer_free(&path);
	buffer_free(&line);
}

void save_sort_record(const char *folder)
{
	struct arena arena = {0};
	struct buffer text = {0};
	struct file file = on_disk(arena_printf(&arena, "%s/" SAVE_RECORD, folder));
	strings lines = {0};
	bool read = file_read(&file, LIMIT_SHEET_BYTES, &text, &(struct message){0});
	for (struct span rest = buffer_span(&text); read && rest.size;)
		*VEC_PUSH(&arena, &lines) = arena_span(&arena, span_cut(&rest, '\n'));
	VEC_SORT(&lines, strings_order);
	const char *sorted = arena_printf(&arena, "%s\n", arena_join(&arena, &lines, "\n"));
	if (lines.count && !span_is(buffer_span(&text), sorted))
		file_replace(file.disk_path, span_of(sorted), &(struct message){0});
	buffer_free(&text);
	arena_free(&arena);
}

enum authorship {
	OURS,
	EDITED,
	UNMARKED, /* there is no hash to tell by, as with all files of release 1.0 */
};

static enum authorship authorship_by_record(const char *disk_path, struct span contents)
{
	struct buffer path = {0}, line = {0}, lines = {0};
	struct file file = on_disk(record_beside(&path, disk_path));
	file_read(&file, LIMIT_SHEET_BYTES, &lines, &(struct message){0});
	write_entry(&line, disk_path, contents);
	const char *all = buffer_text(&lines), *entry = buffer_text(&line);
	enum authorship authorship = strstr(all, entry)                ? OURS
	                             : strstr(all, strchr(entry, ' ')) ? EDITED
	                                                               : UNMARKED;
	buffer_free(&path);
	buffer_free(&line);
	buffer_free(&lines);
	return authorship;
}

void save_add_page_hash(struct buffer *page)
{
	assert(span_ends(buffer_span(page), PAGE_END));
	page->size -= strlen(PAGE_END);
	buffer_printf(page, PAGE_HASH "%s -->\n" PAGE_END,
	              HASH(XXH3_64bits(page->data, page->size)));
}

static enum authorship authorship_of_page(struct buffer *page)
{
	const char *hash = strstr(buffer_text(page), PAGE_HASH);
	if (!hash)
		return UNMARKED;
	struct buffer original = {0};
	buffer_add(&original, span_between(page->data, hash));
	buffer_puts(&original, PAGE_END);
	save_add_page_hash(&original);
	bool same = span_equal(buffer_span(page), buffer_span(&original));
	buffer_free(&original);
	return same ? OURS : EDITED;
}

static bool is_recorded(enum saved_kind kind)
{
	return kind == SAVED_RESULT || kind == SAVED_RECORDED;
}

static enum authorship authorship_of(const char *disk_path, enum saved_kind kind)
{
	struct file file = on_disk(disk_path);
	if (kind != SAVED_PAGE && !is_recorded(kind))
		return save_recognises(&file, kind) ? OURS : EDITED;
	struct buffer contents = {0};
	enum authorship authorship = EDITED;
	if (file_read(&file, LIMIT_ARCHIVE_BYTES, &contents, &(struct message){0}))
		authorship = kind == SAVED_PAGE
		                     ? authorship_of_page(&contents)
		                     : authorship_by_record(disk_path, buffer_span(&contents));
	buffer_free(&contents);
	return authorship;
}

bool save_allowed(const char *disk_path, enum saved_kind kind, struct message *why)
{
	struct stat status;
	if (lstat(disk_path, &status) != 0)
		return true;
	if (!S_ISREG(status.st_mode))
		return FAIL(why, FILE_NOT_REPLACED, disk_path);
	return status.st_size == 0 || authorship_of(disk_path, kind) == OURS ||
	       FAIL(why, FILE_NOT_OURS, disk_path);
}

/* Reading a file costs far less than replacing it, and a regrade changes few. */
static bool has_contents(const char *disk_path, struct span contents)
{
	struct buffer old = {0};
	struct message unreadable;
	struct file file = on_disk(disk_path);
	bool same = file_read(&file, (int64_t)contents.size, &old, &unreadable) &&
	            span_equal(buffer_span(&old), contents);
	buffer_free(&old);
	return same;
}

/* The record comes first, so that no crash leaves a file of ours unrecorded. */
bool save_over(const char *disk_path, enum saved_kind kind, struct span contents,
               struct message *why)
{
	if (is_recorded(kind))
		record(disk_path, contents);
	return file_replace(disk_path, contents, why);
}

bool save_file(const char *disk_path, enum saved_kind kind, struct span contents,
               struct message *why)
{
	if (!has_contents(disk_path, contents))
		return save_allowed(disk_path, kind, why) &&
		       save_over(disk_path, kind, contents, why);
	if (kind == SAVED_RECORDED && authorship_by_record(disk_path, contents) != OURS)
		record(disk_path, contents);
	return true;
}

/* Whether the file is a sheet of release 1.0 to which `contents` only adds columns. */
static bool only_gains_columns(const char *disk_path, struct span contents)
{
	struct buffer old = {0};
	struct message unreadable;
	struct file file = on_disk(disk_path);
	bool gains = save_recognises(&file, SAVED_RECORDED) &&
	             file_read(&file, (int64_t)contents.size, &old, &unreadable);
	for (struct span rest = buffer_span(&old); gains && (rest.size || contents.size);) {
		struct span before = span_cut(&rest, '\n'), now = span_cut(&contents, '\n');
		before.size -= span_ends(before, "\r");
		gains = now.size > before.size && now.data[before.size] == ',' &&
		        span_equal(before, (struct span){now.data, before.size});
	}
	buffer_free(&old);
	return gains;
}

/* False if that fails, or if the folder has a file of that name already. */
static bool move_into(struct arena *arena, const char *folder, const char *disk_path)
{
	const char *moved = arena_printf(arena, "%s/%s", folder, file_name(disk_path));
	/* Private, as the folder that they come from may be. */
	mkdir(folder, 0700);
	return lstat(moved, &(struct stat){0}) != 0 && rename(disk_path, moved) == 0;
}

bool save_file_keeping(const char *disk_path, enum saved_kind kind, struct span contents,
                       const char *unmarked, struct message *why)
{
	struct message refusal;
	if (save_file(disk_path, kind, contents, &refusal))
		return true;
	struct stat status;
	if (refusal.wording != &M_FILE_NOT_OURS || stat(disk_path, &status) != 0)
		return message_fail(why, refusal);
	if (only_gains_columns(disk_path, contents))
		return save_over(disk_path, kind, contents, why);
	struct arena arena = {0};
	bool moved = unmarked && authorship_of(disk_path, kind) == UNMARKED &&
	             move_into(&arena, unmarked, disk_path);
	bool fine = (moved || save_set_aside(&arena, disk_path, why)) &&
	            save_over(disk_path, kind, contents, why);
	if (fine)
		chmod(disk_path, status.st_mode & FILE_PERMISSIONS);
	arena_free(&arena);
	return fine;
}

bool save_allowed_keeping(const char *disk_path, enum saved_kind kind, struct message *why)
{
	struct file file = on_disk(disk_path);
	return save_allowed(disk_path, kind, why) ||
	       (why->wording == &M_FILE_NOT_OURS && save_recognises(&file, kind));
}

const char *save_set_aside(struct arena *arena, const char *disk_path, struct message *why)
{
	const char *dot = strrchr(file_name(disk_path), '.');
	int stem = (int)(dot ? (size_t)(dot - disk_path) : strlen(disk_path));
	const char *kept;
	unsigned number = 0;
	do
		kept = arena_printf(arena, "%.*s" SAVE_KEPT "%u%s", stem, disk_path, ++number,
		                    disk_path + stem);
	while (lstat(kept, &(struct stat){0}) == 0);
	if (rename(disk_path, kept) == 0)
		return kept;
	*why = MESSAGE(FILE_WRITE_FAILED, kept, strerror(errno));
	return NULL;
}
