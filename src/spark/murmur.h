/* Spark's hash partitioning: Murmur3 x86-32, each column's hash being the seed of the next. */
#ifndef SPARK_MURMUR_H
#define SPARK_MURMUR_H

#include <stdint.h>

#include "table/value.h"

/* Of the first column. A null leaves the seed as it is. */
enum { MURMUR_SEED = 42 };

uint32_t murmur_int(int32_t value, uint32_t seed);
uint32_t murmur_long(int64_t value, uint32_t seed);
uint32_t murmur_double(double value, uint32_t seed);
uint32_t murmur_text(struct span text, uint32_t seed);

/* Any value that is held as table/value.h says, but not a nested one. */
uint32_t murmur_value(const struct value *value, const struct type *type, uint32_t seed);

/* Spark's pmod(hash, count), with the hash read as signed. */
size_t murmur_partition(uint32_t hash, size_t count);

#endif
