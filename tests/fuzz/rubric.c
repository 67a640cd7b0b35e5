/* Any bytes as a rubric: lint goes on after a fault, and so meets every half-read state. */
#include <assert.h>

#include "checks/kinds.h"
#include "evidence/tables.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct file file = file_in_memory("lab.yaml", (struct span){(const char *)data, size});
	struct arena arena = {0};
	faults found = {0};
	struct rubric *linted = rubric_lint(&file, kinds, evidence_tables, &arena, &found);
	struct rubric *loaded = rubric_load(&file, kinds, evidence_tables, &(struct message){0});
	assert(linted ? loaded != NULL : found.count > 0);
	query_rename_table(&arena, arena_span(&arena, (struct span){(const char *)data, size}),
	                   "found", "rows");
	rubric_free(linted);
	rubric_free(loaded);
	arena_free(&arena);
	return 0;
}
