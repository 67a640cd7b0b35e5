#include "files/save.h"

#include <assert.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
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

/* A folder's record, which has a line "HASH NAME" for each file, split around one file's line. */
struct record {
	struct buffer path, others;
	char hash[NUMBER_SIZE]; /* "" if the file has no line */
};

static void record_read(struct record *record, const char *disk_path)
{
	struct buffer text = {0};
	struct message absent;
	buffer_add(&record->path, span_between(disk_path, file_name(disk_path)));
	buffer_puts(&record->path, SAVE_RECORD);
	struct file file = on_disk(buffer_text(&record->path));
	file_read(&file, LIMIT_DOCUMENT_BYTES, &text, &absent);
	for (struct span rest = buffer_span(&text); rest.size;) {
		struct span line = span_cut(&rest, '\n'), name = line;
		struct span hash = span_cut(&name, ' ');
		if (span_is(name, file_name(disk_path)))
			snprintf(record->hash, NUMBER_SIZE, "%.*s", (int)hash.size, hash.data);
		else
			buffer_printf(&record->others, "%.*s\n", (int)line.size, line.data);
	}
	buffer_free(&text);
}

static void record_free(struct record *record)
{
	buffer_free(&record->path);
	buffer_free(&record->others);
}

static bool record_hash(const char *disk_path, struct span contents, struct message *why)
{
	struct record record = {0};
	record_read(&record, disk_path);
	const char *hash = HASH(XXH3_64bits(contents.data, contents.size));
	buffer_printf(&record.others, "%s %s\n", hash, file_name(disk_path));
	bool fine = strcmp(hash, record.hash) == 0 ||
	            file_replace(buffer_text(&record.path), buffer_span(&record.others), why);
	record_free(&record);
	return fine;
}

static bool has_recorded_hash(const char *disk_path)
{
	struct file file = on_disk(disk_path);
	struct record record = {0};
	struct buffer contents = {0};
	struct message unreadable;
	record_read(&record, disk_path);
	bool same = *record.hash && file_read(&file, LIMIT_ARCHIVE_BYTES, &contents, &unreadable) &&
	            strcmp(HASH(XXH3_64bits(contents.data, contents.size)), record.hash) == 0;
	buffer_free(&contents);
	record_free(&record);
	return same;
}

void save_add_page_hash(struct buffer *page)
{
	assert(span_ends(buffer_span(page), PAGE_END));
	page->size -= strlen(PAGE_END);
	buffer_printf(page, PAGE_HASH "%s -->\n" PAGE_END,
	              HASH(XXH3_64bits(page->data, page->size)));
}

/* Whether the page holds a hash that no longer fits it. */
static bool is_edited_page(const struct file *file)
{
	struct buffer page = {0}, original = {0};
	struct message unreadable;
	const char *hash = file_read(file, LIMIT_ARCHIVE_BYTES, &page, &unreadable)
	                           ? strstr(buffer_text(&page), PAGE_HASH)
	                           : NULL;
	if (hash) {
		buffer_add(&original, span_between(page.data, hash));
		buffer_puts(&original, PAGE_END);
		save_add_page_hash(&original);
	}
	bool edited = hash && !span_equal(buffer_span(&page), buffer_span(&original));
	buffer_free(&page);
	buffer_free(&original);
	return edited;
}

static bool is_ours(const char *disk_path, enum saved_kind kind)
{
	struct file file = on_disk(disk_path);
	if (kind == SAVED_RECORDED)
		return has_recorded_hash(disk_path);
	return save_recognises(&file, kind) && !(kind == SAVED_PAGE && is_edited_page(&file));
}

bool save_allowed(const char *disk_path, enum saved_kind kind, struct message *why)
{
	struct stat status;
	if (lstat(disk_path, &status) != 0)
		return true;
	if (!S_ISREG(status.st_mode))
		return FAIL(why, FILE_NOT_REPLACED, disk_path);
	return status.st_size == 0 || is_ours(disk_path, kind) ||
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

bool save_file(const char *disk_path, enum saved_kind kind, struct span contents,
               struct message *why)
{
	if (!has_contents(disk_path, contents) &&
	    !(save_allowed(disk_path, kind, why) && file_replace(disk_path, contents, why)))
		return false;
	return kind != SAVED_RECORDED || record_hash(disk_path, contents, why);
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

bool save_file_keeping(const char *disk_path, enum saved_kind kind, struct span contents,
                       struct message *why)
{
	struct message refusal;
	if (save_file(disk_path, kind, contents, &refusal))
		return true;
	struct stat status;
	if (refusal.wording != &M_FILE_NOT_OURS || stat(disk_path, &status) != 0)
		return message_fail(why, refusal);
	if (only_gains_columns(disk_path, contents))
		return file_replace(disk_path, contents, why) &&
		       record_hash(disk_path, contents, why);
	struct arena arena = {0};
	bool fine =
		save_set_aside(&arena, disk_path, why) && save_file(disk_path, kind, contents, why);
	if (fine)
		chmod(disk_path, status.st_mode & FILE_PERMISSIONS);
	arena_free(&arena);
	return fine;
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
