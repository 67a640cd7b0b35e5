#include "keys/report.h"

#include <math.h>

#include "base/json.h"

static void add_count(cJSON *object, const struct key_count *count, const struct type *type)
{
	struct arena arena = {0};
	const struct value *key = &count->key;
	if (key->type == VALUE_NULL)
		cJSON_AddNullToObject(object, "key");
	else if (type_is_number(type) && key->type != VALUE_TEXT &&
	         (key->type != VALUE_REAL || isfinite(key->real)))
		cJSON_AddRawToObject(object, "key", keys_name(&arena, key, type));
	else
		cJSON_AddStringToObject(object, "key", keys_name(&arena, key, type));
	json_add_integer(object, "rows", count->rows);
	arena_free(&arena);
}

static void add_counts(cJSON *object, const char *name, const key_counts *counts,
                       const struct type *type)
{
	cJSON *array = cJSON_AddArrayToObject(object, name);
	EACH (count, *counts)
		add_count(json_push_object(array), count, type);
}

static void add_partitions(cJSON *object, const struct forecast *forecast)
{
	cJSON *array = cJSON_AddArrayToObject(object, "partitions");
	for (size_t i = 0; i < forecast->count; i++)
		cJSON_AddItemToArray(array, json_integer(forecast->rows[i]));
}

static void add_salting(cJSON *document, const char *name, const struct salting *salting)
{
	if (!salting->salts)
		return;
	cJSON *object = cJSON_AddObjectToObject(document, name);
	json_add_integer(object, "salts", (int64_t)salting->salts);
	json_add_integer(object, "copied_rows", salting->copies);
	add_partitions(object, &salting->forecast);
}

static void add_prediction(cJSON *document, const struct keys *keys)
{
	cJSON *largest = cJSON_AddObjectToObject(document, "largest");
	json_add_integer(largest, "partition", (int64_t)keys->forecast.largest);
	add_count(largest, &keys->commonest, &keys->type);
	json_add_integer(document, "null_partition", (int64_t)keys->null_partition);
	add_counts(document, "hot", &keys->hot, &keys->type);
	add_salting(document, "salt", &keys->asked);
	add_salting(document, "recommended", &keys->recommended);
}

static void add_growing(cJSON *document, const struct keys *keys)
{
	cJSON *array = cJSON_AddArrayToObject(document, "growing");
	EACH (growth, keys->growing) {
		cJSON *object = json_push_object(array);
		add_count(object, &growth->now, &keys->type);
		json_add_integer(object, "before", growth->before);
		cJSON_AddBoolToObject(object, "at_most", growth->at_most);
	}
}

void keys_write_json(struct buffer *out, const struct keys *keys)
{
	struct arena arena = {0};
	struct value column = {VALUE_TEXT, .text = span_of(keys->request->column)};
	cJSON *document = allocated(cJSON_CreateObject());
	json_add_integer(document, "format", 1);
	cJSON_AddStringToObject(document, "column",
	                        keys_name(&arena, &column, &(struct type){TYPE_STRING}));
	cJSON_AddStringToObject(document, "type", keys_type_name(&keys->type));
	json_add_integer(document, "rows", keys->rows);
	json_add_integer(document, "nulls", keys->nulls);
	json_add_integer(document, "distinct", (int64_t)keys->distinct);
	add_counts(document, "top", &keys->top, &keys->type);
	add_partitions(document, &keys->forecast);
	if (keys->forecast.count)
		add_prediction(document, keys);
	if (keys->request->since)
		add_growing(document, keys);
	json_finish(out, document);
	arena_free(&arena);
}
