/* Autolab: its download of submissions, and "Bulk export grades", which has their times. */
#include "lms/moment.h"
#include "lms/platform.h"

/*
 * EMAIL_VERSION_FILE. An old Autolab repeats the address, and a FILE with an underscore gives
 * VERSION_EMAIL_FILE. An address may have underscores only before its @.
 */
static bool autolab_read_name(struct arena *arena, struct entry *entry)
{
	const char *start = entry->name, *at = strchr(start, '@');
	const char *end = at ? strchr(at, '_') : NULL;
	if (!end)
		return false;
	const char *rest = end + 1;
	size_t size = (size_t)(rest - start);
	if (strncmp(rest, start, size) == 0)
		rest += size;
	struct span version;
	if (!entry_take_number(&rest, &version) && !entry_take_number(&start, &version))
		return false;
	const char *email = arena_span(arena, span_between(start, end));
	entry_add_owner(arena, entry, (struct owner){email, email});
	entry->own_name = rest;
	return number_integer(version, &entry->attempt);
}

/* Autolab's import wants a score for each of the instructor's problems, so this stays a list. */
static bool autolab_read_header(struct arena *arena, const struct sheet *sheet,
                                const struct sheet_row *header, bool own_download,
                                struct layout *layout)
{
	return sheet_column(header, "submissiontime") == 0 && sheet_column(header, "email") == 1 &&
	       plain_platform.read_header(arena, sheet, header, own_download, layout);
}

static void autolab_read_person(struct arena *arena, const struct roster *roster,
                                struct person *person)
{
	(void)arena, (void)roster;
	person->id = sheet_cell(person->row, 1);
	person->timing.handed_in = moment_read(sheet_cell(person->row, 0));
}

const struct platform autolab_platform = {
	.read_name = autolab_read_name,
	.read_header = autolab_read_header,
	.read_person = autolab_read_person,
	.uses_school_ids = true,
};
