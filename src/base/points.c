#include "base/points.h"

#include <math.h>

bool points_from(double number, int *hundredths)
{
	double rounded = round(number * ONE_POINT);
	if (!(fabs(rounded) <= MOST_POINTS) || rounded / ONE_POINT != number)
		return false;
	*hundredths = (int)rounded;
	return true;
}

char *points_text(char text[static NUMBER_SIZE], int64_t hundredths)
{
	return hundredths % ONE_POINT ? number_shortest(text, (double)hundredths / ONE_POINT)
	                              : number_plain(text, hundredths / ONE_POINT);
}
