/* The students' pages in one zip, under the names that the platform's bulk upload wants. */
#include <assert.h>
#include <stdlib.h>

#include "base/limits.h"
#include "class/batch.h"
#include "class/outputs.h"
#include "files/zip.h"

#include "result/messages/class.def"

#define FEEDBACK_ZIP "feedback.zip"

/* A student's page, and its path in the zip. All of a group's members see the same one. */
struct feedback_file {
	const struct student *student;
	const char *path;
};

struct feedback_files {
	struct feedback_file *items;
	size_t count, capacity;
};

/* Canvas attaches feedback to one of the uploads, so this picks the latest archive among them. */
static const char *path_for(entry_list uploads)
{
	const struct entry *best = NULL;
	EACH (each, uploads) {
		const struct entry *entry = *each;
		int order = best ? archive_is_named(entry->name) - archive_is_named(best->name) : 1;
		if (entry->feedback && (order > 0 || (!order && entry->serial > best->serial)))
			best = entry;
	}
	return best ? best->feedback : NULL;
}

static int by_group(const void *left, const void *right)
{
	const struct student *a = ((const struct feedback_file *)left)->student,
			     *b = ((const struct feedback_file *)right)->student;
	int order = ORDER(a->group_number, b->group_number);
	return order ? order : ORDER(a, b);
}

static bool read_output(const struct batch *batch, const struct student *student,
                        const char *suffix, struct buffer *contents, struct message *why)
{
	struct arena arena = {0};
	struct file file;
	const char *path = arena_printf(&arena, "%s/" OUTPUT_STUDENTS "/%s.%s", batch->out,
	                                student->key, suffix);
	bool fine = file_at(&arena, path, &file, why) &&
	            file_read(&file, LIMIT_SHEET_BYTES, contents, why);
	arena_free(&arena);
	return fine;
}

/* One member's own mark or comment must not reach the others. */
static bool have_same_result(const struct batch *batch, struct feedback_files members)
{
	struct buffer first = {0}, other = {0};
	struct message ignored;
	bool alike = members.count == 1 ||
	             read_output(batch, members.items->student, "json", &first, &ignored);
	for (size_t i = 1; alike && i < members.count; i++, other.size = 0)
		alike = read_output(batch, members.items[i].student, "json", &other, &ignored) &&
		        span_equal(buffer_span(&first), buffer_span(&other));
	buffer_free(&first);
	buffer_free(&other);
	return alike;
}

static bool add_page(const struct batch *batch, struct zip *zip, const struct feedback_file *file,
                     struct message *why)
{
	struct buffer page = {0}, inner = {0};
	bool fine = read_output(batch, file->student, "html", &page, why);
	bool is_wrapped = ends_with(file->path, ".zip");
	if (fine && is_wrapped) {
		struct zip *wrapper = zip_begin(&inner);
		zip_add(wrapper, &(struct zip_entry){"feedback.html", buffer_span(&page)});
		fine = zip_finish(wrapper, why);
	}
	zip_add(zip, &(struct zip_entry){file->path, buffer_span(is_wrapped ? &inner : &page)});
	buffer_free(&page);
	buffer_free(&inner);
	return fine;
}

/* Adds the feedback of one student, or of one group. */
static bool add_feedback(struct batch *batch, struct zip *zip, struct feedback_files members,
                         size_t *sent, struct message *why)
{
	assert(members.count > 0);
	EACH (member, members)
		if (!student_is_complete(member->student) || member->student->grade_kept)
			return true;
	const struct student *first = members.items->student;
	if (!have_same_result(batch, members)) {
		*VEC_PUSH(&batch->arena, &batch->notices) =
			(struct notice){first, MESSAGE(FEEDBACK_DIFFERS, first->key)};
		return true;
	}
	*sent += members.count;
	return add_page(batch, zip, members.items, why);
}

bool feedback_zip_write(struct batch *batch, struct buffer *out, struct message *why)
{
	struct feedback_files all = {0};
	for (size_t i = 0; i < batch->students.count; i++) {
		const char *path = path_for(batch->uploads[i]);
		if (path)
			*VEC_PUSH(&batch->arena, &all) =
				(struct feedback_file){&batch->students.items[i], path};
	}
	if (!all.count)
		return true;
	VEC_SORT(&all, by_group);
	struct buffer contents = {0};
	struct zip *zip = zip_begin(&contents);
	size_t sent = 0;
	bool fine = true;
	for (size_t first = 0, end; fine && first < all.count; first = end) {
		size_t group = all.items[first].student->group_number;
		for (end = first + 1;
		     group && end < all.count && all.items[end].student->group_number == group;)
			end++;
		fine = add_feedback(batch, zip,
		                    (struct feedback_files){all.items + first, end - first}, &sent,
		                    why);
	}
	struct message failure;
	fine = (zip_finish(zip, &failure) || message_fail(why, failure)) && fine &&
	       outputs_write(batch->out, FEEDBACK_ZIP, &contents, why);
	buffer_free(&contents);
	SAY_LINE(out, batch->lang, FEEDBACK_WRITTEN,
	         arena_printf(&batch->arena, "%s/" FEEDBACK_ZIP, batch->out), GROUPED(sent),
	         GROUPED(batch->students.count));
	return fine;
}
