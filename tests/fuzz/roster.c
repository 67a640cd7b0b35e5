/* Any bytes as a roster, and as overrides, for a small class. */
#include "lms/roster.h"
#include "class/overrides.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct step step = {1, "hot", .max_score = 10};
	struct rubric rubric = {.steps = {&step, 1}, .max_score = 10};
	struct student rows[] = {{"kim", "kim"},
	                         {"kim", "kim_1", LMS_CANVAS, "1"},
	                         {"lee", "lee_2", LMS_MOODLE, "2"}};
	students class = {rows, COUNT_OF(rows)};
	struct file file = file_in_memory("list.csv", (struct span){(const char *)data, size});
	struct roster_options options = {
		.column = size % 2 ? "lab" : NULL, .max_score = 10, .output = "roster.csv"};
	struct arena arena = {0};
	struct buffer said = {0};
	struct message why;
	roster_load(&arena, &file, &options, &class, &why);
	overrides_finish(overrides_load(&arena, &file, NULL, &rubric, &class, &why), &class, &said,
	                 LANG_EN);
	buffer_free(&said);
	arena_free(&arena);
	return 0;
}
