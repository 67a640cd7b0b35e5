/* The terminal: holds it for the board, reads the keys, and gives it back on every way out. */
#ifndef WATCH_SCREEN_H
#define WATCH_SCREEN_H

#include <uv.h>

#include "watch/board.h"

/* What the keys ask of the daemon. The rest only change the board. */
enum request { REQUEST_GRADE, REQUEST_LANGUAGE, REQUEST_QUIT };

/* Zero-initialise, and set the first three. The caller closes the loop's handles. */
struct screen {
	struct board *board;
	void (*ask)(void *context, enum request request);
	void *context;
	uv_tty_t keyboard;
	uv_signal_t resized, stopped, continued;
	uv_timer_t foreground_poll;
	bool held;
	struct buffer frame; /* what is on it */
	char keys[64];
};

/* Returns false unless input and output are a capable terminal, and it is ours to take. */
bool screen_open(struct screen *screen, uv_loop_t *loop);

/* Rewrites the lines that have changed. Does nothing unless the terminal is held. */
void screen_draw(struct screen *screen);

/* Puts the terminal back as it was found, for good. */
void screen_close(struct screen *screen);

#endif
