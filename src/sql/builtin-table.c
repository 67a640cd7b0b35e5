#include "sql/builtin-table.h"

#include <assert.h>

#include "base/limits.h"

void rows_add(struct rows *rows, const struct row *row, size_t size)
{
	assert(!rows->count || rows->bytes.size == rows->count * size);
	rows->overflowed |= rows->bytes.size + rows->arena.size > LIMIT_EVIDENCE_BYTES;
	if (rows->overflowed)
		return;
	buffer_add(&rows->bytes, (struct span){(const char *)row, size});
	rows->row_size = size;
	rows->count++;
}

const struct builtin_column *builtin_column(const struct builtin_table *table, size_t place)
{
	for (size_t i = 0; i < COUNT_OF(table->columns) && table->columns[i]; i++)
		for (const struct builtin_column *column = table->columns[i]; column->name;
		     column++)
			if (place-- == 0)
				return column;
	return NULL;
}

struct value builtin_value(const struct builtin_column *column, const struct cell *cell)
{
	if (column->compute)
		return column->compute(cell);
	const char *object;
	memcpy(&object, (const char *)cell->row + column->pointer_offset, sizeof(object));
	if (!object)
		return NULL_VALUE;
	const void *member = object + column->member_offset;
	switch (column->member) {
	case MEMBER_BOOL:
		return count_value(*(const bool *)member);
	case MEMBER_INT:
		return count_value(*(const int *)member);
	case MEMBER_INT64:
		return count_value(*(const int64_t *)member);
	case MEMBER_TIME:
		return *(const int64_t *)member ? count_value(*(const int64_t *)member)
		                                : NULL_VALUE;
	case MEMBER_TEXT:
		return text_value(*(const char *const *)member);
	}
	return NULL_VALUE;
}
