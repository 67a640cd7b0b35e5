/* An event log, and every value of every table that shows it. */
#include "evidence/tables.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct file file = file_in_memory("log", (struct span){(const char *)data, size});
	struct app *app = log_read(&(struct log){"log", {&(const struct file *){&file}, 1}});
	struct scope scope = {.apps = {&(const struct app *){app}, 1}};
	for (const struct builtin_table *const *table = evidence_tables; *table; table++) {
		struct rows rows = {&scope};
		(*table)->fill(&rows);
		const struct builtin_column *column;
		for (size_t i = 0; (column = builtin_column(*table, i)); i++)
			for (size_t row = 0; row < rows.count; row++)
				builtin_value(
					column,
					&(struct cell){&scope,
				                       (const struct row *)(void *)rows.bytes.data +
				                               row,
				                       &rows.arena});
		buffer_free(&rows.bytes);
		arena_free(&rows.arena);
	}
	app_free(app);
	return 0;
}
