#include "submission/manifest.h"

#include <stdlib.h>

#include "base/json.h"
#include "data/student-id.h"

#include "result/messages/batch.def"
#include "result/messages/own-data.def"

enum { HASH_DIGITS = 16 };

static struct manifest from_json(struct arena *arena, const cJSON *document)
{
	const cJSON *format = cJSON_GetObjectItemCaseSensitive(document, "format");
	const char *rubric = json_text(arena, document, "rubric");
	const char *hash = json_text(arena, document, "data_hash");
	const char *student = json_text(arena, document, "student");
	if (!cJSON_IsNumber(format) || format->valueint < MANIFEST_FORMAT)
		return (struct manifest){0};
	if (format->valueint > MANIFEST_FORMAT)
		return (struct manifest){format->valueint};
	if (!rubric || !hash || strspn(hash, "0123456789abcdef") != HASH_DIGITS ||
	    hash[HASH_DIGITS])
		return (struct manifest){0};
	return (struct manifest){MANIFEST_FORMAT, rubric, strtoull(hash, NULL, 16),
	                         json_text(arena, document, "workspace"),
	                         student ? student_id(arena, student) : NULL};
}

struct manifest manifest_read(struct arena *arena, const struct file *file)
{
	struct span text;
	struct message ignored;
	if (!file || !file_read_text(arena, file, &text, &ignored))
		return (struct manifest){0};
	cJSON *document = json_parse(text, &(size_t){0});
	struct manifest manifest = from_json(arena, document);
	cJSON_Delete(document);
	return manifest;
}

void manifest_write(struct buffer *out, const struct manifest *manifest)
{
	cJSON *document = allocated(cJSON_CreateObject());
	json_add_integer(document, "format", manifest->format);
	cJSON_AddStringToObject(document, "rubric", manifest->rubric);
	cJSON_AddStringToObject(document, "data_hash", HASH(manifest->data_hash));
	if (manifest->workspace)
		cJSON_AddStringToObject(document, "workspace", manifest->workspace);
	if (manifest->student)
		cJSON_AddStringToObject(document, "student", manifest->student);
	json_finish(out, document);
}

bool manifest_fits(const struct manifest *manifest, const char *rubric, uint64_t data_hash,
                   struct message *why)
{
	if (!manifest->format)
		return true;
	if (manifest->format != MANIFEST_FORMAT)
		return FAIL(why, PACK_TOO_NEW, MANIFEST_NAME, PLAIN(manifest->format));
	if (strcmp(manifest->rubric, rubric) != 0)
		return FAIL(why, PACK_OTHER_RUBRIC, MANIFEST_NAME, manifest->rubric, rubric);
	if (manifest->data_hash != data_hash && manifest->student)
		return FAIL(why, PACK_OTHER_OWN_DATA, manifest->student);
	return manifest->data_hash == data_hash || FAIL(why, PACK_OTHER_DATA, MANIFEST_NAME,
	                                                HASH(manifest->data_hash), HASH(data_hash));
}

bool manifest_is_of(const struct manifest *manifest, const char *student, struct message *why)
{
	if (manifest->format != MANIFEST_FORMAT)
		return true;
	if (!student)
		return !manifest->student || FAIL(why, PACK_HAS_ID, manifest->student);
	if (!manifest->student)
		return FAIL(why, PACK_LACKS_ID);
	return strcmp(manifest->student, student) == 0 ||
	       FAIL(why, PACK_OTHER_STUDENT, manifest->student, student);
}
