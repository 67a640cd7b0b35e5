#include "table/parquet/header.h"

#include "table/parquet/thrift.h"

/* The numbers of parquet.thrift. */
enum {
	HEADER_TYPE = 1,
	HEADER_SIZE = 2,
	HEADER_STORED_SIZE = 3,
	HEADER_CRC = 4,
	HEADER_DATA = 5,
	HEADER_DICTIONARY = 7,
	HEADER_DATA_V2 = 8,
};
enum { V1_VALUES = 1, V1_ENCODING = 2, V1_DEFINITION_ENCODING = 3, V1_REPETITION_ENCODING = 4 };
enum {
	V2_VALUES = 1,
	V2_ENCODING = 4,
	V2_DEFINITION_SIZE = 5,
	V2_REPETITION_SIZE = 6,
	V2_IS_COMPRESSED = 7,
};

/* A dictionary's header begins as a data page's does. */
static void read_v1(struct cursor *in, bool dictionary, struct page_header *header)
{
	for (struct thrift_field each = {0}; thrift_next(in, &each);)
		if (each.id == V1_VALUES)
			header->values = thrift_count(in, each.type);
		else if (each.id == V1_ENCODING)
			header->encoding = thrift_count(in, each.type);
		else if (each.id == V1_DEFINITION_ENCODING && !dictionary)
			header->definition_encoding = thrift_count(in, each.type);
		else if (each.id == V1_REPETITION_ENCODING && !dictionary)
			header->repetition_encoding = thrift_count(in, each.type);
		else
			thrift_skip(in, each.type);
}

static void read_v2(struct cursor *in, struct page_header *header)
{
	for (struct thrift_field each = {0}; thrift_next(in, &each);)
		if (each.id == V2_VALUES)
			header->values = thrift_count(in, each.type);
		else if (each.id == V2_ENCODING)
			header->encoding = thrift_count(in, each.type);
		else if (each.id == V2_DEFINITION_SIZE)
			header->definition_size = thrift_count(in, each.type);
		else if (each.id == V2_REPETITION_SIZE)
			header->repetition_size = thrift_count(in, each.type);
		else if (each.id == V2_IS_COMPRESSED && each.type == THRIFT_FALSE)
			header->uncompressed = true;
		else
			thrift_skip(in, each.type);
}

struct page_header header_read(struct cursor *in)
{
	struct page_header header = {0};
	for (struct thrift_field each = {0}; thrift_next(in, &each);) {
		bool v1 = each.id == HEADER_DATA || each.id == HEADER_DICTIONARY;
		header.has_crc |= each.id == HEADER_CRC;
		if (each.id == HEADER_TYPE)
			header.type = thrift_count(in, each.type);
		else if (each.id == HEADER_SIZE)
			header.size = thrift_count(in, each.type);
		else if (each.id == HEADER_STORED_SIZE)
			header.stored_size = thrift_count(in, each.type);
		else if (each.id == HEADER_CRC)
			header.crc = (uint32_t)thrift_integer(in, each.type);
		else if (v1 && thrift_struct(in, each.type))
			read_v1(in, each.id == HEADER_DICTIONARY, &header);
		else if (each.id == HEADER_DATA_V2 && thrift_struct(in, each.type))
			read_v2(in, &header);
		else
			thrift_skip(in, each.type);
	}
	return header;
}
