/* The header before each page of a Parquet column. */
#ifndef TABLE_PARQUET_HEADER_H
#define TABLE_PARQUET_HEADER_H

#include "table/parquet/cursor.h"

/* Numbered as in the file. */
enum page_type { PAGE_DATA, PAGE_INDEX, PAGE_DICTIONARY, PAGE_DATA_V2 };

/* No number in it is negative. */
struct page_header {
	int64_t type;
	int64_t stored_size, size; /* before and after decompression */
	bool has_crc;
	uint32_t crc;   /* of the stored bytes */
	int64_t values; /* nulls included */
	int64_t encoding;
	int64_t repetition_encoding, definition_encoding; /* in version 1 */
	int64_t repetition_size, definition_size; /* in version 2, of levels never compressed */
	bool uncompressed;                        /* in version 2, whatever the column's codec */
};

struct page_header header_read(struct cursor *in);

#endif
