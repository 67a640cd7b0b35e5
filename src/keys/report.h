/* The formats of what `keys` found. */
#ifndef KEYS_REPORT_H
#define KEYS_REPORT_H

#include "keys/keys.h"
#include "report/report.h"

void keys_write_text(struct buffer *out, const struct keys *keys, const struct report_style *style);
void keys_write_json(struct buffer *out, const struct keys *keys);

#endif
