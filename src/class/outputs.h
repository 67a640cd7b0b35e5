/* The folder that batch writes into. Each file in it is replaced in one step. */
#ifndef CLASS_OUTPUTS_H
#define CLASS_OUTPUTS_H

#include "result/student.h"

#define OUTPUT_GRADES "grades.csv"
#define OUTPUT_SIMILAR "similar.csv"
#define OUTPUT_ROSTER "roster.csv"
#define OUTPUT_PAGE "class.html"
#define OUTPUT_STUDENTS "students" /* to hand back */
#define OUTPUT_REVIEWS "review"    /* with the answers */

/*
 * Makes the folders, keeps other runs out, and clears away the temporary files of one that was
 * killed. Returns the descriptor that holds the lock, or -1.
 */
int outputs_open(const char *folder, struct message *why);

/* Writes FOLDER/NAME and frees the contents. A file that has them already is left alone. */
bool outputs_write(const char *folder, const char *name, struct buffer *contents,
                   struct message *why);

/* The files of students who are not in the class, below the folder and safe to show. */
strings outputs_left_over(struct arena *arena, const char *folder, const students *class);

#endif
