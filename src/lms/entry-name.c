#include "lms/entry-name.h"

#include <strings.h>

#include "base/text.h"

#define DIGITS "0123456789"
#define MOODLE_MARK "_assignsubmission_"

/* With an id and a suffix, it stays within the 255 bytes of a file's name. */
enum { LONGEST_KEY = 180, LONGEST_ID = 20 };

static struct span without_archive_suffix(const char *name)
{
	static const char *const suffixes[] = {".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst", ".tar",
	                                       ".tgz",    ".tbz2",    ".txz",    ".zip",     ".7z",
	                                       ".rar",    ".alz",     ".egg"};
	struct span stem = span_of(name);
	for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
		size_t size = strlen(suffixes[i]);
		if (stem.size > size && strcasecmp(name + stem.size - size, suffixes[i]) == 0)
			return (struct span){name, stem.size - size};
	}
	return stem;
}

bool entry_name_is_archive(const char *name)
{
	return without_archive_suffix(name).size < strlen(name);
}

struct entry_name entry_name_plain(const char *name)
{
	return (struct entry_name){LMS_NONE, without_archive_suffix(name), span_of(""),
	                           span_of(name)};
}

/* Takes an LMS's number and the underscore after it. Its numbers never begin with a zero. */
static bool take_id(const char **at, struct span *id)
{
	*id = (struct span){*at, strspn(*at, DIGITS)};
	if (!id->size || id->size > LONGEST_ID || **at == '0' || id->data[id->size] != '_')
		return false;
	*at += id->size + 1;
	return true;
}

/* NAME_ID_assignsubmission_KIND, perhaps followed by _FILE. */
static bool read_moodle(const char *name, struct entry_name *naming)
{
	const char *mark = strstr(name, MOODLE_MARK);
	const char *before = mark ? memrchr(name, '_', (size_t)(mark - name)) : NULL;
	if (!before || !take_id(&(const char *){before + 1}, &naming->id))
		return false;
	naming->lms = LMS_MOODLE;
	naming->student = span_between(name, before);
	naming->own = span_of(mark + strlen(MOODLE_MARK));
	span_cut(&naming->own, '_');
	return true;
}

/* What follows the user's id: ATTACHMENT_FILE, or the page of a typed text or a link. */
static bool read_attachment(const char *at, struct entry_name *naming)
{
	struct span serial;
	bool page = strcmp(at, "text.html") == 0 || strcmp(at, "link.html") == 0;
	if (!page && !(take_id(&at, &serial) && *at && number_integer(serial, &naming->serial)))
		return false;
	naming->lms = LMS_CANVAS;
	naming->own = span_of(at);
	return true;
}

/* [LATE_]anon_ID_..., where the id may have letters. */
static bool read_anonymous(const char *name, struct entry_name *naming)
{
	naming->late = starts_with(name, "LATE_");
	struct span rest = span_of(name + (naming->late ? strlen("LATE_") : 0));
	naming->student = span_cut(&rest, '_');
	naming->id = span_cut(&rest, '_');
	return span_is(naming->student, "anon") && naming->id.size &&
	       naming->id.size <= LONGEST_ID && read_attachment(rest.data, naming);
}

/* NAME[_LATE]_ID_..., where the name may have underscores of its own. */
static bool read_canvas(const char *name, struct entry_name *naming)
{
	for (const char *end = strchr(name, '_'); end; end = strchr(end + 1, '_')) {
		const char *at = end + 1;
		if (!take_id(&at, &naming->id) || !read_attachment(at, naming))
			continue;
		naming->student = span_between(name, end);
		naming->late =
			span_ends(naming->student, "_LATE") || span_ends(naming->student, "_late");
		naming->student.size -= naming->late ? strlen("_LATE") : 0;
		return true;
	}
	return false;
}

struct entry_name entry_name_of(const char *name)
{
	struct entry_name naming = {0};
	if (read_moodle(name, &naming) || read_anonymous(name, &naming) ||
	    read_canvas(name, &naming))
		return naming;
	return entry_name_plain(name);
}

int entry_name_order(const char *a, const char *b)
{
	struct arena arena = {0};
	int order = strverscmp(arena_span(&arena, without_archive_suffix(a)),
	                       arena_span(&arena, without_archive_suffix(b)));
	arena_free(&arena);
	return order ? order : strcmp(a, b);
}

char *entry_name_without_count(struct arena *arena, const char *name)
{
	const char *dash = strrchr(name, '-');
	const char *after = dash ? dash + 1 + strspn(dash + 1, DIGITS) : NULL;
	if (!dash || after == dash + 1 || *after != '.')
		return arena_text(arena, name);
	return arena_printf(arena, "%.*s%s", (int)(dash - name), name, after);
}

char *entry_name_key(struct arena *arena, const char *student, const char *id)
{
	struct buffer key = {0};
	text_visible(&key, text_trim(span_of(student)), LONGEST_KEY);
	if (id) {
		buffer_putc(&key, '_');
		text_visible(&key, span_of(id), 2 * LONGEST_ID);
	}
	if (!key.size)
		buffer_putc(&key, '_');
	for (size_t i = 0; i < key.size; i++)
		if (strchr("/\\:*?\"<>|", key.data[i]) || (i == 0 && key.data[i] == '.'))
			key.data[i] = '_';
	char *copy = arena_span(arena, buffer_span(&key));
	buffer_free(&key);
	return copy;
}
