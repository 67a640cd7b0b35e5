/* The formats in which a result can be written. A format reads the result and nothing else. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include <time.h>

#include "result/result.h"

/* watch rewrites its status page this often, so that an older page shows that watch has died. */
enum { LIVE_REWRITE_SECONDS = 15 };

struct live_status {
	time_t written;
	bool stopped;
};

struct report_style {
	enum lang lang;
	bool colour;                    /* text only */
	size_t width;                   /* text only, in columns */
	const char *student;            /* HTML only: whose page it is, or NULL */
	const struct live_status *live; /* HTML only: NULL unless it is watch's status page */
};

struct report_format {
	const char *name;
	void (*write)(struct buffer *out, const struct result *result,
	              const struct report_style *style);
	/* What could not be graded. NULL if that belongs on standard error alone. */
	void (*write_error)(struct buffer *out, const struct message *error,
	                    const struct report_style *style);
};

/* Those that local.mk lists, the default first; ended by NULL. */
extern const struct report_format *const report_formats[];
strings report_format_names(struct arena *arena);

extern const struct report_format text_format, json_format, html_format;

#endif
