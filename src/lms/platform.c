#include "lms/platform.h"

#include <assert.h>

#define PLATFORM(name) extern const struct platform name##_platform;
#include "src/lms/platforms.inc"
#undef PLATFORM

#define PLATFORM(name) &name##_platform,
const struct platform *const platforms[] = {
#include "src/lms/platforms.inc"
	NULL,
};

/* Leaves the entry as it is unless the platform knows its name. */
static bool read_as(struct arena *arena, const struct platform *platform, struct entry *entry)
{
	struct entry read = {entry->file, entry->name, platform};
	if (!platform->read_name(arena, &read))
		return false;
	*entry = read;
	return true;
}

struct entry platform_read_name(struct arena *arena, const struct file *file, const char *name)
{
	struct entry entry = {file, name};
	for (const struct platform *const *each = platforms; !read_as(arena, *each, &entry); each++)
		assert(*each != &plain_platform); /* the last, which takes any name */
	return entry;
}

void platform_prefer_commonest(struct arena *arena, entries *all)
{
	const struct platform *commonest = NULL;
	size_t most = 0;
	for (const struct platform *const *platform = platforms; *platform != &plain_platform;
	     platform++) {
		size_t count = 0;
		EACH (entry, *all)
			count += entry->platform &&
			         read_as(arena, *platform,
			                 &(struct entry){entry->file, entry->name});
		if (count > most) {
			commonest = *platform;
			most = count;
		}
	}
	EACH (entry, *all)
		if (commonest && entry->platform && entry->platform != commonest)
			read_as(arena, commonest, entry);
}

void platform_read_as_plain(struct arena *arena, struct entry *entry)
{
	read_as(arena, &plain_platform, entry);
}

bool platform_is_among(const struct platform *platform, const entries *all)
{
	EACH (entry, *all)
		if (entry->platform == platform)
			return true;
	return false;
}

bool platform_read_download(struct arena *arena, entries *all, const struct roster *roster,
                            struct message *why)
{
	for (const struct platform *const *each = platforms; *each; each++) {
		const struct platform *platform = *each;
		bool own_roster = roster && roster->layout.platform == platform;
		if (platform->read_download && platform_is_among(platform, all) &&
		    !platform->read_download(arena, all, own_roster ? roster : NULL, why))
			return false;
	}
	return true;
}
