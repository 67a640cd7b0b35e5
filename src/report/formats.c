#include "report/report.h"

#define FORMAT(name) extern const struct report_format name##_format;
#include "src/report/formats.inc"
#undef FORMAT

#define FORMAT(name) &name##_format,
const struct report_format *const report_formats[] = {
#include "src/report/formats.inc"
	NULL,
};

strings report_format_names(struct arena *arena)
{
	strings names = {0};
	for (const struct report_format *const *format = report_formats; *format; format++)
		*VEC_PUSH(arena, &names) = (*format)->name;
	return names;
}
