/* Any bytes as a roster, and as overrides, for a small class; and as a rule for lateness. */
#include "class/late.h"
#include "lms/platform.h"

extern const struct platform canvas_platform, moodle_platform;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct check check = {.id = "table", .points = 10};
	struct step step = {1, "hot", .checks = {&check, 1}, .max_score = 10};
	struct rubric rubric = {.steps = {&step, 1}, .max_score = 10};
	struct student rows[] = {
		{"kim", "kim", &plain_platform, NULL, "kim", .timing.handed_in.known = true},
		{"kim", "kim_1", &canvas_platform, "1", "kim", .scored = true},
		{"lee", "lee_2", &moodle_platform, "2", "lee", .scored = true}};
	students class = {rows, COUNT_OF(rows)};
	struct file file = file_in_memory("list.csv", (struct span){(const char *)data, size});
	struct roster_options options = {.column = size % 2 ? "lab" : NULL, .max_score = 10};
	struct arena arena = {0};
	struct buffer written = {0};
	struct message why;
	notices told = {0};

	struct entry entry = platform_read_name(&arena, &file, "lee_2_assignsubmission_file");
	entries download = {&entry, 1};
	struct roster *roster = roster_read(&arena, &file, &options, &download, &why);
	if (roster) {
		platform_read_download(&arena, &download, roster, &why);
		roster_match(&arena, roster, &class);
		roster_fill(&arena, roster, &written, &told);
	}
	struct overrides overrides = {0};
	if (!overrides_read(&arena, &overrides, &file, NULL, &rubric, &class, &(students){0}, &why))
		overrides.count = 0;
	overrides_finish(&arena, &overrides, &class, &told);
	struct late_policy policy;
	const char *due = "1960-01-01T00:00Z";
	if (late_read(due, arena_span(&arena, (struct span){file.bytes, size}), &policy, &why) ||
	    late_read(due, "1%/hour", &policy, &why))
		late_penalties(&(struct late_run){&arena, &policy, &overrides, 10, LANG_EN, &told},
		               &class, &why);
	buffer_free(&written);
	arena_free(&arena);
	return 0;
}
