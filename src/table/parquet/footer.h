/* A Parquet file's footer: its schema, and where each row group's columns are. */
#ifndef TABLE_PARQUET_FOOTER_H
#define TABLE_PARQUET_FOOTER_H

#include "table/parquet/schema.h"

/* The pages of one column in one row group. */
struct chunk {
	int64_t offset, size;
	int64_t codec;
	int64_t values;
	bool external;  /* it is in another file */
	bool encrypted; /* though the footer is not */
};

/* It borrows the footer's bytes: row groups are parsed one at a time, however many there are. */
struct footer {
	struct field root; /* a struct of the file's columns */
	bool too_complex;  /* the schema is past LIMIT_PARQUET_FIELDS or LIMIT_PARQUET_DEPTH */
	int64_t rows;      /* of its row groups together */
	size_t groups;     /* that have not been read yet */
	struct cursor next_group;
	/* Spark wrote its dates and timestamps, or just its INT96 ones, in the Julian calendar. */
	bool legacy_times, legacy_int96;
};

/* False if the footer is damaged, or too complex. */
bool footer_read(struct arena *arena, struct span bytes, struct footer *footer);

/* Fills in a chunk for each leaf, and returns the group's rows, or -1 if it is damaged. */
int64_t footer_next_group(struct footer *footer, struct chunk *chunks);

#endif
