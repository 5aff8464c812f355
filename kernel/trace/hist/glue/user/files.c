// SPDX-License-Identifier: GPL-2.0
/* Reads and writes the control files, without a file system. */
#include "user.h"

const struct hist_file hist_home_event_files[] = { {} };

/* An instance is only a name here. */
int hist_home_open_instance(struct hist_instance *instance)
{
	return 0;
}

void hist_home_close_instance(struct hist_instance *instance)
{
}

static int find_file(const char *path, struct hist_where *place)
{
	return hist_path_find(path, place) ?: place->file ? 0 : -EISDIR;
}

static int write_file(const struct hist_where *place, const char *text)
{
	char *copy;
	int err;

	if (!text)
		return place->file->truncate ? place->file->truncate(place) : 0;
	if (!place->file->write)
		return -EACCES;
	copy = kstrdup(text, GFP_KERNEL);
	err = copy ? place->file->write(place, copy, strlen(copy)) : -ENOMEM;
	kfree(copy);
	return err;
}

/**
 * hist_user_write - append to a control file
 * @path: from the top
 * @text: one write, or NULL to truncate the file
 *
 * Return: 0 or a negative errno.
 */
int hist_user_write(const char *path, const char *text)
{
	struct hist_where place;
	int err = find_file(path, &place) ?: write_file(&place, text);

	hist_tidy();
	return err;
}

/* Frees @text unless all of it could be written. */
static char *finish_text(FILE *stream, char **text)
{
	bool failed = ferror(stream);

	if (!fclose(stream) && !failed)
		return *text;
	free(*text);
	errno = ENOMEM;
	return NULL;
}

static int show(const struct hist_where *place, struct hist_user_reading *reading)
{
	size_t size;
	struct seq_file m = { open_memstream(&reading->text, &size) };

	if (!m.stream)
		return -ENOMEM;
	if (place->file->show)
		place->file->show(&m, place);
	return finish_text(m.stream, &reading->text) ? 0 : -ENOMEM;
}

static int take(const struct hist_where *place, bool drain, struct hist_user_reading *reading)
{
	enum hist_reading what = place->file->reading;

	*reading = (struct hist_user_reading){ place->file->format };
	INIT_LIST_HEAD(&reading->copies);
	if (!reading->format)
		return show(place, reading);
	return hist_read_site(place->site, &reading->copies,
			      what == HIST_DRAIN_ROWS && !drain ? HIST_READ_ROWS : what);
}

/**
 * hist_user_take - do the part of a read during which no event may run
 * @path: of a control file, from the top
 * @drain: the file is read as if it were open for writing too
 * @reading: the result, which must be passed to hist_user_print()
 *
 * Return: 0 or a negative errno.
 */
int hist_user_take(const char *path, bool drain, struct hist_user_reading *reading)
{
	struct hist_where place;
	int err = find_file(path, &place) ?: take(&place, drain, reading);

	hist_tidy();
	return err;
}

static void print_copies(struct seq_file *m, struct hist_user_reading *reading)
{
	const struct hist_format *format = reading->format;
	struct hist_copy *copy;

	list_for_each_entry(copy, &reading->copies, node) {
		if (!list_is_first(&copy->node, &reading->copies))
			seq_puts(m, format->between);
		format->prepare(copy);
		format->head(m, copy);
		for (u32 row = 0; row < copy->entries; row++)
			format->row(m, copy, row);
		format->foot(m, copy);
	}
}

/**
 * hist_user_print - finish a read, while events may run again
 * @reading: from hist_user_take(); is used up
 *
 * Return: the text, for free(); or NULL with errno set.
 */
char *hist_user_print(struct hist_user_reading *reading)
{
	struct seq_file m;
	size_t size;

	if (!reading->format)
		return reading->text;
	m.stream = open_memstream(&reading->text, &size);
	if (m.stream)
		print_copies(&m, reading);
	hist_free_copies(&reading->copies);
	return m.stream ? finish_text(m.stream, &reading->text) : NULL;
}
