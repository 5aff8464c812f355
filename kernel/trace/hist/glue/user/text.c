// SPDX-License-Identifier: GPL-2.0
/* The kernel's string functions that the C library lacks. */

char *skip_spaces(const char *text)
{
	while (isspace(*text))
		text++;
	return (char *)text;
}

char *strim(char *text)
{
	char *end = strchr(text, '\0');

	while (end > text && isspace(end[-1]))
		*--end = '\0';
	return skip_spaces(text);
}

ssize_t strscpy(char *to, const char *from, size_t size)
{
	size_t length;

	if (!size)
		return -E2BIG;
	length = strnlen(from, size - 1);
	memcpy(to, from, length);
	to[length] = '\0';
	return from[length] ? -E2BIG : (ssize_t)length;
}

size_t str_has_prefix(const char *text, const char *start)
{
	return strstarts(text, start) ? strlen(start) : 0;
}

int match_string(const char *const *choices, size_t count, const char *text)
{
	for (size_t i = 0; i < count && choices[i]; i++) {
		if (!strcmp(choices[i], text))
			return i;
	}
	return -EINVAL;
}

/* Unlike strtoull(), this takes no space and no minus sign. One newline may follow. */
int kstrtoull(const char *text, unsigned int base, u64 *number)
{
	char *end;
	u64 value;

	if (!isdigit(text[*text == '+']))
		return -EINVAL;
	errno = 0;
	value = strtoull(text, &end, base);
	if (errno)
		return -ERANGE;
	if (end[*end == '\n'])
		return -EINVAL;
	*number = value;
	return 0;
}

int kstrtouint(const char *text, unsigned int base, unsigned int *number)
{
	u64 wide;
	int err = kstrtoull(text, base, &wide);

	if (err || wide > UINT_MAX)
		return err ?: -ERANGE;
	*number = wide;
	return 0;
}
