/*
 * A virtual table. SQLite builds no index on those, so a join by equal columns is served from a
 * hash index made here. It only proposes rows, and SQLite still tests each one.
 */
#include "sql/virtual-table.h"

#include <stdlib.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/text.h"

enum { INDEXABLE_COLUMNS = 31 };

/* Rows count from 1 here, as rowids do, and 0 is none. */
struct link {
	uint32_t hash;
	uint32_t next; /* row in the same bucket */
};

struct index {
	int columns; /* a bit for each */
	size_t mask;
	uint32_t *buckets;
	struct link *links; /* by row */
};

struct lent {
	struct arena arena;
	struct table table;
	bool *textual; /* for each column */
	char *declaration;
	VEC(const struct index *) indexes;
};

struct connection {
	sqlite3_vtab base;
	struct lent *lent;
};

struct cursor {
	sqlite3_vtab_cursor base;
	struct lent *lent;
	const struct index *index; /* NULL in a scan of all rows */
	uint32_t hash;
	size_t row;
};

struct value value_from_sql(sqlite3_value *value)
{
	switch (sqlite3_value_type(value)) {
	case SQLITE_NULL:
		return (struct value){VALUE_NULL};
	case SQLITE_INTEGER:
		return (struct value){VALUE_INTEGER, .integer = sqlite3_value_int64(value)};
	case SQLITE_FLOAT:
		return (struct value){VALUE_REAL, .real = sqlite3_value_double(value)};
	default: {
		/* As a blob, because SQLite would copy the text to end it with a NUL. */
		const char *bytes = sqlite3_value_blob(value);
		size_t size = (size_t)sqlite3_value_bytes(value);
		return (struct value){VALUE_TEXT,
		                      .text = {size ? allocated((void *)bytes) : "", size}};
	}
	}
}

static uint32_t hash_integer(int64_t integer)
{
	return (uint32_t)XXH3_64bits(&integer, sizeof(integer));
}

/* Coarse, because SQLite rounds a real on its way to or from text. */
static uint32_t hash_real(double real)
{
	int64_t integer = 0;
	float coarse = (float)real;
	return number_whole(real, &integer) ? hash_integer(integer)
	                                    : (uint32_t)XXH3_64bits(&coarse, sizeof(coarse));
}

static uint32_t hash_text(struct span text)
{
	int64_t integer = 0;
	double real = 0;
	text = text_trim(text);
	if (text.size && text.data[0] <= '9') {
		if (number_integer(text, &integer))
			return hash_integer(integer);
		if (number_real(text, &real))
			return hash_real(real);
	}
	uint64_t hash = 0;
	for (size_t i = 0; i < text.size; i++)
		hash = hash * 131 + (unsigned char)(text.data[i] | ('a' - 'A'));
	return hash_integer((int64_t)hash);
}

/* The same for values that are equal under any affinity or collation: 7, 7.0 and '07 '; A and a. */
static uint32_t hash_value(struct value value)
{
	if (value.type == VALUE_TEXT)
		return hash_text(value.text);
	if (value.type == VALUE_REAL)
		return hash_real(value.real);
	return value.type == VALUE_INTEGER ? hash_integer(value.integer) : 0;
}

/* A row's hash is the sum of its columns', so that SQLite may give their values in any order. */
static void fill_index(struct index *index, const struct table *table)
{
	for (size_t row = table->rows; row > 0; row--) {
		uint32_t hash = 0;
		for (unsigned left = (unsigned)index->columns; left; left &= left - 1)
			hash += hash_value(table_row(table, row - 1)[__builtin_ctz(left)]);
		index->links[row] = (struct link){hash, index->buckets[hash & index->mask]};
		index->buckets[hash & index->mask] = (uint32_t)row;
	}
}

static const struct index *index_on(struct lent *lent, int columns)
{
	EACH (index, lent->indexes)
		if ((*index)->columns == columns)
			return *index;
	struct arena *arena = &lent->arena;
	size_t buckets = 1;
	while (buckets < lent->table.rows)
		buckets *= 2;
	struct index *index = ARENA_NEW(arena, struct index);
	*index = (struct index){columns, buckets - 1, arena_array(arena, buckets, sizeof(uint32_t)),
	                        arena_array(arena, lent->table.rows + 1, sizeof(struct link))};
	fill_index(index, &lent->table);
	return *VEC_PUSH(arena, &lent->indexes) = index;
}

static int on_connect(sqlite3 *db, void *context, int count, const char *const *arguments,
                      sqlite3_vtab **table, char **error)
{
	(void)count, (void)arguments;
	struct lent *lent = context;
	int status = sqlite3_declare_vtab(db, lent->declaration);
	if (status != SQLITE_OK) {
		*error = sqlite3_mprintf("%s", sqlite3_errmsg(db));
		return status;
	}
	struct connection *connection = xmalloc(sizeof(*connection));
	*connection = (struct connection){.lent = lent};
	*table = &connection->base;
	return SQLITE_OK;
}

static int on_disconnect(sqlite3_vtab *table)
{
	free(table);
	return SQLITE_OK;
}

/* The costs are those that SQLite assumes of a table whose size it doesn't know. */
static int on_best_index(sqlite3_vtab *table, sqlite3_index_info *plan)
{
	(void)table;
	int arguments = 0;
	for (int i = 0; i < plan->nConstraint; i++) {
		const struct sqlite3_index_constraint *term = &plan->aConstraint[i];
		bool equality = term->op == SQLITE_INDEX_CONSTRAINT_EQ ||
		                term->op == SQLITE_INDEX_CONSTRAINT_IS;
		if (!term->usable || !equality || term->iColumn < 0 ||
		    term->iColumn >= INDEXABLE_COLUMNS || plan->idxNum >> term->iColumn & 1)
			continue;
		plan->idxNum |= 1 << term->iColumn;
		plan->aConstraintUsage[i].argvIndex = ++arguments;
	}
	plan->estimatedRows = arguments ? 1 + 20 / arguments : 1 << 20;
	plan->estimatedCost = (double)plan->estimatedRows;
	return SQLITE_OK;
}

static int on_open(sqlite3_vtab *table, sqlite3_vtab_cursor **base)
{
	struct cursor *cursor = xmalloc(sizeof(*cursor));
	*cursor = (struct cursor){.lent = ((struct connection *)table)->lent};
	*base = &cursor->base;
	return SQLITE_OK;
}

static int on_close(sqlite3_vtab_cursor *base)
{
	free(base);
	return SQLITE_OK;
}

/* Moves to the first row of the bucket, from this one on, that has the wanted hash. */
static void follow_links(struct cursor *cursor, size_t row)
{
	const struct link *links = cursor->index->links;
	while (row && links[row].hash != cursor->hash)
		row = links[row].next;
	cursor->row = row;
}

static int on_filter(sqlite3_vtab_cursor *base, int columns, const char *unused, int count,
                     sqlite3_value **values)
{
	(void)unused;
	struct cursor *cursor = (struct cursor *)base;
	const struct index *index = cursor->index = count ? index_on(cursor->lent, columns) : NULL;
	cursor->row = 1;
	cursor->hash = 0;
	for (int i = 0; i < count; i++)
		cursor->hash += hash_value(value_from_sql(values[i]));
	if (index)
		follow_links(cursor, index->buckets[cursor->hash & index->mask]);
	return SQLITE_OK;
}

static int on_next(sqlite3_vtab_cursor *base)
{
	struct cursor *cursor = (struct cursor *)base;
	if (cursor->index)
		follow_links(cursor, cursor->index->links[cursor->row].next);
	else
		cursor->row++;
	return SQLITE_OK;
}

static int on_eof(sqlite3_vtab_cursor *base)
{
	const struct cursor *cursor = (struct cursor *)base;
	return cursor->row == 0 || cursor->row > cursor->lent->table.rows;
}

/* Gives what SQLite would have stored under the column's affinity. */
static int on_column(sqlite3_vtab_cursor *base, sqlite3_context *out, int column)
{
	const struct cursor *cursor = (struct cursor *)base;
	struct value cell = table_row(&cursor->lent->table, cursor->row - 1)[column];
	char digits[NUMBER_SIZE];
	if (cell.type == VALUE_NULL) {
		sqlite3_result_null(out);
	} else if (cursor->lent->textual[column]) {
		struct span text = value_text(&cell, digits);
		sqlite3_result_text(out, text.data, (int)text.size,
		                    cell.type == VALUE_TEXT ? SQLITE_STATIC : SQLITE_TRANSIENT);
	} else if (cell.type == VALUE_INTEGER || number_whole(cell.real, &cell.integer)) {
		sqlite3_result_int64(out, cell.integer);
	} else {
		sqlite3_result_double(out, cell.real);
	}
	return SQLITE_OK;
}

static int on_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *rowid)
{
	*rowid = (sqlite3_int64)((struct cursor *)base)->row;
	return SQLITE_OK;
}

static bool holds_text(const struct table *table, size_t column)
{
	for (size_t row = 0; row < table->rows; row++)
		if (table_row(table, row)[column].type == VALUE_TEXT)
			return true;
	return false;
}

static void virtual_table_free(void *context)
{
	struct lent *lent = context;
	sqlite3_free(lent->declaration);
	arena_free(&lent->arena);
	free(lent);
}

void virtual_table_register(sqlite3 *db, const char *name, const struct table *table)
{
	static const sqlite3_module module = {
		.xConnect = on_connect,
		.xDisconnect = on_disconnect,
		.xBestIndex = on_best_index,
		.xOpen = on_open,
		.xClose = on_close,
		.xFilter = on_filter,
		.xNext = on_next,
		.xEof = on_eof,
		.xColumn = on_column,
		.xRowid = on_rowid,
	};
	struct lent *lent = xmalloc(sizeof(*lent));
	*lent = (struct lent){.table = *table};
	lent->textual = arena_array(&lent->arena, table->columns, sizeof(bool));
	sqlite3_str *text = sqlite3_str_new(NULL);
	for (size_t i = 0; i < table->columns; i++) {
		lent->textual[i] = holds_text(table, i);
		sqlite3_str_appendf(text, "%s\"%w\" %s", i ? "," : "CREATE TABLE x(",
		                    table->names[i], lent->textual[i] ? "TEXT" : "NUMERIC");
	}
	sqlite3_str_appendall(text, ")");
	lent->declaration = allocated(sqlite3_str_finish(text));
	if (sqlite3_create_module_v2(db, name, &module, lent, virtual_table_free) != SQLITE_OK)
		die("out of memory");
}

void virtual_table_withdraw(sqlite3 *db, const char *name)
{
	sqlite3_create_module(db, name, NULL, NULL);
}
