#include "base/json.h"

#include "base/points.h"
#include "base/text.h"

cJSON *json_parse(struct span text, size_t *error_offset)
{
	/* cJSON before 1.7.18 can read one byte past the length that it is given. */
	struct buffer copy = {0};
	buffer_add(&copy, text);
	const char *end = buffer_text(&copy);
	cJSON *value = cJSON_ParseWithLengthOpts(copy.data, copy.size, &end, false);
	*error_offset = (size_t)(end - copy.data);
	buffer_free(&copy);
	struct span rest = text_trim(span_after(text, *error_offset));
	if (!value || rest.size == 0)
		return value;
	*error_offset = (size_t)(rest.data - text.data);
	cJSON_Delete(value);
	return NULL;
}

const char *json_text(struct arena *arena, const cJSON *object, const char *key)
{
	const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
	return text ? arena_text(arena, text) : NULL;
}

cJSON *json_integer(int64_t integer)
{
	return allocated(cJSON_CreateRaw(PLAIN(integer)));
}

void json_add_integer(cJSON *object, const char *key, int64_t integer)
{
	cJSON_AddItemToObject(object, key, json_integer(integer));
}

void json_add_points(cJSON *object, const char *key, int64_t hundredths)
{
	cJSON_AddRawToObject(object, key, POINTS(hundredths));
}

cJSON *json_push_object(cJSON *array)
{
	cJSON *object = allocated(cJSON_CreateObject());
	cJSON_AddItemToArray(array, object);
	return object;
}

void json_finish(struct buffer *out, cJSON *document)
{
	char *text = allocated(cJSON_PrintUnformatted(document));
	buffer_puts(out, text);
	buffer_putc(out, '\n');
	cJSON_free(text);
	cJSON_Delete(document);
}
