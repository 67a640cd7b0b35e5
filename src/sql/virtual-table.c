/* SQLite builds no index on a virtual table, so joins by equal columns use hash-index.h. */
#include "sql/virtual-table.h"

#include <stdlib.h>

#include "sql/hash-index.h"
#include "sql/row-order.h"

enum {
	INDEXABLE_COLUMNS = 31, /* a set of them is the bits of an int */
	FEWEST_INDEXED_ROWS = 8,
};

struct index {
	int columns;
	const struct hash_index *rows;
};

struct virtual_table {
	/* Its rows are either a table's, or those that `builtin` makes when they are wanted. */
	struct table table;
	const struct builtin_table *builtin;
	struct rows rows;
	bool filled;

	struct arena arena;
	char *declaration;
	enum column_type *types;
	const struct builtin_column **columns;

	/* These two are in the arena of `rows`, and dropped with them. */
	VEC(struct index) indexes;
	const uint32_t **orders; /* for each column, from row_order, once a query has needed one */
};

struct connection {
	sqlite3_vtab base;
	struct virtual_table *table;
};

struct cursor {
	sqlite3_vtab_cursor base;
	struct virtual_table *table;
	const struct hash_index *index; /* NULL in a scan of all rows */
	uint32_t hash;
	const uint32_t *order; /* of such a scan, or NULL for the table's own */
	size_t row;            /* from 1 */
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

static size_t row_count(const struct virtual_table *table)
{
	return table->builtin ? table->rows.count : table->table.rows;
}

static struct value builtin_at(const struct virtual_table *table, size_t row, int column,
                               struct arena *scratch)
{
	const void *bytes = table->rows.bytes.data + (row - 1) * table->rows.row_size;
	return builtin_value(table->columns[column],
	                     &(struct cell){table->rows.scope, bytes, scratch});
}

static uint32_t hash_at(const struct virtual_table *table, size_t row, int column,
                        struct arena *scratch)
{
	if (!table->builtin)
		return hash_index_hash(&table_row(&table->table, row - 1)[column]);
	struct value value = builtin_at(table, row, column, scratch);
	return hash_index_hash(&value);
}

static const struct hash_index *index_on(struct virtual_table *table, int columns)
{
	EACH (index, table->indexes)
		if (index->columns == columns)
			return index->rows;
	struct arena scratch = {0};
	struct hash_index *index = hash_index_new(&table->rows.arena, row_count(table));
	for (size_t row = row_count(table); row > 0; row--) {
		uint32_t hash = 0;
		for (unsigned left = (unsigned)columns; left; left &= left - 1)
			hash += hash_at(table, row, __builtin_ctz(left), &scratch);
		hash_index_add(index, row, hash);
	}
	arena_free(&scratch);
	*VEC_PUSH(&table->rows.arena, &table->indexes) = (struct index){columns, index};
	return index;
}

static const uint32_t *order_by(struct virtual_table *table, size_t column)
{
	struct arena *arena = &table->rows.arena;
	if (!table->orders)
		table->orders = arena_array(arena, table->table.columns, sizeof(*table->orders));
	if (!table->orders[column])
		table->orders[column] = row_order(arena, &table->table, column);
	return table->orders[column];
}

static void declare(struct virtual_table *table, const char *const *names, size_t count)
{
	static const char *const affinities[] = {[COLUMN_NUMBER] = "NUMERIC",
	                                         [COLUMN_FLAG] = "NUMERIC",
	                                         [COLUMN_TEXT] = "TEXT",
	                                         [COLUMN_ANY] = ""};
	sqlite3_str *text = sqlite3_str_new(NULL);
	for (size_t i = 0; i < count; i++)
		sqlite3_str_appendf(text, "%s\"%w\" %s", i ? "," : "CREATE TABLE x(", names[i],
		                    affinities[table->types[i]]);
	sqlite3_str_appendall(text, ")");
	table->declaration = allocated(sqlite3_str_finish(text));
}

static void declare_builtin(struct virtual_table *table)
{
	size_t count = 0;
	while (builtin_column(table->builtin, count))
		count++;
	const char **names = arena_array(&table->arena, count, sizeof(*names));
	table->types = arena_array(&table->arena, count, sizeof(*table->types));
	table->columns = arena_array(&table->arena, count, sizeof(const struct builtin_column *));
	for (size_t i = 0; i < count; i++) {
		table->columns[i] = builtin_column(table->builtin, i);
		table->types[i] = table->columns[i]->type;
		names[i] = table->columns[i]->name;
	}
	declare(table, names, count);
}

static int on_connect(sqlite3 *db, void *context, int count, const char *const *arguments,
                      sqlite3_vtab **base, char **error)
{
	(void)count, (void)arguments;
	struct virtual_table *table = context;
	if (!table->declaration)
		declare_builtin(table);
	int status = sqlite3_declare_vtab(db, table->declaration);
	if (status != SQLITE_OK) {
		*error = sqlite3_mprintf("%s", sqlite3_errmsg(db));
		return status;
	}
	struct connection *connection = xmalloc(sizeof(*connection));
	*connection = (struct connection){.table = table};
	*base = &connection->base;
	return SQLITE_OK;
}

static int on_disconnect(sqlite3_vtab *base)
{
	free(base);
	return SQLITE_OK;
}

/*
 * The plan's number is the set of columns to look rows up by; or, negated, the place from 1 of the
 * column to order all by. The costs are those that SQLite assumes of a table of unknown size.
 */
static int on_best_index(sqlite3_vtab *base, sqlite3_index_info *plan)
{
	const struct virtual_table *table = ((struct connection *)base)->table;
	int arguments = 0;
	for (int i = 0; i < plan->nConstraint; i++) {
		const struct sqlite3_index_constraint *term = &plan->aConstraint[i];
		bool equality = term->op == SQLITE_INDEX_CONSTRAINT_EQ ||
		                term->op == SQLITE_INDEX_CONSTRAINT_IS;
		if (!term->usable || !equality || term->iColumn < 0 ||
		    term->iColumn >= INDEXABLE_COLUMNS || plan->idxNum >> term->iColumn & 1 ||
		    (table->builtin && table->columns[term->iColumn]->costly))
			continue;
		plan->idxNum |= 1 << term->iColumn;
		plan->aConstraintUsage[i].argvIndex = ++arguments;
	}
	const struct sqlite3_index_orderby *key = plan->aOrderBy;
	plan->orderByConsumed = !arguments && !table->builtin && plan->nOrderBy == 1 &&
	                        !key->desc && key->iColumn >= 0 &&
	                        table->types[key->iColumn] == COLUMN_TEXT;
	if (plan->orderByConsumed)
		plan->idxNum = -1 - key->iColumn;
	plan->estimatedRows = arguments ? 1 + 20 / arguments : 1 << 20;
	plan->estimatedCost = (double)plan->estimatedRows;
	return SQLITE_OK;
}

static int on_open(sqlite3_vtab *connection, sqlite3_vtab_cursor **base)
{
	struct virtual_table *table = ((struct connection *)connection)->table;
	if (table->builtin && table->rows.scope && !table->filled)
		table->builtin->fill(&table->rows);
	table->filled = true;
	if (table->rows.overflowed)
		return SQLITE_NOMEM;
	struct cursor *cursor = xmalloc(sizeof(*cursor));
	*cursor = (struct cursor){.table = table};
	*base = &cursor->base;
	return SQLITE_OK;
}

static int on_close(sqlite3_vtab_cursor *base)
{
	free(base);
	return SQLITE_OK;
}

static int on_next(sqlite3_vtab_cursor *base)
{
	struct cursor *cursor = (struct cursor *)base;
	if (cursor->index)
		cursor->row = hash_index_next(cursor->index, cursor->hash, cursor->row);
	else
		cursor->row = cursor->order ? cursor->order[cursor->row] : cursor->row + 1;
	return SQLITE_OK;
}

static int on_filter(sqlite3_vtab_cursor *base, int plan, const char *unused, int count,
                     sqlite3_value **values)
{
	(void)unused;
	struct cursor *cursor = (struct cursor *)base;
	bool indexed = count && row_count(cursor->table) >= FEWEST_INDEXED_ROWS;
	cursor->index = indexed ? index_on(cursor->table, plan) : NULL;
	cursor->order = plan < 0 ? order_by(cursor->table, (size_t)(-1 - plan)) : NULL;
	cursor->row = 0;
	cursor->hash = 0;
	for (int i = 0; indexed && i < count; i++) {
		struct value wanted = value_from_sql(values[i]);
		cursor->hash += hash_index_hash(&wanted);
	}
	return on_next(base);
}

static int on_eof(sqlite3_vtab_cursor *base)
{
	const struct cursor *cursor = (struct cursor *)base;
	return cursor->row == 0 || cursor->row > row_count(cursor->table);
}

/* Sets the result to what SQLite would have stored under the column's affinity. */
static inline void set_result(sqlite3_context *out, const struct value *value,
                              enum column_type type, sqlite3_destructor_type keeping)
{
	int64_t whole = 0;
	if (value->type == VALUE_NULL) {
		sqlite3_result_null(out);
	} else if (value->type == VALUE_TEXT) {
		sqlite3_result_text64(out, value->text.size ? value->text.data : "",
		                      value->text.size, keeping, SQLITE_UTF8);
	} else if (type == COLUMN_TEXT) {
		char digits[NUMBER_SIZE];
		struct span text = value_text(value, digits);
		sqlite3_result_text64(out, text.data, text.size, SQLITE_TRANSIENT, SQLITE_UTF8);
	} else if (value->type == VALUE_INTEGER) {
		sqlite3_result_int64(out, value->integer);
	} else if (number_whole(value->real, &whole)) {
		sqlite3_result_int64(out, whole);
	} else {
		sqlite3_result_double(out, value->real);
	}
}

static int on_column(sqlite3_vtab_cursor *base, sqlite3_context *out, int column)
{
	const struct cursor *cursor = (struct cursor *)base;
	const struct virtual_table *table = cursor->table;
	if (!table->builtin) {
		set_result(out, &table_row(&table->table, cursor->row - 1)[column],
		           table->types[column], SQLITE_STATIC);
		return SQLITE_OK;
	}
	struct arena scratch = {0};
	struct value value = builtin_at(table, cursor->row, column, &scratch);
	set_result(out, &value, table->types[column],
	           scratch.size ? SQLITE_TRANSIENT : SQLITE_STATIC);
	if (scratch.size)
		arena_free(&scratch);
	return SQLITE_OK;
}

static int on_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *rowid)
{
	*rowid = (sqlite3_int64)((struct cursor *)base)->row;
	return SQLITE_OK;
}

void virtual_table_reset(struct virtual_table *table, struct scope *scope)
{
	arena_free(&table->rows.arena);
	buffer_free(&table->rows.bytes);
	table->rows = (struct rows){.scope = scope};
	table->table.rows = 0;
	table->filled = false;
	memset(&table->indexes, 0, sizeof(table->indexes));
	table->orders = NULL;
}

void virtual_table_free(struct virtual_table *table)
{
	virtual_table_reset(table, NULL);
	sqlite3_free(table->declaration);
	arena_free(&table->arena);
	free(table);
}

static bool holds_text(const struct table *table, size_t column)
{
	for (size_t row = 0; row < table->rows; row++)
		if (table_row(table, row)[column].type == VALUE_TEXT)
			return true;
	return false;
}

struct virtual_table *virtual_table_of(const struct table *cells)
{
	struct virtual_table *table = xmalloc(sizeof(*table));
	*table = (struct virtual_table){.table = *cells};
	table->types = arena_array(&table->arena, cells->columns, sizeof(*table->types));
	for (size_t i = 0; i < cells->columns; i++)
		table->types[i] = holds_text(cells, i) ? COLUMN_TEXT : COLUMN_NUMBER;
	declare(table, cells->names, cells->columns);
	return table;
}

bool virtual_table_refill(struct virtual_table *table, const struct table *cells)
{
	struct virtual_table *other = virtual_table_of(cells);
	bool alike = strcmp(table->declaration, other->declaration) == 0;
	virtual_table_free(other);
	if (alike) {
		virtual_table_reset(table, NULL);
		table->table = *cells;
	}
	return alike;
}

struct virtual_table *virtual_table_of_builtin(const struct builtin_table *builtin)
{
	struct virtual_table *table = xmalloc(sizeof(*table));
	*table = (struct virtual_table){.builtin = builtin};
	return table;
}

static void release(void *table)
{
	virtual_table_free(table);
}

void virtual_table_register(sqlite3 *db, const char *name, struct virtual_table *table)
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
	if (sqlite3_create_module_v2(db, name, table ? &module : NULL, table,
	                             table && !table->builtin ? release : NULL) != SQLITE_OK)
		die("out of memory");
}
