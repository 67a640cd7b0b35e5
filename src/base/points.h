/* Points are counted in hundredths, so that those with two decimals add up exactly. */
#ifndef BASE_POINTS_H
#define BASE_POINTS_H

#include "base/number.h"

enum { ONE_POINT = 100, MOST_POINTS = 1000000 * ONE_POINT };

/* Whether `number` has at most two decimals and lies within MOST_POINTS of 0; if so, stores it. */
bool points_from(double number, int *hundredths);

/* As in 7, 7.5 or -0.25. POINTS gives a temporary that lasts to the end of the block. */
char *points_text(char text[static NUMBER_SIZE], int64_t hundredths);
#define POINTS(hundredths) points_text((char[NUMBER_SIZE]){0}, hundredths)

#endif
