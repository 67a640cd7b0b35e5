/*
 * Zip and tar archives (plain, gzip, bzip2, xz or zstd), read without unpacking them to disk.
 * tree_open does it all for a submission. For one too large to hold, such as a class's, list it
 * once, and then load a part at a time: tree_of_files on some entries, then archive_reader_load.
 *
 * Of entries with one path the last counts, as it would after unpacking. A leading slash is
 * dropped. A path with ".." is cut there, and listed as a refused entry named "(unsafe)".
 */
#ifndef FILES_ARCHIVE_H
#define FILES_ARCHIVE_H

#include "files/tree.h"

/* Whether the name ends as an archive's does, be it of a kind that can be read or not. */
bool archive_is_named(const char *name);
struct span archive_stem(const char *name);

struct archive_reader;

/* The file must outlive the reader. A forked process may go on with its copy. NULL on failure. */
struct archive_reader *archive_reader_open(const struct file *file, struct message *why);

/*
 * Fills an empty tree (tree_new) with the entries' paths and sizes, but no contents. To be listed
 * a tar must be decompressed, which stops after `most_bytes`. Symbolic links stay FILE_REFUSED
 * until they are loaded, so that none can lead out of the part that is.
 */
bool archive_reader_list(struct archive_reader *reader, struct tree *tree, size_t most_entries,
                         int64_t most_bytes, struct message *why);

/*
 * Reads into the tree the contents of its entries, up to LIMIT_ARCHIVE_BYTES. They must have come
 * from a listing of the same archive. A damaged entry becomes FILE_REFUSED, and the rest are read.
 * A sound one that we can't read, for its password or its compression method, fails the whole, so
 * that work which may be right is not graded as missing.
 * Going back means starting from the first entry again, so take parts in the order of `entry`.
 */
bool archive_reader_load(struct archive_reader *reader, struct tree *tree, struct message *why);

void archive_reader_close(struct archive_reader *reader);

#endif
