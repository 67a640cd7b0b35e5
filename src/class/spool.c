#include "class/spool.h"

#include <assert.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "files/file.h"

#include "result/messages/files.def"

/* This struct is in shared memory, so the parent sees the extents that the workers fill in. */
struct spool {
	struct file file;
	int descriptor;
	size_t mapped;
	_Atomic int64_t end;
	struct extent {
		int64_t offset;
		size_t size;
	} records[];
};

struct spool *spool_open(const char *folder, size_t records, struct message *why)
{
	struct buffer path = {0};
	buffer_printf(&path, "%s/" FILE_TEMPORARY "XXXXXX.tmp", folder);
	int descriptor = mkstemps(path.data, (int)strlen(".tmp"));
	if (descriptor < 0)
		*why = MESSAGE(FILE_WRITE_FAILED, folder, strerror(errno));
	else
		unlink(path.data);
	buffer_free(&path);
	if (descriptor < 0)
		return NULL;
	size_t size = sizeof(struct spool) + records * sizeof(struct extent);
	struct spool *spool =
		mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (spool == MAP_FAILED)
		die("out of memory");
	*spool = (struct spool){{folder, .disk_path = folder}, descriptor, size};
	return spool;
}

bool spool_put(struct spool *spool, size_t record, struct span bytes, struct message *why)
{
	assert(!spool->records[record].size);
	int64_t offset = atomic_fetch_add(&spool->end, (int64_t)bytes.size);
	for (size_t done = 0; done < bytes.size;) {
		ssize_t written = pwrite(spool->descriptor, bytes.data + done, bytes.size - done,
		                         offset + (int64_t)done);
		if (written >= 0)
			done += (size_t)written;
		else if (errno != EINTR)
			return FAIL(why, FILE_WRITE_FAILED, spool->file.path, strerror(errno));
	}
	spool->records[record] = (struct extent){offset, bytes.size};
	return true;
}

bool spool_get(const struct spool *spool, size_t record, struct buffer *out, struct message *why)
{
	struct open_file handle = {&spool->file, spool->descriptor, spool->end};
	const struct extent *extent = &spool->records[record];
	return file_read_at(&handle, extent->offset, extent->size, out, why);
}

void spool_close(struct spool *spool)
{
	if (!spool)
		return;
	close(spool->descriptor);
	munmap(spool, spool->mapped);
}
