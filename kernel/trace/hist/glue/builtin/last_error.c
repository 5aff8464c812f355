// SPDX-License-Identifier: GPL-2.0
/* The last refused command of each event, for the end of its hist file. */
#include <linux/list.h>
#include <linux/slab.h>
#include <linux/sprintf.h>

#include "../common/reader.h"
#include "last_error.h"

struct last_error {
	struct list_head node;
	struct hist_site *site;
	char *text;
};

static LIST_HEAD(last_errors);

static struct last_error *find(struct hist_site *site)
{
	struct last_error *error;

	list_for_each_entry(error, &last_errors, node) {
		if (error->site == site)
			return error;
	}
	return NULL;
}

void hist_last_error_forget(struct hist_site *site)
{
	struct last_error *error = find(site);

	if (!error)
		return;
	list_del(&error->node);
	kfree(error->text);
	kfree(error);
}

/* The event has none yet. Without memory it gets none, and the errno must do. */
void hist_last_error_set(struct hist_site *site, const char *why, const char *command)
{
	struct last_error *error = kmalloc(sizeof(*error), GFP_KERNEL);

	if (!error)
		return;
	error->site = site;
	error->text = kasprintf(GFP_KERNEL, "ERROR: %s\n  Last command: %s\n", why, command);
	list_add(&error->node, &last_errors);
}

const char *hist_last_error(struct hist_site *site)
{
	struct last_error *error = find(site);

	return error ? error->text : NULL;
}
