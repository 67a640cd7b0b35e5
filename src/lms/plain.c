/* No platform: entries that are named after their students, and the instructor's own list. */
#include "lms/platform.h"

static bool plain_read_name(struct arena *arena, struct entry *entry)
{
	if (entry->file->type == FILE_REGULAR && !archive_is_named(entry->name))
		entry->role = ENTRY_OTHER;
	entry->own_name = entry->name;
	entry_add_owner(arena, entry, (struct owner){arena_span(arena, archive_stem(entry->name))});
	return true;
}

static bool plain_read_header(struct arena *arena, const struct sheet *sheet,
                              const struct sheet_row *header, bool own_download,
                              struct layout *layout)
{
	(void)sheet, (void)own_download;
	layout->name = sheet_column(
		header, "name fullname studentname student 이름 성명 학생이름 학생명 학생");
	layout->id = sheet_column(
		header, "학번 studentid studentnumber studentno idnumber sid username login "
			"userid 아이디 id " EMAIL_HEADINGS);
	layout->is_list = true;
	for (int column = 0; column < (int)header->cells.count; column++) {
		*VEC_PUSH(arena, &layout->kept) = column;
		if (column != layout->name && column != layout->id)
			*VEC_PUSH(arena, &layout->choices) = (struct grade_column){column, "", ""};
	}
	return layout->name != NO_COLUMN || layout->id != NO_COLUMN;
}

const struct platform plain_platform = {
	.read_name = plain_read_name,
	.read_header = plain_read_header,
};
