// SPDX-License-Identifier: GPL-2.0
/* What people do to a text when they put it into a mail or a bug report. */
#include "read/parse.h"
#include "util/util.h"

#define ELLIPSIS "\xe2\x80\xa6"

/* What follows the marks of a quotation, as in "> > text", at the start of @line. */
static char *after_marks(char *line)
{
	for (char *mark; *(mark = line + strspn(line, " \t")) == '>';)
		line = mark + 1 + (mark[1] == ' ');
	return line;
}

static char *next_line(char *line)
{
	line = strchrnul(line, '\n');
	return line + !!*line;
}

static bool quotes_result(char *text)
{
	for (char *line = text; *line; line = next_line(line)) {
		const char *rest = after_marks(line);

		if (rest != line && (rest[strspn(rest, " \t")] == '{' ||
				     skip_prefix(rest + strspn(rest, " \t"), "# trigger info:")))
			return true;
	}
	return false;
}

/* If @text quotes a histogram or JSON as a mail does, removes the marks from all its lines. */
void paste_unquote(char *text)
{
	char *end = text;

	if (!quotes_result(text))
		return;
	for (char *line = text, *next; *line; line = next) {
		line = after_marks(line);
		next = next_line(line);
		end = (char *)memmove(end, line, next - line) + (next - line);
	}
	*end = '\0';
}

/* The first line below @text's own that stands for others, as "..." and "[snip]" do; or NULL. */
char *paste_find_omission(char *text)
{
	for (char *line = next_line(text); *line; line = next_line(line)) {
		const char *start = line + strspn(line, " \t[(<-");

		if ((*start == '.' && strchr("." BLANKS, start[1])) ||
		    skip_prefix(start, ELLIPSIS) ||
		    !strncasecmp(start, "snip", strlen("snip")))
			return line;
	}
	return NULL;
}
