#include "watch/board.h"

#include <sys/param.h>

#include "base/text.h"
#include "report/text.h"

#include "result/messages/html.def"
#include "result/messages/report.def"
#include "result/messages/watch.def"

enum { NARROWEST = 20, WIDEST = 100, FEWEST_DETAILS = 6 };

/* The parts of the board from top to bottom, each whole lines. */
struct parts {
	struct buffer steps, charts, details, foot;
};

static const struct step_result *shown_step(const struct board *board)
{
	const struct result *result = board->verdict->result;
	if (board->chosen && (size_t)board->chosen <= result->steps.count)
		return &result->steps.items[board->chosen - 1];
	EACH (step, result->steps)
		if (step->status == STEP_RUNNING)
			return step;
	return result_next_step(result);
}

void board_choose(struct board *board, int number)
{
	const struct result *result = board->verdict->result;
	if (!result || number < 0 || (size_t)number > result->steps.count)
		return;
	board->chosen = number;
	board->page = 0;
}

void board_move(struct board *board, int places)
{
	if (!board->verdict->result)
		return;
	int count = (int)board->verdict->result->steps.count;
	const struct step_result *step = shown_step(board);
	int from = step ? step->number : places > 0 ? 0 : 1;
	board_choose(board, (from - 1 + places + count) % count + 1);
}

static size_t count_lines(const struct buffer *text)
{
	return text_line_at(buffer_span(text), text->size) - 1;
}

static void write_styled(struct buffer *out, const struct report_style *style, const char *colour,
                         struct message message)
{
	if (style->colour)
		buffer_printf(out, "\033[%sm", colour);
	message_say(out, style->lang, message);
	buffer_puts(out, style->colour ? "\033[m\n" : "\n");
}

static void write_wrapped(struct buffer *out, const struct report_style *style,
                          const struct message *message)
{
	struct buffer text = {0};
	message_text(&text, message, style->lang);
	text_wrap(out, buffer_span(&text), 0, style->width);
	text.size = 0;
	message_hint(&text, message, style->lang);
	if (text.size)
		text_wrap(out, buffer_span(&text), 0, style->width);
	buffer_free(&text);
}

static void write_details(struct buffer *out, const struct result *result,
                          const struct step_result *step, const struct report_style *style)
{
	if (!step) {
		write_styled(out, style, "32",
		             result_pending_score(result) ? MESSAGE(PAGE_PASSED_SO_FAR)
		                                          : MESSAGE(PAGE_ALL_PASSED));
		return;
	}
	write_styled(out, style, "1",
	             MESSAGE(REPORT_STEP, PLAIN(step->number), step->title.in[style->lang]));
	size_t before = out->size;
	if (step->status == STEP_RUNNING)
		write_wrapped(out, style, &(struct message){&M_PAGE_STILL_RUNNING});
	else
		text_write_findings(out, step, style);
	if (out->size == before)
		write_styled(out, style, "32", MESSAGE(WATCH_STEP_PASSED));
}

/* With no room for all the steps, only the one that is explained is listed. */
static void write_result(struct parts *parts, const struct board *board,
                         const struct report_style *style, size_t height)
{
	const struct result *result = board->verdict->result;
	const struct step_result *shown = shown_step(board);
	bool all = 1 + result->steps.count + FEWEST_DETAILS / 2 < height;
	text_write_heading(&parts->steps, result, style);
	EACH (step, result->steps) {
		if (!all && step != shown)
			continue;
		text_write_row(&parts->steps, result, step, style);
		if (step == shown) {
			parts->steps.size--;
			buffer_puts(&parts->steps, "  <\n");
		}
	}
	text_write_charts(&parts->charts, result, style);
	write_details(&parts->details, result, shown, style);
}

static void write_parts(struct parts *parts, const struct board *board,
                        const struct report_style *style, size_t height)
{
	const struct verdict *verdict = board->verdict;
	if (verdict->result) {
		write_result(parts, board, style, height);
	} else if (verdict->error.wording) {
		write_styled(&parts->steps, style, "1;31", MESSAGE(PAGE_NOT_GRADED));
		write_wrapped(&parts->details, style, &verdict->error);
		write_styled(&parts->details, style, "2", MESSAGE(WATCH_CARRIES_ON));
	} else {
		write_styled(&parts->steps, style, "2", MESSAGE(WATCH_GRADING));
	}
	if (board->warning.wording)
		write_styled(&parts->foot, style, "33", board->warning);
	write_styled(&parts->foot, style, "2", MESSAGE(WATCH_KEYS));
}

/* Appends `count` lines from line `first` on, with empty ones for those that the text lacks. */
static void add_lines(struct buffer *out, const struct buffer *text, size_t first, size_t count)
{
	struct span rest = buffer_span(text);
	for (size_t line = 0; line < first + count; line++) {
		struct span cut = span_cut(&rest, '\n');
		if (line >= first) {
			buffer_add(out, cut);
			buffer_putc(out, '\n');
		}
	}
}

static void add_details(struct buffer *out, const struct board *board, const struct buffer *details,
                        size_t room)
{
	size_t lines = count_lines(details);
	if (lines <= room || room < 2) {
		add_lines(out, details, 0, room);
		return;
	}
	size_t each = room - 1;
	size_t pages = (lines + each - 1) / each;
	size_t page = board->page % pages;
	add_lines(out, details, page * each, each);
	write_styled(out, &board->style, "7", MESSAGE(WATCH_MORE, PLAIN(page + 1), PLAIN(pages)));
}

static size_t take(size_t *room, size_t wanted)
{
	size_t taken = MIN(wanted, *room);
	*room -= taken;
	return taken;
}

/* As room runs out the gaps go, then the findings are paged, then the charts go. */
void board_write(struct buffer *out, const struct board *board, size_t width, size_t height)
{
	struct report_style style = board->style;
	style.width = width < NARROWEST ? NARROWEST : width > WIDEST ? WIDEST : width;
	struct parts parts = {0};
	write_parts(&parts, board, &style, height);

	size_t room = height;
	size_t steps = take(&room, count_lines(&parts.steps));
	size_t foot = take(&room, count_lines(&parts.foot));
	size_t details = count_lines(&parts.details);
	size_t charts = count_lines(&parts.charts);
	size_t least = MIN(details, FEWEST_DETAILS);
	charts = charts + least <= room ? take(&room, charts) : 0;
	size_t gap_below = take(&room, room > details);
	size_t gap_above = take(&room, charts && room > details);

	add_lines(out, &parts.steps, 0, steps);
	buffer_repeat(out, "\n", gap_above);
	add_lines(out, &parts.charts, 0, charts);
	buffer_repeat(out, "\n", gap_below);
	add_details(out, board, &parts.details, room);
	add_lines(out, &parts.foot, 0, foot);
	buffer_free(&parts.steps);
	buffer_free(&parts.charts);
	buffer_free(&parts.details);
	buffer_free(&parts.foot);
}
