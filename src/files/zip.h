/* Writes a zip into memory, with its names in UTF-8. */
#ifndef FILES_ZIP_H
#define FILES_ZIP_H

#include <time.h>

#include "result/message.h"

struct zip_entry {
	const char *path;
	struct span contents;
	bool is_folder;
	bool deflate;
	time_t modified; /* left at 0, the zip is the same each time */
};

struct zip;

/* Appends to `out` until zip_finish. */
struct zip *zip_begin(struct buffer *out);

void zip_add(struct zip *zip, const struct zip_entry *entry);

/* Frees the zip; false if anything went wrong since zip_begin. */
bool zip_finish(struct zip *zip, struct message *why);

#endif
