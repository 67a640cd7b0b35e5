/* The folder that batch writes into. Each file in it is replaced in one step. */
#ifndef CLASS_OUTPUTS_H
#define CLASS_OUTPUTS_H

#include "result/student.h"

#define OUTPUT_GRADES "grades.csv"
#define OUTPUT_SIMILAR "similar.csv"
#define OUTPUT_ROSTER "roster.csv"
#define OUTPUT_MARKS "marks.csv"
#define OUTPUT_TOTALS "totals.csv"
#define OUTPUT_PAGE "class.html"
#define OUTPUT_STUDENTS "students" /* to hand back */
#define OUTPUT_REVIEWS "review"    /* with the answers */

/* Whether a run of batch has written into the folder. */
bool outputs_were_written(struct arena *arena, const char *folder);

/*
 * Whether batch may write into the folder: an earlier run did, or else none of our names is taken
 * there, and it is not inside a submission of the class at the path `class`.
 */
bool outputs_allowed(struct arena *arena, const char *folder, const char *class, bool with_roster,
                     struct message *why);

/*
 * Makes the folders, keeps other runs out, and clears away the temporary files of one that was
 * killed. Returns the descriptor that holds the lock, or -1.
 */
int outputs_open(const char *folder, struct message *why);

/* Writes FOLDER/NAME and frees the contents. One that was edited is set aside (save.h). */
bool outputs_write(const char *folder, const char *name, struct buffer *contents,
                   struct message *why);

/* The files of students who are not in the class, below the folder and safe to show. */
strings outputs_left_over(struct arena *arena, const char *folder, const students *class);

/* Appends a line for each of the class's files that was set aside, in this run or before. */
void outputs_list_kept(struct buffer *out, const char *folder, enum lang lang);

#endif
