#include "lms/platform.h"

#define PLATFORM(name) extern const struct platform name##_platform;
#include "src/lms/platforms.inc"
#undef PLATFORM

#define PLATFORM(name) &name##_platform,
const struct platform *const platforms[] = {
#include "src/lms/platforms.inc"
	NULL,
};

struct entry platform_read_name(struct arena *arena, const struct file *file, const char *name)
{
	for (const struct platform *const *platform = platforms;; platform++) {
		struct entry entry = {file, name, *platform};
		if (entry.platform->read_name(arena, &entry))
			return entry;
	}
}

void platform_disown(struct arena *arena, struct entry *entry)
{
	*entry = (struct entry){entry->file, entry->name, &plain_platform};
	plain_platform.read_name(arena, entry);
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
