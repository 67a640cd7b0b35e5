#include "files/zip.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <stdlib.h>

#include "base/library.h"
#include "result/messages/batch.def"

struct zip {
	struct archive *library;
	locale_t utf8, before;
	bool fine;
};

static la_ssize_t append(struct archive *library, void *out, const void *bytes, size_t size)
{
	(void)library;
	buffer_add(out, (struct span){bytes, size});
	return (la_ssize_t)size;
}

struct zip *zip_begin(struct buffer *out)
{
	struct zip *zip = xmalloc(sizeof(*zip));
	/* libarchive marks names as UTF-8 only if the thread's encoding is that. */
	zip->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
	zip->before = uselocale(zip->utf8);
	zip->library = allocated(LIBARCHIVE(archive_write_new)());
	LIBARCHIVE(archive_write_set_format_zip)(zip->library);
	LIBARCHIVE(archive_write_set_bytes_per_block)(zip->library, 0);
	zip->fine =
		LIBARCHIVE(archive_write_open)(zip->library, out, NULL, append, NULL) == ARCHIVE_OK;
	return zip;
}

void zip_add(struct zip *zip, const struct zip_entry *entry)
{
	if (!zip->fine)
		return;
	struct archive_entry *header = allocated(LIBARCHIVE(archive_entry_new)());
	LIBARCHIVE(archive_entry_set_pathname)(header, entry->path);
	LIBARCHIVE(archive_entry_set_mode)
	(header, entry->is_folder ? AE_IFDIR | 0755 : AE_IFREG | 0644);
	LIBARCHIVE(archive_entry_set_size)(header, (la_int64_t)entry->contents.size);
	LIBARCHIVE(archive_entry_set_mtime)(header, entry->modified, 0);
	if (entry->deflate)
		LIBARCHIVE(archive_write_zip_set_compression_deflate)(zip->library);
	else
		LIBARCHIVE(archive_write_zip_set_compression_store)(zip->library);
	zip->fine = LIBARCHIVE(archive_write_header)(zip->library, header) >= ARCHIVE_WARN &&
	            LIBARCHIVE(archive_write_data)(zip->library, entry->contents.data,
	                                           entry->contents.size) >= 0;
	LIBARCHIVE(archive_entry_free)(header);
}

bool zip_finish(struct zip *zip, struct message *why)
{
	bool fine = zip->fine && LIBARCHIVE(archive_write_close)(zip->library) == ARCHIVE_OK;
	const char *reason = LIBARCHIVE(archive_error_string)(zip->library);
	if (!fine)
		*why = MESSAGE(PACK_FAILED, reason ? reason : "?");
	LIBARCHIVE(archive_write_free)(zip->library);
	uselocale(zip->before);
	if (zip->utf8)
		freelocale(zip->utf8);
	free(zip);
	return fine;
}
