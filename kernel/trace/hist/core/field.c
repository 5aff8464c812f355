// SPDX-License-Identifier: GPL-2.0
/* Adds the names ARRAY@OFFSET to the fields that the glue knows. */
#include <linux/kernel.h>
#include <linux/string.h>

#include "field.h"

/**
 * hist_named_field - look up a field of an event, or eight bytes of one of its arrays
 * @pool: for a copy of the array's name
 * @site: the event
 * @name: the field's name, or ARRAY@OFFSET
 * @field: gets the description
 *
 * Return: as for hist_site_field().
 */
int hist_named_field(struct hist_pool *pool, struct hist_site *site, const char *name,
		     struct hist_field *field)
{
	size_t length = strcspn(name, "@");
	u64 offset;

	if (!name[length])
		return hist_site_field(site, name, field);
	if (hist_site_field(site, hist_pool_copy(pool, name, length), field) == -ENOENT ||
	    field->origin != HIST_FROM_RECORD || !strchr(field->type.name, '[') ||
	    kstrtoull(name + length + 1, 10, &offset) || field->type.size < sizeof(u64) ||
	    offset > field->type.size - sizeof(u64))
		return -ENOENT;
	*field = (struct hist_field){ name, HIST_TYPE_U64, .offset = field->offset + offset };
	return 0;
}
