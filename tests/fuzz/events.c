/* An event log, and all that is computed from one. */
#include "explain/report.h"
#include "spark/log.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct file file = file_in_memory("log", (struct span){(const char *)data, size});
	struct app *app = log_read(&(struct log){"log", {&(const struct file *){&file}, 1}});
	EACH (query, app->queries) {
		EACH (node, query->plan->nodes) {
			plan_measure(app, query->plan, node, METRIC_ROWS);
			if (node->kind == NODE_SHUFFLE_JOIN)
				skewjoin_explain(app, query, node);
		}
	}
	struct arena arena = {0};
	struct explanation explanation = {.min_records = 1, .max_skew = 2};
	explain_app(&arena, app, "", &explanation);
	struct buffer out = {0};
	explain_write_text(&out, &explanation, &(struct report_style){.width = 80});
	explain_write_json(&out, &explanation, &(struct report_style){LANG_KO});
	buffer_free(&out);
	arena_free(&arena);
	app_free(app);
	return 0;
}
