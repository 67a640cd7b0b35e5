/* Decompresses one block whose decoded size is known, as a Parquet page's is. */
#ifndef FILES_BLOCK_H
#define FILES_BLOCK_H

#include "base/span.h"

/* Each fills exactly `size` bytes at `out`, or returns false. */
bool block_snappy(struct span block, char *out, size_t size);
bool block_gzip(struct span block, char *out, size_t size); /* one member or several */
bool block_zstd(struct span block, char *out, size_t size);
bool block_lz4(struct span block, char *out, size_t size);        /* a raw block */
bool block_lz4_hadoop(struct span block, char *out, size_t size); /* in Hadoop's framing */

/* Loads libsnappy, which Spark's Parquet needs, for a thread that has the time to spare. */
void block_preload(void);

#endif
