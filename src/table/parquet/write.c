#include "table/parquet/write.h"

#include <assert.h>
#include <stdlib.h>

#include "table/parquet/thrift.h"
#include "table/parquet/values.h"

#define MAGIC "PAR1"

enum { PAGE_ROWS = 16384, INT32_DIGITS = 9, INT64_DIGITS = 18 };

/* The numbers of parquet.thrift. Those of fields stand beside their names below. */
enum { DATA_PAGE = 0, UNCOMPRESSED = 0, OPTIONAL_COLUMN = 1 };
enum { AS_STORED = -1, AS_UTF8 = 0, AS_DECIMAL = 5, AS_DATE = 6, AS_MICROS = 10 };

struct written_type {
	enum physical_type physical;
	int converted;
};

static struct written_type storage_of(const struct type *type)
{
	static const struct written_type storages[] = {
		[TYPE_BOOLEAN] = {PHYSICAL_BOOLEAN, AS_STORED},
		[TYPE_INT] = {PHYSICAL_INT32, AS_STORED},
		[TYPE_LONG] = {PHYSICAL_INT64, AS_STORED},
		[TYPE_FLOAT] = {PHYSICAL_FLOAT, AS_STORED},
		[TYPE_DOUBLE] = {PHYSICAL_DOUBLE, AS_STORED},
		[TYPE_DECIMAL] = {PHYSICAL_INT64, AS_DECIMAL},
		[TYPE_DATE] = {PHYSICAL_INT32, AS_DATE},
		[TYPE_TIMESTAMP] = {PHYSICAL_INT64, AS_MICROS},
		[TYPE_STRING] = {PHYSICAL_BYTES, AS_UTF8},
		[TYPE_BINARY] = {PHYSICAL_BYTES, AS_STORED},
	};
	assert(parquet_can_write(type));
	if (type->kind == TYPE_DECIMAL && type->precision <= INT32_DIGITS)
		return (struct written_type){PHYSICAL_INT32, AS_DECIMAL};
	return storages[type->kind];
}

bool parquet_can_write(const struct type *type)
{
	return type->kind != TYPE_UNKNOWN && !type_is_nested(type) &&
	       (type->kind != TYPE_DECIMAL ||
	        (type->precision > 0 && type->precision <= INT64_DIGITS));
}

static void put_little_endian(struct buffer *out, uint64_t bits, int bytes)
{
	for (int i = 0; i < bytes; i++)
		buffer_putc(out, (char)(bits >> 8 * i));
}

static void put_varint(struct buffer *out, uint64_t number)
{
	for (; number >= 0x80; number >>= 7)
		buffer_putc(out, (char)(number | 0x80));
	buffer_putc(out, (char)number);
}

/* Thrift's long form of a field's header, which needs no memory of the field before. */
static void put_field(struct buffer *out, int id, enum thrift_type type)
{
	buffer_putc(out, (char)type);
	put_varint(out, 2 * (uint64_t)id);
}

/* No number here is negative, so its zigzag form is its double. */
static void put_number(struct buffer *out, int id, enum thrift_type type, uint64_t number)
{
	put_field(out, id, type);
	put_varint(out, 2 * number);
}

static void put_string(struct buffer *out, const char *text)
{
	put_varint(out, strlen(text));
	buffer_puts(out, text);
}

static void begin_list(struct buffer *out, int id, enum thrift_type of, size_t count)
{
	enum { SIZE_FOLLOWS = 0xF0 };
	put_field(out, id, THRIFT_LIST);
	buffer_putc(out, (char)(SIZE_FOLLOWS | of));
	put_varint(out, count);
}

/* Appends the bit with this index in its run; every eighth begins a byte. */
static void put_bit(struct buffer *out, size_t index, bool set)
{
	if (index % 8 == 0)
		buffer_putc(out, 0);
	out->data[out->size - 1] = (char)(out->data[out->size - 1] | set << index % 8);
}

static void put_value(struct buffer *out, enum physical_type physical, const struct value *value,
                      size_t index)
{
	union {
		float real;
		uint32_t bits;
	} single;
	switch (physical) {
	case PHYSICAL_BOOLEAN:
		put_bit(out, index, value->integer);
		break;
	case PHYSICAL_FLOAT:
		single.real = (float)value->real;
		put_little_endian(out, single.bits, 4);
		break;
	case PHYSICAL_BYTES:
		put_little_endian(out, value->text.size, 4);
		buffer_add(out, value->text);
		break;
	default: /* a double shares its bits with `integer` */
		put_little_endian(out, (uint64_t)value->integer,
		                  physical == PHYSICAL_INT32 ? 4 : 8);
	}
}

/* Which rows have a value, as one bit-packed run; then those values. */
static void put_page_body(struct buffer *out, const struct table *rows, size_t column)
{
	enum physical_type physical = storage_of(&rows->types[column]).physical;
	struct buffer levels = {0};
	put_varint(&levels, (rows->rows + 7) / 8 << 1 | 1);
	for (size_t i = 0; i < rows->rows; i++)
		put_bit(&levels, i, table_row(rows, i)[column].type != VALUE_NULL);
	put_little_endian(out, levels.size, 4);
	buffer_add(out, buffer_span(&levels));
	buffer_free(&levels);
	for (size_t i = 0, written = 0; i < rows->rows; i++)
		if (table_row(rows, i)[column].type != VALUE_NULL)
			put_value(out, physical, &table_row(rows, i)[column], written++);
}

static void put_page(struct buffer *out, const struct table *rows, size_t column)
{
	struct buffer body = {0};
	put_page_body(&body, rows, column);
	put_number(out, 1 /* type */, THRIFT_I32, DATA_PAGE);
	put_number(out, 2 /* uncompressed_page_size */, THRIFT_I32, body.size);
	put_number(out, 3 /* compressed_page_size */, THRIFT_I32, body.size);
	put_field(out, 5 /* data_page_header */, THRIFT_STRUCT);
	put_number(out, 1 /* num_values */, THRIFT_I32, rows->rows);
	put_number(out, 2 /* encoding */, THRIFT_I32, ENCODING_PLAIN);
	put_number(out, 3 /* definition_level_encoding */, THRIFT_I32, ENCODING_RLE);
	put_number(out, 4 /* repetition_level_encoding */, THRIFT_I32, ENCODING_RLE);
	buffer_putc(out, THRIFT_STOP);
	buffer_putc(out, THRIFT_STOP);
	buffer_add(out, buffer_span(&body));
	buffer_free(&body);
}

static void put_schema(struct buffer *out, const struct table *table)
{
	begin_list(out, 2 /* schema */, THRIFT_STRUCT, 1 + table->columns);
	put_field(out, 4 /* name */, THRIFT_BINARY);
	put_string(out, "schema");
	put_number(out, 5 /* num_children */, THRIFT_I32, table->columns);
	buffer_putc(out, THRIFT_STOP);
	for (size_t i = 0; i < table->columns; i++) {
		const struct type *type = &table->types[i];
		struct written_type storage = storage_of(type);
		put_number(out, 1 /* type */, THRIFT_I32, storage.physical);
		put_number(out, 3 /* repetition_type */, THRIFT_I32, OPTIONAL_COLUMN);
		put_field(out, 4 /* name */, THRIFT_BINARY);
		put_string(out, table->names[i]);
		if (storage.converted != AS_STORED)
			put_number(out, 6 /* converted_type */, THRIFT_I32,
			           (uint64_t)storage.converted);
		if (storage.converted == AS_DECIMAL) {
			put_number(out, 7 /* scale */, THRIFT_I32, (uint64_t)type->scale);
			put_number(out, 8 /* precision */, THRIFT_I32, (uint64_t)type->precision);
		}
		buffer_putc(out, THRIFT_STOP);
	}
}

static void put_chunk(struct buffer *out, const struct table *table, size_t column, size_t start,
                      size_t end)
{
	put_number(out, 2 /* file_offset */, THRIFT_I64, start);
	put_field(out, 3 /* meta_data */, THRIFT_STRUCT);
	put_number(out, 1 /* type */, THRIFT_I32, storage_of(&table->types[column]).physical);
	begin_list(out, 2 /* encodings */, THRIFT_I32, 2);
	put_varint(out, 2 * (uint64_t)ENCODING_PLAIN);
	put_varint(out, 2 * (uint64_t)ENCODING_RLE);
	begin_list(out, 3 /* path_in_schema */, THRIFT_BINARY, 1);
	put_string(out, table->names[column]);
	put_number(out, 4 /* codec */, THRIFT_I32, UNCOMPRESSED);
	put_number(out, 5 /* num_values */, THRIFT_I64, table->rows);
	put_number(out, 6 /* total_uncompressed_size */, THRIFT_I64, end - start);
	put_number(out, 7 /* total_compressed_size */, THRIFT_I64, end - start);
	put_number(out, 9 /* data_page_offset */, THRIFT_I64, start);
	buffer_putc(out, THRIFT_STOP);
	buffer_putc(out, THRIFT_STOP);
}

/* `starts` has where each column's pages begin, and then where the last column's end. */
static void put_footer(struct buffer *out, const struct table *table, const size_t *starts)
{
	put_number(out, 1 /* version */, THRIFT_I32, 1);
	put_schema(out, table);
	put_number(out, 3 /* num_rows */, THRIFT_I64, table->rows);
	begin_list(out, 4 /* row_groups */, THRIFT_STRUCT, 1);
	begin_list(out, 1 /* columns */, THRIFT_STRUCT, table->columns);
	for (size_t i = 0; i < table->columns; i++)
		put_chunk(out, table, i, starts[i], starts[i + 1]);
	put_number(out, 2 /* total_byte_size */, THRIFT_I64, starts[table->columns] - starts[0]);
	put_number(out, 3 /* num_rows */, THRIFT_I64, table->rows);
	buffer_putc(out, THRIFT_STOP);
	/* Spark's reader warns of a writer whose name is not in this form. */
	put_field(out, 6 /* created_by */, THRIFT_BINARY);
	put_string(out, "skewgrade version 1.0.0 (build 0)");
	buffer_putc(out, THRIFT_STOP);
}

void parquet_write(struct buffer *out, const struct table *table)
{
	assert(out->size == 0 && table->names && table->types && table->rows > 0);
	size_t *starts = xcalloc(table->columns + 1, sizeof(*starts));
	buffer_puts(out, MAGIC);
	for (size_t column = 0; column < table->columns; column++) {
		starts[column] = out->size;
		for (size_t first = 0; first < table->rows; first += PAGE_ROWS) {
			struct table page = *table;
			page.cells = table_row(table, first);
			page.rows =
				table->rows - first < PAGE_ROWS ? table->rows - first : PAGE_ROWS;
			put_page(out, &page, column);
		}
	}
	size_t footer = starts[table->columns] = out->size;
	put_footer(out, table, starts);
	put_little_endian(out, out->size - footer, 4);
	buffer_puts(out, MAGIC);
	free(starts);
}
