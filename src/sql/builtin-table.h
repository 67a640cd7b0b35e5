/*
 * How a built-in table is described to SQL. It is a constant. Its rows are made when a query
 * first reads it, and each holds only pointers; a value is worked out when SQLite asks for it.
 */
#ifndef SQL_BUILTIN_TABLE_H
#define SQL_BUILTIN_TABLE_H

#include "table/value.h"

/* What the tables show, and one row of any of them. Whoever describes the tables defines both. */
struct scope;
struct row;

/* One value that SQLite asks for. */
struct cell {
	struct scope *scope;
	const struct row *row;
	struct arena *arena; /* lasts until SQLite has the value */
};

enum column_type {
	COLUMN_NUMBER,
	COLUMN_FLAG, /* 0 or 1 */
	COLUMN_TEXT,
	COLUMN_ANY,
};

/* The C type of a member that a column shows. */
enum member_type {
	MEMBER_BOOL,
	MEMBER_INT, /* these two are NULL if negative */
	MEMBER_INT64,
	MEMBER_TIME, /* an int64_t that is NULL if 0 */
	MEMBER_TEXT, /* NULL if empty */
};

struct builtin_column {
	const char *name;
	enum column_type type;
	struct value (*compute)(const struct cell *cell);
	const char *const *values; /* all that it can hold, ended by NULL; or NULL for any */
	bool costly;               /* so it is never worked out for all rows, to index them */
	/* Without `compute`, it is a member of what the row points to, or NULL if that is NULL. */
	enum member_type member;
	size_t pointer_offset, member_offset;
};

/* MEMBER("stage", stage, id) describes a column that shows row->stage->id. TIME is the same. */
#define MEMBER(name, pointer, field) \
	MEMBER_COLUMN(name, pointer, field, \
	              _Generic(((struct row *)0)->pointer->field, bool: MEMBER_BOOL, int: MEMBER_INT, \
	                       int64_t: MEMBER_INT64, const char *: MEMBER_TEXT))
#define TIME(name, pointer, field) MEMBER_COLUMN(name, pointer, field, MEMBER_TIME)
#define MEMBER_COLUMN(name, pointer, field, kind) \
	{ \
		name, \
			(kind) == MEMBER_BOOL   ? COLUMN_FLAG \
			: (kind) == MEMBER_TEXT ? COLUMN_TEXT \
						: COLUMN_NUMBER, \
			.member = (kind), .pointer_offset = offsetof(struct row, pointer), \
			.member_offset = offsetof(__typeof__(*((struct row *)0)->pointer), field), \
	}

/* A table's rows while they are made. */
struct rows {
	struct scope *scope;
	struct arena arena; /* for what they point to; lasts as long as they do */
	struct buffer bytes;
	size_t count, row_size;
	bool overflowed; /* they passed LIMIT_EVIDENCE_BYTES, which fails the query */
};

/* ADD_ROW(rows, .app = app, .job = job) appends one. */
#define ADD_ROW(rows, ...) rows_add(rows, &(struct row){__VA_ARGS__}, sizeof(struct row))
void rows_add(struct rows *rows, const struct row *row, size_t size);

struct builtin_table {
	const char *name;
	void (*fill)(struct rows *rows);
	/* Lists that each end with a zeroed column, so that tables can share some. */
	const struct builtin_column *columns[3];
};

/* The table's column at this place, counted from 0; NULL past the last. */
const struct builtin_column *builtin_column(const struct builtin_table *table, size_t place);

/* The column's value in the cell's row. */
struct value builtin_value(const struct builtin_column *column, const struct cell *cell);

/* For `compute`. As with members, a negative count, and a text that is NULL or empty, are NULL. */
#define NULL_VALUE ((struct value){VALUE_NULL})

static inline struct value count_value(int64_t count)
{
	return count < 0 ? NULL_VALUE : (struct value){VALUE_INTEGER, .integer = count};
}

static inline struct value text_value(const char *text)
{
	return text && *text ? (struct value){VALUE_TEXT, .text = span_of(text)} : NULL_VALUE;
}

#endif
