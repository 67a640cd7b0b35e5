#include "watch/screen.h"

#include <stdlib.h>
#include <termios.h>
#include <unistd.h>

#include "watch/publisher.h"

/* The alternate screen, with no cursor, and with long lines cut rather than wrapped. */
#define ENTER "\033[?1049h\033[?25l\033[?7l"
#define LEAVE "\033[m\033[?7h\033[?25h\033[?1049l"

enum { USUAL_WIDTH = 80, USUAL_HEIGHT = 24, FOREGROUND_POLL_MS = 500 };

static bool is_in_foreground(void)
{
	pid_t group = tcgetpgrp(STDIN_FILENO);
	return group < 0 || group == getpgrp();
}

/* For a crash or die(), so it is safe in a signal handler. A raw terminal is one that we hold. */
static void restore_terminal(void)
{
	struct termios mode;
	if (!is_in_foreground() || tcgetattr(STDIN_FILENO, &mode) != 0 || (mode.c_lflag & ISIG))
		return;
	uv_tty_reset_mode();
	publisher_print(span_of(LEAVE));
}

static void on_fatal_signal(int number)
{
	restore_terminal();
	raise(number);
}

static void install_restorers(void)
{
	static const int fatal[] = {SIGQUIT, SIGABRT, SIGSEGV, SIGBUS,  SIGFPE,
	                            SIGILL,  SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU};
	struct sigaction action = {.sa_handler = on_fatal_signal, .sa_flags = (int)SA_RESETHAND};
	for (size_t i = 0; i < COUNT_OF(fatal); i++)
		sigaction(fatal[i], &action, NULL);
	atexit(restore_terminal);
}

/* The screen is never cleared, and a frame is one write, so nothing flickers. */
void screen_draw(struct screen *screen)
{
	if (!screen->held)
		return;
	int width = 0, height = 0;
	uv_tty_get_winsize(&screen->keyboard, &width, &height);
	struct buffer frame = {0};
	struct buffer out = {0};
	board_write(&frame, screen->board, width > 0 ? (size_t)width : USUAL_WIDTH,
	            height > 0 ? (size_t)height : USUAL_HEIGHT);
	struct span old = buffer_span(&screen->frame);
	struct span new = buffer_span(&frame);
	for (int row = 1; new.size; row++) {
		bool known = old.size > 0;
		struct span line = span_cut(&new, '\n');
		if (!span_equal(span_cut(&old, '\n'), line) || !known)
			buffer_printf(&out, "\033[%dH\033[K%.*s", row, (int)line.size, line.data);
	}
	publisher_print(buffer_span(&out));
	buffer_free(&out);
	buffer_free(&screen->frame);
	screen->frame = frame;
}

static void repaint(struct screen *screen)
{
	screen->frame.size = 0;
	screen_draw(screen);
}

enum action { NEXT, PREVIOUS, MORE, GRADE, LANGUAGE, QUIT, SUSPEND, ABORT, REPAINT };

/* Each command letter also works as the jamo that its key gives on a Korean keyboard. */
static const struct key {
	const char *bytes;
	enum action action;
} keys[] = {
	{"\033[B", NEXT},     {"\033OB", NEXT},     {"j", NEXT},     {"ㅓ", NEXT},
	{"\033[A", PREVIOUS}, {"\033OA", PREVIOUS}, {"k", PREVIOUS}, {"ㅏ", PREVIOUS},
	{" ", MORE},          {"g", GRADE},         {"ㅎ", GRADE},   {"l", LANGUAGE},
	{"ㅣ", LANGUAGE},     {"q", QUIT},          {"ㅂ", QUIT},    {"\003", QUIT},
	{"\004", QUIT},       {"\032", SUSPEND},    {"\034", ABORT}, {"\014", REPAINT},
};

static void act(struct screen *screen, enum action action)
{
	switch (action) {
	case NEXT:
	case PREVIOUS:
		board_move(screen->board, action == NEXT ? 1 : -1);
		break;
	case MORE:
		screen->board->page++;
		break;
	case GRADE:
		screen->ask(screen->context, REQUEST_GRADE);
		break;
	case LANGUAGE:
		screen->ask(screen->context, REQUEST_LANGUAGE);
		break;
	case QUIT:
		screen->ask(screen->context, REQUEST_QUIT);
		break;
	case SUSPEND: /* to the whole job, as the terminal would were it not raw */
	case ABORT:
		kill(0, action == SUSPEND ? SIGTSTP : SIGQUIT);
		break;
	case REPAINT:
		repaint(screen);
		break;
	}
}

/* Acts on the first key and returns its size. An unknown escape sequence is skipped whole. */
static size_t take_key(struct screen *screen, struct span typed)
{
	for (size_t i = 0; i < COUNT_OF(keys); i++) {
		if (span_starts(typed, keys[i].bytes)) {
			act(screen, keys[i].action);
			return strlen(keys[i].bytes);
		}
	}
	if (*typed.data >= '0' && *typed.data <= '9')
		board_choose(screen->board, *typed.data - '0');
	if (!span_starts(typed, "\033["))
		return 1;
	size_t size = strlen("\033[");
	while (size < typed.size && typed.data[size++] < '@')
		continue;
	return size;
}

static void allocate_input(uv_handle_t *handle, size_t suggested, uv_buf_t *room)
{
	struct screen *screen = handle->data;
	(void)suggested;
	*room = uv_buf_init(screen->keys, sizeof(screen->keys));
}

static void on_keys(uv_stream_t *stream, ssize_t size, const uv_buf_t *room)
{
	struct screen *screen = stream->data;
	if (size < 0) {
		screen->ask(screen->context, REQUEST_QUIT);
		return;
	}
	for (struct span typed = {room->base, (size_t)size}; typed.size && screen->held;)
		typed = span_after(typed, take_key(screen, typed));
	screen_draw(screen);
}

static void release_terminal(struct screen *screen)
{
	uv_timer_stop(&screen->foreground_poll);
	if (!screen->held)
		return;
	screen->held = false;
	uv_read_stop((uv_stream_t *)&screen->keyboard);
	publisher_print(span_of(LEAVE));
	uv_tty_set_mode(&screen->keyboard, UV_TTY_MODE_NORMAL);
}

/* A shell sends no signal when it brings a running job to the foreground, so this polls. */
static void acquire_terminal(uv_timer_t *foreground_poll)
{
	struct screen *screen = foreground_poll->data;
	if (!is_in_foreground()) {
		screen->held = false;
		uv_read_stop((uv_stream_t *)&screen->keyboard);
		uv_timer_start(foreground_poll, acquire_terminal, FOREGROUND_POLL_MS, 0);
		return;
	}
	/* After SIGSTOP, libuv still takes the terminal for raw. */
	uv_tty_set_mode(&screen->keyboard, UV_TTY_MODE_NORMAL);
	uv_tty_set_mode(&screen->keyboard, UV_TTY_MODE_RAW);
	uv_read_start((uv_stream_t *)&screen->keyboard, allocate_input, on_keys);
	if (!screen->held)
		publisher_print(span_of(ENTER));
	screen->held = true;
	repaint(screen);
}

static void on_signal(uv_signal_t *handle, int number)
{
	struct screen *screen = handle->data;
	if (number == SIGWINCH) {
		repaint(screen);
		return;
	}
	if (number == SIGTSTP) {
		release_terminal(screen);
		uv_signal_stop(handle);
		raise(SIGTSTP);
		uv_signal_start(handle, on_signal, SIGTSTP);
	}
	acquire_terminal(&screen->foreground_poll);
}

static void listen_for(struct screen *screen, uv_signal_t *handle, int number)
{
	uv_signal_init(screen->keyboard.loop, handle);
	handle->data = screen;
	uv_signal_start(handle, on_signal, number);
}

bool screen_open(struct screen *screen, uv_loop_t *loop)
{
	const char *terminal = getenv("TERM");
	if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO) || !is_in_foreground() ||
	    (terminal && strcmp(terminal, "dumb") == 0) ||
	    uv_tty_init(loop, &screen->keyboard, STDIN_FILENO, 1) != 0)
		return false;
	uv_timer_init(loop, &screen->foreground_poll);
	screen->keyboard.data = screen->foreground_poll.data = screen;
	listen_for(screen, &screen->resized, SIGWINCH);
	listen_for(screen, &screen->stopped, SIGTSTP);
	listen_for(screen, &screen->continued, SIGCONT);
	install_restorers();
	acquire_terminal(&screen->foreground_poll);
	return true;
}

void screen_close(struct screen *screen)
{
	uv_signal_stop(&screen->stopped);
	uv_signal_stop(&screen->continued);
	release_terminal(screen);
	buffer_free(&screen->frame);
}
